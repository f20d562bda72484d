//! The agent step: a model that calls tools, may ask the visitor, and gives an answer.

mod chat;
mod context;
mod question;
mod quit;
mod state;
mod validation;

pub use self::validation::{SchemaCheck, check_required_keys};
pub use chat::{AssistantMessage, Call, ChatMessage, ModelRequest, ToolSpec};
pub(crate) use context::system_prompt;
pub(crate) use question::Question;
pub(crate) use quit::{is_handoff, is_quit};
pub(crate) use state::{AgentError, AgentLoop, AgentState, Waiting};
