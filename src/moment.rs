//! Dates and times in their normal forms: `YYYY-MM-DD`, `HH:MM:SS`, and the two with a space between.
//!
//! chrono does the arithmetic. Its formatter and parser would weigh more than these fixed shapes need.

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike};

/// A date, a time, or both.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    /// The day, if it is known.
    pub date: Option<NaiveDate>,
    /// The time of day, if it is known.
    pub time: Option<NaiveTime>,
}

impl Moment {
    /// Reads a normal form. Seconds may be left out, and `T` may stand for the space.
    pub fn parse(text: &str) -> Option<Self> {
        match text.trim().split_once([' ', 'T']) {
            Some((day, clock)) => Some(Self { date: Some(date(day)?), time: Some(time(clock)?) }),
            None => Some(Self { date: date(text.trim()), time: time(text.trim()) })
                .filter(|found| *found != Self::default()),
        }
    }

    /// The date and time together, if both are known.
    pub fn whole(self) -> Option<NaiveDateTime> {
        Some(self.date?.and_time(self.time?))
    }

    /// The normal form.
    pub fn text(self) -> String {
        let date = self.date.map(|date| format!("{:04}-{:02}-{:02}", date.year(), date.month(), date.day()));
        let time =
            self.time.map(|time| format!("{:02}:{:02}:{:02}", time.hour(), time.minute(), time.second()));
        match (date, time) {
            (Some(date), Some(time)) => format!("{date} {time}"),
            (date, time) => date.or(time).unwrap_or_default(),
        }
    }
}

impl From<NaiveDateTime> for Moment {
    fn from(moment: NaiveDateTime) -> Self {
        Self { date: Some(moment.date()), time: Some(moment.time()) }
    }
}

fn date(text: &str) -> Option<NaiveDate> {
    let (year, rest) = text.split_once('-').filter(|(year, _)| year.len() == 4)?;
    let (month, day) = rest.split_once('-')?;
    NaiveDate::from_ymd_opt(digits(year)?.try_into().ok()?, digits(month)?, digits(day)?)
}

fn time(text: &str) -> Option<NaiveTime> {
    let (hour, rest) = text.split_once(':')?;
    let (minute, second) = rest.split_once(':').unwrap_or((rest, "0"));
    NaiveTime::from_hms_opt(digits(hour)?, digits(minute)?, digits(second)?)
}

fn digits(text: &str) -> Option<u32> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}
