//! The three protocols that providers speak, behind one face.

use askback::agent::AssistantMessage;
use askback::json::Value;

use super::dialect::Dialect;
use super::profile::Profile;
use super::query::{Completion, Query};
use super::stream::Assembler;
use super::{completions, messages, responses};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    ChatCompletions,
    Responses,
    Messages,
}

impl Protocol {
    pub const ALL: [Self; 3] = [Self::ChatCompletions, Self::Responses, Self::Messages];

    /// The protocol that `ASKBACK_LLM_PROTOCOL` names.
    pub fn named(name: &str) -> Result<Self, String> {
        match name {
            "chat-completions" => Ok(Self::ChatCompletions),
            "responses" => Ok(Self::Responses),
            "messages" => Ok(Self::Messages),
            _ => Err(format!(
                "ASKBACK_LLM_PROTOCOL: {name:?} is not a protocol; use chat-completions, responses or messages"
            )),
        }
    }

    /// Its path under the provider's base address.
    pub fn route(self) -> &'static str {
        match self {
            Self::ChatCompletions => "/chat/completions",
            Self::Responses => "/responses",
            Self::Messages => "/messages",
        }
    }

    pub fn request(self, query: &Query, profile: &Profile, dialect: Dialect) -> serde_json::Result<Vec<u8>> {
        match self {
            Self::ChatCompletions => completions::request(query, profile, dialect),
            Self::Responses => responses::request(query, profile, dialect),
            Self::Messages => messages::request(query, profile, dialect),
        }
    }

    pub fn completion(self, body: &Value) -> Completion {
        match self {
            Self::ChatCompletions => completions::completion(body),
            Self::Responses => responses::completion(body),
            Self::Messages => messages::completion(body),
        }
    }

    pub fn assembler(self) -> Box<dyn Assembler> {
        match self {
            Self::ChatCompletions => Box::<completions::Chunks>::default(),
            Self::Responses => Box::<responses::Events>::default(),
            Self::Messages => Box::<messages::Events>::default(),
        }
    }

    /// The message as the provider sent it, if that was in this protocol: a run may have begun on another.
    pub fn original(self, message: &AssistantMessage) -> Option<&Value> {
        let original = message.original.as_ref().filter(|original| original.is_object())?;
        let written_in = if original["output"].is_array() {
            Self::Responses
        } else if original["content"].is_array() && original.get("tool_calls").is_none() {
            Self::Messages
        } else {
            Self::ChatCompletions
        };
        (written_in == self).then_some(original)
    }
}
