//! Holding a value to its field's opening hours, and finding the open times to offer.

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};

use super::{Rule, Violation};
use crate::{
    flow::{Field, FieldType, Hours, Prefer},
    json::{self, Map, Value},
    moment::Moment,
};

/// How far the search for open days goes each way, and how many days a calendar shows.
const DAYS: i64 = 370;
/// How many open times are offered in place of a closed one.
const NEAREST: usize = 4;

/// Refuses a value, or half of one, at which the field's hours are closed. The violation's `limit` is that moment.
pub(super) fn check_open(field: &Field, value: &Value, values: &Map) -> Result<(), Violation> {
    let Some(hours) = field.hours() else { return Ok(()) };
    for moment in json::items(value).iter().filter_map(Moment::in_value) {
        let moment = Moment { date: moment.date.or(field.day_in(values)), ..moment };
        let is_open = match (moment.date, moment.time) {
            (Some(date), Some(time)) => hours.is_open_at(date.and_time(time)),
            (Some(date), None) if field.kind == FieldType::Date => hours.opens_on(date),
            (Some(date), None) => !hours.times_on(Some(date)).is_empty(),
            (None, time) => time.is_none_or(|time| hours.is_ever_open_at(time)),
        };
        if !is_open {
            return Err(Violation::new(field, Rule::Closed, moment.text().into()));
        }
    }
    Ok(())
}

/// What a field with opening hours can take, within its bounds.
pub(crate) struct OpenTimes<'a> {
    field: &'a Field,
    hours: &'a Hours,
    /// For a time field, the value of the date field that it is `on`.
    day: Option<NaiveDate>,
    min: Moment,
    max: Moment,
    now: NaiveDateTime,
}

impl<'a> OpenTimes<'a> {
    /// There are none for a field with no hours. `values` are those of its step.
    pub fn of(field: &'a Field, values: &Map, now: NaiveDateTime) -> Option<Self> {
        let hours = field.hours()?;
        let (min, max) = field.bounds(values, Some(now));
        let [min, max] =
            [min, max].map(|bound| bound.as_ref().and_then(Moment::in_value).unwrap_or_default());
        Some(Self { field, hours, day: field.day_in(values), min, max, now })
    }

    /// The open times of a day. For a date field, they only tell that the day is open.
    pub fn on(&self, date: Option<NaiveDate>) -> Vec<NaiveTime> {
        if self.field.kind == FieldType::Date {
            let is_open = date.is_some_and(|date| self.hours.opens_on(date) && self.allows(Some(date), None));
            return if is_open { vec![NaiveTime::MIN] } else { Vec::new() };
        }
        let mut times = self.hours.times_on(date);
        times.retain(|time| self.allows(date, Some(*time)));
        times
    }

    /// Whether a moment lies within the bounds. With no `min`, the past is still not worth offering.
    fn allows(&self, date: Option<NaiveDate>, time: Option<NaiveTime>) -> bool {
        let within = |bound: Moment| Moment { date: bound.date.and(date), time: bound.time.and(time) };
        let is_past = date.is_some()
            && (date, time.or(Some(self.now.time()))) < (Some(self.now.date()), Some(self.now.time()));
        let looks_back = self.field.prefer == Prefer::Past || self.min.date.is_some();
        within(self.min) >= self.min && within(self.max) <= self.max && (looks_back || !is_past)
    }

    /// The field's value for a day and a time.
    pub fn value(&self, date: Option<NaiveDate>, time: Option<NaiveTime>) -> Value {
        let date = date.filter(|_| self.field.kind != FieldType::Time);
        Moment { date, time: time.filter(|_| self.field.kind != FieldType::Date) }.text().into()
    }

    /// The values to offer in place of a closed one, in order: other times of that day, or else the same time of
    /// other days.
    pub fn nearest(&self, closed: Moment) -> Vec<Value> {
        let date = closed.date.or(self.day);
        let nearest_on = |date, count| {
            let (times, wanted) = (self.on(date), closed.time.unwrap_or_default());
            let distance = |run: &&[NaiveTime]| run.iter().map(|time| (*time - wanted).abs()).max();
            let run = times.windows(times.len().clamp(1, count)).min_by_key(distance).unwrap_or_default();
            run.iter().map(|time| self.value(date, closed.time.and(Some(*time)))).collect::<Vec<_>>()
        };
        let mut found = nearest_on(date, NEAREST);
        if let Some(date) = date.filter(|_| found.is_empty() && self.field.kind != FieldType::Time) {
            for days in (1..=DAYS).flat_map(|days| [days, -days]) {
                let place = if days < 0 { 0 } else { found.len() };
                let day = date.checked_add_signed(TimeDelta::days(days));
                if let Some(value) = day.and_then(|day| nearest_on(Some(day), 1).pop()) {
                    found.insert(place, value);
                }
                if found.len() == NEAREST {
                    break;
                }
            }
        }
        found
    }

    /// The days of a calendar, from the first that the field can take. A time field has only its own day.
    pub fn calendar_days(&self) -> Vec<Option<NaiveDate>> {
        if self.field.kind == FieldType::Time {
            return vec![self.day];
        }
        let (today, span) = (self.now.date(), TimeDelta::days(DAYS - 1));
        let last = self.max.date.unwrap_or(today);
        let start =
            if self.field.prefer == Prefer::Past { last.checked_sub_signed(span) } else { Some(today) };
        let first = start.max(self.min.date).unwrap_or(today);
        let days = first.iter_days().take(DAYS as usize);
        days.take_while(|day| self.max.date.is_none_or(|last| *day <= last)).map(Some).collect()
    }
}
