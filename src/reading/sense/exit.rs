//! Quitting, which is judged on the whole reply.

use crate::{
    flow::FieldType,
    reading::{
        Phase,
        filling::Span,
        profile::echoes,
        reply::Reply,
        text::{Class::*, Word},
    },
};

pub fn is_exit(reply: &Reply<'_>, spans: &[Span<'_>]) -> bool {
    let names_errand = reply.has(&[Errand]);
    let is_stop = |word: &Word| word.get(Stop).is_some_and(|sort| sort < 2 || names_errand);
    let Some(at) = reply.words.iter().position(is_stop) else { return false };
    // "The last stop" and "no cancel" are not orders.
    let is_order = !reply.before(at).is_any(&[The, Article, Shift, No])
        && (reply.has(&[Request]) || !reply.has(&[Query]));
    // "Cancel my order" may be what the user came for.
    let is_subject = names_errand
        && (reply.awaits_free_text()
            || reply.situation.phase == Phase::Opening
            || echoes(reply.question(), &reply.words, at));
    let is_answer = reply.targets.iter().any(|target| {
        let offered = target.in_focus && target.field.kind == FieldType::Boolean;
        echoes(&target.profile.label, &reply.words, at)
            || (offered
                && (reply.word(at).get(Stop) == Some(1) || echoes(reply.question(), &reply.words, at)))
    });
    let has_value = spans.iter().any(|span| !span.listed.is_empty());
    is_order
        && !is_subject
        && !is_answer
        && !has_value
        && reply.words.split(|word| word.is_any(&[Break, And])).all(supports_exit)
}

/// Whether a clause says to stop, or gives a reason such as "I don't need it".
fn supports_exit(clause: &[Word]) -> bool {
    let has = |class| clause.iter().any(|word| word.is(class));
    let harmless = |word: &Word| {
        word.is_any(&[Light, Polite, Want, Request, Query, Errand, Stop, Now, But, Final])
            && !word.is(Propose)
    };
    if has(Stop) {
        clause.iter().all(harmless)
    } else {
        (has(Not) || !has(Want)) && clause.iter().all(|word| harmless(word) || word.is_any(&[No, Not]))
    }
}
