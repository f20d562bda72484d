//! A reply to the summary: a yes, a no, a correction, or the name of what to correct.

use super::{answer, stance::Stance};
use crate::reading::{
    Intent, Reason, Settled,
    filling::{Filled, Use, counts_by_name},
    profile::{MEASURES, echoes},
    reply::{Reply, Target},
    text::Class::{self, *},
};

pub fn conclude(reply: &Reply<'_>, mut filled: Filled<'_>, stance: &Stance) -> Result<Settled, Reason> {
    let is_free = |at: &usize| filled.use_of(*at) == Use::Free;
    let has_free =
        |classes: &[Class]| (0..reply.words.len()).filter(is_free).any(|at| reply.word(at).is_any(classes));
    let faults = has_free(&[Bad, Not]);
    let changes = has_free(&[Change]);
    let adds = has_free(&[But, Also]);
    let named = named_field(reply, &filled);
    let only_names = (0..reply.words.len()).filter(is_free).all(|at| {
        let word = reply.word(at);
        word.is_slight()
            || word.is_any(&[No, Not, Bad, Good, Yes, Want, Change, But, Request, Query, Errand, Quantity])
            || reply.targets.iter().any(|target| naming(reply, target, at) > 0)
    });
    // "Change the name to Will" holds a value, though each of its words is harmless.
    let dangles = (1..reply.words.len()).any(|at| {
        reply.word(at).is(To) && reply.targets.iter().any(|target| naming(reply, target, at - 1) > 0)
    });
    let gave_values = !filled.values.is_empty();
    filled.values.retain(|(target, value)| !reply.repeats(target, value));
    if !filled.values.is_empty() {
        // "The date is wrong, and make it three people" leaves the date to be changed too.
        return if faults && !matches!(named, Ok(None)) {
            Err(Reason::Ambiguous)
        } else {
            Ok(answer(filled))
        };
    }
    let settled = |intent, revise| Ok(Settled { intent, values: Vec::new(), revise });
    match stance.verdict {
        _ if stance.mixed => Err(Reason::Contradiction),
        Some(true) if !changes && !adds => settled(Intent::Confirm, None),
        _ if gave_values || !only_names || dangles => Err(Reason::Ambiguous),
        None if reply.has(&[Good, Query]) && !changes => Err(Reason::Ambiguous),
        verdict => match named? {
            Some(field) if verdict != Some(true) || changes => settled(Intent::Deny, Some(field)),
            None if verdict == Some(false) || (changes && verdict.is_none()) => settled(Intent::Deny, None),
            _ => Err(Reason::Ambiguous),
        },
    }
}

/// The field without a value that the free words name best.
fn named_field(reply: &Reply<'_>, filled: &Filled<'_>) -> Result<Option<usize>, Reason> {
    let free: Vec<_> = (0..reply.words.len()).filter(|at| filled.use_of(*at) == Use::Free).collect();
    let score = |target: &Target<'_>| free.iter().map(|at| naming(reply, target, *at)).sum::<u32>();
    let candidates = || reply.targets.iter().filter(|target| filled.value_of(target.index).is_none());
    let Some(best) = candidates().max_by_key(|target| score(target)).filter(|best| score(best) > 0) else {
        return Ok(None);
    };
    // Another field is named too if it does as well, or has a word that the best one lacks.
    let rivals = |other: &Target<'_>| {
        score(other) == score(best)
            || free.iter().any(|at| naming(reply, other, *at) > 0 && naming(reply, best, *at) == 0)
    };
    if candidates().any(|other| other.index != best.index && rivals(other)) {
        Err(Reason::Ambiguous)
    } else {
        Ok(Some(best.index))
    }
}

/// 2 for a word of a field's label, and 1 for another word for what it holds.
fn naming(reply: &Reply<'_>, target: &Target<'_>, at: usize) -> u32 {
    let (word, profile) = (reply.word(at), target.profile);
    let in_label =
        !word.is_slight() && !word.is_any(&[Want, Have, Change]) && echoes(&profile.label, &reply.words, at);
    let akin = word.mask(MEASURES) & profile.measures != 0 || counts_by_name(target, word);
    if in_label { 2 } else { akin.into() }
}
