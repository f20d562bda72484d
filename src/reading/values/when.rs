//! A phrase about a moment. Its parts come in any order, each at most once, so one grammar reads
//! "3 pm on Friday next week", "vendredi prochain à 15h" and "下周五下午三点".

use chrono::{Datelike, NaiveDateTime, TimeDelta, Timelike};

use super::{
    clock::{Clock, Dial, Hours},
    day::{DayParts, Week, add_days, add_months},
    number::cardinal,
    written_date,
};
use crate::{
    language::DateOrder,
    reading::text::{
        Class::{self, *},
        Cursor, Word,
    },
};

/// The numbers of the `Duration` words.
pub const DAY: i32 = 86_400;
pub const NIGHT: i32 = DAY - 1;
pub const WEEK: i32 = 7 * DAY;
const MONTH: i32 = 30 * DAY;
const YEAR: i32 = 365 * DAY;

/// What was said of a moment.
#[derive(Debug, Clone, Copy, Default)]
pub struct When {
    pub day: DayParts,
    pub clock: Option<Clock>,
    pub period: Option<Hours>,
    pub origin: Origin,
}

/// How a moment was arrived at.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Origin {
    /// It was named.
    #[default]
    Named,
    /// "now", which is as often a mere filler.
    Present,
    /// "in two hours": a field may take just the time.
    Counted,
    /// "three days from tomorrow", which may also be a length and a start.
    CountedFromDay,
    /// The end of "tomorrow from 2 to 4", whose day is the start's.
    SameDay,
}

impl When {
    /// Reads a phrase.
    pub fn parse(cursor: &mut Cursor<'_>, now: NaiveDateTime, order: DateOrder) -> Option<Self> {
        let mut when = Self::default();
        when.add_part(cursor, now, order)?;
        loop {
            let mut next = *cursor;
            while when.add_part(&mut next, now, order).is_none() {
                let abbreviates =
                    next.peek().is_sign(b".") && next.look(-1).is(Weekday) && next.look(1).is_digits();
                let joins = next.peek().is_sign(b"/-")
                    && next.peek().glued
                    && (when.day.month.is_some() != when.day.year.is_some());
                let before_year =
                    joins && next.look(1).is_digits() == when.day.year.is_none() && !when.opens_range(next);
                if !next.skip_if(next.peek().is(Link) || abbreviates || before_year) {
                    return Some(when);
                }
            }
            *cursor = next;
        }
    }

    pub fn has_day(&self) -> bool {
        self.day.day.is_some() || self.day.weekday.is_some() || !self.day.is_loose()
    }

    pub fn is_present(&self) -> bool {
        self.origin == Origin::Present
    }

    /// Most words start no part of a moment, and this spares them the parsers.
    pub fn may_start_with(word: &Word) -> bool {
        const OPENERS: &[Class] = &[
            Number, Scale, Ordinal, Article, Half, Now, Day, Weekday, Month, Shift, Coming, Within, Duration,
            Noon, Fraction, Less, Period, Meridiem,
        ];
        word.is_digits() || word.is_any(OPENERS)
    }

    /// Whether the dash at `cursor` is that of "March 5-12" and not that of "5-Mar-12".
    fn opens_range(&self, cursor: Cursor<'_>) -> bool {
        !cursor.look(-1).is(Month)
            && self.day.year.is_none()
            && cursor.look(1).digits().is_none_or(|(_, width)| width != 4)
    }

    fn add_part(&mut self, cursor: &mut Cursor<'_>, now: NaiveDateTime, order: DateOrder) -> Option<()> {
        if !Self::may_start_with(cursor.peek()) {
            return None;
        }
        (cursor.attempt(|cursor| self.add_digit_date(cursor, order)))
            .or_else(|| cursor.attempt(|cursor| self.add_offset(cursor, now)))
            .or_else(|| cursor.attempt(|cursor| self.add_clock(cursor)))
            .or_else(|| cursor.attempt(|cursor| self.add_month_and_day(cursor)))
            .or_else(|| cursor.attempt(|cursor| self.add_year(cursor)))
            .or_else(|| cursor.attempt(|cursor| self.add_weekday(cursor)))
            .or_else(|| cursor.attempt(|cursor| self.add_shift(cursor, now)))
            .or_else(|| cursor.attempt(|cursor| self.add_word(cursor, now)))
    }

