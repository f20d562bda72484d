//! A reply to the summary: a yes, a no, a correction, or the name of what to correct. A field may be named
//! for correction at any other question too.

use super::{Rest, has_only, stance::Stance};
use crate::reading::{
    Command, FieldId, Veto,
    measures::{Measures, Roles},
    placing::counts_by_name,
    profile::echoes,
    reply::Target,
    text::{
        Class::{self, *},
        Run, Strength,
    },
};

/// What a refusal may be made of, besides the names of fields.
const REFUSING: &[Class] =
    &[No, Not, Bad, Good, Yes, Want, Change, Corrects, Request, Propose, QuestionMark, Activity, Quantity];

/// What the reply does besides giving values.
pub(super) fn conclude(rest: &Rest<'_>, stance: &Stance<'_>) -> Result<Option<Command>, Veto> {
    let (reply, words) = (rest.reply, &rest.words);
    if !reply.is_confirming() {
        let asks_for_change = rest.values.is_empty()
            && (words.has(&[Change, Bad]) || reply.corrects == Some(Strength::Certainly))
            && !reply.is_opening();
        let named = asks_for_change.then(|| refusal(rest, stance).ok().flatten()).flatten();
        return Ok(named.map(Command::Revise));
    }
    if !rest.values.iter().all(|placed| placed.found.repeats(reply, placed.target)) {
        // "The date is wrong, and make it three people" leaves the date to be changed too.
        let names_another = words.has(&[Bad, Not]) && named_field(rest)?.is_some();
        return if names_another { Err(Veto::UnclearChange) } else { Ok(None) };
    }
    if stance.is_mixed {
        return Err(Veto::YesAndNo);
    }
    if stance.verdict.is_some_and(|(verdict, _)| verdict) && !words.has(&[Change, But, Also, Seek]) {
        return Ok(Some(Command::Confirm));
    }
    Ok(Some(refusal(rest, stance)?.map_or(Command::Deny, Command::Revise)))
}

/// The field that a refusal with no value names, if it names one.
fn refusal(rest: &Rest<'_>, stance: &Stance<'_>) -> Result<Option<FieldId>, Veto> {
    let words = &rest.words;
    let is_name = |at: usize| rest.reply.targets.iter().any(|target| naming(rest, target, at) > 0);
    // "Change the name to Will" and "no sauce" hold values, though each of their words is harmless.
    let dangles =
        (0..words.len()).any(|at| (words.at(at + 1).is(To) || words.before(at).is(No)) && is_name(at));
    if !rest.values.is_empty() || dangles || !has_only(words, 0, REFUSING, &is_name) {
        return Err(Veto::UnclearChange);
    }
    let of_item =
        rest.reply.item.and_then(|_| rest.reply.targets.iter().find(|target| rest.reply.admits(target)));
    let (field, changes) = (named_field(rest)?.or(of_item.map(|target| target.id)), words.has(&[Change]));
    let refuses = match stance.verdict {
        Some((false, _)) => true,
        Some((true, _)) => changes && field.is_some(),
        None => changes || (field.is_some() && !words.has(&[Good, QuestionMark, Want])),
    };
    if refuses { Ok(field) } else { Err(Veto::UnclearChange) }
}

/// The field with no new value that the words left name best.
fn named_field(rest: &Rest<'_>) -> Result<Option<FieldId>, Veto> {
    let places = || 0..rest.words.len();
    let score = |target: &Target<'_>| -> u32 {
        if rest.has_value(target) { 0 } else { places().map(|at| naming(rest, target, at)).sum() }
    };
    // A step's own summary is about its own fields first.
    let has_own = rest.reply.targets.iter().any(|target| !target.is_earlier && score(target) > 0);
    let named =
        || rest.reply.targets.iter().filter(|target| score(target) > 0 && !(has_own && target.is_earlier));
    let is_start = |target: &Target<'_>| target.profile.roles.is_only(Roles::START);
    let Some(best) = named().max_by_key(|target| (score(target), is_start(target))) else { return Ok(None) };
    // "Change the dates" begins with the first of the two.
    let is_its_end = |other: &Target<'_>| {
        is_start(best) && best.holds(Measures::MOMENT) && other.profile.roles.contains(Roles::END)
    };
    // Another field is named too if it does as well, or has a word that the best one lacks.
    let is_rival = |other: &Target<'_>| {
        (score(other) == score(best) && !is_its_end(other))
            || places().any(|at| naming(rest, other, at) > 0 && naming(rest, best, at) == 0)
    };
    if named().any(|other| other.id != best.id && is_rival(other)) {
        Err(Veto::UnclearChange)
    } else {
        Ok(Some(best.id))
    }
}

/// 2 for a word of a field's label, and 1 for another word for what it holds.
fn naming(rest: &Rest<'_>, target: &Target<'_>, at: usize) -> u32 {
    let word = rest.words.at(at);
    if (target.held.is_none() && !rest.reply.is_confirming()) || !rest.reply.admits(target) {
        return 0;
    }
    if !word.is_slight()
        && !word.is_any(&[Want, Have, Change])
        && echoes(&target.profile.label, &rest.words, at)
    {
        return 2;
    }
    (target.holds(Measures::of(word)) || counts_by_name(target, word)).into()
}
