//! Loading a flow: the parser's checks, then those that need the rules of fields, and the warnings.

mod conditions;
mod warnings;

use crate::{
    Result,
    flow::{Flow, Problem, ProblemKind, StepKind},
    json::{Map, Value},
    limits, rules,
};

impl Flow {
    /// Checks a flow.
    pub fn from_value(source: Value) -> Result<Self> {
        Ok(load(source)?)
    }

    /// Parses and checks the text of a flow file, as [`crate::flow::decode`] gives it.
    pub fn from_json(text: &str) -> Result<Self> {
        Ok(Self::check(text)?)
    }

    /// Like [`Self::from_json`], with an error that an editor can word in its own language.
    pub fn check(text: &str) -> Result<Self, Box<Problem>> {
        if text.len() > limits::FLOW_BYTES {
            return Err(Problem::new(ProblemKind::TooLarge, "", &[]));
        }
        load(serde_json::from_str(text).map_err(|error| {
            let kind = match () {
                () if text.trim().is_empty() => ProblemKind::EmptyFile,
                () if error.is_eof() => ProblemKind::CutShort,
                () => ProblemKind::NotJson,
            };
            Problem::new(kind, "", &[&error.to_string()])
        })?)
    }
}

pub(crate) fn load(source: Value) -> Result<Flow, Box<Problem>> {
    let flow = Flow::parse(source)?;
    flow.translations().try_for_each(check_defaults)?;
    check_files(&flow)?;
    conditions::check(&flow)?;
    Ok(flow)
}

/// Refuses a file field in a flow that neither keeps results nor runs on a server.
fn check_files(flow: &Flow) -> Result<(), Box<Problem>> {
    if flow.results.is_some() || flow.runs_on_server() {
        return Ok(());
    }
    for step in flow.steps() {
        let StepKind::Questioner(questioner) = &step.kind else { continue };
        if let Some(index) = questioner.fields.iter().position(|field| field.file.is_some()) {
            let path = format!("{}.fields[{index}].type", step.path);
            return Err(Problem::new(ProblemKind::FileGoesNowhere, &path, &[]));
        }
    }
    Ok(())
}

/// Refuses a default that breaks its field's rules. Choices that come by reference are not known yet, so
/// such a default is checked when it is used.
fn check_defaults(flow: &Flow) -> Result<(), Box<Problem>> {
    for step in flow.steps() {
        let StepKind::Questioner(questioner) = &step.kind else { continue };
        for (index, field) in questioner.fields.iter().enumerate() {
            if let Some(default) = field.default.as_ref().filter(|_| field.choices_ref().is_none())
                && let Err(violation) = rules::check(field, default, &Map::new(), None)
            {
                let path = format!("{}.fields[{index}].default", step.path);
                let mut problem = Problem::new(ProblemKind::InvalidDefault, &path, &[]);
                problem.message.extend([": it ", &violation.describe(field)]);
                return Err(problem);
            }
        }
    }
    Ok(())
}
