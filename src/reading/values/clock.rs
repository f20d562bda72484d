//! Times of day: "7:30 pm", "quarter to five", "midi et demi", "两点一刻".

use chrono::NaiveTime;

use super::{Cursor, number::small};
use crate::reading::text::{Class::*, Direction, Hours, Shape, TimeUnit, Word};

pub const HOUR: u32 = 3600;
pub const HALF_DAY: u32 = 12 * HOUR;
pub const WHOLE_DAY: u32 = 24 * HOUR;

/// A time as it was said, before the part of the day is applied.
#[derive(Debug, Clone, Copy)]
pub struct ClockTime {
    /// Since midnight.
    pub seconds: u32,
    pub certainty: Certainty,
}

/// How sure it is that a time is on the 24-hour clock, the surest first.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Certainty {
    /// "19:30", "07:30", "noon".
    Certain,
    /// "7:30": it is, unless something says otherwise.
    Presumed,
    /// "at 7": something must tell morning from evening.
    Open,
}

impl ClockTime {
    /// An hour and some seconds before or after it. `certainty` is for an hour that could be either of two.
    pub fn new(hour: u32, seconds: i32, certainty: Certainty) -> Option<Self> {
        let certainty = if (1..=12).contains(&hour) { certainty } else { Certainty::Certain };
        let seconds = (hour < 24).then(|| (hour + 24) * HOUR)?.checked_add_signed(seconds)? % WHOLE_DAY;
        Some(Self { seconds, certainty })
    }

    /// The time as written, then the one twelve hours away if it could be meant.
    pub fn readings(self) -> [u32; 2] {
        let other =
            if self.seconds < HALF_DAY + HOUR { (self.seconds + HALF_DAY) % WHOLE_DAY } else { self.seconds };
        [self.seconds, other]
    }

    /// The reading that falls in a part of the day, or the time as written if none was named.
    pub fn within(self, period: Option<Hours>) -> Option<u32> {
        self.reading(&|seconds| period.is_none_or(|period| period.contains(seconds / HOUR)))
    }

    /// The first reading that passes `test`.
    pub fn reading(self, test: &dyn Fn(u32) -> bool) -> Option<u32> {
        self.readings().into_iter().find(|seconds| test(*seconds))
    }

    /// Reads a time. `in_period` says that a part of the day was named just before.
    pub fn parse(cursor: &mut Cursor<'_>, in_period: bool) -> Option<Self> {
        (cursor.attempt(minutes_first))
            .or_else(|| cursor.attempt(|cursor| in_digits(cursor, in_period)))
            .or_else(|| cursor.attempt(|cursor| hour_first(cursor, in_period)))
    }
}

/// The time that is `seconds` after midnight.
pub fn time_of(seconds: u32) -> Option<NaiveTime> {
    NaiveTime::from_num_seconds_from_midnight_opt(seconds, 0)
}

/// "7:30", "19:30:05"; and where it is clearly a time, "7.30" and "730".
fn in_digits(cursor: &mut Cursor<'_>, in_period: bool) -> Option<ClockTime> {
    let announced = in_period || cursor.look(-1).is(At);
    let first = cursor.advance();
    let (mut hour, width) = first.digits()?;
    let colon = cursor.joins_digits(b":");
    let (minute, second);
    if width <= 2 {
        minute = sixtieths(cursor, b":.")?;
        second = sixtieths(cursor, b":").unwrap_or(0);
    } else {
        (hour, minute, second) = (hour / 100, hour % 100, 0);
    }
    let unit = cursor.skip_if(width <= 2 && cursor.peek().is(Oclock));
    let clear = if width <= 2 {
        colon || unit || announced || period_follows(*cursor)
    } else {
        cursor.peek().is(Meridiem)
    };
    let counts = !colon && cursor.peek().is_unit();
    if !clear || counts || width > 4 || minute > 59 || cursor.joins_digits(b":.") {
        return None;
    }
    let certainty = if width == 2 && hour < 10 { Certainty::Certain } else { Certainty::Presumed };
    ClockTime::new(hour, (minute * 60 + second) as i32, certainty)
}

/// One of `signs`, then two digits below 60.
fn sixtieths(cursor: &mut Cursor<'_>, signs: &[u8]) -> Option<u32> {
    let (value @ ..60, 2) = cursor.look(1).digits().filter(|_| cursor.joins_digits(signs))? else {
        return None;
    };
    cursor.at += 2;
    Some(value)
}

/// "half past six", "ten to five", "差一刻三点".
fn minutes_first(cursor: &mut Cursor<'_>) -> Option<ClockTime> {
    let (before, first) = (cursor.look(-1), cursor.peek());
    let less = cursor.skip(Less);
    let (minutes, named) = minutes(cursor)?;
    let direction = if less { Direction::Back } else { cursor.eat(Word::past)? };
    // "From ten to five" and "10 to 5" are ranges.
    let range =
        !named && direction == Direction::Back && (before.is(From) || first.is_digits() || minutes % 5 != 0);
    let hour = cursor.eat(Word::noon);
    let certainty = if hour.is_some() { Certainty::Certain } else { Certainty::Open };
    let hour = hour.or_else(|| small(cursor))?;
    let marked = cursor.skip(Oclock);
    if range || (less && !marked) || cursor.joins_digits(b":.") || (!marked && cursor.peek().is_countable()) {
        return None;
    }
    // In "quarter to twelve pm", the "pm" is the hour's and not the time's. "Ten to 12 pm" may be a range.
    if let Some(half) =
        cursor.eat(|word| word.meridiem().filter(|_| hour == 12 && direction == Direction::Back))
    {
        return ClockTime::new(if half.contains(12) { 12 } else { 0 }, -minutes * 60, Certainty::Certain)
            .filter(|_| named);
    }
    ClockTime::new(hour, direction.sign() * minutes * 60, certainty)
}

