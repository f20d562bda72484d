//! Tests of a value: a branch's case, a repeat's `until`, and a field's `when`.

use std::cmp::Ordering;

use super::{
    FieldType, Reference,
    bound::{Bound, End},
    keys::{self, Object},
    node::Node,
    problem::{ProblemKind as Kind, Result},
    scope::Scope,
};
use crate::{
    json::{self, Map, Value},
    moment::Moment,
};

/// A test of one referenced value.
#[derive(Debug, Clone)]
pub struct Condition {
    /// The value under test.
    pub reference: Reference,
    pub(crate) test: Test,
}

/// When a field applies.
#[derive(Debug, Clone)]
pub(crate) enum When {
    /// While the field of this name, in the same step, passes the test.
    Field(String, Test),
    Ref(Condition),
    /// Whether the condition on a reference held as the step began.
    Settled(bool),
}

#[derive(Debug, Clone)]
pub(crate) struct Test {
    pub op: Operator,
    /// What the value under test is compared with.
    pub value: Value,
    /// `sys.current_time`, if `value` is like `now+14d`.
    pub clock: Option<Reference>,
    /// The time that `now` stands for, once the clock has been read.
    now: Option<Moment>,
}

keywords! {
    pub(crate) enum Operator {
        Equal = "==",
        Unequal = "!=",
        Below = "<",
        AtMost = "<=",
        Above = ">",
        AtLeast = ">=",
        In = "in",
        Empty = "empty",
    }
}

impl Condition {
    pub(super) fn parse(node: &Node<'_>, scope: &mut Scope<'_>) -> Result<Self> {
        let keys = keys::Condition::read(node)?;
        let reference = Reference::parse(&keys.reference(), scope)?;
        Ok(Self { reference, test: Test::parse(&keys.op(), &keys.value())? })
    }

    /// Whether it holds, given the value of each reference. Values of different types are in no order.
    pub fn holds(&self, lookup: &dyn Fn(&Reference) -> Value) -> bool {
        self.test.with_clock_read(lookup).holds(&lookup(&self.reference))
    }

    /// Whether it tests with `empty`.
    pub fn tests_emptiness(&self) -> bool {
        self.test.op == Operator::Empty
    }
}

impl When {
    pub(super) fn parse(node: &Node<'_>, scope: &mut Scope<'_>) -> Result<Self> {
        let keys = keys::When::read(node)?;
        let (field, reference) = (keys.field().optional_text()?, keys.reference());
        if field.is_some() == reference.is_given() {
            return Err(node.refuse(Kind::FieldOrRef, &[]));
        }
        let test = Test::parse(&keys.op(), &keys.value())?;
        Ok(match field {
            Some(name) => Self::Field(name, test),
            None => Self::Ref(Condition { reference: Reference::parse(&reference, scope)?, test }),
        })
    }
}

impl Test {
    fn parse(op: &Node<'_>, operand: &Node<'_>) -> Result<Self> {
        use Operator::{Empty, Equal, In, Unequal};
        let op = op.keyword()?;
        let expected = match (op, operand.value()) {
            (Equal | Unequal, _) if operand.is_written() => None,
            (Empty, Value::Null | Value::Bool(_)) | (In, Value::Array(_)) => None,
            (Empty, _) => Some(Kind::ExpectedBoolean),
            (In, _) => Some(Kind::ExpectedList),
            (_, Value::Number(_) | Value::String(_)) => None,
            _ => Some(Kind::ExpectedNumberOrText),
        };
        if let Some(expected) = expected {
            return Err(operand.expected(expected, &[]));
        }
        let value = operand.value().clone();
        let reads_clock =
            json::items(&value).iter().filter_map(Value::as_str).any(|text| Bound::relative(text).is_some());
        Ok(Self { op, value, clock: reads_clock.then(Reference::current_time), now: None })
    }

    /// This test, with `now` fixed at the time that `lookup` gives.
    pub fn with_clock_read(&self, lookup: &dyn Fn(&Reference) -> Value) -> Self {
        Self { now: self.clock.as_ref().and_then(|clock| Moment::in_value(&lookup(clock))), ..self.clone() }
    }

    /// Whether it asks which of two values comes first.
    pub fn is_ordering(&self) -> bool {
        !matches!(self.op, Operator::Equal | Operator::Unequal | Operator::In | Operator::Empty)
    }

    /// The values that the value under test is compared with.
    pub fn operands(&self) -> &[Value] {
        match self.op {
            Operator::Empty => &[],
            Operator::In => json::items(&self.value),
            _ => std::slice::from_ref(&self.value),
        }
    }

    pub fn holds(&self, found: &Value) -> bool {
        let equals = |operand: &Value| {
            self.order_in_time(found, operand).map_or_else(|| json::same(found, operand), Ordering::is_eq)
        };
        let order = || self.order_in_time(found, &self.value).or_else(|| json::order(found, &self.value));
        match self.op {
            Operator::Equal | Operator::In => self.operands().iter().any(equals),
            Operator::Unequal => !equals(&self.value),
            Operator::Below => order().is_some_and(Ordering::is_lt),
            Operator::AtMost => order().is_some_and(Ordering::is_le),
            Operator::Above => order().is_some_and(Ordering::is_gt),
            Operator::AtLeast => order().is_some_and(Ordering::is_ge),
            Operator::Empty => json::is_empty(found) == self.value.as_bool().unwrap_or(true),
        }
    }

    /// The order of two moments by the parts that both have, so that a whole day equals its date.
    fn order_in_time(&self, found: &Value, operand: &Value) -> Option<Ordering> {
        let (mut found, operand) = (Moment::in_value(found)?, operand.as_str()?);
        let operand = if let Some(bound) = Bound::relative(operand) {
            let kind = if found.date.is_some() { FieldType::Datetime } else { FieldType::Time };
            json::text(&bound.value(End::Min, kind, &Map::new(), self.now?.whole())?, "")
        } else if is_year_or_month(operand) {
            found.date.map(|_| operand.to_owned())?
        } else {
            let mut operand = Moment::parse(operand)?;
            if found.date.is_none() || operand.date.is_none() {
                (found.date, operand.date) = (None, None);
            }
            operand.text()
        };
        // Normal forms are in the order of time, from the year down to the second.
        let found = found.text();
        let shared = found.len().min(operand.len());
        (shared > 0).then(|| found.as_bytes()[..shared].cmp(&operand.as_bytes()[..shared]))
    }
}

impl FieldType {
    /// Whether a condition can place a moment of this type before, at or after `operand`.
    pub(crate) fn compares_in_time(self, operand: &str) -> bool {
        Bound::relative(operand).is_some()
            || (self != Self::Time && is_year_or_month(operand))
            || self.cast(&operand.into()).is_some()
    }
}

/// Whether a text is `YYYY` or `YYYY-MM`.
fn is_year_or_month(text: &str) -> bool {
    let rest = match text.len() {
        4 => "-01-01",
        7 => "-01",
        _ => return false,
    };
    Moment::parse(&[text, rest].concat()).is_some()
}
