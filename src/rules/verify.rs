//! Checking a step's values away from the conversation that produced them.

use chrono::NaiveDateTime;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Rule, Violation, applicable, check_bounds, normalise};
use crate::{
    Error, ErrorCode, Result,
    flow::{Field, Flow, Reference},
    json::{self, Map, Value},
    moment::Moment,
};

/// Whether values are valid. It says nothing of who gave them, or agreed to them.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Verdict {
    /// Whether there is no error.
    pub ok: bool,
    /// Each field's value in normal form, or `null` if it has no valid one or its `when` does not hold. Other names are left out.
    pub values: Map,
    /// What is wrong, at most once for each field.
    pub errors: Vec<FieldError>,
}

/// A rule that one field breaks.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct FieldError {
    /// The field's name.
    pub field: String,
    /// The rule.
    pub code: Rule,
    /// The rule in English.
    pub message: String,
}

/// Checks `values` against the rules of a questioner step, with the flow's `inputs`, at the time `now`.
pub fn verify(flow: &Flow, step_id: &str, values: &Map, inputs: &Map, now: NaiveDateTime) -> Result<Verdict> {
    let unknown =
        || Error::new(ErrorCode::InvalidInput, format!("the flow has no questioner step \"{step_id}\""));
    let step = flow.questioner(step_id).ok_or_else(unknown)?;
    let inputs = flow.complete_inputs(inputs.clone())?;
    let lookup = |reference: &Reference| match reference.head() {
        ("inputs", name) => Some(reference.follow(inputs.get(name))),
        ("sys", "current_time") => Some(Moment::from(now).text().into()),
        _ => None,
    };
    let fields = step
        .resolve(&step.refs(&|reference| lookup(reference).unwrap_or_default()))
        .map_err(|error| Error { code: ErrorCode::InvalidInput, ..error })?;

    let read = |(field, written): (&Field, &Field)| {
        let Some(value) = values.get(&field.name).filter(|value| !json::is_empty(value)) else {
            return if !field.may_be_empty() {
                Err(Violation::new(field, Rule::Required, Value::Null))
            } else {
                Ok(Value::Null)
            };
        };
        if let Some(reference) = written.references().find(|reference| lookup(reference).is_none()) {
            return Err(Violation::new(field, Rule::Unverifiable, reference.text().into()));
        }
        let value = normalise(field, value)?;
        if field.kind.is_half(&value) { Err(Violation::unreadable(field)) } else { Ok(value) }
    };
    let normal: Vec<_> = fields.iter().zip(step.fields.iter()).map(read).collect();
    let others = fields
        .iter()
        .zip(&normal)
        .filter_map(|(field, value)| Some((field.name.clone(), value.clone().ok()?)));
    let others: Map = others.collect();

    // A condition on what only a run knows may hold, so its field's value cannot be vouched for.
    let is_verifiable = |written: &Field| written.references().all(|reference| lookup(reference).is_some());
    let applies = applicable(&fields, &others).into_iter().zip(step.fields.iter());
    let given = |field: &Field| values.get(&field.name).is_some_and(|value| !json::is_empty(value));
    let applies = applies.map(|(applies, written)| applies || (given(written) && !is_verifiable(written)));

    let mut verdict = Verdict { ok: true, values: Map::new(), errors: Vec::new() };
    for ((field, value), applies) in fields.iter().zip(normal).zip(applies) {
        let value = if applies { value } else { Ok(Value::Null) };
        let value = value.and_then(|value| check_bounds(field, &value, &others, Some(now)).map(|()| value));
        if let Err(violation) = &value {
            let message = format!("{} {}", field.name, violation.describe(field));
            verdict.errors.push(FieldError { field: field.name.clone(), code: violation.rule, message });
        }
        verdict.values.insert(field.name.clone(), value.unwrap_or_default());
    }
    verdict.ok = verdict.errors.is_empty();
    Ok(verdict)
}
