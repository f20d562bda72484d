//! Accounting for the words that are no values. Each must be harmless, or an echo.

use crate::{
    flow::FieldType,
    reading::{
        Phase, Reason,
        filling::{Filled, Span, Use},
        profile::{DATE, MEASURES, TIME, echoes},
        reply::{Reply, Target},
        text::{
            Class::{self, *},
            Shape,
        },
    },
};

/// Words that need no echo. Those that agree, refuse or negate have been weighed by the stance.
const HARMLESS: &[Class] = &[
    Light, Polite, Break, Filler, Want, Have, And, But, With, For, From, To, Change, Request, Propose, Query,
    Yes, Good, Sure, Content, No, Bad, Not, Without, Counter, Quantity, Item, Aged,
];

/// Words that are harmless unless they could be the value of something.
const THINGS: &[Class] = &[Noun, Seat, Start, End, Depart, Arrive];

/// Fails if the reply doubts or asks.
pub fn rule_out_doubt(reply: &Reply<'_>, spans: &[Span<'_>]) -> Result<(), Reason> {
    let (mut asks, mut requests, mut proposes) = (false, false, false);
    for (at, word) in reply.words.iter().enumerate() {
        if spans.iter().any(|span| (span.start..span.end).contains(&at)) {
            continue;
        }
        let before = reply.before(at);
        let opens = before.shape == Shape::Edge || before.is_any(&[Break, But, Polite, Yes]);
        // "要不要" asks by saying both.
        let both_ways =
            word.is(Not) && before.shape == Shape::Ideographs && before.key == reply.word(at + 1).key;
        if word.is_any(&[Doubt, Or]) || (word.is(Inverts) && opens) || both_ways {
            return Err(Reason::Doubt);
        }
        (asks, requests, proposes) =
            (asks || word.is(Query), requests || word.is(Request), proposes || word.is(Propose));
    }
    let picks = spans.iter().any(|span| span.when.is_none() && span.number.is_none());
    let is_request = if proposes { !picks && !spans.is_empty() } else { requests };
    if (asks || proposes) && !is_request { Err(Reason::Doubt) } else { Ok(()) }
}

/// Fails if a free word may mean something.
pub fn check(reply: &Reply<'_>, filled: &Filled<'_>) -> Result<(), Reason> {
    let dated = filled.values.iter().any(|(target, _)| target.profile.measures & (DATE | TIME) != 0);
    let mut added = false;
    for (at, word) in reply.words.iter().enumerate().filter(|(at, _)| filled.use_of(*at) == Use::Free) {
        // What follows "and" is one thing more, unless a value comes with it.
        if word.is_any(&[Break, And, But]) {
            let mut clause = (at + 1..reply.words.len()).take_while(|at| {
                filled.use_of(*at) != Use::Free || !reply.word(*at).is_any(&[Break, And, But])
            });
            added = word.is(And) && !clause.any(|at| filled.use_of(at) == Use::Value);
        }
        // "I have a meeting on Friday" may be why Friday will not do.
        if word.is(Have) && reply.word(at + 1).is(Article) && !reply.before(at).is(To) && dated {
            return Err(Reason::Ambiguous);
        }
        let is_thing = word.is_any(THINGS) || word.get(Person) == Some(0);
        let harmless =
            if is_thing { !added && !may_be_free_text(reply, filled) } else { word.is_any(HARMLESS) };
        if !harmless && !is_echo(reply, filled, at) {
            return Err(if is_thing && !added { Reason::FreeText } else { Reason::UnknownWords });
        }
    }
    Ok(())
}

/// Whether an opening message only greets, or asks for what the flow does anyway.
pub fn says_nothing(reply: &Reply<'_>) -> bool {
    let open_ended = reply.targets.iter().any(takes_everyday_words);
    reply.words.iter().all(|word| {
        word.is_slight() || (!open_ended && word.is_any(&[Want, Filler, Request, Query, Noun, Seat]))
    })
}

/// Whether a field's value could be an everyday noun, which a name or a place cannot.
fn takes_everyday_words(target: &Target<'_>) -> bool {
    target.field.is_free_text()
        && !target.profile.label.iter().any(|word| word.is_any(&[Proper, Phone, Email]))
}

fn may_be_free_text(reply: &Reply<'_>, filled: &Filled<'_>) -> bool {
    let opening = reply.situation.phase == Phase::Opening;
    let awaited = |target: &&Target<'_>| {
        target.asked || (opening && target.field.required && !filled.values.is_empty())
    };
    reply.targets.iter().filter(awaited).any(takes_everyday_words)
}

/// Whether a word comes from a field that got a value, or from the question.
fn is_echo(reply: &Reply<'_>, filled: &Filled<'_>, at: usize) -> bool {
    let word = reply.word(at);
    let in_label = |target: &Target<'_>| echoes(&target.profile.label, &reply.words, at);
    let describes =
        |target: &Target<'_>| in_label(target) || word.mask(MEASURES) & target.profile.measures != 0;
    if word.is_any(&[Mind, Instead]) || word.is_digits() {
        return false;
    }
    // At confirmation a field may be named with no value, to have it changed.
    let spoken_of = |target: &&Target<'_>| {
        filled.value_of(target.index).is_some() || (reply.is_confirming() && filled.values.is_empty())
    };
    if reply.targets.iter().filter(spoken_of).any(describes) {
        return true;
    }
    // "My phone is 12" is not about the field that would take 12.
    let plain = word.is_countable()
        || word.is_any(MEASURES)
        || word.is_any(&[Add, Errand, Proper])
        || word.is_any(THINGS);
    if !plain || reply.targets.iter().any(in_label) {
        return false;
    }
    if filled.values.iter().any(|(target, _)| echoes(&target.profile.description, &reply.words, at)) {
        return true;
    }
    // A question may hold answers: to a free-text field, in a summary, or as the other half of an "or".
    let suggests = |target: &Target<'_>| {
        target.asked
            && (target.field.is_free_text()
                || (target.field.kind == FieldType::Boolean && reply.question_has(&[Or])))
    };
    let corrects = reply.is_confirming() && reply.has(&[No, Not, Bad, Change]);
    let trusted = !corrects && !reply.targets.iter().any(suggests);
    word.is(Errand) || (trusted && echoes(reply.question(), &reply.words, at))
}
