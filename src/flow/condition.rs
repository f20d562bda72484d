//! Tests of a value: a branch's case, a repeat's `until`, and a field's `when`.

use std::cmp::Ordering;

use super::{
    Reference,
    keys::{self, Object},
    node::Node,
    problem::{ProblemKind as Kind, Result},
    scope::Scope,
};
use crate::json::{self, Value};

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

    /// Whether it holds for the referenced value. Values of different types are in no order.
    pub fn holds(&self, found: &Value) -> bool {
        self.test.holds(found)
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
        match expected {
            Some(expected) => Err(operand.expected(expected, &[])),
            None => Ok(Self { op, value: operand.value().clone() }),
        }
    }

    pub fn holds(&self, found: &Value) -> bool {
        let ordered = |test: fn(Ordering) -> bool| json::order(found, &self.value).is_some_and(test);
        match self.op {
            Operator::Equal => json::same(found, &self.value),
            Operator::Unequal => !json::same(found, &self.value),
            Operator::Below => ordered(Ordering::is_lt),
            Operator::AtMost => ordered(Ordering::is_le),
            Operator::Above => ordered(Ordering::is_gt),
            Operator::AtLeast => ordered(Ordering::is_ge),
            Operator::In => json::items(&self.value).iter().any(|item| json::same(found, item)),
            Operator::Empty => json::is_empty(found) == self.value.as_bool().unwrap_or(true),
        }
    }
}
