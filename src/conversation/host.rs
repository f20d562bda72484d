//! The host's own say in a turn: it may refuse an answer, and answer a question that the flow cannot.
//!
//! A host looks at a turn before it shows it. If it objects, the turn's messages are withdrawn unseen, so the visitor
//! is never thanked for an answer that is then refused.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Conversation, HostRefusal, Input, state::Activity};
use crate::{Error, ErrorCode, Result, Role, json::Map, limits, moment::Moment, questioner::Notice};

/// The answers of one pass through a questioner.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StepAnswers {
    /// The step's id.
    pub step: String,
    /// The value of each of its fields, or `null`. Sensitive ones are in clear.
    pub values: Map,
    /// Whether the step has all that it asks for.
    pub is_complete: bool,
}

impl Conversation {
    /// The answers of each questioner on the way here, the open one last.
    pub fn step_answers(&self) -> Vec<StepAnswers> {
        let answers = |step: &str, mut values: Map, is_complete| {
            values.retain(|name, _| {
                self.flow
                    .questioner(step)
                    .is_some_and(|step| step.fields.iter().any(|field| field.name == *name))
            });
            StepAnswers { step: step.to_owned(), values, is_complete }
        };
        let entries = self.state.journal.entries().iter();
        let ended = entries.map(|entry| answers(&entry.visit.step, entry.output.clone(), true));
        let now = Moment::parse(&self.state.now).and_then(Moment::whole).unwrap_or_default();
        let open = self.open_questioner().map(|(form, progress)| {
            answers(&progress.step, progress.output(form, now), progress.is_confirming())
        });
        ended.chain(open).collect()
    }

    /// What the visitor has just asked, with sensitive values masked, if this turn says that it has no answer.
    pub fn side_question(&self) -> Option<&str> {
        let before = &self.state.transcript[..self.unanswered_message()?];
        before.iter().rfind(|message| message.role == Role::User).map(|message| message.text.as_str())
    }

    /// The place in the transcript of this turn's message that admits to having no answer.
    pub(super) fn unanswered_message(&self) -> Option<usize> {
        let messages = &self.flow.messages;
        let no_help = self.open_questioner().and_then(|(form, progress)| {
            progress.notices.iter().find_map(|notice| {
                let Notice::Help(id) = notice else { return None };
                let field = form.field(*id).filter(|field| field.help.is_none())?;
                Some(messages.fill("noHelp", &[("label", &field.label)]))
            })
        });
        let admission = no_help.as_deref().unwrap_or(messages.get("noAnswer"));
        let said = self.state.turn_messages();
        let place =
            said.iter().position(|message| !admission.is_empty() && message.text.starts_with(admission))?;
        Some(self.state.transcript.len() - said.len() + place)
    }

    /// Refuses a host's input that does not fit this turn.
    pub(super) fn admit_from_host(&self, input: &Input) -> Result<()> {
        let invalid = |cause: &str| Err(Error::new(ErrorCode::InvalidInput, cause));
        let has_turn =
            self.task().is_none() && matches!(self.state.activity, Activity::Questioning | Activity::Done(_));
        match input {
            _ if !has_turn => invalid("the conversation has no turn that a host could amend"),
            Input::HostRefused { refusal } if !self.can_reopen(refusal) => {
                invalid("there is no such answer to refuse")
            }
            Input::HostRefused { refusal } => {
                limits::check_reply(refusal.message.as_deref().unwrap_or_default())
            }
            Input::HostAnswered { text } if self.unanswered_message().is_some() => limits::check_reply(text),
            _ => invalid("the visitor has asked no question that is unanswered"),
        }
    }

    fn can_reopen(&self, HostRefusal { step, pass, .. }: &HostRefusal) -> bool {
        let visits = self.state.journal.visits(step);
        match visits.get(*pass) {
            Some(index) => self.state.journal.entries()[*index].is_open(),
            None => {
                *pass == visits.len()
                    && self.open_questioner().is_some_and(|(_, progress)| progress.step == *step)
            }
        }
    }
}
