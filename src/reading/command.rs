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
    /// It means one of these values, and the visitor has to say which.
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
    /// It may mean this, which is too weighty to do without asking.
    Check(Check),
    /// It takes the way out that is offered after several misses.
    Stop,
    /// It sends the answers so far, which is offered beside that.
    Send,
    /// What it does instead, if the visitor says no to the value that is asked back.
    IfDenied(Vec<Command>),
    /// It gives this field a day without the year that the field needs.
    AskYear(FieldId),
    /// It says yes where this field wants to know what: "Any allergies?".
    AskWhich(FieldId),
    /// It asks for an open time within one of these windows, each from and to some seconds after midnight.
    Window(FieldId, Vec<[u32; 2]>),
    /// It adds an item to the list that this field is in.
    AddItem(FieldId),
    /// It removes the item of a list that this field belongs to.
    RemoveItem(FieldId),
    /// "Why do you need that?", "what do you mean?".
    Help,
    /// It asks something else: this entry of the flow's `faq`, or none of them.
    Question(Option<usize>),
    /// It only greets, thanks or asks for a moment.
    SmallTalk,
    /// Nothing in it was understood, and there is no model to ask.
    NotUnderstood,
}

/// What a visitor is asked to say yes or no to, before it is done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    /// Quitting, after "never mind".
    Exit,
    /// Handing over, after a reply that asks for a person among other things.
    Handoff,
    /// Confirming the summary with the reply as a note, after "yes, and…".
    Note,
}

impl Command {
    /// Whether it asks for something other than to go on with the form.
    pub(super) fn is_request(&self) -> bool {
        matches!(self, Self::Question(_) | Self::Help | Self::Check(Check::Handoff))
    }

    /// The field whose value it sets or removes.
    pub fn changes(&self) -> Option<FieldId> {
        match self {
            Self::Set(field, _) | Self::Clear(field) => Some(*field),
            _ => None,
        }
    }
}
