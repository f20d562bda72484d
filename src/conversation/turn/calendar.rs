//! The open days and times of a field, for a calendar that offers no other.

use chrono::NaiveTime;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{moment::Moment, rules::OpenTimes};

/// What a field with opening hours can take, for about a year.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Calendar {
    /// The first of `days`, as `YYYY-MM-DD`. It is empty if there is none, or for a time whose day is not known yet.
    pub first_day: String,
    /// For each day, the index of its list in `times`, or -1 if it cannot be taken. A time field has one day.
    pub days: Vec<i32>,
    /// Lists of open times, as `HH:MM`. A date field has no use for them.
    pub times: Vec<Vec<String>>,
}

impl Calendar {
    pub(super) fn new(open: &OpenTimes<'_>) -> Self {
        let dates = open.calendar_days();
        let mut lists: Vec<Vec<NaiveTime>> = Vec::new();
        let mut days = Vec::new();
        for times in dates.iter().map(|date| open.on(*date)) {
            if !times.is_empty() && !lists.contains(&times) {
                lists.push(times.clone());
            }
            days.push(lists.iter().position(|list| *list == times).map_or(-1, |index| index as i32));
        }
        let clock =
            |time: &NaiveTime| Moment { date: None, time: Some(*time) }.text()[.."HH:MM".len()].to_owned();
        Self {
            first_day: Moment { date: dates.first().copied().flatten(), time: None }.text(),
            days,
            times: lists.iter().map(|list| list.iter().map(clock).collect()).collect(),
        }
    }
}
