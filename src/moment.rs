//! Dates and times in their normal forms: `YYYY-MM-DD`, `HH:MM:SS`, and the two with a space between.
//!
//! chrono does the arithmetic. Its formatter and parser would weigh more than these fixed shapes need.

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike};
use serde::{Deserialize, Serialize};

use crate::json::Value;

/// The wall-clock time, and how far around it the zone's offset stays the same.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Clock {
    /// The time now.
    pub now: NaiveDateTime,
    /// What the clocks showed just after they were last changed, if that is known.
    pub last_change: Option<NaiveDateTime>,
    /// What they will show just before they are next changed, if that is known.
    pub next_change: Option<NaiveDateTime>,
    /// How many minutes that change skips. It is negative if the clocks go back.
    pub next_change_minutes: i32,
}

impl Clock {
    /// Whether the clocks will never show this time, since their next change skips it.
    pub fn skips(&self, time: NaiveDateTime) -> bool {
        let skipped_seconds = 0..i64::from(self.next_change_minutes) * 60;
        self.next_change.is_some_and(|change| skipped_seconds.contains(&(time - change).num_seconds()))
    }

    /// Whether no known change of the clocks lies between two wall-clock times, so that hours can be added.
    pub fn is_steady_between(&self, one: NaiveDateTime, other: NaiveDateTime) -> bool {
        let mut changes = [self.last_change, self.next_change].into_iter().flatten();
        changes.all(|change| (one < change) == (other < change))
    }
}

impl From<NaiveDateTime> for Clock {
    fn from(now: NaiveDateTime) -> Self {
        Self { now, last_change: None, next_change: None, next_change_minutes: 0 }
    }
}

/// A date, a time, or both.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Moment {
    /// The day, if it is known.
    pub date: Option<NaiveDate>,
    /// The time of day, if it is known.
    pub time: Option<NaiveTime>,
}

impl Moment {
    /// Reads a normal form. Seconds and leading zeros may be left out, and `T` may stand for the space.
    pub fn parse(text: &str) -> Option<Self> {
        // The numbers, and the marks between them, which tell the form.
        let (mut numbers, mut marks) = ([0_u32; 6], [0_u8; 5]);
        let (mut count, mut digits) = (0, 0);
        for byte in text.trim_ascii().bytes() {
            match byte {
                b'0'..=b'9' if digits < 4 => {
                    let number = numbers.get_mut(count)?;
                    *number = *number * 10 + u32::from(byte - b'0');
                    digits += 1;
                }
                b'-' if count == 0 && digits != 4 => return None,
                _ if digits == 0 => return None,
                _ => {
                    *marks.get_mut(count)? = if byte == b'T' { b' ' } else { byte };
                    (count, digits) = (count + 1, 0);
                }
            }
        }
        let [first, second, third, hour, minute, seconds] = numbers;
        let date = || NaiveDate::from_ymd_opt(first as i32, second, third);
        let (date, time) = match marks.get(..count).filter(|_| digits > 0)? {
            b"--" => (Some(date()?), None),
            b":" | b"::" => (None, Some(NaiveTime::from_hms_opt(first, second, third)?)),
            b"-- :" | b"-- ::" => (Some(date()?), Some(NaiveTime::from_hms_opt(hour, minute, seconds)?)),
            _ => return None,
        };
        Some(Self { date, time })
    }

    /// The moment that a value is, if it is one.
    pub(crate) fn in_value(value: &Value) -> Option<Self> {
        Self::parse(value.as_str()?)
    }

    /// The date and time together, if both are known.
    pub fn whole(self) -> Option<NaiveDateTime> {
        Some(self.date?.and_time(self.time?))
    }

    /// The normal form, which is empty for a year that has none.
    pub fn text(self) -> String {
        let mut text = String::with_capacity(19);
        let mut write = |mark: &str, pair: u32| {
            if !text.is_empty() {
                text.push_str(mark);
            }
            text.push(char::from(b'0' + (pair / 10) as u8));
            text.push(char::from(b'0' + (pair % 10) as u8));
        };
        if let Some(date) = self.date {
            let Ok(year @ ..10_000) = u32::try_from(date.year()) else { return String::new() };
            write("", year / 100);
            write("", year % 100);
            write("-", date.month());
            write("-", date.day());
        }
        if let Some(time) = self.time {
            write(" ", time.hour());
            write(":", time.minute());
            write(":", time.second());
        }
        text
    }
}

impl From<NaiveDateTime> for Moment {
    fn from(moment: NaiveDateTime) -> Self {
        Self { date: Some(moment.date()), time: Some(moment.time()) }
    }
}

impl From<Moment> for String {
    fn from(moment: Moment) -> Self {
        moment.text()
    }
}

impl TryFrom<String> for Moment {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text).ok_or("not a date or a time")
    }
}

#[cfg(test)]
mod tests {
    use super::Moment;

    #[test]
    fn normal_forms_are_read_and_written() {
        let normal = |text| Moment::parse(text).map(Moment::text);
        for (text, expected) in [
            (" 0987-3-4", "0987-03-04"),
            ("7:05", "07:05:00"),
            ("2028-02-29T23:59:58", "2028-02-29 23:59:58"),
        ] {
            assert_eq!(normal(text).as_deref(), Some(expected));
        }
        for text in [
            "",
            "7",
            "7:",
            "26-03-04",
            "2026-02-30",
            "24:00",
            "2026-03-04 7",
            "2026-03-04 07:00Z",
            "2026-03-04 07:00:00+01:00",
            "20261-1-1",
        ] {
            assert_eq!(normal(text), None, "{text}");
        }
    }
}
