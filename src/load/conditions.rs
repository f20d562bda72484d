//! The conditions of a flow, each beside the field that it tests.

use crate::{
    flow::{
        Condition, Field, FieldType, Flow, Problem, ProblemKind as Kind, Reference, Source, Step, StepKind,
        Test, When,
    },
    json::Value,
};

/// A condition, and what is known of the value under test.
pub(super) struct Tested<'a> {
    pub test: &'a Test,
    /// What the condition calls the value.
    pub name: &'a str,
    /// The field that gives the value. There is none for an input or a tool's reply.
    pub field: Option<&'a Field>,
    /// The path of the condition's `value`.
    pub path: String,
}

/// The conditions that a step has itself, without those of the steps inside it.
pub(super) fn of_step<'a>(flow: &'a Flow, step: &'a Step) -> Vec<Tested<'a>> {
    let on_reference = |condition: &'a Condition, place: &str| Tested {
        test: &condition.test,
        name: condition.reference.text(),
        field: field_behind(flow, &condition.reference),
        path: format!("{}.{place}.value", step.path),
    };
    let mut found = Vec::new();
    match &step.kind {
        StepKind::Branch(branch) => {
            for (index, case) in branch.cases.iter().enumerate() {
                found.push(on_reference(&case.when, &format!("cases[{index}].when")));
            }
        }
        StepKind::Repeat(repeat) => {
            found.extend(repeat.until.as_ref().map(|until| on_reference(until, "until")))
        }
        StepKind::Questioner(questioner) => {
            for (index, field) in questioner.fields.iter().enumerate() {
                match &field.when {
                    Some(When::Ref(condition)) => {
                        found.push(on_reference(condition, &format!("fields[{index}].when")))
                    }
                    Some(When::Field(name, test)) => found.push(Tested {
                        test,
                        name,
                        field: questioner.fields.iter().find(|other| other.name == *name),
                        path: format!("{}.fields[{index}].when.value", step.path),
                    }),
                    _ => {}
                }
            }
        }
        _ => {}
    }
    found
}

/// The field that a reference names, also by way of a memory that only one step sets.
fn field_behind<'a>(flow: &'a Flow, reference: &Reference) -> Option<&'a Field> {
    let field = |reference: &Reference| {
        let (step, name) = reference.text().split_once('.')?;
        flow.questioner(step)?.fields.iter().find(|field| field.name == name)
    };
    let Some(name) = reference.text().strip_prefix("memory.") else { return field(reference) };
    let mut sources = flow.steps().into_iter().filter_map(|step| {
        let StepKind::Set { memory } = &step.kind else { return None };
        memory.iter().find(|binding| binding.name == name).map(|binding| &binding.source)
    });
    match (sources.next()?, sources.next()) {
        (Source::Ref(source), None) => field(source).filter(|field| field.kind.is_moment()),
        _ => None,
    }
}

/// Refuses a condition that compares a moment with something that is none, which would branch by spelling.
pub(super) fn check(flow: &Flow) -> Result<(), Box<Problem>> {
    for step in flow.steps() {
        for Tested { test, name, field, path } in of_step(flow, step) {
            let kind = match field {
                Some(field) if field.kind.is_moment() && !field.multiple => Some(field.kind),
                _ => (name == "sys.current_time").then_some(FieldType::Datetime),
            };
            let is_refused = |operand: &Value| match (kind, operand.as_str()) {
                (Some(kind), Some(text)) if !text.is_empty() => !kind.compares_in_time(text),
                (Some(_), _) => test.is_ordering(),
                (None, Some(text)) => {
                    test.is_ordering() && looks_like_a_date(text) && !FieldType::Date.compares_in_time(text)
                }
                (None, None) => false,
            };
            if test.operands().iter().any(is_refused) {
                let is_time = kind == Some(FieldType::Time);
                let problem = if is_time { Kind::ExpectedTimeOperand } else { Kind::ExpectedDateOperand };
                return Err(Problem::new(problem, &path, &[]));
            }
        }
    }
    Ok(())
}

/// Whether a text is like `12/03/2027`, `12.3.2027` or `now+14`.
fn looks_like_a_date(text: &str) -> bool {
    let shape: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_digit()).collect();
    let has_year = text.as_bytes().split(|byte| !byte.is_ascii_digit()).any(|digits| digits.len() == 4);
    shape == b"//"
        || (has_year && (shape == b".." || shape == b"--"))
        || text.starts_with("now+")
        || text.starts_with("now-")
}
