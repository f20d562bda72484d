//! The one place that builds what a model may see of a conversation, and what a masked result shows.
//!
//! A sensitive value is kept out in two ways. What refers to it, also through the memory or a repeat, is
//! masked whole. And its text is looked for in everything else, such as a later reply or a tool's result.

mod recognition;
mod secrets;
mod spellings;

pub(crate) use self::secrets::Secrets;
use crate::{
    Message, Role, Said,
    flow::{Binding, Bindings, Field, Flow, Format, Reference, Source},
    json::{self, Map, Value},
    questioner::Form,
    wording::MASK,
};

/// A conversation, as a model may see it.
#[derive(Clone, Copy)]
pub(crate) struct ModelView<'a> {
    pub flow: &'a Flow,
    pub transcript: &'a [Message],
    /// The index of the open questioner's first message.
    pub step_start: usize,
    /// The visitor's messages that a step with `recall` reads.
    pub recallable: &'a [String],
    pub secrets: &'a Secrets,
}

impl ModelView<'_> {
    /// The messages so far, without refused answers.
    pub fn history(&self) -> Vec<Said> {
        history(self.transcript, self.secrets)
    }

    /// The history that a questioner's task needs: what the step recalls, and its own exchanges. Its summary and its
    /// notices repeat earlier answers, so the personal ones are masked there.
    pub fn step_history(&self, form: &Form) -> Vec<Said> {
        let personal = form.all_earlier().filter(|(_, earlier)| is_personal(&earlier.field));
        let personal: Vec<&str> = personal.filter_map(|(_, earlier)| earlier.value.as_str()).collect();
        let mut exchanges =
            crate::history::history(self.transcript.get(self.step_start..).unwrap_or_default());
        for said in &mut exchanges {
            said.text = self.text(&said.text);
        }
        for value in personal.into_iter().map(|value| self.text(value)) {
            for said in exchanges.iter_mut().filter(|said| said.role == Role::Assistant) {
                said.text = replace_whole(&said.text, &value);
            }
        }
        let recalled = self.recallable.iter().filter(|_| form.step.recall);
        let recalled = recalled.map(|text| Said { role: Role::User, text: self.text(text) });
        let mut history: Vec<Said> = recalled.filter(|said| !exchanges.contains(said)).collect();
        history.extend(exchanges);
        history
    }

    /// An earlier step's answer. A model need not read a personal one to replace it.
    pub fn earlier_answer(&self, field: &Field, value: &Value) -> Value {
        if is_personal(field) && !value.is_null() { MASK.into() } else { self.answer(field, value) }
    }

    /// A text that the visitor typed.
    pub fn text(&self, text: &str) -> String {
        self.secrets.mask_text(text)
    }

    /// Data from elsewhere, such as a tool's result.
    pub fn data(&self, value: &Value) -> Value {
        self.secrets.mask(value)
    }

    /// A field's value. Only free text can quote a sensitive value: a date or a number that resembles one is not it.
    pub fn answer(&self, field: &Field, value: &Value) -> Value {
        match value {
            Value::Null => Value::Null,
            _ if field.sensitive => MASK.into(),
            Value::String(text) if field.holds_own_words() => self.text(text).into(),
            _ => value.clone(),
        }
    }

    /// Answers to these fields by name, without the sensitive ones.
    pub fn values(&self, fields: &[Field], mut values: Map) -> Map {
        values.retain(|name, value| {
            let Some(field) = fields.iter().find(|field| field.name == *name) else { return true };
            *value = self.answer(field, value);
            !field.sensitive
        });
        values
    }

    /// The values that these bindings were resolved to.
    pub fn inputs(&self, bindings: &Bindings, values: &Map) -> Map {
        let mask =
            |binding: &Binding| Some((binding.name.clone(), self.bound(binding, values.get(&binding.name)?)));
        bindings.iter().filter_map(mask).collect()
    }

    fn bound(&self, binding: &Binding, value: &Value) -> Value {
        let outline = self.flow.outline();
        let reference = match &binding.source {
            Source::Value(_) => return value.clone(),
            Source::Expr(_) if binding.references().iter().any(|one| self.is_sensitive(one)) => {
                return MASK.into();
            }
            Source::Expr(_) if value.is_number() => return value.clone(),
            Source::Expr(_) => return self.data(value),
            Source::Ref(reference) => reference,
        };
        if let Some(field) = outline.field(reference.head()) {
            return self.answer(field, value);
        }
        let collected =
            reference.text().strip_suffix(".results").and_then(|step| outline.collected.get(step));
        match (collected, value) {
            (Some(outputs), Value::Array(passes)) => {
                passes.iter().filter_map(Value::as_object).map(|pass| self.inputs(outputs, pass)).collect()
            }
            _ if self.is_sensitive(reference) && !value.is_null() => MASK.into(),
            _ => self.data(value),
        }
    }

    /// The values of the references in these fields' rules. One that would need a mask is left out, since it
    /// would no longer be a bound or a list of choices.
    pub fn refs<'f>(&self, fields: impl Iterator<Item = &'f Field>, values: &Map) -> Map {
        let open = |reference: &Reference| {
            let value = values.get(reference.text())?;
            let is_open = !self.is_sensitive(reference) && json::same(&self.data(value), value);
            is_open.then(|| (reference.text().to_owned(), value.clone()))
        };
        fields.filter(|field| !field.sensitive).flat_map(Field::references).filter_map(open).collect()
    }

    /// Whether one of these bindings may hold a sensitive value, so that a text made from them may too.
    pub fn refers_to_sensitive(&self, bindings: &Bindings) -> bool {
        bindings.references().any(|reference| self.is_sensitive(reference))
    }

    fn is_sensitive(&self, reference: &Reference) -> bool {
        let outline = self.flow.outline();
        let has_sensitive_opening = self.transcript.first().is_some_and(|opening| opening.text == MASK);
        outline.sensitive.contains(reference.head())
            || (has_sensitive_opening && outline.opening.contains(reference.head()))
    }
}

/// The history in a transcript, which is also `sys.conversation_history`.
pub(crate) fn history(transcript: &[Message], secrets: &Secrets) -> Vec<Said> {
    let mask = |said: Said| Said { text: secrets.mask_text(&said.text), ..said };
    crate::history::history(transcript).into_iter().map(mask).collect()
}

/// Whether a field's value says who the visitor is, or tells their story.
fn is_personal(field: &Field) -> bool {
    field.verbatim || matches!(field.format, Some(Format::Email | Format::Phone))
}

/// Masks each place where `value` stands in a text, and is not a part of a longer word.
fn replace_whole(text: &str, value: &str) -> String {
    let is_letter = |letter: char| letter.is_ascii_alphanumeric();
    let (mut masked, mut copied) = (String::new(), 0);
    for (start, _) in text.match_indices(value).filter(|_| !value.is_empty()) {
        let end = start + value.len();
        if !text[..start].ends_with(is_letter) && !text[end..].starts_with(is_letter) {
            masked.extend([&text[copied..start], MASK]);
            copied = end;
        }
    }
    masked + &text[copied..]
}
