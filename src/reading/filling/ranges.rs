//! Moments that complete each other: "from 5 to 8 March", "tomorrow 2-4 pm", "tonight, for two, at 7".

use super::Span;
use crate::reading::{
    profile::echoes,
    reply::Reply,
    text::Class::*,
    values::{
        clock::{Clock, Dial, Hours},
        day::DayParts,
        when::{Origin, When},
    },
};

pub fn complete(reply: &Reply<'_>, spans: &mut [Span<'_>]) {
    for second in 1..spans.len() {
        if let Some([first, second]) = spans.get_mut(second - 1..=second)
            && is_range(reply, first, second)
            && !is_party(reply, first, second)
        {
            join(first, second);
        }
    }
    let period = loose_period(reply, spans);
    let mut clocks = spans.iter_mut().filter(|span| span.has_clock());
    if let (Some(Span { when: Some(when), .. }), None) = (clocks.next(), clocks.next()) {
        when.period = when.period.or(period);
    }
}

/// Whether only a "to" or a dash stands between two spans.
pub fn is_range(reply: &Reply<'_>, first: &Span<'_>, second: &Span<'_>) -> bool {
    let between = reply.between(first.end, second.start);
    between.iter().any(|word| word.is(To)) && between.iter().all(|word| word.is_any(&[To, Link]))
}

/// Whether it is "pour 2 à 20h" or "5 mars à 2 personnes", where a number only stands beside a moment.
fn is_party(reply: &Reply<'_>, first: &Span<'_>, second: &Span<'_>) -> bool {
    let locates = reply.between(first.end, second.start).iter().any(|word| word.is(At));
    (first.when.is_none()
        && (reply.before(first.start).is(For) || (locates && !reply.before(first.start).is(From))))
        || (second.when.is_none() && (locates || reply.word(second.end).is_countable()))
}

/// A part of the day that is named apart from any hour, or that a meal implies.
pub fn loose_period(reply: &Reply<'_>, spans: &[Span<'_>]) -> Option<Hours> {
    let named = spans.iter().find_map(|span| span.when.filter(|when| when.clock.is_none())?.period);
    named.or_else(|| {
        let at = reply.words.iter().position(|word| word.is(Meal))?;
        let is_value = reply.before(at).is_any(&[With, Without])
            || spans.iter().any(|span| (span.start..span.end).contains(&at))
            || reply.targets.iter().any(|target| echoes(&target.profile.label, &reply.words, at));
        reply.word(at).get(Meal).filter(|_| !is_value).map(Hours::listed)
    })
}

fn join(first: &mut Span<'_>, second: &mut Span<'_>) {
    let (Some(mut start), Some(mut end)) = (like(first, second.when, false), like(second, first.when, true))
    else {
        return;
    };
    share_month(&mut start.day, &mut end.day);
    if start.clock.is_some() && end.clock.is_some() {
        share_period(&mut start, &mut end);
        if start.has_day() != end.has_day() && start.origin == Origin::Named && end.origin == Origin::Named {
            let day = if start.has_day() { start.day } else { end.day };
            (start.day, end.day, end.origin) = (day, day, Origin::SameDay);
        }
    }
    (first.when, first.number, second.when, second.number) = (Some(start), None, Some(end), None);
}

/// A span's moment. A bare number is a day or an hour, like the moment at the other end of its range.
fn like(span: &Span<'_>, other: Option<When>, is_end: bool) -> Option<When> {
    span.when.or_else(|| {
        let (other, number) = (
            other?,
            span.number.filter(|number| (1.0..=31.0).contains(number) && number.floor() == *number)? as u32,
        );
        match (other.clock, other.day.day) {
            (None, Some(_)) => {
                Some(When { day: DayParts { day: Some(number), ..DayParts::default() }, ..When::default() })
            }
            (Some(_), day) if is_end || day.is_none() => {
                Some(When { clock: Some(Clock::new(number, 0, Dial::Open)?), ..When::default() })
            }
            _ => None,
        }
    })
}

fn share_month(start: &mut DayParts, end: &mut DayParts) {
    let (Some(first), Some(last)) = (start.day, end.day) else { return };
    if start.month.is_none() && first <= last {
        (start.month, start.year) = (end.month, end.year);
    } else if let (None, Some(month)) = (start.month, end.month) {
        // "From the 28th to the 3rd of April" starts in March.
        (start.month, start.year) =
            (Some((month + 10) % 12 + 1), end.year.map(|year| year - i32::from(month == 1)));
    } else if end.month.is_some() && start.month <= end.month {
        (start.year, end.year) = (start.year.or(end.year), end.year.or(start.year));
    }
}

/// An hour that could be either of two is the one that keeps the range short.
fn share_period(start: &mut When, end: &mut When) {
    const HALF_DAY: u32 = 12 * 3600;
    let fixed = |when: &When| {
        when.clock.filter(|clock| when.period.is_some() || clock.dial == Dial::Certain)?.within(when.period)
    };
    let presumed =
        |when: &When| when.clock.filter(|clock| clock.dial == Dial::Presumed).map(|clock| clock.seconds);
    let (open, earliest) = match (fixed(start), fixed(end)) {
        (None, Some(last)) => (start, last.saturating_sub(HALF_DAY)),
        (first, None) if first.or(presumed(start)).is_some() => {
            (end, first.or(presumed(start)).unwrap_or(0) + 1)
        }
        _ => return,
    };
    if let Some(clock) = open.clock.as_mut().filter(|_| open.period.is_none())
        && let Some(seconds) =
            clock.readings().into_iter().find(|seconds| (earliest..earliest + HALF_DAY).contains(seconds))
    {
        *clock = Clock { seconds, dial: Dial::Certain };
    }
}
