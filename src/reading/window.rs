//! A stretch of the day in place of a time, for a field with opening hours: "Friday evening", "after 2".

use super::{
    Command,
    measures::Measures,
    reply::Reply,
    text::{Class::*, Direction, Shape, Span},
    values::{
        clock::{Certainty, ClockTime, HOUR, WHOLE_DAY},
        number::small,
    },
};

/// What the reply asks for, and the words that mean nothing else.
pub fn find(reply: &Reply<'_>) -> Option<(Command, Option<Span>)> {
    let target = reply.targets.iter().find(|target| {
        let is_open = target.held_moment().time.is_none() && !target.is_earlier && !target.field.has_enum();
        is_open && target.holds(Measures::TIME) && target.field.hours().is_some()
    })?;
    if reply.has(&[Not, No, Or, Unavailable]) || reply.awaits_free_text() {
        return None;
    }
    let (windows, span) =
        reply.whole().places().find_map(|at| bounded(reply, at)).or_else(|| part_of_day(reply))?;
    Some((Command::Window(target.id, windows), span))
}

/// "After 2", "avant 20h", "两点以后". An hour that may be in either half of the day gives two windows.
fn bounded(reply: &Reply<'_>, at: usize) -> Option<(Vec<[u32; 2]>, Option<Span>)> {
    let mut cursor = reply.cursor(at);
    let before = cursor.eat(|word| word.bound().filter(|_| word.shape != Shape::Ideographs));
    let period =
        cursor.eat(|word| word.period().filter(|_| word.shape == Shape::Ideographs && !word.is(Day)));
    let clock = ClockTime::parse(&mut cursor, period.is_some()).or_else(|| {
        let hour = small(&mut cursor).filter(|_| before.is_some())?;
        let is_bare = !cursor.peek().is_countable()
            && !cursor.peek().is_any(&[Month, Nth])
            && !cursor.joins_digits(b"/.-");
        ClockTime::new(hour, 0, Certainty::Open).filter(|_| is_bare)
    })?;
    let period = period.or_else(|| cursor.eat(|word| word.meridiem()));
    let direction =
        before.or_else(|| cursor.eat(|word| word.bound().filter(|_| word.shape == Shape::Ideographs)))?;
    let readings = match period.is_some() || clock.certainty == Certainty::Certain {
        true => vec![clock.within(period)?],
        false => clock.readings().to_vec(),
    };
    let window = |seconds| if direction == Direction::Ahead { [seconds, WHOLE_DAY] } else { [0, seconds] };
    Some((readings.into_iter().map(window).collect(), Some(Span::new(at, cursor.at))))
}

/// "Evening", by itself or with a day.
fn part_of_day(reply: &Reply<'_>) -> Option<(Vec<[u32; 2]>, Option<Span>)> {
    let (span, when) = reply
        .mentions
        .iter()
        .find_map(|mention| Some((mention.span, mention.when.filter(|when| when.period.is_some())?)))?;
    let [first, last] = when.period.filter(|_| !reply.has_clock())?.ends();
    Some((vec![[first * HOUR, (last + 1) * HOUR - 1]], (!when.has_day()).then_some(span)))
}
