//! OpenAI's Chat Completions protocol, which every provider but Anthropic speaks.

use std::borrow::Cow;
use std::collections::HashSet;

use askback::agent::{AssistantMessage, Call, ChatMessage};
use askback::json::{Map, Value};
use serde::Serialize;
use serde_json::json;

use super::dialect::Dialect;
use super::failure::Failure;
use super::profile::{JsonMode, Profile, ThinkingSwitch};
use super::query::{Answer, Purpose, Query, unless_blank};
use super::schema;
use crate::secret;

/// The body borrows the prompt and the schema, which `json!` would copy at each level.
#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    messages: Vec<Message<'a>>,
    #[serde(flatten)]
    settings: Map,
    #[serde(skip_serializing_if = "Option::is_none")]
    response_format: Option<Format<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "role", rename_all = "lowercase")]
enum Message<'a> {
    System {
        content: &'a str,
    },
    User {
        content: &'a str,
    },
    Tool {
        tool_call_id: &'a str,
        content: &'a str,
    },
    #[serde(untagged)]
    Assistant(Value),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Format<'a> {
    JsonObject,
    JsonSchema { json_schema: NamedSchema<'a> },
}

#[derive(Serialize)]
struct NamedSchema<'a> {
    name: &'static str,
    strict: bool,
    schema: &'a Value,
}

pub fn request(query: &Query, profile: &Profile, dialect: Dialect) -> serde_json::Result<Vec<u8>> {
    let response_format = match (query.json_mode(profile, dialect), query.schema) {
        (JsonMode::Schema, Some(schema)) => {
            // The core writes a task's schema for strict modes. An agent's is the flow author's.
            let strict = query.purpose == Purpose::Task || schema::is_strict(schema);
            Some(Format::JsonSchema { json_schema: NamedSchema { name: "result", strict, schema } })
        }
        (JsonMode::Object, _) => Some(Format::JsonObject),
        _ => None,
    };
    let mut system = Cow::Borrowed(query.system);
    // The providers refuse this mode unless the prompt has the word, and some look for it in lower case.
    if matches!(response_format, Some(Format::JsonObject)) && !system.contains("json") {
        system += "\n\nAnswer with one json object.";
    }
    let system = (!system.is_empty()).then(|| Message::System { content: &system });
    let messages = system.into_iter().chain(query.messages.iter().map(message)).collect();
    serde_json::to_vec(&Body {
        model: query.model,
        messages,
        settings: settings(query, profile, dialect),
        response_format,
    })
}

fn settings(query: &Query, profile: &Profile, dialect: Dialect) -> Map {
    let mut settings = query.sampling(dialect);
    let mut set = |key: &str, value: Value| settings.insert(key.to_owned(), value);
    set(
        if dialect.completion_tokens { "max_completion_tokens" } else { "max_tokens" },
        query.max_tokens.into(),
    );
    if !query.tools.is_empty() {
        set("tools", query.tools.iter().map(|tool| {
            let function = json!({ "name": tool.name, "description": tool.description, "parameters": tool.parameters });
            json!({ "type": "function", "function": function })
        }).collect());
    }
    match (profile.thinking, query.purpose) {
        (ThinkingSwitch::AlwaysOff, _) => set("enable_thinking", false.into()),
        (ThinkingSwitch::OffForTasks, Purpose::Task) => set("thinking", json!({ "type": "disabled" })),
        _ => None,
    };
    settings
}

fn message(message: &ChatMessage) -> Message<'_> {
    match message {
        ChatMessage::User { text } => Message::User { content: text },
        ChatMessage::Tool { call_id, content, .. } => Message::Tool { tool_call_id: call_id, content },
        ChatMessage::Assistant { message } => Message::Assistant(assistant(message)),
    }
}

/// The provider's own message where there is one, since reasoning must go back as it came. The calls are
/// written again over it, because `answer` may have mended them.
fn assistant(message: &AssistantMessage) -> Value {
    // A run may have begun on another provider, whose content is a list of blocks.
    let original = message.original.as_ref().filter(|said| said.is_object() && !said["content"].is_array());
    let mut said = original.cloned().unwrap_or_else(|| json!({ "content": message.text }));
    said["role"] = "assistant".into();
    let calls = message.calls.iter().enumerate().map(|(index, call)| {
        let own = said["tool_calls"].get(index).filter(|own| own.is_object());
        let mut written = own.cloned().unwrap_or_else(|| json!({}));
        // Servers that parse the history refuse the malformed arguments that their own model wrote.
        let parses = serde_json::from_str::<Map>(&call.arguments).is_ok();
        written["id"] = call.id.as_str().into();
        written["type"] = "function".into();
        written["function"] =
            json!({ "name": call.name, "arguments": if parses { &call.arguments } else { "{}" } });
        written
    });
    let calls: Vec<Value> = calls.collect();
    if !calls.is_empty() {
        said["tool_calls"] = calls.into();
    } else if let Some(said) = said.as_object_mut() {
        said.shift_remove("tool_calls");
    }
    said
}

pub fn answer(body: &Value) -> Answer {
    let usage = &body["usage"];
    let parts = usage["prompt_tokens"].as_u64().zip(usage["completion_tokens"].as_u64());
    let tokens =
        usage["total_tokens"].as_u64().or(parts.map(|(prompt, output)| prompt.saturating_add(output)));
    Answer { message: choice(&body["choices"][0]), tokens }
}

fn choice(choice: &Value) -> Result<AssistantMessage, Failure> {
    let said = &choice["message"];
    match choice["finish_reason"].as_str() {
        Some("length") => return Err(Failure::Truncated),
        Some("content_filter") => return Err(Failure::Refused),
        Some("error" | "abort" | "insufficient_system_resource") => return Err(Failure::Unavailable(None)),
        _ if !said.is_object() => return Err(Failure::Malformed),
        _ if said["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty()) => {
            return Err(Failure::Refused);
        }
        _ => {}
    }
    let text = match &said["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        content => content.as_str().unwrap_or_default().to_owned(),
    };
    let mut ids = HashSet::new();
    let calls = said["tool_calls"].as_array().into_iter().flatten().map(|call| {
        // Some servers give no id, or the same one twice; results could then not be told apart.
        let id = call["id"].as_str().filter(|id| !id.is_empty() && ids.insert(*id));
        Call {
            id: id.map_or_else(|| format!("call_{}", secret::random()), str::to_owned),
            name: call["function"]["name"].as_str().unwrap_or_default().to_owned(),
            arguments: match &call["function"]["arguments"] {
                Value::String(text) if !text.trim().is_empty() => text.clone(),
                Value::String(_) | Value::Null => "{}".to_owned(),
                parsed => parsed.to_string(),
            },
        }
    });
    let text = askback::task::without_thinking(&text).to_owned();
    unless_blank(AssistantMessage { text, calls: calls.collect(), original: Some(said.clone()) })
}
