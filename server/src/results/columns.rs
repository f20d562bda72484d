//! A flow's fields, as the columns of its results.

use std::collections::HashSet;

use askback::flow::{Binding, Field, FieldType, Flow, Format, Source, StepKind};
use askback::json::{self, Value};

use super::record::AnswerRow;

/// A field of a flow.
pub struct Column {
    /// The id of its step.
    pub step: String,
    /// Its name.
    pub field: String,
    pub label: String,
    pub sensitive: bool,
    pub format: Option<Format>,
    /// The type of its value, unless that is a choice or a list.
    pub plain_type: Option<FieldType>,
    /// The value and the label of each choice that the flow file lists.
    choices: Vec<(Value, String)>,
}

impl Column {
    /// Every field, in the order of the flow file.
    pub fn all(flow: &Flow) -> Vec<Self> {
        let column = |(step, field): (&str, &Field)| Self {
            step: step.to_owned(),
            field: field.name.clone(),
            label: field.label.clone(),
            sensitive: field.sensitive,
            format: field.format,
            plain_type: (!field.has_enum() && !field.multiple).then_some(field.kind),
            choices: field
                .choices()
                .iter()
                .map(|choice| (choice.value.clone(), choice.label.clone()))
                .collect(),
        };
        flow.fields().into_iter().map(column).collect()
    }

    pub fn choice_label(&self, value: &Value) -> Option<&str> {
        self.choices.iter().find(|(listed, _)| json::same(listed, value)).map(|(_, label)| label.as_str())
    }

    pub fn holds(&self, row: &AnswerRow) -> bool {
        self.step == row.step && self.field == row.field
    }
}

/// Whether the flow's output may be more than its answers.
pub fn has_own_output(flow: &Flow) -> bool {
    flow.steps().iter().any(|step| matches!(step.kind, StepKind::End { outputs: Some(_), .. }))
}

/// The names in the flow's output that are more than a copy of an input, or of something that a questioner gave.
pub fn computed_outputs(flow: &Flow) -> Vec<&str> {
    let outputs = flow.steps().into_iter().filter_map(|step| match &step.kind {
        StepKind::End { outputs, .. } => outputs.as_ref(),
        _ => None,
    });
    let computed = outputs.flat_map(|outputs| outputs.iter()).filter(|binding| !is_copy(flow, binding));
    let mut seen = HashSet::new();
    computed.map(|binding| binding.name.as_str()).filter(|name| seen.insert(*name)).collect()
}

fn is_copy(flow: &Flow, binding: &Binding) -> bool {
    let Source::Ref(reference) = &binding.source else { return false };
    let (head, name) = reference.head();
    let is_copied_by = |kind: &StepKind| match kind {
        StepKind::Questioner(_) => true,
        StepKind::Repeat(repeat) if name == "results" => repeat
            .outputs
            .iter()
            .flat_map(|outputs| outputs.iter())
            .all(|binding| is_copy_of_answer(flow, binding)),
        _ => false,
    };
    head == "inputs" || flow.steps().into_iter().any(|step| step.id == head && is_copied_by(&step.kind))
}

fn is_copy_of_answer(flow: &Flow, binding: &Binding) -> bool {
    matches!(&binding.source, Source::Ref(reference) if flow.questioner(reference.head().0).is_some())
}
