//! Accounting for the words that are no values. Each must be harmless, or an echo.

use super::clause::clause_end;
use crate::reading::{
    Phase, Reason,
    filling::Filled,
    profile::{DATE, MEASURES, TIME, echoes},
    reply::Target,
    text::{
        Class::{self, *},
        Run, Shape, Word,
    },
};

/// Words that need no echo. Those that agree, refuse or negate have been weighed by the stance.
const HARMLESS: &[Class] = &[
    Taken, Light, Polite, Break, Filler, Want, Have, And, But, With, For, From, To, Change, Request, Propose,
    Query, Yes, Good, Sure, Content, No, Bad, Not, Without, Counter, Quantity, Item,
];

/// Words that are harmless unless they could be the value of something.
const THINGS: &[Class] = &[Noun, Seat, Start, End, Depart, Arrive];

/// Fails if a word that is left may mean something.
pub fn check(filled: &Filled<'_>) -> Result<(), Reason> {
    let (reply, rest) = (filled.reply, &filled.rest);
    let is_dated = filled.values.iter().any(|(target, _)| target.holds(DATE | TIME));
    let mut is_added = false;
    for (at, word) in rest.iter().enumerate() {
        // What follows "and" is one thing more, unless a value comes with it.
        if word.is_any(&[Break, And, But]) {
            is_added = word.is(And) && !rest.part(at, clause_end(rest, at)).has(&[Taken]);
        }
        // "I have a meeting on Friday" may be why Friday will not do.
        let next = reply.word(at + 1);
        let owns = word.is(Have)
            && (next.is(Article) || next.shape == Shape::Ideographs)
            && !rest.at(at + 1).is(Taken);
        if is_dated && owns && !reply.before(at).is(To) {
            return Err(Reason::Ambiguous);
        }
        // Beside a yes, "a taxi" asks for something that the summary does not have.
        let is_new = reply.is_confirming() && filled.values.is_empty() && reply.before(at).is(Article);
        let objection = match word.is_any(THINGS) || word.get(Person) == Some(0) {
            true if is_added || is_new => Reason::UnknownWords,
            true if may_be_free_text(filled, word) => Reason::FreeText,
            false if !word.is_any(HARMLESS) => Reason::UnknownWords,
            _ => continue,
        };
        if !is_echo(filled, at) {
            return Err(objection);
        }
    }
    Ok(())
}

/// Whether an opening message only greets, or asks for what the flow does anyway.
pub fn says_nothing(filled: &Filled<'_>) -> bool {
    let asks = filled.rest.is_only(&[Light, Polite, Break, Want, Filler, Request, Query, Noun, Seat]);
    filled.rest.is_only(&[Light, Polite, Break])
        || (asks && !filled.reply.targets.iter().any(takes_everyday_words))
}

/// Whether a field's value could be an everyday noun, which a name or a place cannot.
fn takes_everyday_words(target: &Target<'_>) -> bool {
    target.field.is_free_text() && !target.profile.label.has(&[Proper, Phone, Email])
}

fn may_be_free_text(filled: &Filled<'_>, thing: &Word) -> bool {
    let has_kinds = thing.is(Noun) && !thing.is(Seat);
    let opening = filled.reply.situation.phase == Phase::Opening;
    let is_open = |target: &Target<'_>| {
        target.asked
            || (opening && target.field.required)
            || (has_kinds && target.known.is_none() && target.profile.label.has(&[Kind]))
    };
    filled.reply.targets.iter().any(|target| takes_everyday_words(target) && is_open(target))
}

/// Whether a word comes from a field that got a value, or from the question.
fn is_echo(filled: &Filled<'_>, at: usize) -> bool {
    let (reply, word) = (filled.reply, filled.rest.at(at));
    if word.is_any(&[Mind, Instead]) || word.is_digits() {
        return false;
    }
    // At confirmation a field may be named with no value, to have it changed.
    let names_only = reply.is_confirming() && filled.values.is_empty();
    let (mut names_another, mut is_described, mut question_suggests) = (false, false, false);
    for target in &reply.targets {
        let in_label = echoes(&target.profile.label, &reply.words, at);
        if (names_only || filled.has(target)) && (in_label || target.holds(word.mask(MEASURES))) {
            return true;
        }
        // "My phone is 12" is not about the field that would take 12.
        names_another |= in_label;
        is_described |= filled.has(target) && echoes(&target.profile.description, &reply.words, at);
        // A question may hold answers: to a free-text field, or as the other half of an "or".
        question_suggests |= target.asked
            && (target.field.is_free_text() || (target.is_boolean() && reply.question().has(&[Or])));
    }
    // So does the summary, whose words a correction may swap about.
    question_suggests |= reply.is_confirming() && reply.has(&[No, Not, Bad, Change]);
    let is_plain = word.is_countable()
        || word.is_any(MEASURES)
        || word.is_any(THINGS)
        || word.is_any(&[Add, Errand, Proper]);
    let is_asked = || !question_suggests && echoes(reply.question(), &reply.words, at);
    is_plain
        && !names_another
        && (is_described || (word.get(Errand) == Some(1) && !word.is_any(THINGS)) || is_asked())
}
