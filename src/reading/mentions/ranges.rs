//! Moments that complete each other: "from 5 to 8 March", "tomorrow 2-4 pm", "tonight, for two, at 7".

use super::Mention;
use crate::reading::{
    profile::echoes,
    reply::Reply,
    text::{Class::*, Hours, Run, Sense, Senses, Shape, Word},
    values::{
        clock::{Certainty, ClockTime, HALF_DAY, WHOLE_DAY},
        day::DayParts,
        when::{Basis, When},
    },
};

pub fn complete(reply: &Reply<'_>, mut mentions: Vec<Mention>) -> Vec<Mention> {
    for second in 1..mentions.len() {
        let (earlier, later) = mentions.split_at_mut(second);
        if let ([earlier @ .., first], [second, ..]) = (earlier, later)
            && is_range(&reply.words, first, second)
            && !is_party(&reply.words, first, second)
        {
            // In "tomorrow from 2 to 4", the day stands apart.
            let day = earlier
                .last()
                .filter(|day| reply.words.part(day.span.end, first.span.start).is_only(&[From, Link]));
            join(day.and_then(|day| day.when), first, second);
        }
    }
    if mentions.iter().filter(|mention| mention.has_clock()).count() == 1 {
        let period = loose_period(reply, &mentions);
        for when in
            mentions.iter_mut().filter_map(|mention| mention.when.as_mut()).filter(|when| !when.is_present())
        {
            when.period = when.period.or(period);
        }
    }
    mentions
}

/// Whether only a "to" or a dash stands between two mentions.
pub fn is_range(words: &[Word], first: &Mention, second: &Mention) -> bool {
    let between = words.part(first.span.end, second.span.start);
    // A hyphen between letters is no word of its own.
    let (last, next) = (words.before(first.span.end), words.at(second.span.start));
    let is_hyphened =
        between.is_empty() && next.glued && last.shape == Shape::Letters && next.shape == last.shape;
    is_hyphened || (between.has(&[To]) && between.is_only(&[To, Link]))
}

/// Gives the days that have no month the one that stands apart: "in February, from the 12th to the 15th".
pub fn lend_month(reply: &mut Reply<'_>) {
    static NEUTRAL: Senses = Senses::only(&Sense::Neutral);
    let is_apart = |at: &usize| {
        let is_led = reply.before(*at).is_any(&[Link, For]) || reply.word(at + 1).is_any(&[Break, Polite]);
        reply.word(*at).is(Month) && is_led && reply.mention_at(*at).is_none()
    };
    let months: Vec<usize> = reply.whole().places().filter(is_apart).collect();
    let ([at], false) = (months.as_slice(), reply.has(&[Not, No, Or, Qualifier, Instead])) else { return };
    let month = reply.word(*at).month();
    let whens = reply.mentions.iter_mut().filter_map(|mention| mention.when.as_mut());
    let mut days: Vec<&mut DayParts> =
        whens.map(|when| &mut when.day).filter(|day| day.day.is_some()).collect();
    // Days that run into another month leave it unclear which of them is in this one.
    if !days.is_empty() && days.iter().all(|day| day.is_loose()) && days.is_sorted_by_key(|day| day.day) {
        days.iter_mut().for_each(|day| day.month = month);
        reply.words[*at].senses = &NEUTRAL;
    }
}

/// Whether it is "pour 2 à 20h" or "le 5 à 2", where a number only stands beside a moment.
fn is_party(words: &[Word], first: &Mention, second: &Mention) -> bool {
    let locates = words.part(first.span.end, second.span.start).has(&[At]);
    let lead = words.before(first.span.start);
    (first.when.is_none() && (lead.is(For) || (locates && !lead.is(From))))
        || (second.when.is_none() && (locates || words.at(second.span.end).is_countable()))
}

/// A part of the day that is named apart from any hour, or that a meal implies.
pub fn loose_period(reply: &Reply<'_>, mentions: &[Mention]) -> Option<Hours> {
    let named =
        mentions.iter().find_map(|mention| mention.when.as_ref().filter(|when| when.clock.is_none())?.period);
    named.or_else(|| {
        let at = reply.words.find(&[Meal])?;
        let is_value = reply.before(at).is_any(&[With, Without])
            || mentions.iter().any(|mention| mention.span.contains(at))
            || reply.targets.iter().any(|target| echoes(&target.profile.label, &reply.words, at));
        reply.word(at).meal().filter(|_| !is_value)
    })
}

fn join(before: Option<When>, first: &mut Mention, second: &mut Mention) {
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
    // An end on a day of its own may be at any hour.
    if !(start.has_day() && end.has_day()) {
        share_period(start, end);
    }
    if start.has_day() != end.has_day() && start.basis == Basis::Named && end.basis == Basis::Named {
        let day = if start.has_day() { start.day } else { end.day };
        let seconds = |when: &When| when.clock?.within(when.period);
        let basis = if seconds(end).is_some() && seconds(end) < seconds(start) {
            Basis::NextDay
        } else {
            Basis::SameDay
        };
        (start.day, end.day, end.basis) = (day, day, basis);
    }
}

/// A bare number is an hour or a day, like the moment at the other end of its range.
fn like(number: Option<f64>, other: Option<&When>) -> Option<When> {
    let number = number.filter(|number| (1.0..=31.0).contains(number) && number.floor() == *number)? as u32;
    let mut when = When::default();
    match (other?.clock, other?.day.day) {
        (None, Some(_)) => when.day.day = Some(number),
        (Some(_), None) => when.clock = Some(ClockTime::new(number, 0, Certainty::Open)?),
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
    let seconds = |when: &When, certainty: Certainty| {
        when.clock.filter(|clock| when.period.is_some() || clock.certainty <= certainty)?.within(when.period)
    };
    let (open, earliest) = match (
        seconds(start, Certainty::Certain),
        seconds(end, Certainty::Certain),
        seconds(start, Certainty::Presumed),
    ) {
        (None, Some(last), _) => (start, last + HALF_DAY),
        (_, None, Some(first)) => (end, first + 1),
        _ => return,
    };
    if let Some(clock) = open.clock.as_mut().filter(|_| open.period.is_none())
        && let Some(seconds) =
            clock.reading(&|seconds| (seconds + 2 * WHOLE_DAY - earliest) % WHOLE_DAY < HALF_DAY)
    {
        *clock = ClockTime { seconds, certainty: Certainty::Certain };
    }
}
