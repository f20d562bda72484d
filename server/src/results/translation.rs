//! Putting a result into its reader's language. It is stored in its visitor's.

use std::collections::HashMap;

use askback::flow::{Field, Flow};
use askback::json;

use super::record::{AnswerRow, ResultRecord};

impl ResultRecord {
    /// With the labels, choices and dates of this translation of its flow. What the flow no longer has, and what
    /// the visitor typed, stays as it is.
    pub fn in_language_of(mut self, flow: &Flow) -> Self {
        if self.locale == flow.locale.tag() {
            return self;
        }
        let fields: HashMap<(&str, &str), &Field> =
            flow.fields().into_iter().map(|(step, field)| ((step, field.name.as_str()), field)).collect();
        for row in &mut self.rows {
            let Some(&field) = fields.get(&(row.step.as_str(), row.field.as_str())) else { continue };
            row.label =
                row.pass.map_or_else(|| field.label.clone(), |pass| format!("{} ({pass})", field.label));
            let is_listed = |item| field.choices().iter().any(|choice| json::same(&choice.value, item));
            if !field.has_enum() || json::items(&row.value).iter().all(is_listed) {
                row.display = flow.display_in_clear(field, &row.value);
            }
        }
        self
    }
}

impl AnswerRow {
    /// The label of each item of a list, if its text can be cut into them without doubt.
    pub(super) fn item_labels(&self, flow: &Flow) -> Option<Vec<String>> {
        let count = json::items(&self.value).len();
        if count == 1 {
            return Some(vec![self.display.clone()]);
        }
        let labels: Vec<String> =
            self.display.split(flow.messages.get("separator")).map(str::to_owned).collect();
        (labels.len() == count).then_some(labels)
    }
}
