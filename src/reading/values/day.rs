//! What was said of a day, and the date that this comes to.

use chrono::{Datelike, Months, NaiveDate, Weekday};

use crate::{
    flow::Prefer,
    reading::{Veto, text::Direction},
};

/// The parts of a date. Those that were said must all agree.
#[derive(Debug, Clone, Copy, Default)]
pub struct DayParts {
    /// "tomorrow", "in three days".
    pub exact: Option<NaiveDate>,
    /// Below 100 if the century was left out.
    pub year: Option<i32>,
    pub month: Option<u32>,
    pub day: Option<u32>,
    pub weekday: Option<Weekday>,
    pub week: Option<Week>,
    /// Which of its month's days with that weekday it is: 1 for the first, and -1 for the last.
    pub place_in_month: Option<i8>,
    /// Whether it was written in digits whose order is not known, so that its month may be its day.
    pub may_swap: bool,
}

/// Which of the days with one name is meant.
#[derive(Debug, Clone, Copy)]
pub enum Week {
    /// The one in the Monday-to-Sunday week this far from the present one.
    Shifted(i32),
    /// "this Friday".
    This,
    /// The nearest, today aside.
    Nearest(Direction),
    /// "vendredi prochain", "last Friday": people mean either of those, so the two must agree.
    Either(i32),
}

impl DayParts {
    /// The date. What is left unsaid is found by going from `from` in the preferred direction.
    pub fn resolve(self, today: NaiveDate, from: NaiveDate, prefer: Prefer) -> Result<NaiveDate, Veto> {
        let direction = if prefer == Prefer::Past { -1 } else { 1 };
        let year = self
            .year
            .map(|year| full_year(year, today.year(), prefer).ok_or(Veto::VagueMoment))
            .transpose()?;
        let date = match (self.exact, self.day, self.weekday) {
            (Some(date), ..) => date,
            (_, Some(day), _) => self.find_day(day, year, from, direction)?,
            (_, _, Some(weekday)) if let Some(place) = self.place_in_month => {
                self.find_in_month(weekday, place, year, from, direction)?
            }
            (_, _, Some(weekday)) if self.month.is_none() && year.is_none() => self
                .find_weekday(weekday.num_days_from_monday() as i32, today, from, direction)
                .ok_or(Veto::VagueMoment)?,
            _ => return Err(Veto::VagueMoment),
        };
        let in_week = |shift| add_days(today, 7 * shift + weekday_of(date) - weekday_of(today)) == Some(date);
        let agrees = year.is_none_or(|year| year == date.year())
            && self.month.is_none_or(|month| month == date.month())
            && self.day.is_none_or(|day| day == date.day())
            && self.weekday.is_none_or(|weekday| weekday == date.weekday())
            && !matches!(self.week, Some(Week::Shifted(shift)) if !in_week(shift))
            && (1..=9999).contains(&date.year());
        if agrees { Ok(date) } else { Err(Veto::NoSuchMoment) }
    }

    /// Its other reading, if its day and its month may be the other way round.
    pub fn swapped(self) -> Option<Self> {
        self.may_swap.then_some(Self { month: self.day, day: self.month, ..self })
    }

    /// The two days that a weekday may be, where people disagree on it.
    pub fn either(self, today: NaiveDate, prefer: Prefer) -> Option<[NaiveDate; 2]> {
        let weeks = match self.week? {
            Week::Either(shift) => [
                Week::Nearest(if shift < 0 { Direction::Back } else { Direction::Ahead }),
                Week::Shifted(shift),
            ],
            _ => return None,
        };
        let [one, other] =
            weeks.map(|week| Self { week: Some(week), ..self }.resolve(today, today, prefer).ok());
        Some([one.min(other)?, one.max(other)?])
    }

    /// What "the 12th" or "Friday" is within the month or the week of `held`, if that is near it.
    pub fn near(self, held: NaiveDate) -> Option<NaiveDate> {
        let (date, reach) = match (self.day, self.weekday) {
            (Some(day), _) => (held.with_day(day)?, 15),
            (None, weekday) => {
                (add_days(held, weekday?.num_days_from_monday() as i32 - weekday_of(held))?, 3)
            }
        };
        ((date - held).num_days().abs() <= reach
            && self.weekday.is_none_or(|weekday| weekday == date.weekday()))
        .then_some(date)
    }

