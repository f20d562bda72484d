//! The messages of a conversation: as the visitor saw them, and as a model or an operator is given them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    json::{Map, Value},
    limits,
};

/// Who wrote a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The visitor.
    User,
    /// The flow.
    Assistant,
}

/// A message as the visitor saw it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Message {
    /// Who wrote it.
    pub role: Role,
    /// What it says.
    pub text: String,
    /// Whether an agent wrote it, so that it may use Markdown. Every other text is plain.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub markdown: bool,
    /// Whether the history leaves it out: it is a refused answer, the question that was put again after one,
    /// or the apology for a failure that can be retried.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub refused: bool,
    /// For an answer to a restricted question, the choice that it picked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
    /// The links that the flow's owner wrote in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
}

/// A part of a message that can be clicked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Link {
    /// Where it starts in the text, in UTF-16 code units.
    pub start: u32,
    /// Where it ends.
    pub end: u32,
    /// What to show in place of that part.
    pub label: String,
    /// Where it leads: an `http`, `https`, `mailto` or `tel` address.
    pub url: String,
}

/// A message of the history, which has no refused answers and has choices by their labels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Said {
    /// Who wrote it.
    pub role: Role,
    /// What it says.
    pub text: String,
}

impl From<Said> for Value {
    fn from(said: Said) -> Self {
        let mut entries = Map::new();
        entries.insert("role".to_owned(), if said.role == Role::User { "user" } else { "assistant" }.into());
        entries.insert("text".to_owned(), said.text.into());
        entries.into()
    }
}

impl Message {
    pub(crate) fn new(role: Role, text: &str) -> Self {
        Self {
            role,
            text: text.to_owned(),
            markdown: false,
            refused: false,
            accepted: None,
            links: Vec::new(),
        }
    }
}

/// The history in a transcript.
pub(crate) fn history(transcript: &[Message]) -> Vec<Said> {
    let said = |message: &Message| Said {
        role: message.role,
        text: message.accepted.as_ref().unwrap_or(&message.text).clone(),
    };
    transcript.iter().filter(|message| !message.refused).map(said).collect()
}

/// Marks the last message as a refused answer, and adds the question that is put again.
///
/// An agent asks again without end, so only the latest refusals of a row are kept.
pub(crate) fn refuse(transcript: &mut Vec<Message>, question: &str) {
    if let Some(answer) = transcript.last_mut() {
        answer.refused = true;
    }
    transcript.push(Message { refused: true, ..Message::new(Role::Assistant, question) });
    let row = transcript.iter().rev().take_while(|message| message.refused).count();
    if row > 2 * limits::FREE_RETRIES as usize {
        let start = transcript.len() - row;
        transcript.drain(start..start + 2);
    }
}
