//! Lengths of time: "two weeks", "an hour and a half", "1h30", "三天".

use chrono::{NaiveDateTime, TimeDelta};

use super::{Cursor, day::add_months, number::cardinal};
use crate::reading::text::{Class::*, Direction, TimeUnit, Word};

const DAY_SECONDS: i64 = 24 * 60 * 60;

/// A length of time. Months are apart, since they differ in length.
#[derive(Debug, Clone, Copy)]
pub struct Offset {
    months: i32,
    seconds: i64,
    smallest: TimeUnit,
}

impl Offset {
    /// Reads counts with their units, the largest first.
    pub fn parse(cursor: &mut Cursor<'_>) -> Option<Self> {
        let mut parts = Vec::new();
        while let Some(part) =
            cursor.attempt(|cursor| count_and_unit(cursor, parts.last().map(|(_, unit)| *unit)))
        {
            parts.push(part);
        }
        Self::of(&parts)
    }

    /// The sum of these counts, unless that leaves a part of a month, or a part of a day with no hours named.
    pub fn of(parts: &[(f64, TimeUnit)]) -> Option<Self> {
        let (mut months, mut seconds) = (0.0, 0.0);
        for (count, unit) in parts {
            match unit {
                TimeUnit::Second => seconds += count,
                TimeUnit::Minute => seconds += count * 60.0,
                TimeUnit::QuarterHour => seconds += count * 15.0 * 60.0,
                TimeUnit::Hour => seconds += count * 60.0 * 60.0,
                TimeUnit::Night | TimeUnit::Day => seconds += count * DAY_SECONDS as f64,
                TimeUnit::Week => seconds += count * 7.0 * DAY_SECONDS as f64,
                TimeUnit::Fortnight => seconds += count * 14.0 * DAY_SECONDS as f64,
                TimeUnit::Month => months += count,
                TimeUnit::Year => months += count * 12.0,
            }
        }
        let offset = Self { months: months as i32, seconds: seconds as i64, smallest: parts.last()?.1 };
        (f64::from(offset.months) == months && (offset.is_timed() || offset.seconds % DAY_SECONDS == 0))
            .then_some(offset)
    }

    /// Whether it has hours or less, and so moves the time of day.
    pub fn is_timed(self) -> bool {
        self.smallest <= TimeUnit::Hour
    }

    pub fn towards(self, direction: Direction) -> Self {
        Self {
            months: self.months * direction.sign(),
            seconds: self.seconds * i64::from(direction.sign()),
            ..self
        }
    }

    pub fn added_to(self, moment: NaiveDateTime) -> Option<NaiveDateTime> {
        add_months(moment.date(), self.months)?
            .and_time(moment.time())
            .checked_add_signed(TimeDelta::try_seconds(self.seconds)?)
    }
}

/// "2 days", "half an hour", "一个半小时". The unit must be smaller than the one before it.
fn count_and_unit(cursor: &mut Cursor<'_>, before: Option<TimeUnit>) -> Option<(f64, TimeUnit)> {
    cursor.skip_if(before.is_some() && cursor.peek().is(And));
    let mut count = cardinal(cursor).or_else(|| cursor.expect(Article).map(|()| 1.0))?;
    // "9点30分" is a time, and not 9.3 minutes.
    if cursor.look(-2).is(Oclock) && cursor.look(-2).is(Point) {
        return None;
    }
    cursor.skip(Counter);
    let mark = cursor.peek();
    let unit = cursor
        .eat(Word::duration)
        .filter(|unit| before.is_none_or(|before| *unit < before) && *unit != TimeUnit::Night)?;
    let extra = if cursor.look(1).is(Half) { Some(30) } else { cursor.look(1).fraction() };
    if let Some(sixtieths) = extra.filter(|_| cursor.peek().is(And)) {
        cursor.at += 2;
        count += f64::from(sixtieths) / 60.0;
    } else if let Some((minutes @ ..60, 2)) =
        cursor.peek().digits().filter(|_| mark.is(Oclock) && !cursor.look(1).is(Duration))
    {
        // "dans 1h30"
        cursor.advance();
        return Some((count * 60.0 + f64::from(minutes), TimeUnit::Minute));
    }
    // 3月 is March, and 3日 the third: only 3个月 and 3天 are lengths.
    let names_date = mark.is_any(&[MonthMark, DayMark]) && !cursor.look(-2).is(Counter);
    (count > 0.0 && count < 1000.0 && !names_date).then_some((count, unit))
}
