//! Commands: what a reply asks of the step, whoever understood it.

use serde::{Deserialize, Serialize};

use super::FieldId;
use crate::json::Value;

/// One thing that a reply does. The reader, the model and the buttons all give these.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// It gives a value, which has yet to pass the rules. A datetime may get only its date or its time.
    Set(FieldId, Value),
    /// It removes a value.
    Clear(FieldId),
    /// It means one of these values, and the user has to say which.
    AskBack(FieldId, Vec<Value>),
    /// It names a field to change, and gives no value.
    Revise(FieldId),
    /// It says yes to the summary.
    Confirm,
    /// It says no to the summary.
    Deny,
    /// "Skip", "I don't know".
    Skip,
    /// "Go back".
    Back,
    /// It quits.
    Exit,
    /// It asks for a person.
    Handoff,
    /// "Why do you need that?", "what do you mean?".
    Help,
    /// It asks something else: this entry of the flow's `faq`, or none of them.
    Question(Option<usize>),
    /// It only greets, thanks or asks for a moment.
    SmallTalk,
    /// Nothing in it was understood, and there is no model to ask.
    NotUnderstood,
}

impl Command {
    /// The field whose value it sets or removes.
    pub fn changes(&self) -> Option<FieldId> {
        match self {
            Self::Set(field, _) | Self::Clear(field) => Some(*field),
            _ => None,
        }
    }
}
