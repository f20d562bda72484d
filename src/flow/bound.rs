//! A field's `min` or `max`.

use chrono::{Months, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike};

use super::{
    FieldType, Reference,
    keys::{self, Object},
    node::Node,
    problem::{ProblemKind as Kind, Result},
    scope::Scope,
};
use crate::{
    json::{self, Map, Value},
    moment::Moment,
};

/// An inclusive limit on a number or a moment.
#[derive(Debug, Clone)]
pub(super) enum Bound {
    Value(Value),
    Now(Shift),
    Ref(Reference),
    Field { name: String, plus: Shift },
}

/// What is added to a bound.
#[derive(Debug, Clone, Copy)]
pub(super) enum Shift {
    Amount(f64),
    Minutes(i64),
    Months(i32),
}

/// Which end of a range a bound is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Min,
    Max,
}

const DAY_MINUTES: i64 = 24 * 60;

impl Bound {
    pub fn parse(node: &Node<'_>, kind: FieldType, scope: &mut Scope<'_>) -> Result<Self> {
        if !kind.is_number() && !kind.is_moment() {
            return Err(node.refuse(Kind::OnlyForOrderedTypes, &[]));
        }
        if keys::Referenced::view(node).reference().is_given() {
            return Reference::parse_wrapped(node, scope).map(Self::Ref);
        }
        if node.value().is_object() {
            node.only(&[keys::FieldBound::KEYS, keys::Referenced::KEYS].concat())?;
            let keys = keys::FieldBound::view(node);
            let plus = keys.plus().optional(|plus| Shift::parse(plus, kind))?.unwrap_or(Shift::Minutes(0));
            return Ok(Self::Field { name: keys.field().text()?.to_owned(), plus });
        }
        if let Some(text) = node.value().as_str().filter(|text| kind.is_moment() && text.starts_with("now")) {
            return Self::relative(text).ok_or_else(|| node.refuse(Kind::ExpectedNow, &[]));
        }
        Self::parse_fixed(node, kind)
    }

    /// Reads `now`, or the like of `now+14d`.
    pub fn relative(text: &str) -> Option<Self> {
        match text.strip_prefix("now")? {
            "" => Some(Self::Now(Shift::Minutes(0))),
            shift => Shift::duration(shift).map(Self::Now),
        }
    }

    /// Reads a plain value as a bound for this type.
    pub fn parse_fixed(node: &Node<'_>, kind: FieldType) -> Result<Self> {
        let has_day = |bound: &Value| moment(bound).is_some_and(|at| at.date.is_some());
        let value = if kind.is_number() {
            FieldType::Number.cast(node.value())
        } else {
            kind.cast(node.value()).filter(|bound| kind == FieldType::Time || has_day(bound))
        };
        value.map(Self::Value).ok_or_else(|| node.refuse(kind.expected(), &[]))
    }

    /// The limit of a time that falls on `day`. A bound of `now` holds on its own day, and rules out the days beyond.
    pub fn on_day(
        &self,
        end: End,
        day: Option<NaiveDate>,
        values: &Map,
        now: Option<NaiveDateTime>,
    ) -> Option<Value> {
        let Self::Now(shift) = self else { return self.value(end, FieldType::Time, values, now) };
        let (limit, day) = (shift.apply(now?.with_second(0)?)?, day?);
        let (first, last) = (day.and_time(NaiveTime::MIN), day.and_hms_opt(23, 59, 59)?);
        let bears = if end == End::Min { limit > first } else { limit < last };
        bears.then(|| Moment { date: None, time: Some(limit.clamp(first, last).time()) }.text().into())
    }

    /// The limit as it stands, if there is one. A bound on the time needs a `now`.
    pub fn value(
        &self,
        end: End,
        kind: FieldType,
        values: &Map,
        now: Option<NaiveDateTime>,
    ) -> Option<Value> {
        let (base, shift) = match self {
            Self::Value(value) => (value.clone(), Shift::Minutes(0)),
            // To the minute, so that "right now" is not already past.
            Self::Now(shift) => (Moment::from(now?.with_second(0)?).text().into(), *shift),
            Self::Field { name, plus } => (values.get(name)?.clone(), *plus),
            Self::Ref(_) => return None,
        };
        if kind.is_number() {
            let plus = if let Shift::Amount(amount) = shift { amount } else { 0.0 };
            return Some(json::number(base.as_f64()? + plus));
        }
        let Moment { date, time } = moment(&base)?;
        let (first, last) = (NaiveTime::MIN, NaiveTime::from_hms_opt(23, 59, 59)?);
        let moved = if kind == FieldType::Time {
            // A time has no day to spill into, so it stops at midnight.
            let day = NaiveDate::default();
            shift.apply(day.and_time(time?))?.clamp(day.and_time(first), day.and_time(last))
        } else {
            shift.apply(date?.and_time(time.unwrap_or(if end == End::Min { first } else { last })))?
        };
        kind.cast(&Moment::from(moved).text().into())
    }
}

fn moment(value: &Value) -> Option<Moment> {
    Moment::parse(value.as_str()?)
}

impl Shift {
    fn parse(node: &Node<'_>, kind: FieldType) -> Result<Self> {
        if kind.is_number() {
            return node
                .value()
                .as_f64()
                .map(Self::Amount)
                .ok_or_else(|| node.refuse(Kind::ExpectedNumber, &[]));
        }
        let days = node.value().as_f64().filter(|_| kind != FieldType::Time);
        days.map(|days| Self::Minutes((days * DAY_MINUTES as f64) as i64))
            .or_else(|| Self::duration(node.value().as_str()?))
            .ok_or_else(|| node.refuse(Kind::ExpectedDuration, &[]))
    }

    pub fn duration(text: &str) -> Option<Self> {
        let text = text.replace(' ', "");
        let (count, unit) = text.split_at_checked(text.find(|letter: char| letter.is_ascii_alphabetic())?)?;
        let count: i32 = count.parse().ok()?;
        let minutes = match unit {
            "m" | "min" => 1,
            "h" => 60,
            "d" => DAY_MINUTES,
            "w" => 7 * DAY_MINUTES,
            "mo" => return Some(Self::Months(count)),
            "y" => return count.checked_mul(12).map(Self::Months),
            _ => return None,
        };
        Some(Self::Minutes(i64::from(count) * minutes))
    }

    fn apply(self, at: NaiveDateTime) -> Option<NaiveDateTime> {
        match self {
            Self::Amount(_) => None,
            Self::Minutes(minutes) => at.checked_add_signed(TimeDelta::try_minutes(minutes)?),
            Self::Months(months @ ..0) => at.checked_sub_months(Months::new(months.unsigned_abs())),
            Self::Months(months) => at.checked_add_months(Months::new(months.unsigned_abs())),
        }
    }
}
