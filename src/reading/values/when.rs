//! A phrase about a moment. Its parts come in any order, each at most once, so one grammar reads
//! "3 pm on Friday next week", "vendredi prochain à 15h" and "下周五下午三点".

use chrono::{Datelike, NaiveDateTime, Timelike};

use super::{
    Cursor,
    clock::{Certainty, ClockTime, time_of},
    day::{DayParts, Week, add_days, add_months},
    offset::Offset,
    written_date,
};
use crate::{
    language::DateOrder,
    moment::Clock,
    reading::text::{Class::*, Direction, Hours, TimeUnit, Word},
};

/// What was said of a moment.
#[derive(Debug, Clone, Copy, Default)]
pub struct When {
    pub day: DayParts,
    pub clock: Option<ClockTime>,
    pub period: Option<Hours>,
    pub basis: Basis,
    /// Whether its day and its time were worked out together, as those of "in two hours" are.
    pub is_instant: bool,
    /// For "an hour later", how far it moves a moment that is already held.
    pub moves: Option<Offset>,
}

/// How a moment was arrived at.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Basis {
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
    /// The end of "tomorrow from 10 pm to 2 am".
    NextDay,
    /// "an hour earlier", which means nothing without a moment to move.
    Moved,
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
                let elides = next.peek().is_sign(b"'") && when.day.month.is_some() && next.look(1).glued;
                if !next.skip_if(next.peek().is(Link) || abbreviates || before_year || elides) {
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
        self.basis == Basis::Present
    }

    /// Whether it is an hour with "tonight", "this morning" or the like.
    pub fn is_hour_of_today(&self, now: NaiveDateTime) -> bool {
        self.clock.is_some() && self.period.is_some() && self.day.exact == Some(now.date())
    }

    /// Whether it adds hours to the present, across a change of the clocks.
    pub fn crosses_clock_change(&self, clock: Clock) -> bool {
        let moment = self
            .day
            .exact
            .zip(self.clock.and_then(|time| time_of(time.seconds)))
            .map(|(date, time)| date.and_time(time));
        self.basis == Basis::Counted
            && self.is_instant
            && moment.is_some_and(|moment| !clock.is_steady_between(clock.now, moment))
    }

    /// Whether the dash at `cursor` is that of "March 5-12" and not that of "5-Mar-12".
    fn opens_range(&self, cursor: Cursor<'_>) -> bool {
        !cursor.look(-1).is(Month)
            && self.day.year.is_none()
            && cursor.look(1).digits().is_none_or(|(_, width)| width != 4)
    }

    fn add_part(&mut self, cursor: &mut Cursor<'_>, now: NaiveDateTime, order: DateOrder) -> Option<()> {
        (cursor.attempt(|cursor| self.add_digit_date(cursor, order)))
            .or_else(|| cursor.attempt(|cursor| self.add_offset(cursor, now)))
            .or_else(|| cursor.attempt(|cursor| self.add_clock(cursor)))
            .or_else(|| cursor.attempt(|cursor| self.add_weekday_of_month(cursor)))
            .or_else(|| cursor.attempt(|cursor| self.add_month_and_day(cursor)))
            .or_else(|| cursor.attempt(|cursor| self.add_year(cursor)))
            .or_else(|| cursor.attempt(|cursor| self.add_weekday(cursor)))
            .or_else(|| cursor.attempt(|cursor| self.add_shift(cursor, now)))
            .or_else(|| cursor.attempt(|cursor| self.add_word(cursor, now)))
    }

    fn add_digit_date(&mut self, cursor: &mut Cursor<'_>, order: DateOrder) -> Option<()> {
        let date = written_date::in_digits(cursor, order).filter(|_| {
            self.day.day.is_none() && self.day.month.is_none() && self.day.place_in_month.is_none()
        })?;
        self.day = DayParts {
            year: date.year.or(self.day.year),
            exact: self.day.exact,
            weekday: self.day.weekday,
            week: self.day.week,
            ..date
        };
        Some(())
    }

    fn add_clock(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        self.clock = Some(ClockTime::parse(cursor, self.period.is_some()).filter(|_| self.clock.is_none())?);
        Some(())
    }

    fn add_month_and_day(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        let (month, day) = written_date::month_and_day(cursor)?;
        if self.day.day.is_some()
            || self.day.place_in_month.is_some()
            || (month.is_some() && self.day.month.is_some())
        {
            return None;
        }
        (self.day.month, self.day.day) = (month.or(self.day.month), Some(day));
        Some(())
    }

    fn add_weekday_of_month(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        let said = written_date::weekday_of_month(cursor)?;
        let DayParts { exact: None, day: None, weekday: None, year, month, .. } = self.day else {
            return None;
        };
        self.day = DayParts { year, month: said.month.or(month), ..said };
        Some(())
    }

    fn add_year(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        self.day.year =
            Some(written_date::year(cursor, self.day.month.is_some()).filter(|_| self.day.year.is_none())?);
        Some(())
    }

    /// "Friday", "next Friday", "vendredi prochain".
    fn add_weekday(&mut self, cursor: &mut Cursor<'_>) -> Option<()> {
        let names_week = cursor.grammar.weekdays_name_weeks();
        let shifted =
            |shift| if shift < 0 && !names_week { Week::Either(shift) } else { Week::Shifted(shift) };
        let before = cursor.eat(|word| {
            (word.is(This).then_some(Week::This))
                .or(word.coming().map(Week::Nearest))
                .or(word.shift().map(shifted))
        });
        cursor.skip_if(before.is_some() && cursor.peek().is(Counter));
        let weekday = cursor.eat(Word::weekday).filter(|_| self.day.weekday.is_none())?;
        let after = cursor.attempt(|cursor| {
            let shift = cursor.eat(Word::shift).filter(|shift| *shift != 0 && !names_week)?;
            (!cursor.peek().is_any(&[Duration, Weekday])).then_some(Week::Either(shift))
        });
        self.day.weekday = Some(weekday);
        self.day.week = self.day.week.or(after).or(before);
        Some(())
    }

    /// "next week", "le mois prochain", "明年".
    fn add_shift(&mut self, cursor: &mut Cursor<'_>, now: NaiveDateTime) -> Option<()> {
        // A word such as 明年 is both the shift and the unit.
        let mut shift = cursor.peek().shift();
        cursor.skip_if(shift.is_some() && !cursor.peek().is(Duration));
        cursor.skip_if(shift.is_some() && cursor.peek().is(Counter));
        let unit = cursor.eat(Word::duration)?;
        if shift.is_none() {
            shift = cursor.eat(Word::shift).filter(|shift| *shift != 0 && !cursor.peek().is(Duration));
        }
        match (unit, shift?) {
            (TimeUnit::Week, shift) if !matches!(self.day.week, Some(Week::Shifted(_))) => {
                self.day.week = Some(Week::Shifted(shift))
            }
            (TimeUnit::Month, shift) if self.day.month.is_none() => {
                let date = add_months(now.date(), shift)?;
                (self.day.year, self.day.month) = (Some(date.year()), Some(date.month()));
            }
            (TimeUnit::Year, shift) if self.day.year.is_none() => self.day.year = Some(now.year() + shift),
            _ => return None,
        }
        Some(())
    }

    /// "now", "tomorrow", "evening", and "tonight", which is two of those.
    fn add_word(&mut self, cursor: &mut Cursor<'_>, now: NaiveDateTime) -> Option<()> {
        let word = cursor.advance();
        if word.is(Now) && !self.has_day() && self.clock.is_none() {
            self.set_instant(now, Basis::Present);
            return Some(());
        }
        let period = word.period().or(word.meridiem().filter(|_| self.clock.is_some()));
        let day = word.day();
        // In "de 9h à midi", noon is where a range ends.
        let ends_range = word.is(Noon) && self.clock.is_some() && cursor.look(-2).is(To);
        if ends_range || (day.is_none() && period.is_none()) {
            return None;
        }
        if let Some(days) = day {
            let date = add_days(now.date(), days)?;
            self.day.exact = Some(Some(date).filter(|date| self.day.exact.is_none_or(|said| said == *date))?);
        }
        self.period = period.map(|period| period.and(self.period)).or(self.period);
        Some(())
    }

    /// "in two weeks", "an hour and a half ago", "三天后", "a week from tomorrow", "an hour earlier".
    fn add_offset(&mut self, cursor: &mut Cursor<'_>, now: NaiveDateTime) -> Option<()> {
        let lasts = cursor.look(-1).is(For);
        let before = cursor.eat_word(&[Within, Moves]);
        let moves_before = before.and_then(|word| word.moves());
        cursor.skip_if(before.is_some() && cursor.peek().is(About));
        while cursor.skip_if(
            moves_before.is_some()
                && cursor.peek().is_any(&[Neutral, Qualifier])
                && !cursor.peek().is(Article),
        ) {}
        let length = Offset::parse(cursor)?;
        let from_day = cursor.attempt(|cursor| {
            let is_from = cursor.skip(From) || cursor.eat(Word::past) == Some(Direction::Ahead);
            let day =
                if cursor.skip(Now) { Some(0) } else { cursor.eat(Word::day).filter(|_| !length.is_timed()) };
            day.filter(|_| is_from && !lasts)
        });
        let after = cursor.eat_word(&[Later, Moves]);
        let from_now = (after.and_then(|word| word.later()))
            .or(before.and_then(|word| word.within()))
            .or(from_day.map(|_| Direction::Ahead));
        let moves = after.and_then(|word| word.moves()).or(moves_before).filter(|_| from_day.is_none());
        if self.day.exact.is_some() || (length.is_timed() && self.clock.is_some()) {
            return None;
        }
        let start = add_days(now.date(), from_day.unwrap_or(0))?.and_time(now.time());
        let moment = length.towards(from_now.or(moves)?).added_to(start)?;
        let basis = match from_now {
            None => Basis::Moved,
            Some(_) if from_day.is_some() && cursor.look(-1).is(Day) => Basis::CountedFromDay,
            Some(_) => Basis::Counted,
        };
        self.moves = moves.map(|direction| length.towards(direction));
        if length.is_timed() {
            self.set_instant(moment, basis);
        } else {
            (self.day.exact, self.basis) = (Some(moment.date()), basis);
        }
        Some(())
    }

    fn set_instant(&mut self, moment: NaiveDateTime, basis: Basis) {
        self.day.exact = Some(moment.date());
        self.clock =
            Some(ClockTime { seconds: moment.num_seconds_from_midnight(), certainty: Certainty::Certain });
        (self.basis, self.is_instant) = (basis, true);
    }
}
