//! The agent step: a model that calls tools, may ask the user, and ends with an answer.

mod chat;
mod conformity;
mod question;
mod session;

pub use chat::{AssistantMessage, Call, ChatMessage, ModelRequest, ToolSpec};
pub(crate) use question::Question;
pub(crate) use session::{Loop, Session, Waiting};
