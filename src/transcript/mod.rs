//! Saved conversations, and their replay against a flow.
//!
//! A transcript holds everything that came from outside the core: the clock, the inputs, the replies and
//! the results of the model and the tools. So a replay needs none of them, and always goes the same way.

mod replay;

use serde::Deserialize;

pub use replay::{Mismatch, replay};

use crate::json::{Map, Value};
use crate::{Action, Error, ErrorCode, Input, Result};

/// The newest format. Every earlier one must stay readable.
const FORMAT: u64 = 1;

/// A saved conversation.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Transcript {
    /// The format of the file: 1.
    pub transcript: u64,
    /// The id of the flow.
    pub flow: String,
    /// `sys.conversation_id`. By default it is `transcript`.
    pub id: Option<String>,
    /// Which of the flow's `locales` the conversation was in.
    pub locale: Option<String>,
    /// Whether the conversation had a model.
    #[serde(default)]
    pub model: bool,
    /// The flow's inputs.
    #[serde(default)]
    pub inputs: Map,
    /// Field values that were known from the start.
    #[serde(default)]
    pub values: Map,
    /// `sys.user_id`.
    pub user_id: Option<String>,
    /// The start, and then one for each reply.
    pub exchanges: Vec<Exchange>,
}

/// What the visitor gave, what that took, and the turn that followed.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exchange {
    /// The wall-clock time, `YYYY-MM-DD HH:MM:SS`. By default, that of the exchange before.
    pub now: Option<String>,
    /// What the visitor typed. In the first exchange, the opening message.
    pub reply: Option<String>,
    /// What the visitor picked, in place of a `reply`.
    pub values: Option<Map>,
    /// With `values`, the step whose answers they change.
    pub step: Option<String>,
    /// What the visitor pressed, in place of a `reply`.
    pub action: Option<Action>,
    /// Whether the visitor had a failed call made again, in place of a `reply`.
    #[serde(default)]
    pub retry: bool,
    /// The calls to the model and the tools, and the approvals, in their order.
    #[serde(default)]
    pub calls: Vec<RecordedCall>,
    /// What the turn must have. Keys that are not here are not compared.
    #[serde(default)]
    pub turn: Map,
}

/// An effect and its result.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecordedCall {
    /// `extract`, `reflect`, `ask`, `agent`, `approval`, or `tool` and a tool's name after a space.
    pub call: String,
    /// What a tool must be called with. Without it, the arguments are not compared.
    pub arguments: Option<Value>,
    /// What came back.
    pub result: Input,
}

impl Transcript {
    /// Reads a transcript file.
    pub fn from_json(text: &str) -> Result<Self> {
        let unreadable = |error: serde_json::Error| {
            invalid(format!(
                "the transcript is {}: {error}",
                if error.is_eof() { "cut short" } else { "malformed" }
            ))
        };
        match serde_json::from_str::<Value>(text).map_err(unreadable)?["transcript"].as_u64() {
            Some(FORMAT) => {}
            Some(other) => {
                return Err(invalid(format!(
                    "the transcript has format {other}; this askback reads {FORMAT}"
                )));
            }
            None => return Err(invalid("this is no transcript, which starts with \"transcript\": 1".into())),
        }
        let transcript: Self = serde_json::from_str(text).map_err(unreadable)?;
        if transcript.exchanges.is_empty() {
            return Err(invalid("the transcript has no exchanges".into()));
        }
        Ok(transcript)
    }
}

fn invalid(message: String) -> Error {
    Error::new(ErrorCode::InvalidInput, message)
}
