//! Finding the runs of words that could be values. The longest reading at each place wins, and
//! readings of equal length are all kept, for the fields to decide between.

use super::ranges;
use crate::{
    json::Value,
    reading::{
        profile::{DATE, TIME, echoes},
        reply::{Reply, Target},
        text::{
            Class::{self, *},
            Cursor, Shape, Word,
        },
        values::{
            choices::{self, Match},
            number,
            position::Position,
            shape,
            when::{Origin, When},
        },
    },
};

/// A label made only of such words, like "Nice" or "A", is usually not meant as a label.
const ORDINARY: &[Class] =
    &[Light, Polite, Filler, Want, Have, Yes, Good, Sure, Content, No, Bad, Not, Curt, But, Inverts];

#[derive(Default)]
pub struct Span<'a> {
    pub start: usize,
    pub end: usize,
    /// The choices and the shaped texts that it is. A name of several choices has no value.
    pub listed: Vec<(Target<'a>, Option<Value>)>,
    pub when: Option<When>,
    pub number: Option<f64>,
    pub position: Option<Position>,
}

impl Span<'_> {
    /// Whether it is a word that is more often no value than a value.
    pub fn is_weak(&self, reply: &Reply<'_>) -> bool {
        let article =
            self.number == Some(1.0) && reply.word(self.start).is(Article) && self.listed.is_empty();
        article || self.when.is_some_and(|when| when.origin == Origin::Present)
    }

    pub fn has_clock(&self) -> bool {
        self.when.is_some_and(|when| when.clock.is_some() && when.origin != Origin::Present)
    }

    /// Whether a reading that ends at `end` is kept. A longer one drops those before it.
    fn admits(&mut self, end: usize) -> bool {
        if end > self.end {
            *self = Self { start: self.start, end, ..Self::default() };
        }
        end == self.end
    }
}

pub fn find_spans<'a>(reply: &Reply<'a>) -> Vec<Span<'a>> {
    let (mut spans, mut at) = (Vec::new(), 0);
    while at < reply.words.len() {
        let span = span_at(reply, at);
        at = span.end.max(at + 1);
        // Where the reply was cut short, the last span may be only a part of one.
        if span.end > span.start && (reply.complete || at + 4 < reply.words.len()) {
            spans.push(span);
        }
    }
    ranges::complete(reply, &mut spans);
    spans
}

fn span_at<'a>(reply: &Reply<'a>, start: usize) -> Span<'a> {
    let mut span = Span { start, end: start, ..Span::default() };
    for target in &reply.targets {
        if let Some((value, end)) = listed_at(reply, target, start)
            && span.admits(end)
        {
            span.listed.push((*target, value));
        }
    }
    let (before, word) = (reply.before(start), reply.word(start));
    // The digits of "B203" are no number.
    let in_code = word.glued
        && word.is_digits()
        && before.shape == Shape::Letters
        && !before.is_any(&[Money, Counter, Link, Item]);
    // In "one night" and "两个晚上", the unit is no part of the day.
    let counted =
        word.is(Duration) && !word.is(Shift) && (before.is_numeral() || before.is_any(&[Counter, Article]));
    if in_code || counted || !(word.is_digits() || word.is_any(VALUE_OPENERS) || word.is_sign(b".,")) {
        return span;
    }
    let mut cursor = reply.cursor(start);
    cursor.words = reply.between(0, moment_limit(reply, start));
    if let Some(when) = When::parse(&mut cursor, reply.situation.now, reply.reader.date_order)
        && span.admits(cursor.at)
    {
        span.when = Some(when);
    }
    cursor = reply.cursor(start);
    if let Some(position) = Position::parse(&mut cursor)
        && span.admits(cursor.at)
    {
        span.position = Some(position);
    }
    cursor = reply.cursor(start);
    if let Some(number) = number_at(reply, &mut cursor) {
        // "2 heures" is a length as well as a time, and "2号" a position as well as a day.
        let as_long = cursor.at + 1 == span.end && cursor.peek().is_any(&[Duration, Item]);
        if as_long || span.admits(cursor.at) {
            span.number = Some(number);
        }
    }
    span
}

/// The classes that a number, a position or a moment can start with.
const VALUE_OPENERS: &[Class] = &[
    Number, Scale, Minus, Half, Article, Nothing, Alone, Ordinal, Rank, Final, Now, Day, Weekday, Month,
    Shift, Coming, Within, Duration, Noon, Fraction, Less, Period,
];

