//! The steps that hold other steps: `branch` and `repeat`.

use std::cmp::Ordering;

use schemars::JsonSchema;

use super::{Bindings, Reference, Step, node::Node, refusal::Result, scope::Scope};
use crate::{
    json::{self, Value},
    limits,
};

/// Runs the steps of the first case that holds.
#[derive(Debug, Clone, JsonSchema)]
pub struct Branch {
    /// The cases, in order.
    pub cases: Vec<Case>,
    /// The steps to run if none holds.
    #[serde(default)]
    pub otherwise: Vec<Step>,
}

/// One case of a branch.
#[derive(Debug, Clone, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// What must hold.
    pub when: Condition,
    /// The steps to run.
    #[serde(default)]
    pub steps: Vec<Step>,
}

/// Runs its steps several times. Inside, `STEP_ID.index` counts from 0 and `STEP_ID.item` is the item.
#[derive(Debug, Clone, JsonSchema)]
pub struct Repeat {
    /// How often.
    #[serde(flatten)]
    pub extent: Extent,
    /// Ends it early, when this holds after a pass.
    pub until: Option<Condition>,
    /// What is collected after each pass, into the list `STEP_ID.results`.
    pub outputs: Option<Bindings>,
    /// The steps to run.
    pub steps: Vec<Step>,
}

/// How often a repeat runs.
#[derive(Debug, Clone)]
pub enum Extent {
    /// This many times.
    Times(u32),
    /// As many times as a referenced number says.
    TimesOf(Reference),
    /// Once for each item of a list.
    Over(Reference),
}

/// A test of one referenced value.
#[derive(Debug, Clone, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    /// The value under test.
    #[serde(rename = "ref")]
    pub reference: Reference,
    #[serde(flatten)]
    test: Test,
}

/// When a field applies.
#[derive(Debug, Clone)]
pub(super) enum When {
    Field(String, Test),
    Ref(Condition),
    /// A reference's condition, once the step has begun.
    Settled(bool),
}

#[derive(Debug, Clone, JsonSchema)]
pub(super) struct Test {
    /// The test.
    op: Operator,
    /// What it is compared with. `in` takes a list, and `empty` nothing, or `false` for "not empty".
    #[serde(default)]
    value: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, JsonSchema)]
enum Operator {
    #[serde(rename = "==")]
    Equal,
    #[serde(rename = "!=")]
    Unequal,
    #[serde(rename = "<")]
    Below,
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = ">")]
    Above,
    #[serde(rename = ">=")]
    AtLeast,
    #[serde(rename = "in")]
    In,
    #[serde(rename = "empty")]
    Empty,
}

impl Branch {
    pub(super) fn parse(node: Node<'_>, depth: usize, scope: &mut Scope) -> Result<Self> {
        scope.add_step(node, Some(Vec::new()))?;
        let mut cases = Vec::new();
        for case in node.require("cases")?.items()? {
            case.only("when steps")?;
            let when = Condition::parse(case.require("when")?, scope)?;
            cases.push(Case { when, steps: Step::parse_list(case, "steps", depth + 1, scope)? });
        }
        Ok(Self { cases, otherwise: Step::parse_list(node, "otherwise", depth + 1, scope)? })
    }
}

impl Repeat {
    pub(super) fn parse(node: Node<'_>, depth: usize, scope: &mut Scope) -> Result<Self> {
        let extent = match (node.get("times"), node.get("over")) {
            (Some(times), None) if times.value.is_object() => {
                Extent::TimesOf(Reference::parse_wrapped(times, scope)?)
            }
            (Some(_), None) => Extent::Times(node.count("times", 0..=limits::STEPS_PER_TURN)?.unwrap_or(0)),
            (None, Some(over)) if over.value.is_object() => {
                Extent::Over(Reference::parse_wrapped(over, scope)?)
            }
            (None, Some(over)) => Extent::Over(Reference::parse(over, scope)?),
            _ => return Err(node.refuse("a repeat takes either \"times\" or \"over\"")),
        };
        let names = ["item", "index"].into_iter().chain(node.get("outputs").map(|_| "results"));
        scope.add_step(node, Some(names.map(str::to_owned).collect()))?;
        node.require_items("steps")?;
        scope.repeating(|scope| {
            let steps = Step::parse_list(node, "steps", depth + 1, scope)?;
            let outputs = node.optional("outputs", |_| Bindings::parse(node, "outputs", scope))?;
            Ok(Self {
                extent,
                outputs,
                until: node.optional("until", |until| Condition::parse(until, scope))?,
                steps,
            })
        })
    }
}

impl Condition {
    fn parse(node: Node<'_>, scope: &mut Scope) -> Result<Self> {
        node.only("ref op value")?;
        Ok(Self { reference: Reference::parse(node.require("ref")?, scope)?, test: Test::parse(node)? })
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
    pub fn parse(node: Node<'_>, scope: &mut Scope) -> Result<Self> {
        let Some(field) = node.get("field") else { return Condition::parse(node, scope).map(Self::Ref) };
        node.only("field op value")?;
        Ok(Self::Field(field.text()?.to_owned(), Test::parse(node)?))
    }
}

impl Test {
    fn parse(node: Node<'_>) -> Result<Self> {
        use Operator::{Above, AtLeast, AtMost, Below, Empty, Equal, In, Unequal};
        node.require("op")?;
        let operators = [Equal, Unequal, Below, AtMost, Above, AtLeast, In, Empty];
        let op = node.keyword("op", "== != < <= > >= in empty", &operators)?.unwrap_or(Equal);
        let value = node.value.get("value");
        let expected = match (op, value) {
            (Empty, None) | (Equal | Unequal, Some(_)) => None,
            (Empty, Some(value)) => (!value.is_boolean() && !value.is_null()).then_some("true or false"),
            (In, Some(Value::Array(_))) => None,
            (In, _) => Some("a list"),
            (_, Some(Value::Number(_) | Value::String(_))) => None,
            _ => Some("a number or a text"),
        };
        match expected {
            Some(expected) => Err(node.require("value")?.expected(expected)),
            None => Ok(Self { op, value: value.cloned().unwrap_or_default() }),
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
