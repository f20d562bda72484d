//! Quitting, which is judged on the whole reply.

use super::clause::{clause_end, has_only};
use crate::reading::{
    Phase,
    profile::echoes,
    reply::Reply,
    text::{Class::*, Run, Word},
};

pub fn is_exit(reply: &Reply<'_>) -> bool {
    let words = &reply.words;
    let Some(at) = words.find(&[Stop]) else { return false };
    let (sort, names_errand) = (reply.word(at).get(Stop), reply.has(&[Errand]));
    let in_question = echoes(reply.question(), words, at);
    // "The last stop" and "no cancel" are no orders.
    let is_order = (sort < Some(2) || names_errand)
        && !reply.before(at).is_any(&[The, Article, Shift, No])
        && (reply.has(&[Request]) || !reply.has(&[Query]));
    // "Cancel my order" may be what the user came for.
    let is_subject =
        names_errand && (reply.awaits_free_text() || reply.situation.phase == Phase::Opening || in_question);
    let is_answer = !reply.listed.is_empty()
        || (reply.awaits_boolean() && (sort == Some(1) || in_question))
        || reply.targets.iter().any(|target| echoes(&target.profile.label, words, at));
    let mut start = 0;
    while start < words.len() && supports_exit(words.part(start, clause_end(words, start))) {
        start = clause_end(words, start);
    }
    is_order && !is_subject && !is_answer && start == words.len()
}

/// Whether a clause says to stop, or gives a reason such as "I don't need it".
fn supports_exit(clause: &[Word]) -> bool {
    let stops = clause.has(&[Stop]);
    let refuses = !stops && clause.has(&[No, Not]);
    let is_refusal = |at| refuses && clause.at(at).is_any(&[No, Not, Good]);
    (stops || refuses || !clause.has(&[Want]))
        && has_only(clause, 0, &[Want, Request, Query, Errand, Stop, Now, Final], &is_refusal)
}
