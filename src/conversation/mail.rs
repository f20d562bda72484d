//! The mails that a flow words itself: the subject of its owner's, and the confirmation to its visitor.

use super::{Conversation, Outcome, harmless::HarmlessTexts};
use crate::{
    flow::{Binding, Email, Field, Flow, MailTemplate, Source},
    json::{self, Map, Value},
    wording,
};

const LONGEST_SUBJECT_CHARS: usize = 150;

/// A mail to a visitor. It holds no free text or link of theirs, so nobody can use it to write to a stranger.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ConfirmationMail {
    /// The address that they gave.
    pub to: String,
    /// One line.
    pub subject: String,
    /// Plain text.
    pub text: String,
}

impl Conversation {
    /// The flow's `results.email.subject` in its first language, with sensitive values masked. The error is the
    /// cause of the template's failure.
    pub fn owners_subject(&self) -> Option<Result<String, String>> {
        let flow = self.flow.translations().next()?;
        let subject = email(flow)?.subject.as_ref()?;
        Some(self.render_mail(flow, subject, &Value::clone).map(|text| one_line(&text)))
    }

    /// The flow's `results.email.confirmation`, if the visitor has completed it and given an address.
    pub fn confirmation_mail(&self) -> Option<Result<ConfirmationMail, String>> {
        let confirmation = email(&self.flow)?.confirmation.as_ref()?;
        let to = self.state.lookup(&confirmation.to);
        let to = to.as_str().filter(|to| !to.is_empty() && self.outcome() == Some(Outcome::Completed))?;
        let harmless = HarmlessTexts::of(self, [&confirmation.subject.source, &confirmation.text.source]);
        let render = |template| self.render_mail(&self.flow, template, &|value| harmless.filter(value));
        Some(render(&confirmation.subject).and_then(|subject| {
            Ok(ConfirmationMail {
                to: to.to_owned(),
                subject: one_line(&subject),
                text: render(&confirmation.text)?,
            })
        }))
    }

    /// Each value is masked, and then goes through `filter`.
    fn render_mail(
        &self,
        flow: &Flow,
        template: &MailTemplate,
        filter: &dyn Fn(&Value) -> Value,
    ) -> Result<String, String> {
        let look_up = |binding: &Binding| {
            Some((binding.name.clone(), self.state.lookup(binding.references().first()?)))
        };
        let values: Map = template.bindings.iter().filter_map(look_up).collect();
        let masked = self.state.model_view(flow).inputs(&template.bindings, &values);
        let value = |binding: &Binding| {
            let value = filter(masked.get(&binding.name).unwrap_or(&Value::Null));
            let Source::Ref(reference) = &binding.source else { return value };
            let field =
                flow.outline().field(reference.head()).filter(|_| binding.display && !json::is_empty(&value));
            field
                .map_or(value.clone(), |field| self.in_words(flow, reference.head().0, field, &value, filter))
        };
        let values: Map =
            template.bindings.iter().map(|binding| (binding.name.clone(), value(binding))).collect();
        template.render(values, flow.messages.get("separator"))
    }

    fn in_words(
        &self,
        flow: &Flow,
        step: &str,
        field: &Field,
        value: &Value,
        filter: &dyn Fn(&Value) -> Value,
    ) -> Value {
        let journal = &self.state.journal;
        let resolved = journal.latest(step).filter(|_| field.choices_ref().is_some());
        let resolved = resolved
            .and_then(|index| journal.entries()[index].fields.iter().find(|own| own.name == field.name));
        let shown: Value = wording::display(&flow.messages, resolved.unwrap_or(field), value).into();
        // The label of a choice from a reference is not the flow's own text.
        if resolved.is_some() && filter(&shown) != shown { value.clone() } else { shown }
    }
}

fn email(flow: &Flow) -> Option<&Email> {
    flow.results.as_ref()?.email.as_ref()
}

fn one_line(text: &str) -> String {
    let words =
        text.split(|letter: char| letter.is_control() || matches!(letter, ' ' | '\u{2028}' | '\u{2029}'));
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
        .chars()
        .take(LONGEST_SUBJECT_CHARS)
        .collect()
}
