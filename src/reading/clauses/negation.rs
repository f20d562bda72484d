//! What a negation is about.

use super::{has_only, subject::Subject};
use crate::reading::{
    Veto,
    measures::Measures,
    placing::counts_by_name,
    profile::echoes,
    reply::{Reply, Target},
    text::{
        Class::{self, *},
        NotUse, Run, Word,
    },
};

/// What a negation may stand among and still be a plain no. Other verbs make it "I can't tell".
const NEGATABLE: &[Class] = &[Want, Not, No, Without, Remove, With, Add, Good, Sure, Yes, Activity];

/// The clause's one negation. Two of them, half of one, "not bad" and "not sure" are all uncertain.
pub fn find_negator(clause: &[Word], subject: Option<&Subject<'_>>) -> Result<Option<usize>, Veto> {
    let mut negator = None;
    for (at, word) in clause.iter().enumerate() {
        let beside_subject = subject.is_some_and(|subject| at + 1 >= subject.at);
        let negates = word.not() == Some(NotUse::Whole)
            || word.is(Without)
            || (subject.is_some() && word.is(Remove))
            || (beside_subject && word.is(No));
        if negates && negator.replace(at).is_some() {
            return Err(Veto::Negated);
        }
    }
    let is_uncertain = match negator {
        Some(at) => clause.has(&[Bad]) || clause.part(at, clause.len()).has(&[Sure]),
        None => clause.find(&[Not]).is_some_and(|at| !clause.at(at).is(Lone) || clause.len() > at + 1),
    };
    if is_uncertain { Err(Veto::Negated) } else { Ok(negator) }
}

/// Whether the negator at `at` is about the subject, and about no value.
pub fn negates(reply: &Reply<'_>, clause: &[Word], at: usize, subject: &Subject<'_>) -> bool {
    let after_values = clause.iter().rposition(|word| word.is(Placed)).map_or(0, |last| last + 1);
    let first = at.min(subject.at);
    let scope = if clause.at(at).is(Not) { after_values } else { first };
    // "The breakfast is not right" finds fault with the summary.
    let faults = reply.is_confirming() && clause.has(&[Good, The]) && !clause.has(&[Want, Without, Remove]);
    after_values <= first && !faults && is_plain_negation(reply, clause, scope, Some(subject.target))
}

/// Whether the words from `scope` on leave a negation nothing else to be about.
pub fn is_plain_negation(
    reply: &Reply<'_>,
    clause: &[Word],
    scope: usize,
    subject: Option<&Target<'_>>,
) -> bool {
    has_only(clause, scope, NEGATABLE, &|at| {
        let word = clause.at(at);
        let names = |target: &Target<'_>| {
            echoes(&target.profile.label, clause, at)
                || counts_by_name(target, word)
                || target.holds(Measures::of(word))
        };
        let names_field = match subject {
            Some(target) => names(target) || (word.is(Have) && !target.is_boolean()),
            None => reply.is_confirming() && !clause.has(&[Want]) && reply.targets.iter().any(names),
        };
        names_field || (reply.awaits_boolean() && echoes(reply.question(), clause, at))
    })
}
