//! Moments that complete each other: "from 5 to 8 March", "tomorrow 2-4 pm", "tonight, for two, at 7".

use crate::reading::{
    profile::echoes,
    reply::{Reply, Span},
    text::{Class::*, Run, Word},
    values::{
        clock::{Clock, Dial, HALF_DAY, Hours},
        day::DayParts,
        when::{Origin, When},
    },
};

pub fn complete(reply: &mut Reply<'_>) {
    for second in 1..reply.spans.len() {
        let (earlier, later) = reply.spans.split_at_mut(second);
        if let ([earlier @ .., first], [second, ..]) = (earlier, later)
            && is_range(&reply.words, first, second)
            && !is_party(&reply.words, first, second)
        {
            // In "tomorrow from 2 to 4", the day stands apart.
            let day =
                earlier.last().filter(|day| reply.words.part(day.end, first.start).is_only(&[From, Link]));
            join(day.and_then(|day| day.when), first, second);
        }
    }
    if reply.spans.iter().filter(|span| span.has_clock()).count() == 1 {
        let period = loose_period(reply);
        for when in
            reply.spans.iter_mut().filter_map(|span| span.when.as_mut()).filter(|when| !when.is_present())
        {
            when.period = when.period.or(period);
        }
    }
}

/// Whether only a "to" or a dash stands between two spans.
pub fn is_range(words: &[Word], first: &Span, second: &Span) -> bool {
    let between = words.part(first.end, second.start);
    between.has(&[To]) && between.is_only(&[To, Link])
}

/// Whether it is "pour 2 à 20h" or "le 5 à 2", where a number only stands beside a moment.
fn is_party(words: &[Word], first: &Span, second: &Span) -> bool {
    let locates = words.part(first.end, second.start).has(&[At]);
    let lead = words.before(first.start);
    (first.when.is_none() && (lead.is(For) || (locates && !lead.is(From))))
        || (second.when.is_none() && (locates || words.at(second.end).is_countable()))
}

/// A part of the day that is named apart from any hour, or that a meal implies.
pub fn loose_period(reply: &Reply<'_>) -> Option<Hours> {
    let named =
        reply.spans.iter().find_map(|span| span.when.as_ref().filter(|when| when.clock.is_none())?.period);
    named.or_else(|| {
        let at = reply.words.find(&[Meal])?;
        let is_value = reply.before(at).is_any(&[With, Without])
            || reply.span_at(at).is_some()
            || reply.targets.iter().any(|target| echoes(&target.profile.label, &reply.words, at));
        reply.word(at).get(Meal).filter(|_| !is_value).map(Hours::listed)
    })
}

fn join(before: Option<When>, first: &mut Span, second: &mut Span) {
    if first.when.is_none() {
        first.when = like(first.number, second.when.as_ref());
    } else if second.when.is_none() {
        second.when = like(second.number, first.when.as_ref());
    }
    let (Some(start), Some(end)) = (&mut first.when, &mut second.when) else { return };
    (first.number, second.number) = (None, None);
    share_month(&mut start.day, &mut end.day);
    if start.clock.is_none() || end.clock.is_none() {
        return;
    }
    if let Some(before) = before.filter(|before| before.clock.is_none() && !start.has_day()) {
        (start.day, start.period) = (before.day, start.period.or(before.period));
    }
    share_period(start, end);
    if start.has_day() != end.has_day() && start.origin == Origin::Named && end.origin == Origin::Named {
        let day = if start.has_day() { start.day } else { end.day };
        (start.day, end.day, end.origin) = (day, day, Origin::SameDay);
    }
}

/// A bare number is an hour or a day, like the moment at the other end of its range.
fn like(number: Option<f64>, other: Option<&When>) -> Option<When> {
    let number = number.filter(|number| (1.0..=31.0).contains(number) && number.floor() == *number)? as u32;
    let mut when = When::default();
    match (other?.clock, other?.day.day) {
        (None, Some(_)) => when.day.day = Some(number),
        (Some(_), None) => when.clock = Some(Clock::new(number, 0, Dial::Open)?),
        _ => return None,
    }
    Some(when)
}

fn share_month(start: &mut DayParts, end: &mut DayParts) {
    let (Some(first), Some(last), Some(month)) = (start.day, end.day, end.month) else { return };
    // "From the 28th to the 3rd of April" starts in March.
    let opening = *start.month.get_or_insert(if first <= last { month } else { (month + 10) % 12 + 1 });
    let turns = i32::from(opening > month);
    (start.year, end.year) =
        (start.year.or(end.year.map(|year| year - turns)), end.year.or(start.year.map(|year| year + turns)));
}

/// An hour that could be either of two is the one that keeps the range short.
fn share_period(start: &mut When, end: &mut When) {
    let seconds = |when: &When, dial: Dial| {
        when.clock.filter(|clock| when.period.is_some() || clock.dial <= dial)?.within(when.period)
    };
    let (open, earliest) =
        match (seconds(start, Dial::Certain), seconds(end, Dial::Certain), seconds(start, Dial::Presumed)) {
            (None, Some(last), _) => (start, last.saturating_sub(HALF_DAY)),
            (_, None, Some(first)) => (end, first + 1),
            _ => return,
        };
    if let Some(clock) = open.clock.as_mut().filter(|_| open.period.is_none())
        && let Some(seconds) = clock.reading(&|seconds| (earliest..earliest + HALF_DAY).contains(&seconds))
    {
        *clock = Clock { seconds, dial: Dial::Certain };
    }
}
