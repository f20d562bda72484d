//! Spans that only one field's own choices or shape can find.

use crate::flow::Choice;
use crate::reading::{
    found::Found,
    items::extreme_of,
    profile::echoes,
    reply::{Reply, Target},
    text::{
        AllOf,
        Class::{self, *},
        Run, Shape, Span, Word,
    },
    values::{
        choices::{self, Match},
        number::cardinal,
        shape,
    },
};

/// A label made only of such words, like "Nice" or "A", is usually not meant as a label.
const ORDINARY: &[Class] =
    &[Neutral, Polite, Filler, Want, Have, Yes, Good, Sure, Content, No, Bad, Not, Lone, But, QuestionVerb];

/// A field's choice or shaped text at `start`, and where it ends.
pub fn find(reply: &Reply<'_>, target: &Target<'_>, start: usize) -> Option<(Option<Found>, usize)> {
    let listed = target.field.choices();
    if listed.is_empty() {
        let end = target
            .field
            .is_shaped()
            .then(|| shape::find(target.field, reply.text, &reply.words, start))??;
        return Some((Some(Found::Shaped(Span::new(start, end))), end));
    }
    if target.in_focus
        && target.field.multiple
        && reply.word(start).all().is_some_and(|count| count == AllOf::Every || listed.len() == 2)
        && reply.words.is_only(&[Neutral, Polite, Break, Want, All])
    {
        return Some((Some(Found::EveryChoice), start + 1));
    }
    let Some((found, end)) = target.choices(reply).find(&reply.words, start) else {
        return by_price(reply, target, start).map(|index| (Some(Found::Choice(index)), start + 1));
    };
    let written = reply.written(Span::new(start, end));
    let index = match found {
        Match::Short(_) if !target.asked && !reply.is_confirming() && !reply.may_correct(target) => {
            return None;
        }
        Match::Full(index) | Match::Short(index) => Some(index),
        Match::Several => choices::spelt(written, listed),
    };
    // A number goes the way of numbers, which looks at what it counts.
    let is_count = end == start + 1
        && reply.word(start).is_numeral()
        && (target.profile.takes_number || reply.word(end).is_countable());
    let as_labelled = index.and_then(|index| listed.get(index)).is_some_and(|choice| choice.label == written);
    let capitalised = as_labelled && written.bytes().any(|byte| byte.is_ascii_uppercase());
    let words = reply.words.part(start, end);
    // To "Rent or buy?", "I'm looking to rent" picks one.
    let is_asked_verb = target.in_focus && words.iter().all(|word| word.is(Filler) && !word.is(Seek));
    let is_meant =
        !words.is_only(ORDINARY) || is_asked_verb || stands_out(reply, target, start, end, capitalised);
    (is_meant && !is_count).then_some((index.map(Found::Choice), end))
}

/// "The cheapest", where each choice on offer has one price in its note or its label.
fn by_price(reply: &Reply<'_>, target: &Target<'_>, at: usize) -> Option<usize> {
    let direction = reply.word(at).extreme().filter(|_| reply.word(at).is(Money) && target.in_focus)?;
    let parsers = reply.reader.parsers;
    let price = |(index, choice): (usize, &Choice)| {
        let words = parsers.lexicon.words(target.field.note(choice).unwrap_or(&choice.label));
        let mut prices = Vec::new();
        let mut cursor = parsers.cursor(&words, 0);
        while cursor.at < words.len() {
            let follows_currency = cursor.look(-1).is_currency();
            match cardinal(&mut cursor) {
                Some(price) => {
                    prices.extend((follows_currency || cursor.peek().is_currency()).then_some(price))
                }
                None => cursor.at += 1,
            }
        }
        <[f64; 1]>::try_from(prices).ok().map(|[price]| (index, price))
    };
    let prices: Option<Vec<_>> = target.field.choices().iter().enumerate().map(price).collect();
    extreme_of(&prices?, direction)
}

/// Whether an ordinary word is set apart as a label: by its field's name, by a capital, or by standing alone.
fn stands_out(reply: &Reply<'_>, target: &Target<'_>, start: usize, end: usize, capitalised: bool) -> bool {
    let bounds = |word: &Word| word.shape == Shape::Edge || word.is_any(&[Break, Polite, And]);
    let before = reply.before(start);
    if before.is(Item)
        || (!before.is_slight() && echoes(&target.profile.label, &reply.words, start.wrapping_sub(1)))
    {
        return true;
    }
    let answers_another = reply.word(start).is_any(&[Yes, No, Not, Lone]) && !target.asked;
    !answers_another && if bounds(before) { bounds(reply.word(end)) } else { capitalised }
}

/// Whether a verb that would pass as harmless is the whole label of a choice that could still be picked.
pub fn is_everyday_choice(reply: &Reply<'_>, at: usize) -> bool {
    let is_label = |target: &Target<'_>| {
        target.held.is_none()
            && matches!(target.choices(reply).find(&reply.words, at), Some((Match::Full(_), _)))
    };
    reply.word(at).is(Filler) && reply.targets.iter().any(is_label)
}
