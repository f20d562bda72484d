//! Reading a field's `open`.

use std::{ops::RangeInclusive, sync::Arc};

use chrono::{Datelike, NaiveDate};

use super::{Closure, DAY_MINUTES, Hours, minutes};
use crate::{
    flow::{
        Reference,
        bound::Shift,
        keys::{self, Object},
        node::Node,
        problem::{ProblemKind as Kind, Result},
        scope::Scope,
    },
    json::Value,
    limits,
    moment::Moment,
};

pub(super) const DAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
/// A year in which every month and day exists.
const LEAP_YEAR: i32 = 2000;

impl Hours {
    pub(in crate::flow) fn parse(node: &Node<'_>, scope: &mut Scope<'_>) -> Result<Self> {
        let keys = keys::Open::read(node)?;
        let closed = keys.closed();
        let closed_ref =
            closed.value().is_object().then(|| Reference::parse_wrapped(&closed, scope)).transpose()?;
        let hours = Self {
            weekly: Arc::new(weekly(&keys.weekly())?),
            every: keys.every().optional(every)?,
            closed: if closed_ref.is_some() { Arc::default() } else { closures(&closed)? },
            closed_ref,
        };
        if hours.ever_opens() { Ok(hours) } else { Err(node.refuse(Kind::NeverOpen, &[])) }
    }

    /// These hours with the closed days that their reference gives.
    pub(in crate::flow) fn resolve<'a>(&self, found: impl Fn(&Reference) -> &'a Value) -> Result<Self> {
        let Some(reference) = &self.closed_ref else { return Ok(self.clone()) };
        let closed = closures(&Node::root(found(reference), reference.text()))?;
        Ok(Self { closed, closed_ref: None, ..self.clone() })
    }

    /// Dated closures come to an end, so only the yearly ones can close it for good. Any day of the year that they
    /// leave falls on every day of the week sooner or later.
    fn ever_opens(&self) -> bool {
        let is_left =
            |date| !self.closed.iter().any(|one| matches!(one, Closure::Yearly(..)) && one.covers(date));
        self.weekly.iter().any(|ranges| !ranges.is_empty())
            && (1..=366).filter_map(|day| NaiveDate::from_yo_opt(LEAP_YEAR, day)).any(is_left)
    }
}

/// With no `weekly`, it is open all day, every day.
fn weekly(node: &Node<'_>) -> Result<[Vec<RangeInclusive<u32>>; 7]> {
    let mut weekly: [Vec<RangeInclusive<u32>>; 7] = Default::default();
    if !node.is_given() {
        weekly.iter_mut().for_each(|ranges| ranges.push(0..=DAY_MINUTES - 1));
    }
    for (key, listed) in &node.entries()? {
        let days = days(key).ok_or_else(|| listed.refuse(Kind::ExpectedDays, &[]))?;
        listed.require_list()?;
        for item in listed.items()? {
            let range =
                item.value().as_str().and_then(range).ok_or_else(|| item.refuse(Kind::ExpectedHours, &[]))?;
            for day in &days {
                if weekly[*day].len() == limits::RANGES_PER_DAY {
                    return Err(item.exceeds(Kind::TooManyItems, limits::RANGES_PER_DAY));
                }
                let place = weekly[*day].partition_point(|earlier| earlier.start() <= range.start());
                weekly[*day].insert(place, range.clone());
            }
        }
    }
    Ok(weekly)
}

/// The two ends of a range, which may be one text for both.
fn ends<'a>(text: &'a str, marks: &[char]) -> [&'a str; 2] {
    let (first, last) = text.split_once(marks).unwrap_or((text, text));
    [first.trim(), last.trim()]
}

/// Reads `mon`, `tue-sat`, `fri-mon` or `mon,wed`.
fn days(text: &str) -> Option<Vec<usize>> {
    let mut days = Vec::new();
    for part in text.split(',') {
        let [first, last] =
            ends(part, &['-', '–']).map(|name| DAYS.iter().position(|day| day.eq_ignore_ascii_case(name)));
        let (first, last) = (first?, last?);
        days.extend((first..=if last < first { last + 7 } else { last }).map(|day| day % 7));
    }
    Some(days)
}

/// Reads `12:00-14:00`, `22:00-02:00`, `09:00-24:00`, or one time alone.
fn range(text: &str) -> Option<RangeInclusive<u32>> {
    let clock = |text: &str| Moment::parse(text).filter(|at| at.date.is_none())?.time.map(minutes);
    let [start, end] = ends(text, &['-', '–']);
    let (start, end) = (clock(start)?, if end == "24:00" { DAY_MINUTES } else { clock(end)? });
    Some(start..=if end < start { end + DAY_MINUTES } else { end })
}

fn every(node: &Node<'_>) -> Result<u32> {
    match node.value().as_str().and_then(Shift::duration) {
        Some(Shift::Minutes(minutes)) if (1..=DAY_MINUTES.into()).contains(&minutes) => Ok(minutes as u32),
        _ => Err(node.refuse(Kind::ExpectedEvery, &[])),
    }
}

fn closures(node: &Node<'_>) -> Result<Arc<[Closure]>> {
    let items = node.items()?;
    if items.len() > limits::CLOSURES {
        return Err(node.exceeds(Kind::TooManyItems, limits::CLOSURES));
    }
    let read = |item: &Node<'_>| {
        item.value().as_str().and_then(closure).ok_or_else(|| item.refuse(Kind::ExpectedClosedDays, &[]))
    };
    items.iter().map(read).collect()
}

/// Reads `2027-08-01`, `12-25`, or two of a kind with a `/` between.
fn closure(text: &str) -> Option<Closure> {
    let date = |text: &str| Moment::parse(text).filter(|at| at.time.is_none())?.date;
    let yearly = |text: &str| date(&format!("{LEAP_YEAR}-{text}")).map(|date| (date.month(), date.day()));
    let [first, last] = ends(text, &['/']);
    match (date(first), date(last)) {
        (Some(first), Some(last)) => (first <= last).then_some(Closure::Dates(first..=last)),
        _ => Some(Closure::Yearly(yearly(first)?, yearly(last)?)),
    }
}
