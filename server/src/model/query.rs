//! One question to a model and its answer, whatever the protocol.

use askback::agent::{AssistantMessage, ChatMessage, ToolSpec};
use askback::json::{Map, Value};

use super::dialect::Dialect;
use super::failure::Failure;
use super::profile::{JsonMode, Profile};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Task,
    Agent,
}

pub struct Query<'a> {
    pub purpose: Purpose,
    pub model: &'a str,
    pub temperature: Option<f64>,
    pub top_p: Option<f64>,
    pub max_tokens: u32,
    pub system: &'a str,
    pub messages: &'a [ChatMessage],
    pub tools: &'a [ToolSpec],
    pub schema: Option<&'a Value>,
}

impl Query<'_> {
    pub fn json_mode(&self, profile: &Profile, dialect: Dialect) -> JsonMode {
        let possible = self.tools.is_empty() || profile.json_with_tools;
        if self.schema.is_some() && possible { dialect.json } else { JsonMode::Prompt }
    }

    /// Only what the flow sets is sent: many models take nothing but their default.
    pub fn sampling(&self, dialect: Dialect) -> Map {
        let settings = [("temperature", self.temperature), ("top_p", self.top_p)].into_iter();
        settings
            .filter(|_| dialect.sampling)
            .filter_map(|(key, value)| Some((key.to_owned(), value?.into())))
            .collect()
    }
}

/// A reply with a status of 200. One that is of no use has still cost its tokens.
pub struct Answer {
    pub message: Result<AssistantMessage, Failure>,
    pub tokens: Option<u64>,
}

/// A message with something in it: text, or a tool call.
pub fn unless_blank(message: AssistantMessage) -> Result<AssistantMessage, Failure> {
    if message.text.is_empty() && message.calls.is_empty() { Err(Failure::Blank) } else { Ok(message) }
}
