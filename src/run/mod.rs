//! Running a flow's steps: an [`Input`] goes in, and the [`Effect`] that the run then waits for comes out.

#[cfg_attr(not(feature = "full"), path = "no_acting.rs")]
mod acting;
mod answers;
mod conversation;
mod earlier;
mod effect;
#[cfg(feature = "full")]
mod ending;
#[cfg_attr(not(feature = "jinja"), path = "no_inspection.rs")]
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
pub use effect::{Action, Effect, Input};
pub use screen::refuses;
pub use state::{Channel, Failure, FailureCode, Setup, Usage};
pub use turn::{FieldView, Outcome, PromptKind, Suggestion, Summary, Turn, TurnError, TurnState};

#[cfg(feature = "jinja")]
pub use self::inspection::{EndedQuestioner, InspectedValue, Inspection, RunState, StepRecord};
#[cfg(feature = "full")]
pub use self::{effect::ToolCall, known::known_values};