/// "seven", "7 o'clock", "seven thirty", "7h30", "sept heures moins le quart", "七点零五分".
fn hour_first(cursor: &mut Cursor<'_>, in_period: bool) -> Option<ClockTime> {
    if let Some(hour) = cursor.eat(Word::noon) {
        return ClockTime::new(hour, cursor.attempt(after_hour).unwrap_or(0), Certainty::Certain);
    }
    let (start, first) = (*cursor, cursor.peek());
    let hour = small(cursor)?;
    let padded = first.digits().is_some_and(|(value, width)| width == 2 && value < 10);
    let mark = cursor.peek();
    // "Avec un H" spells a name.
    if first.is(Article) && mark.is(Oclock) && mark.end - mark.start == 1 {
        return None;
    }
    if let Some(on_full_clock) = cursor.eat(Word::oclock) {
        let seconds = cursor.attempt(after_hour);
        let compact = seconds.is_some() && mark.shape == Shape::Letters && mark.glued;
        let presumed = compact || on_full_clock.contains(hour);
        let certainty = if presumed { Certainty::Presumed } else { Certainty::Open };
        return ClockTime::new(
            hour,
            seconds.unwrap_or(0),
            if padded { Certainty::Certain } else { certainty },
        );
    }
    let seconds = cursor.attempt(|cursor| {
        // "Seven oh five" is a time, but "7 5" is two numbers.
        let spelt = cursor.peek().is_digits() == first.is_digits() && cursor.grammar.has_bare_hours();
        let full = cursor.peek().number().is_none_or(|number| number == 0 || number >= 10);
        after_hour(cursor).filter(|_| spelt && full)
    });
    let before = start.look(-1);
    // "A table for 4 in the evening" and "le 4 au soir" name no hour.
    // Where an hour needs its word, nor does "vendredi 8 au soir".
    let is_other = before.is(OnThe)
        || (before.is(For) && start.look(-2).is(Seat))
        || (before.is(Weekday) && !cursor.grammar.has_bare_hours());
    let announced = before.is(At) || (in_period && before.is_any(&[About, Period]));
    let spoken = seconds.is_some() && !first.is_digits();
    let counts = cursor.peek().is_countable() || cursor.peek().is(Month) || cursor.joins_digits(b":.,/");
    let clear = cursor.peek().is(Meridiem)
        || (!counts && !is_other && (announced || spoken || period_follows(*cursor)));
    ClockTime::new(hour, seconds.unwrap_or(0), Certainty::Open).filter(|_| clear)
}

/// The seconds that the words after an hour add to it.
fn after_hour(cursor: &mut Cursor<'_>) -> Option<i32> {
    let less = cursor.skip(Less);
    let joined = cursor.skip(And);
    cursor.skip_if(less && cursor.peek().is(The));
    let single_digit = cursor.peek().digits().is_some_and(|(_, width)| width == 1);
    let (minutes, named) = minutes(cursor)?;
    // In "20h 4 personnes" and "8点两个人", the number belongs to what follows.
    let next = cursor.peek();
    let counts =
        (next.is_countable() && !next.is_unknown()) || next.is_any(&[Month, MonthMark, DayMark, Oclock]);
    if !named && (joined || counts || cursor.joins_digits(b":/") || (single_digit && !less)) {
        return None;
    }
    let seconds = cursor.attempt(|cursor| {
        small(cursor).filter(|count| *count < 60 && cursor.eat(Word::duration) == Some(TimeUnit::Second))
    });
    Some(if less { -minutes * 60 } else { minutes * 60 + seconds.unwrap_or(0) as i32 })
}

/// A number of minutes, and whether the words say that it is one.
fn minutes(cursor: &mut Cursor<'_>) -> Option<(i32, bool)> {
    if let Some(minutes) = cursor.eat(Word::fraction) {
        return Some((minutes as i32, true));
    }
    cursor.skip_if(cursor.peek().number() == Some(0) && cursor.look(1).is(Number));
    let minutes = small(cursor).filter(|minutes| *minutes < 60)?;
    Some((minutes as i32, cursor.skip_if(cursor.peek().duration() == Some(TimeUnit::Minute))))
}

/// Whether "pm" or "in the evening" comes next. "Two tonight" and "two at noon" may be people.
fn period_follows(mut cursor: Cursor<'_>) -> bool {
    let is_next = cursor.peek().is(Period);
    while cursor.skip_if(cursor.peek().is(Link) && !cursor.peek().is(Break)) {}
    cursor.peek().is_any(&[Meridiem, Period])
        && !cursor.peek().is(Day)
        && (is_next || !cursor.peek().is(Noon))
}
