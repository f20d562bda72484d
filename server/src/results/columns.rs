//! A flow's fields, as the columns of its results.

use askback::flow::{Field, FieldType, Flow, Format, StepKind};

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
        };
        flow.fields().into_iter().map(column).collect()
    }

    pub fn holds(&self, row: &AnswerRow) -> bool {
        self.step == row.step && self.field == row.field
    }
}

/// Whether the flow's output may be more than the last step's answers.
pub fn has_own_output(flow: &Flow) -> bool {
    flow.steps().iter().any(|step| matches!(step.kind, StepKind::End { outputs: Some(_), .. }))
}