    fn add_digit_date(&mut self, cursor: &mut Cursor<'_>, order: DateOrder) -> Option<()> {
        let date = written_date::in_digits(cursor, order)
            .filter(|_| self.day.day.is_none() && self.day.month.is_none())?;
        self.day =
            DayParts { year: date.year.or(self.day.year), month: date.month, day: date.day, ..self.day };
        Some(())
    }

    fn add_clock(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        self.clock = Some(Clock::parse(cursor, self.period.is_some()).filter(|_| self.clock.is_none())?);
        Some(())
    }

    fn add_month_and_day(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        let (month, day) = written_date::month_and_day(cursor)?;
        if self.day.day.is_some() || (month.is_some() && self.day.month.is_some()) {
            return None;
        }
        (self.day.month, self.day.day) = (month.or(self.day.month), Some(day));
        Some(())
    }

    fn add_year(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        self.day.year =
            Some(written_date::year(cursor, self.day.month.is_some()).filter(|_| self.day.year.is_none())?);
        Some(())
    }

    /// "Friday", "next Friday", "vendredi prochain".
    fn add_weekday(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        let names_week = cursor.language.weekdays_name_weeks;
        let before = match cursor.eat(Coming) {
            Some(way) => Some(Week::Nearest(way)),
            None => cursor.eat(Shift).map(|shift| {
                if shift < 0 && !names_week { Week::Either(shift) } else { Week::Shifted(shift) }
            }),
        };
        cursor.skip_if(before.is_some() && cursor.peek().is(Counter));
        let weekday = cursor.eat(Weekday).filter(|_| self.day.weekday.is_none())?;
        let after = cursor.attempt(|cursor| {
            let shift = cursor.eat(Shift).filter(|shift| *shift != 0 && !names_week)?;
            (!cursor.peek().is_any(&[Duration, Weekday])).then_some(Week::Either(shift))
        });
        self.day.weekday = Some(weekday);
        self.day.week = self.day.week.or(after).or(before);
        Some(())
    }

    /// "next week", "le mois prochain", "明年".
    fn add_shift(&mut self, cursor: &mut Cursor<'_>, now: NaiveDateTime) -> Option<()> {
        // A word such as 明年 is both the shift and the unit.
        let mut shift = cursor.peek().get(Shift);
        cursor.skip_if(shift.is_some() && !cursor.peek().is(Duration));
        cursor.skip_if(shift.is_some() && cursor.peek().is(Counter));
        let unit = cursor.eat(Duration)?;
        if shift.is_none() {
            shift = cursor.eat(Shift).filter(|shift| *shift != 0 && !cursor.peek().is(Duration));
        }
        match (unit, shift?) {
            (WEEK, shift) if !matches!(self.day.week, Some(Week::Shifted(_))) => {
                self.day.week = Some(Week::Shifted(shift))
            }
            (MONTH, shift) if self.day.month.is_none() => {
                let date = add_months(now.date(), shift)?;
                (self.day.year, self.day.month) = (Some(date.year()), Some(date.month()));
            }
            (YEAR, shift) if self.day.year.is_none() => self.day.year = Some(now.year() + shift),
            _ => return None,
        }
        Some(())
    }

    /// "now", "tomorrow", "evening", and "tonight", which is two of those.
    fn add_word(&mut self, cursor: &mut Cursor<'_>, now: NaiveDateTime) -> Option<()> {
        let word = cursor.advance();
        if word.is(Now) && !self.has_day() && self.clock.is_none() {
            self.set_instant(now, Origin::Present);
            return Some(());
        }
        let period = word.get(Period).or(word.get(Meridiem).filter(|_| self.clock.is_some()));
        let day = word.get(Day);
        day.or(period)?;
        if let Some(days) = day {
            let date = add_days(now.date(), days)?;
            self.day.exact = Some(Some(date).filter(|date| self.day.exact.is_none_or(|said| said == *date))?);
        }
        self.period = period.map(|period| Hours::listed(period).and(self.period)).or(self.period);
        Some(())
    }

