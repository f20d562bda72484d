//! A field's `min` or `max`.

use chrono::{Months, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike};

use super::{FieldType, Reference, node::Node, refusal::Result, scope::Scope};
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
    pub fn parse(node: Node<'_>, kind: FieldType, scope: &mut Scope) -> Result<Self> {
        if !kind.is_number() && !kind.is_moment() {
            return Err(
                node.refuse("is for numbers, dates and times; set \"type\", or use minLength and maxLength")
            );
        }
        if node.get("ref").is_some() {
            return Reference::parse_wrapped(node, scope).map(Self::Ref);
        }
        if node.value.is_object() {
            node.only("field plus ref")?;
            let plus = node.optional("plus", |plus| Shift::parse(plus, kind))?.unwrap_or(Shift::Minutes(0));
            return Ok(Self::Field { name: node.require("field")?.text()?.to_owned(), plus });
        }
        if let Some(shift) =
            node.value.as_str().and_then(|text| text.strip_prefix("now")).filter(|_| kind.is_moment())
        {
            let shift = if shift.is_empty() { Some(Shift::Minutes(0)) } else { Shift::duration(shift) };
            return shift
                .map(Self::Now)
                .ok_or_else(|| node.expected("\"now\", or like \"now+14d\" (m, h, d, w, mo, y)"));
        }
        Self::fixed(node.value, kind).map(Self::Value).ok_or_else(|| node.expected(kind.expectation()))
    }

    /// A value as a bound for this type.
    pub fn fixed(value: &Value, kind: FieldType) -> Option<Value> {
        if kind.is_number() {
            return FieldType::Number.cast(value);
        }
        kind.cast(value)
            .filter(|bound| kind == FieldType::Time || moment(bound).is_some_and(|at| at.date.is_some()))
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
    fn parse(node: Node<'_>, kind: FieldType) -> Result<Self> {
        if kind.is_number() {
            return node.value.as_f64().map(Self::Amount).ok_or_else(|| node.expected("a number"));
        }
        let days = node.value.as_f64().filter(|_| kind != FieldType::Time);
        days.map(|days| Self::Minutes((days * DAY_MINUTES as f64) as i64))
            .or_else(|| Self::duration(node.value.as_str()?))
            .ok_or_else(|| node.expected("a duration like \"1d\" or \"30m\" (m, h, d, w, mo, y)"))
    }

    fn duration(text: &str) -> Option<Self> {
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