    /// Whether it is only "the 12th" or "Friday", which a date already in mind would complete.
    pub fn is_loose(self) -> bool {
        self.exact.is_none()
            && self.year.is_none()
            && self.month.is_none()
            && self.week.is_none()
            && self.place_in_month.is_none()
    }

    fn find_day(
        self,
        day: u32,
        year: Option<i32>,
        from: NaiveDate,
        direction: i32,
    ) -> Result<NaiveDate, Veto> {
        let found = match (year, self.month) {
            (Some(year), Some(month)) => NaiveDate::from_ymd_opt(year, month, day),
            (Some(_), None) => return Err(Veto::VagueMoment),
            // Two leap days can be eight years apart.
            (None, month) => (0..=8 * 12).find_map(|months| {
                let date = add_months(from.with_day(1)?, months * direction)?.with_day(day)?;
                let reached = if direction > 0 { date >= from } else { date <= from };
                (reached && month.is_none_or(|month| month == date.month())).then_some(date)
            }),
        };
        found.ok_or(Veto::NoSuchMoment)
    }

    /// "The third Friday of April".
    fn find_in_month(
        self,
        weekday: Weekday,
        place: i8,
        year: Option<i32>,
        from: NaiveDate,
        direction: i32,
    ) -> Result<NaiveDate, Veto> {
        let month = self.month.ok_or(Veto::VagueMoment)?;
        let in_year = |year| {
            let nth = |nth| NaiveDate::from_weekday_of_month_opt(year, month, weekday, nth);
            if place < 0 { nth(5).or(nth(4)) } else { nth(place.unsigned_abs()) }
        };
        let found = in_year(year.unwrap_or(from.year())).ok_or(Veto::NoSuchMoment)?;
        let is_reached = year.is_some() || if direction > 0 { found >= from } else { found <= from };
        if is_reached { Ok(found) } else { in_year(from.year() + direction).ok_or(Veto::NoSuchMoment) }
    }

    fn find_weekday(
        self,
        weekday: i32,
        today: NaiveDate,
        from: NaiveDate,
        direction: i32,
    ) -> Option<NaiveDate> {
        let shifted = |shift: i32| add_days(today, 7 * shift + weekday - weekday_of(today));
        let nearest = |from, direction: i32| {
            add_days(from, direction * (direction * (weekday - weekday_of(from))).rem_euclid(7))
        };
        let beyond = |from, direction| nearest(add_days(from, direction)?, direction);
        match self.week {
            None if from == today => nearest(today, direction),
            None => beyond(from, direction),
            // "Monday this week", said on a Sunday, may well be tomorrow.
            Some(Week::Shifted(0)) => shifted(0).filter(|date| direction < 0 || *date >= today),
            Some(Week::Shifted(shift)) => shifted(shift),
            Some(Week::This) => {
                nearest(today, direction).filter(|date| direction > 0 || Some(*date) == shifted(0))
            }
            Some(Week::Nearest(way)) => beyond(today, way.sign()),
            Some(Week::Either(shift)) => {
                // Where the past is asked about, "last Monday" is the latest one, unless that is simply "yesterday".
                let is_latest =
                    |date: NaiveDate| direction < 0 && shift < 0 && Some(date) != today.pred_opt();
                beyond(today, shift.signum()).filter(|date| Some(*date) == shifted(shift) || is_latest(*date))
            }
        }
    }
}

/// A year with its century. Looking ahead, a year far off is in the past all the same, and one between
/// twenty and fifty years off is not certain.
fn full_year(year: i32, present: i32, prefer: Prefer) -> Option<i32> {
    match (year - present).rem_euclid(100) {
        _ if year >= 100 => Some(year),
        0 => Some(present),
        ahead @ ..=20 if prefer == Prefer::Future => Some(present + ahead),
        ..=50 if prefer == Prefer::Future => None,
        ahead => Some(present + ahead - 100),
    }
}

fn weekday_of(date: NaiveDate) -> i32 {
    date.weekday().num_days_from_monday() as i32
}

pub fn add_days(date: NaiveDate, days: i32) -> Option<NaiveDate> {
    date.checked_add_signed(chrono::TimeDelta::try_days(days.into())?)
}

pub fn add_months(date: NaiveDate, months: i32) -> Option<NaiveDate> {
    let distance = Months::new(months.unsigned_abs());
    if months < 0 { date.checked_sub_months(distance) } else { date.checked_add_months(distance) }
}
