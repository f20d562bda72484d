//! A field's opening hours: the days and times that it takes.

mod parse;

use std::{ops::RangeInclusive, sync::Arc};

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike};

use super::Reference;

const DAY_MINUTES: u32 = 24 * 60;
/// The step of the times that are offered, if any minute is open.
const OFFERED_EVERY: u32 = 30;

/// Opening hours, on the wall clock of the flow's zone.
#[derive(Debug, Clone)]
pub(crate) struct Hours {
    /// The ranges that start on each day from Monday, in minutes after its midnight. One may end on the next day.
    weekly: Arc<[Vec<RangeInclusive<u32>>; 7]>,
    /// The minutes between open times, from a range's start.
    pub every: Option<u32>,
    closed: Arc<[Closure]>,
    /// The reference that gives `closed`, until it is resolved.
    pub closed_ref: Option<Reference>,
}

/// Days on which no range starts. Both ends count.
#[derive(Debug, Clone)]
enum Closure {
    Dates(RangeInclusive<NaiveDate>),
    /// From one month and day to another, each year. It may pass New Year.
    Yearly((u32, u32), (u32, u32)),
}

impl Closure {
    fn covers(&self, date: NaiveDate) -> bool {
        let day = (date.month(), date.day());
        match self {
            Self::Dates(dates) => dates.contains(&date),
            Self::Yearly(first, last) if first <= last => (first..=last).contains(&&day),
            Self::Yearly(first, last) => day >= *first || day <= *last,
        }
    }
}

impl Hours {
    /// The ranges that start on a day.
    fn ranges(&self, date: NaiveDate) -> &[RangeInclusive<u32>] {
        if self.closed.iter().any(|closure| closure.covers(date)) {
            return &[];
        }
        &self.weekly[date.weekday().num_days_from_monday() as usize]
    }

    /// The ranges that may reach into a day, each with the minutes from its own midnight to that day's.
    fn ranges_reaching(&self, date: NaiveDate) -> impl Iterator<Item = (&RangeInclusive<u32>, u32)> {
        let day_before = date.pred_opt().map_or(&[][..], |before| self.ranges(before));
        let before = day_before.iter().map(|range| (range, DAY_MINUTES));
        before.chain(self.ranges(date).iter().map(|range| (range, 0)))
    }

    /// Whether it opens on a day.
    pub fn opens_on(&self, date: NaiveDate) -> bool {
        !self.ranges(date).is_empty()
    }

    /// Whether a time lies within a range, be it between two steps of `every` or not.
    pub fn is_within(&self, at: NaiveDateTime) -> bool {
        self.ranges_reaching(at.date()).any(|(range, shift)| range.contains(&(minutes(at.time()) + shift)))
    }

    /// Whether a time can be taken.
    pub fn is_open_at(&self, at: NaiveDateTime) -> bool {
        self.ranges_reaching(at.date()).any(|(range, shift)| self.has(range, at.time(), shift))
    }

    /// Whether a time can be taken on some day of the week.
    pub fn is_ever_open_at(&self, time: NaiveTime) -> bool {
        let has = |range| [0, DAY_MINUTES].into_iter().any(|shift| self.has(range, time, shift));
        self.weekly.iter().flatten().any(has)
    }

    fn has(&self, range: &RangeInclusive<u32>, time: NaiveTime, shift: u32) -> bool {
        let minute = minutes(time) + shift;
        let is_on_step = |every| time.second() == 0 && (minute - range.start()).is_multiple_of(every);
        range.contains(&minute) && self.every.is_none_or(is_on_step)
    }

    /// The times to offer on a day, in order. With no day, they are those of every day of the week.
    pub fn times_on(&self, date: Option<NaiveDate>) -> Vec<NaiveTime> {
        let ranges: Vec<_> = match date {
            Some(date) => self.ranges_reaching(date).collect(),
            None => {
                self.weekly.iter().flatten().flat_map(|range| [(range, 0), (range, DAY_MINUTES)]).collect()
            }
        };
        let mut times = Vec::new();
        for (range, shift) in ranges {
            let steps = range.clone().step_by(self.every.unwrap_or(OFFERED_EVERY) as usize);
            for time in steps.filter_map(|minute| time(minute.checked_sub(shift)?)) {
                if let Err(place) = times.binary_search(&time) {
                    times.insert(place, time);
                }
            }
        }
        times
    }

    /// The ranges that start on a day, as in `12:00–14:00`.
    pub fn range_texts(&self, date: NaiveDate) -> Vec<String> {
        self.ranges(date).iter().map(range_text).collect()
    }

    /// All of it in English, for a model.
    #[cfg(feature = "full")]
    pub fn describe(&self) -> String {
        const LISTED_CLOSURES: usize = 50;
        let day = |(name, ranges): (&str, &Vec<RangeInclusive<u32>>)| match &ranges[..] {
            [] => format!("{name} closed"),
            _ => format!("{name} {}", ranges.iter().map(range_text).collect::<Vec<_>>().join(", ")),
        };
        let closure = |closure: &Closure| match closure {
            Closure::Dates(dates) => format!("closed {} to {}", dates.start(), dates.end()),
            Closure::Yearly((month, day), (last_month, last_day)) => {
                format!("closed each year {month:02}-{day:02} to {last_month:02}-{last_day:02}")
            }
        };
        let days = parse::DAYS.into_iter().zip(self.weekly.iter()).map(day);
        let every = self.every.map(|every| format!("every {every} minutes"));
        days.chain(every)
            .chain(self.closed.iter().take(LISTED_CLOSURES).map(closure))
            .collect::<Vec<_>>()
            .join("; ")
    }
}

fn minutes(time: NaiveTime) -> u32 {
    time.num_seconds_from_midnight() / 60
}

/// The time so many minutes after midnight, if that is on the same day.
fn time(minutes: u32) -> Option<NaiveTime> {
    NaiveTime::from_hms_opt(minutes / 60, minutes % 60, 0)
}

fn range_text(range: &RangeInclusive<u32>) -> String {
    let clock = |minutes: &u32| format!("{:02}:{:02}", minutes / 60 % 24, minutes % 60);
    if range.start() == range.end() {
        clock(range.start())
    } else {
        [clock(range.start()), clock(range.end())].join("–")
    }
}
