//! Finding the runs of words that could be values. The longest reading at each place wins, and
//! readings of equal length are all kept, for the fields to decide between.

mod hints;
mod listed;
mod ranges;
mod whole;

pub use hints::hints;
pub use ranges::{is_range, loose_period};
pub use whole::whole_reply;

use super::{
    profile::{DATE, TIME},
    reply::{Listed, Reply, Span},
    text::{
        Class::{self, *},
        Cursor, Run, Shape,
    },
    values::{number, position::Position, when::When},
};

/// What a number or a position can start with, besides digits and what a moment can.
const OPENERS: &[Class] = &[Minus, Nothing, Alone, Rank, Final];

/// No moment has more words than this.
const LONGEST_MOMENT: usize = 24;

/// Fills in the reply's spans.
pub fn find(reply: &mut Reply<'_>) {
    let (mut at, mut listed) = (0, Vec::new());
    while at < reply.words.len() {
        let span = read_span(reply, at, &mut listed);
        // Where the reply was cut short, the last span may be only a part of one.
        if span.end > at && (reply.complete || at + LONGEST_MOMENT < reply.words.len()) {
            reply.spans.push(span);
            listed.iter().filter(|_| span.listed_by.is_some()).for_each(|listed| reply.listed.push(*listed));
        }
        at = span.end.max(at + 1);
    }
    ranges::complete(reply);
}

/// Whether a reading that ends at `end` is kept. A longer one drops those before it.
fn admits(span: &mut Span, end: usize) -> bool {
    if end > span.end {
        *span = Span { start: span.start, end, ..Span::default() };
    }
    end == span.end
}

fn read_span(reply: &Reply<'_>, start: usize, listed: &mut Vec<Listed>) -> Span {
    let mut span = Span { start, end: start, ..Span::default() };
    listed.clear();
    for target in &reply.targets {
        if let Some((value, end)) = listed::find(reply, target, start)
            && admits(&mut span, end)
        {
            if span.listed_by.is_none() {
                listed.clear();
                span.listed_by = Some(target.index);
            }
            listed.push(Listed { start, field: target.index, value });
        }
    }
    if !may_open_value(reply, start) {
        return span;
    }
    let mut cursor = reply.cursor(start);
    cursor.words = reply.words.part(0, moment_limit(reply, start));
    if let Some(when) = When::parse(&mut cursor, reply.situation.now, reply.reader.date_order)
        && admits(&mut span, cursor.at)
    {
        span.when = Some(when);
    }
    cursor = reply.cursor(start);
    if let Some(position) = Position::parse(&mut cursor)
        && admits(&mut span, cursor.at)
    {
        span.position = Some(position);
    }
    cursor.at = start;
    if let Some(number) = read_number(reply, &mut cursor) {
        // "2 heures" is a length as well as a time, and "2号" a position as well as a day.
        let as_long = cursor.at + 1 == span.end && cursor.peek().is_any(&[Duration, Item]);
        if as_long || admits(&mut span, cursor.at) {
            span.number = Some(number);
        }
    }
    span
}

fn may_open_value(reply: &Reply<'_>, at: usize) -> bool {
    let (before, word) = (reply.before(at), reply.word(at));
    if word.is_digits() {
        // The digits of "B203" are no number.
        return !word.glued || before.shape != Shape::Letters || before.is_any(&[Money, Counter, Link, Item]);
    }
    // In "one night" and "两个晚上", the unit is no part of the day.
    let is_counted = || {
        word.is(Duration) && !word.is(Shift) && (before.is_numeral() || before.is_any(&[Counter, Article]))
    };
    (When::may_start_with(word) || word.is_any(OPENERS) || word.is_sign(b".,")) && !is_counted()
}

fn read_number(reply: &Reply<'_>, cursor: &mut Cursor<'_>) -> Option<f64> {
    let (word, next) = (cursor.peek(), cursor.look(1));
    // To a list of choices, "1,3" is two positions.
    let in_list = next.is_sign(b",") && reply.focus().is_some_and(|focus| focus.field.multiple);
    if !in_list && let Some(number) = number::cardinal(cursor) {
        return Some(number);
    }
    cursor.advance();
    if word.is(Nothing) {
        let alone = reply.words.is_only(&[Light, Polite, Break, Nothing]);
        return (alone && reply.focus()?.profile.takes_number).then_some(0.0);
    }
    let is_one = word.is(Alone) || (word.is(Article) && next.is_countable());
    if is_one { Some(1.0) } else { word.small_number().map(f64::from) }
}

/// Where a moment must stop, so as not to swallow a choice such as "Monday" or "Morning" that no field
/// of dates or times could take instead.
fn moment_limit(reply: &Reply<'_>, start: usize) -> usize {
    let reach = reply.words.len().min(start + LONGEST_MOMENT);
    let is_choice = |at: &usize| {
        let word = reply.word(*at);
        let has_no_field =
            (word.is_any(&[Weekday, Day]) && !reply.wants(DATE)) || (word.is(Period) && !reply.wants(TIME));
        has_no_field
            && reply.targets.iter().any(|target| target.profile.choices.find(&reply.words, *at).is_some())
    };
    let lists = reply.targets.iter().any(|target| target.field.has_enum());
    lists.then(|| (start..reach).find(is_choice)).flatten().unwrap_or(reach)
}
