//! A reply to the summary: a yes, a no, a correction, or the name of what to correct.

use super::{clause::has_only, stance::Stance};
use crate::reading::{
    Intent, Reason,
    filling::{Filled, counts_by_name},
    profile::{MEASURES, echoes},
    reply::Target,
    text::{
        Class::{self, *},
        Run,
    },
};

/// What a refusal may be made of, besides the names of fields.
const REFUSING: &[Class] = &[No, Not, Bad, Good, Yes, Want, Change, Request, Query, Errand, Quantity];

/// The intent, and the field to revise. Only the values that change anything stay in `filled`.
pub fn conclude(filled: &mut Filled<'_>, stance: &Stance) -> Result<(Intent, Option<usize>), Reason> {
    let reply = filled.reply;
    let gave_values = !filled.values.is_empty();
    let changes = filled.rest.has(&[Change]);
    if !filled.values.iter().all(|(target, value)| value.repeats(reply, target)) {
        // "The date is wrong, and make it three people" leaves the date to be changed too.
        if filled.rest.has(&[Bad, Not]) && named_field(filled)?.is_some() {
            return Err(Reason::Ambiguous);
        }
        filled.values.retain(|(target, value)| !value.repeats(reply, target));
        return Ok((Intent::Answer, None));
    }
    filled.values.clear();
    if stance.is_mixed {
        return Err(Reason::Contradiction);
    }
    if stance.verdict == Some(true) && !changes && !filled.rest.has(&[But, Also, Seek]) {
        return Ok((Intent::Confirm, None));
    }
    let rest = &filled.rest;
    let is_name = |at: usize| reply.targets.iter().any(|target| naming(filled, target, at) > 0);
    // "Change the name to Will" and "no sauce" hold values, though each of their words is harmless.
    let dangles = (0..rest.len()).any(|at| (rest.at(at + 1).is(To) || rest.before(at).is(No)) && is_name(at));
    if gave_values || dangles || !has_only(rest, 0, REFUSING, &is_name) {
        return Err(Reason::Ambiguous);
    }
    let field = named_field(filled)?;
    let refuses = match stance.verdict {
        Some(false) => true,
        Some(true) => changes && field.is_some(),
        None => changes || (field.is_some() && !rest.has(&[Good, Query, Want])),
    };
    if refuses { Ok((Intent::Deny, field)) } else { Err(Reason::Ambiguous) }
}

/// The field with no new value that the words left name best.
fn named_field(filled: &Filled<'_>) -> Result<Option<usize>, Reason> {
    let places = || 0..filled.rest.len();
    let score = |target: &Target<'_>| {
        if filled.has(target) { 0 } else { places().map(|at| naming(filled, target, at)).sum() }
    };
    let targets = &filled.reply.targets;
    let most = targets.iter().fold(1, |most: u32, target| most.max(score(target)));
    let Some(best) = targets.iter().find(|target| score(target) == most) else { return Ok(None) };
    // Another field is named too if it does as well, or has a word that the best one lacks.
    let is_rival = |other: &Target<'_>| {
        score(other) == most
            || places().any(|at| naming(filled, other, at) > 0 && naming(filled, best, at) == 0)
    };
    if targets.iter().any(|other| other.index != best.index && score(other) > 0 && is_rival(other)) {
        Err(Reason::Ambiguous)
    } else {
        Ok(Some(best.index))
    }
}

/// 2 for a word of a field's label, and 1 for another word for what it holds.
fn naming(filled: &Filled<'_>, target: &Target<'_>, at: usize) -> u32 {
    let word = filled.rest.at(at);
    if !word.is_slight()
        && !word.is_any(&[Want, Have, Change])
        && echoes(&target.profile.label, &filled.rest, at)
    {
        return 2;
    }
    (target.holds(word.mask(MEASURES)) || counts_by_name(target, word)).into()
}