fn number_at(reply: &Reply<'_>, cursor: &mut Cursor<'_>) -> Option<f64> {
    let word = cursor.peek();
    let lists = reply.focus().is_some_and(|focus| focus.field.multiple) && cursor.look(1).is_sign(b",");
    if let Some((place, _)) = word.digits().filter(|_| lists) {
        cursor.advance();
        return Some(place.into());
    }
    if let Some(number) = number::cardinal(cursor) {
        return Some(number);
    }
    let next = cursor.look(1);
    cursor.advance();
    if word.is(Nothing) {
        let alone = reply.words.iter().filter(|word| !word.is_slight()).count() == 1;
        return (alone && reply.focus()?.profile.takes_number).then_some(0.0);
    }
    (word.is(Alone) || (word.is(Article) && next.is_countable())).then_some(1.0)
}

/// Where a moment must stop, so as not to swallow a choice such as "Monday" or "Morning" that no field
/// of dates or times could take instead.
fn moment_limit(reply: &Reply<'_>, start: usize) -> usize {
    let is_choice = |at: &usize| {
        let word = reply.word(*at);
        let orphan =
            (word.is_any(&[Weekday, Day]) && !reply.wants(DATE)) || (word.is(Period) && !reply.wants(TIME));
        orphan && reply.targets.iter().any(|target| target.profile.choices.find(&reply.words, *at).is_some())
    };
    // No moment has more words than this.
    let reach = reply.words.len().min(start + 24);
    (start..reach).find(is_choice).unwrap_or(reach)
}

/// A field's choice or shaped text at `start`, and where it ends.
fn listed_at(reply: &Reply<'_>, target: &Target<'_>, start: usize) -> Option<(Option<Value>, usize)> {
    let listed = target.field.choices();
    if listed.is_empty() {
        let (text, end) = target
            .field
            .is_shaped()
            .then(|| shape::find(target.field, reply.text, &reply.words, start))??;
        return Some((Some(text.into()), end));
    }
    if let Some(count) = reply.word(start).get(All).filter(|_| target.in_focus && target.field.multiple)
        && reply.words.iter().filter(|word| !word.is_slight() && !word.is_any(&[Want, All])).count() == 0
        && (count == 0 || listed.len() == 2)
    {
        return Some((Some(listed.iter().map(|choice| choice.value.clone()).collect()), start + 1));
    }
    let (found, end) = target.profile.choices.find(&reply.words, start)?;
    let index = match found {
        Match::Full(index) => Some(index),
        Match::Short(index) => Some(Some(index).filter(|_| target.asked || reply.is_confirming())?),
        Match::Several => choices::spelt(reply.written(start, end), listed),
    };
    let choice = index.and_then(|index| listed.get(index));
    let words = reply.between(start, end);
    // A number goes the way of numbers, which looks at what it counts.
    let counts =
        words.iter().all(Word::is_numeral) && (target.profile.takes_number || reply.word(end).is_countable());
    let ordinary = words.iter().all(|word| word.is_any(ORDINARY));
    let capitalised = start > 0
        && !reply.before(start).is(Break)
        && choice.is_some_and(|choice| {
            choice.label == reply.written(start, end)
                && choice.label.bytes().any(|byte| byte.is_ascii_uppercase())
        });
    let meant = !ordinary || stands_out(reply, target, start, end, capitalised);
    (meant && !counts).then(|| (choice.map(|choice| choice.value.clone()), end))
}

/// Whether an ordinary word is set apart as a label: by its field's name, by a capital, or by standing alone.
fn stands_out(reply: &Reply<'_>, target: &Target<'_>, start: usize, end: usize, capitalised: bool) -> bool {
    let bounds = |word: &Word| word.shape == Shape::Edge || word.is_any(&[Break, Polite, And]);
    let introduced = reply.before(start).is(Item)
        || (!reply.before(start).is_slight()
            && echoes(&target.profile.label, &reply.words, start.wrapping_sub(1)));
    let answers = reply.word(start).is_any(&[Yes, No, Curt]) && !target.asked;
    introduced || (!answers && (capitalised || (bounds(reply.before(start)) && bounds(reply.word(end)))))
}