    /// "in two weeks", "an hour and a half ago", "三天后", "a week from tomorrow".
    fn add_offset(&mut self, cursor: &mut Cursor<'_>, now: NaiveDateTime) -> Option<()> {
        let lasts = cursor.look(-1).is(For);
        let before = cursor.eat(Within);
        cursor.skip_if(before.is_some() && cursor.peek().is(About));
        let (mut months, mut seconds, mut smallest) = (0.0, 0.0, i32::MAX);
        while let Some((count, unit)) = cursor.attempt(|cursor| duration(cursor, smallest)) {
            match unit {
                YEAR => months += count * 12.0,
                MONTH => months += count,
                _ => seconds += count * f64::from(unit),
            }
            smallest = unit;
        }
        let from_day = cursor.attempt(|cursor| {
            cursor.eat(From).or_else(|| cursor.eat(Past).filter(|way| *way > 0)).filter(|_| !lasts)?;
            cursor.eat(Now).or_else(|| cursor.eat(Day).filter(|_| smallest >= DAY))
        });
        let direction = f64::from(cursor.eat(Later).or(before).or(from_day.map(|_| 1))?);
        let timed = smallest < NIGHT;
        let fractional = months.floor() != months
            || (!timed && (seconds / f64::from(DAY)).floor() * f64::from(DAY) != seconds);
        if smallest == i32::MAX || fractional || self.day.exact.is_some() || (timed && self.clock.is_some()) {
            return None;
        }
        let date = add_days(add_months(now.date(), (direction * months) as i32)?, from_day.unwrap_or(0))?;
        let moment = date
            .and_time(now.time())
            .checked_add_signed(TimeDelta::try_seconds((direction * seconds) as i64)?)?;
        let origin = if from_day.is_some() && cursor.look(-1).is(Day) {
            Origin::CountedFromDay
        } else {
            Origin::Counted
        };
        if timed {
            self.set_instant(moment, origin);
        } else {
            (self.day.exact, self.origin) = (Some(moment.date()), origin);
        }
        Some(())
    }

    fn set_instant(&mut self, moment: NaiveDateTime, origin: Origin) {
        self.day.exact = Some(moment.date());
        self.clock = Some(Clock { seconds: moment.num_seconds_from_midnight(), dial: Dial::Certain });
        self.origin = origin;
    }
}

/// A count and its unit, which must be smaller than `above`: "2 days", "half an hour", "一个半小时".
fn duration(cursor: &mut Cursor<'_>, above: i32) -> Option<(f64, i32)> {
    cursor.skip_if(above < i32::MAX && cursor.peek().is(And));
    let mut count = cardinal(cursor).or_else(|| cursor.eat(Article).map(|_| 1.0))?;
    // "9点30分" is a time, and not 9.3 minutes.
    if cursor.look(-2).is(Oclock) && cursor.look(-2).is(Point) {
        return None;
    }
    cursor.skip(Counter);
    let mark = cursor.peek();
    let unit = cursor.eat(Duration).filter(|unit| *unit < above && *unit != NIGHT)?;
    let extra = if cursor.look(1).is(Half) { Some(30) } else { cursor.look(1).get(Fraction) };
    if let Some(sixtieths) = extra.filter(|_| cursor.peek().is(And)) {
        cursor.at += 2;
        count += f64::from(sixtieths) / 60.0;
    } else if let Some((minutes @ ..60, 2)) =
        cursor.peek().digits().filter(|_| mark.is(Oclock) && !cursor.look(1).is(Duration))
    {
        // "dans 1h30"
        cursor.advance();
        return Some((count * 60.0 + f64::from(minutes), 60));
    }
    // 3月 is March, and 3日 the third: only 3个月 and 3天 are lengths.
    let names_date = mark.is_any(&[MonthMark, DayMark]) && !cursor.look(-2).is(Counter);
    (count > 0.0 && count < 1000.0 && !names_date).then_some((count, unit))
}
