//! The answers of earlier steps in a task. They stand among its values as `STEP.NAME`, which is no field's name.

use crate::{
    flow::Field,
    questioner::{Earlier, Form},
    reading::FieldId,
};

/// The most earlier answers in a task. Each costs tokens, and a correction is seldom about an old one.
pub(super) const MOST: usize = 20;

/// The latest of the earlier answers that a model may change or fill, each with its field under its name in a task.
pub(crate) fn answers(form: &Form) -> Vec<(FieldId, &Earlier, Field)> {
    let is_sent = |earlier: &Earlier| {
        !earlier.field.is_hidden_from_model() && (earlier.is_open || !earlier.value.is_null())
    };
    let mut answers = Vec::new();
    for (id, earlier) in form.all_earlier().rev().filter(|(_, earlier)| is_sent(earlier)).take(MOST) {
        let mut field = earlier.field.clone();
        field.name = format!("{}.{}", earlier.step, field.name);
        answers.insert(0, (id, earlier, field));
    }
    answers
}

/// The field of an earlier answer, as the flow has it, under its name in a task.
#[cfg(feature = "full")]
pub(super) fn field(flow: &crate::flow::Flow, key: &str) -> Option<Field> {
    let (visit, name) = key.rsplit_once('.')?;
    let (step, pass) = visit.split_once('.').unwrap_or((visit, "1"));
    // The key goes into the prompt, so it holds nothing but the flow's own names and a number.
    pass.parse::<u32>().ok()?;
    let fields = &flow.questioner(step)?.fields;
    let mut field = fields.iter().find(|field| field.name == name && !field.is_hidden_from_model())?.clone();
    field.name = key.to_owned();
    Some(field)
}
