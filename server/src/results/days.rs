//! Days, which are those of a flow's time zone, or else of UTC.

use std::ops::RangeInclusive;

use chrono::{DateTime, NaiveDate, NaiveTime, Offset, SecondsFormat, TimeZone, Utc};
use chrono_tz::Tz;

use crate::refusal::{Code, Refusal};

/// A range of days, with both ends included. An end that is not given is open.
#[derive(Clone, Copy)]
pub struct Days {
    from: Option<NaiveDate>,
    to: Option<NaiveDate>,
}

impl Days {
    pub fn parse(from: Option<&str>, to: Option<&str>) -> Result<Self, Refusal> {
        let refuse = |message: String| Refusal::new(Code::InvalidRequest, message);
        let day = |name: &str, text: Option<&str>| {
            let day = text.filter(|text| !text.is_empty()).map(str::parse).transpose();
            day.map_err(|_| refuse(format!("{name}: give a day such as 2026-03-08")))
        };
        match (day("from", from)?, day("to", to)?) {
            (Some(from), Some(to)) if from > to => Err(refuse("from: it is later than to".to_owned())),
            (from, to) => Ok(Self { from, to }),
        }
    }

    /// The days, by their numbers since 1970.
    pub fn numbers(self) -> RangeInclusive<i64> {
        self.from.map_or(i64::MIN, number)..=self.to.map_or(i64::MAX, number)
    }

    /// The first millisecond of the first day.
    pub fn start(self, zone: Tz) -> i64 {
        self.from.map_or(i64::MIN, |day| midnight(day, zone))
    }

    /// The first millisecond after the last day.
    pub fn end(self, zone: Tz) -> i64 {
        self.to.and_then(|day| day.succ_opt()).map_or(i64::MAX, |day| midnight(day, zone))
    }
}

/// The number since 1970 of the day that a millisecond falls on.
pub fn day_of(millis: i64, zone: Tz) -> i64 {
    number(instant(millis).with_timezone(&zone).date_naive())
}

/// A millisecond as an RFC 3339 time.
pub fn rfc3339(millis: i64) -> String {
    instant(millis).to_rfc3339_opts(SecondsFormat::Millis, true)
}

fn instant(millis: i64) -> DateTime<Utc> {
    DateTime::from_timestamp_millis(millis).unwrap_or(DateTime::UNIX_EPOCH)
}

fn number(day: NaiveDate) -> i64 {
    day.to_epoch_days().into()
}

fn midnight(day: NaiveDate, zone: Tz) -> i64 {
    let local = day.and_time(NaiveTime::MIN);
    // Where the clocks jump over midnight, the day begins as the one before it ends.
    let day_before = day.pred_opt().unwrap_or(day).and_time(NaiveTime::MIN);
    let offset = zone.offset_from_local_datetime(&local).earliest();
    let offset = offset.unwrap_or_else(|| zone.offset_from_utc_datetime(&day_before)).fix();
    local.and_utc().timestamp_millis() - i64::from(offset.local_minus_utc()) * 1000
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(day: &str, zone: Tz) -> [String; 2] {
        let days = Days::parse(Some(day), Some(day)).unwrap();
        [rfc3339(days.start(zone)), rfc3339(days.end(zone))]
    }

    #[test]
    fn a_day_is_that_of_the_zone() {
        let shanghai = span("2026-03-08", Tz::Asia__Shanghai);
        assert_eq!(shanghai, ["2026-03-07T16:00:00.000Z", "2026-03-08T16:00:00.000Z"]);
    }

    #[test]
    fn a_day_with_no_midnight_has_23_hours() {
        let havana = span("2026-03-08", Tz::America__Havana);
        assert_eq!(havana, ["2026-03-08T05:00:00.000Z", "2026-03-09T04:00:00.000Z"]);
    }
}
