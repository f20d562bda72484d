//! The one place that builds what a model may see of a conversation.
//!
//! A sensitive value is kept out in two ways. What refers to it, also through the memory or a repeat, is
//! masked whole. And its text is looked for in everything else, such as a later reply or a tool's result.

mod secrets;

pub(crate) use self::secrets::Secrets;
use crate::{
    Message, Said,
    flow::{Binding, Bindings, Extent, Field, Flow, Reference, Source, StepKind},
    json::{Map, Value},
    wording::MASK,
};

/// A conversation, as a model may see it.
#[derive(Clone, Copy)]
pub(crate) struct ModelView<'a> {
    pub flow: &'a Flow,
    pub transcript: &'a [Message],
    pub secrets: &'a Secrets,
}

impl ModelView<'_> {
    /// The messages so far, without refused answers.
    pub fn history(&self) -> Vec<Said> {
        history(self.transcript, self.secrets)
    }

    /// A text that the user typed.
    pub fn text(&self, text: &str) -> String {
        self.secrets.mask_text(text)
    }

    /// Data from elsewhere, such as a tool's result.
    pub fn data(&self, value: &Value) -> Value {
        self.secrets.mask(value)
    }

    /// Answers by name, without those of the sensitive fields among these.
    pub fn values(&self, fields: &[Field], mut values: Map) -> Map {
        values.retain(|name, value| {
            *value = self.secrets.mask_inside(value);
            !fields.iter().any(|field| field.sensitive && field.name == *name)
        });
        values
    }

    /// The values that these bindings were resolved to.
    pub fn inputs(&self, bindings: &Bindings, values: &Map) -> Map {
        let sensitive = self.sensitive_names();
        let mask = |binding: &Binding| {
            let value = values.get(&binding.name)?;
            let masked = match &binding.source {
                Source::Value(_) => value.clone(),
                Source::Ref(reference) if sensitive.contains(&reference.head()) => MASK.into(),
                Source::Ref(_) => self.data(value),
            };
            Some((binding.name.clone(), masked))
        };
        bindings.iter().filter_map(mask).collect()
    }

    /// The values of the references in these fields' rules. One that would need a mask is left out, since it
    /// would no longer be a bound or a list of choices.
    pub fn refs<'f>(&self, fields: impl Iterator<Item = &'f Field>, values: &Map) -> Map {
        let sensitive = self.sensitive_names();
        let open = |reference: &Reference| {
            let value = values.get(reference.text())?;
            let is_open = !sensitive.contains(&reference.head()) && self.data(value) == *value;
            is_open.then(|| (reference.text().to_owned(), value.clone()))
        };
        fields.filter(|field| !field.sensitive).flat_map(Field::references).filter_map(open).collect()
    }

    /// Whether one of these bindings may hold a sensitive value, so that a text made from them may too.
    pub fn refers_to_sensitive(&self, bindings: &Bindings) -> bool {
        let sensitive = self.sensitive_names();
        bindings.iter().any(|binding| refers_to(binding, &sensitive))
    }

    /// The heads of the references that may hold a sensitive value: the fields, and wherever they are copied.
    fn sensitive_names(&self) -> Vec<(&str, &str)> {
        let fields = sensitive_fields(self.flow).into_iter();
        let mut names: Vec<(&str, &str)> = fields.map(|(step, field)| (step, field.name.as_str())).collect();
        if self.transcript.first().is_some_and(|opening| opening.text == MASK) {
            names.push(("sys", "query"));
        }
        let mut known = 0;
        while names.len() > known {
            known = names.len();
            for step in self.flow.steps() {
                for copy in copies(&step.id, &step.kind, &names) {
                    if !names.contains(&copy) {
                        names.push(copy);
                    }
                }
            }
        }
        names
    }
}

/// The history in a transcript, which is also `sys.conversation_history`.
pub(crate) fn history(transcript: &[Message], secrets: &Secrets) -> Vec<Said> {
    let mask = |said: Said| Said { text: secrets.mask_text(&said.text), ..said };
    crate::history::history(transcript).into_iter().map(mask).collect()
}

/// Where a step copies any of these references to.
fn copies<'a>(id: &'a str, kind: &'a StepKind, names: &[(&str, &str)]) -> Vec<(&'a str, &'a str)> {
    match kind {
        StepKind::Set { memory } => {
            let copied = memory.iter().filter(|binding| refers_to(binding, names));
            copied.map(|binding| ("memory", binding.name.as_str())).collect()
        }
        StepKind::Repeat(repeat) => {
            let collects = repeat.outputs.iter().flat_map(Bindings::iter).any(|one| refers_to(one, names));
            let runs_over = matches!(&repeat.extent, Extent::Over(list) if names.contains(&list.head()));
            [collects.then_some((id, "results")), runs_over.then_some((id, "item"))]
                .into_iter()
                .flatten()
                .collect()
        }
        _ => Vec::new(),
    }
}

fn refers_to(binding: &Binding, names: &[(&str, &str)]) -> bool {
    matches!(&binding.source, Source::Ref(reference) if names.contains(&reference.head()))
}

/// Each sensitive field of a flow, with its step's id.
fn sensitive_fields(flow: &Flow) -> Vec<(&str, &Field)> {
    let mut fields = flow.fields();
    fields.retain(|(_, field)| field.sensitive);
    fields
}
