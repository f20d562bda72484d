//! What a turn shows of a questioner.

use super::{FieldView, PromptKind, Suggestion, Summary, Turn, TurnState};
use crate::{
    flow::{Field, FieldType, Messages},
    moment::Moment,
    questioner::{Form, Progress, Stage},
    rules::is_filled,
    wording,
};

impl Turn {
    pub(super) fn show_questioner(
        &mut self,
        messages: &Messages,
        form: &Form,
        progress: &Progress,
        now: &str,
    ) {
        let asked = progress.asked(form);
        let now = Moment::parse(now).and_then(Moment::whole);
        for (index, field) in form.fields.iter().enumerate() {
            let value = progress.values.get(&field.name).filter(|_| is_filled(field, &progress.values));
            let violation = progress.violations.iter().find(|violation| violation.field == field.name);
            let (min, max) = field.bounds(&progress.values, now);
            self.fields.push(FieldView {
                step: progress.step.clone(),
                name: field.name.clone(),
                label: field.label.clone(),
                kind: field.kind,
                format: field.format,
                multiple: field.multiple,
                required: field.required,
                skippable: false,
                sensitive: false,
                verbatim: false,
                asked: asked.contains(&index),
                value: value.cloned().unwrap_or_default(),
                display: value.map(|value| wording::display(messages, field, value)),
                error: violation.map(|violation| wording::reason(messages, field, violation)),
                min,
                max,
                max_length: field.max_length,
                choices: if progress.is_confirming() {
                    Suggestion::of_field(messages, field)
                } else {
                    Vec::new()
                },
            });
        }
        self.values = progress.filled(form);
        self.can_exit = form.step.allow_exit && !matches!(progress.stage, Stage::Ended(_));
        if progress.is_confirming() {
            self.state = TurnState::Confirming;
        }
        self.prompt = match progress.stage {
            Stage::Ended(_) => None,
            Stage::Confirming => Some(PromptKind::Summary),
            Stage::Changing => Some(PromptKind::Change),
            _ if asked.is_empty() => Some(PromptKind::Open),
            _ => Some(PromptKind::Question),
        };
        self.summary = (progress.stage == Stage::Confirming).then(|| Summary {
            heading: messages.get("summary").to_owned(),
            rows: self.fields.iter().filter(|field| field.display.is_some()).cloned().collect(),
            question: messages.get("askConfirm").to_owned(),
        });
        self.suggestions = match (progress.stage, progress.focus(form)) {
            (Stage::Confirming, _) => {
                Suggestion::yes_and_no([messages.get("confirm"), messages.get("deny")], None)
            }
            (Stage::Changing, _) => form
                .fields
                .iter()
                .map(|field| Suggestion::plain(&field.label, field.name.as_str().into(), None))
                .collect(),
            (_, Some(field)) => {
                self.refusal = field.restricted.then(|| wording::unlisted(messages, field.choices()));
                Suggestion::of_field(messages, field)
            }
            (_, None) => Vec::new(),
        };
    }
}

impl Suggestion {
    fn yes_and_no([yes, no]: [&str; 2], field: Option<&Field>) -> Vec<Self> {
        vec![Self::plain(yes, true.into(), field), Self::plain(no, false.into(), field)]
    }

    fn of_field(messages: &Messages, field: &Field) -> Vec<Self> {
        if field.kind == FieldType::Boolean && !field.has_enum() {
            return Self::yes_and_no([messages.get("yes"), messages.get("no")], Some(field));
        }
        field.choices().iter().map(|choice| Self::new(choice, Some(field))).collect()
    }
}
