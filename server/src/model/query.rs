//! One request to a model and its reply, whatever the protocol.

use std::borrow::Cow;
use std::collections::HashSet;

use askback::agent::{AssistantMessage, Call, ChatMessage, ToolSpec};
use askback::json::Value;

use super::dialect::Dialect;
use super::failure::Failure;
use super::profile::{JsonMode, Profile};
use super::schema;
use crate::progress::Watcher;
use crate::secret;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Task,
    Agent,
}

#[derive(Clone, Copy)]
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
    /// Words to add to the request, after a blank answer to it.
    pub reminder: Option<&'static str>,
    /// Who is shown the text as it is written.
    pub watcher: &'a Watcher,
}

impl Query<'_> {
    pub fn json_mode(&self, profile: &Profile, dialect: Dialect) -> JsonMode {
        let possible = self.tools.is_empty() || profile.json_with_tools;
        if self.schema.is_some() && possible { dialect.json } else { JsonMode::Prompt }
    }

    /// Whether OpenAI's strict mode takes the schema. The core writes a task's for it; an agent's is the flow's.
    pub fn is_strict(&self) -> bool {
        self.purpose == Purpose::Task || self.schema.is_some_and(schema::is_strict)
    }

    /// The system prompt with the reminder. Mistral's templates take no user message after a tool's result.
    pub fn reminding_system(&self) -> Cow<'_, str> {
        match self.reminder {
            Some(reminder) => format!("{}\n\n{reminder}", self.system).into(),
            None => self.system.into(),
        }
    }
}

/// A reply with a status of 200. One that is of no use has still cost its tokens.
pub struct Completion {
    pub message: Result<AssistantMessage, Failure>,
    pub tokens: Option<u64>,
    /// How many of the tokens were the request's.
    pub input_tokens: Option<u64>,
}

/// The message of a reply, without any reasoning in its text. It has text, or a tool call.
pub fn message(text: &str, calls: Vec<Call>, original: Value) -> Result<AssistantMessage, Failure> {
    let text = askback::task::without_thinking(text).to_owned();
    if text.is_empty() && calls.is_empty() {
        return Err(Failure::Blank);
    }
    Ok(AssistantMessage { text, calls, original: Some(original) })
}

/// The calls of a reply, from the id, the name and the arguments of each.
pub fn calls<'a>(written: impl Iterator<Item = [&'a Value; 3]>) -> Vec<Call> {
    let mut ids = HashSet::new();
    let call = |[id, name, arguments]: [&'a Value; 3]| {
        // Some servers give no id, or the same one twice; results could then not be told apart.
        let id = id.as_str().filter(|id| !id.is_empty() && ids.insert(*id));
        Call {
            // Mistral's templates take only ids of nine letters and digits.
            id: id.map_or_else(|| secret::random()[..9].to_owned(), str::to_owned),
            name: name.as_str().unwrap_or_default().to_owned(),
            arguments: match arguments {
                Value::String(text) if !text.trim().is_empty() => text.clone(),
                Value::String(_) | Value::Null => "{}".to_owned(),
                parsed => parsed.to_string(),
            },
        }
    };
    written.map(call).collect()
}

/// A call's arguments, to send back. Servers that parse the history refuse the malformed ones of their own model.
pub fn sound_arguments(call: &Call) -> &str {
    if serde_json::from_str::<askback::json::Map>(&call.arguments).is_ok() { &call.arguments } else { "{}" }
}
