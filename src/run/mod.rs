//! Running a flow's steps: an [`Input`] goes in, and the [`Effect`] that the run then waits for comes out.

#[cfg(feature = "full")]
mod acting;
mod answers;
mod conversation;
mod earlier;
mod effect;
#[cfg(feature = "full")]
mod ending;
#[cfg(feature = "full")]
mod inspection;
mod journal;
mod known;
mod links;
mod migration;
mod position;
mod privacy;
mod questioning;
mod relaying;
mod repeat;
#[cfg(feature = "full")]
mod results;
mod screen;
mod snapshot;
mod state;
mod steps;
mod stopping;
mod stored;
mod turn;

pub use answers::{AnswerLog, EndedStep};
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
