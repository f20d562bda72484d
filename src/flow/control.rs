//! The steps that hold other steps: `branch` and `repeat`.

use super::{
    Bindings, Condition, Reference, Step,
    keys::{self, Object},
    node::Node,
    problem::{ProblemKind as Kind, Result},
    scope::Scope,
};
use crate::limits;

/// Runs the steps of the first case that holds.
#[derive(Debug, Clone)]
pub struct Branch {
    /// The cases, in order.
    pub cases: Vec<Case>,
    /// The steps to run if none holds.
    pub otherwise: Vec<Step>,
}

/// One case of a branch.
#[derive(Debug, Clone)]
pub struct Case {
    /// What must hold.
    pub when: Condition,
    /// The steps to run.
    pub steps: Vec<Step>,
}

/// Runs its steps several times. Inside, `STEP_ID.index` counts from 0 and `STEP_ID.item` is the item.
#[derive(Debug, Clone)]
pub struct Repeat {
    /// How often.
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

impl Branch {
    pub(super) fn parse(node: &Node<'_>, id: &Node<'_>, depth: usize, scope: &mut Scope<'_>) -> Result<Self> {
        let keys = keys::Branch::read_step(node)?;
        scope.add_step(id, Some(&[]))?;
        keys.cases().require_list()?;
        let mut cases = Vec::new();
        for case in &keys.cases().items()? {
            let case = keys::Case::read(case)?;
            let when = Condition::parse(&case.when(), scope)?;
            cases.push(Case { when, steps: Step::parse_list(&case.steps(), depth + 1, scope)? });
        }
        Ok(Self { cases, otherwise: Step::parse_list(&keys.otherwise(), depth + 1, scope)? })
    }
}

impl Repeat {
    pub(super) fn parse(node: &Node<'_>, id: &Node<'_>, depth: usize, scope: &mut Scope<'_>) -> Result<Self> {
        let keys = keys::Repeat::read_step(node)?;
        let (times, over) = (keys.times(), keys.over());
        let extent = if times.is_given() == over.is_given() {
            return Err(node.refuse(Kind::TimesOrOver, &[]));
        } else if times.value().is_object() {
            Extent::TimesOf(Reference::parse_wrapped(&times, scope)?)
        } else if let Some(times) = times.count(0..=limits::STEPS_PER_TURN)? {
            Extent::Times(times)
        } else if over.value().is_object() {
            Extent::Over(Reference::parse_wrapped(&over, scope)?)
        } else {
            Extent::Over(Reference::parse(&over, scope)?)
        };
        let collects = keys.outputs().is_given();
        let outputs = ["item", "index", "number", "results"];
        scope.add_step(id, Some(if collects { &outputs } else { &outputs[..3] }))?;
        keys.steps().require_items()?;
        scope.repeating(|scope| {
            Ok(Self {
                extent,
                steps: Step::parse_list(&keys.steps(), depth + 1, scope)?,
                until: keys.until().optional(|until| Condition::parse(until, scope))?,
                outputs: keys.outputs().optional(|outputs| Bindings::parse(outputs, scope))?,
            })
        })
    }
}
