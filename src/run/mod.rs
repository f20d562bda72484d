//! Running a flow's steps: an [`Input`] goes in, and the [`Effect`] that the run then waits for comes out.

#[cfg(feature = "full")]
mod acting;
mod conversation;
mod effect;
#[cfg(feature = "full")]
mod ending;
#[cfg(feature = "full")]
mod inspection;
mod known;
mod position;
mod questioning;
mod screen;
mod snapshot;
mod state;
mod steps;
mod stored;
mod turn;

pub use conversation::Conversation;
#[cfg(feature = "full")]
pub use effect::ToolCall;
pub use effect::{Action, Effect, Input};
#[cfg(feature = "full")]
pub use inspection::{EndedQuestioner, InspectedValue, Inspection, RunState, StepRecord};
#[cfg(feature = "full")]
pub use known::known_values;
pub use screen::refuses;
pub use state::{Channel, Failure, FailureCode, Setup, Usage};
pub use turn::{FieldView, Outcome, PromptKind, Suggestion, Summary, Turn, TurnError, TurnState};
