//! Anthropic's Messages protocol. Its OpenAI-compatible layer ignores the JSON modes, so it is not used.

use askback::agent::{AssistantMessage, Call, ChatMessage};
use askback::json::{Map, Value};
use serde_json::json;

use super::dialect::Dialect;
use super::failure::Failure;
use super::profile::{JsonMode, Profile};
use super::query::{Answer, Query, unless_blank};
use super::schema;

pub const VERSION: &str = "2023-06-01";

pub fn request(query: &Query, profile: &Profile, dialect: Dialect) -> serde_json::Result<Vec<u8>> {
    let mut body = Value::Object(query.sampling(dialect));
    body["model"] = query.model.into();
    body["max_tokens"] = query.max_tokens.into();
    if !query.system.is_empty() {
        body["system"] = query.system.into();
    }
    body["messages"] = turns(query.messages);
    if !query.tools.is_empty() {
        let tools = query.tools.iter().map(|tool| {
            let mut tool = json!({ "name": tool.name, "description": tool.description, "input_schema": tool.parameters });
            if let Some(parameters) = tool["input_schema"].as_object_mut() {
                parameters.entry("type").or_insert("object".into());
            }
            tool
        });
        body["tools"] = tools.collect();
    }
    if query.json_mode(profile, dialect) == JsonMode::Schema
        && let Some(schema) = query.schema.and_then(schema::for_anthropic)
    {
        body["output_config"] = json!({ "format": { "type": "json_schema", "schema": schema } });
    }
    serde_json::to_vec(&body)
}

/// Roles alternate, so all the results of one reply's calls go in one user turn.
fn turns(messages: &[ChatMessage]) -> Value {
    let mut turns: Vec<(&str, Vec<Value>)> = Vec::new();
    for message in messages {
        let (role, blocks) = match message {
            ChatMessage::User { text } => ("user", text_block(text).into_iter().collect()),
            ChatMessage::Assistant { message } => ("assistant", assistant(message)),
            ChatMessage::Tool { call_id, content, is_error } => {
                let result = json!({ "type": "tool_result", "tool_use_id": call_id, "content": content, "is_error": is_error });
                ("user", vec![result])
            }
        };
        match turns.last_mut() {
            Some((last, earlier)) if *last == role => earlier.extend(blocks),
            _ if blocks.is_empty() => {}
            _ => turns.push((role, blocks)),
        }
    }
    turns.into_iter().map(|(role, content)| json!({ "role": role, "content": content })).collect()
}

/// Blank blocks are refused.
fn text_block(text: &str) -> Option<Value> {
    (!text.trim().is_empty()).then(|| json!({ "type": "text", "text": text }))
}

/// The provider's own blocks where there are some: thinking is signed, and must go back unchanged.
fn assistant(message: &AssistantMessage) -> Vec<Value> {
    if let Some(blocks) = message.original.as_ref().and_then(|said| said["content"].as_array()) {
        return blocks.clone();
    }
    let calls = message.calls.iter().map(|call| {
        let input: Map = serde_json::from_str(&call.arguments).unwrap_or_default();
        json!({ "type": "tool_use", "id": call.id, "name": call.name, "input": input })
    });
    text_block(&message.text).into_iter().chain(calls).collect()
}

pub fn answer(body: &Value) -> Answer {
    let counts = ["input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    let tokens = counts.iter().filter_map(|count| body["usage"][count].as_u64()).reduce(u64::saturating_add);
    Answer { message: content(body), tokens }
}

fn content(body: &Value) -> Result<AssistantMessage, Failure> {
    match body["stop_reason"].as_str() {
        Some("max_tokens" | "model_context_window_exceeded") => return Err(Failure::Truncated),
        Some("refusal") => return Err(Failure::Refused),
        _ => {}
    }
    let blocks = body["content"].as_array().ok_or(Failure::Malformed)?;
    let of_type = |kind: &'static str| blocks.iter().filter(move |block| block["type"] == kind);
    let text: String = of_type("text").filter_map(|block| block["text"].as_str()).collect();
    let calls = of_type("tool_use").map(|block| Call {
        id: block["id"].as_str().unwrap_or_default().to_owned(),
        name: block["name"].as_str().unwrap_or_default().to_owned(),
        arguments: block["input"].to_string(),
    });
    let original = Some(json!({ "role": "assistant", "content": blocks }));
    unless_blank(AssistantMessage { text: text.trim().to_owned(), calls: calls.collect(), original })
}
