//! Anthropic's Messages protocol. Its OpenAI-compatible layer ignores the JSON modes, so it is not used.

use std::collections::BTreeMap;

use askback::agent::{AssistantMessage, Call, ChatMessage};
use askback::json::{self, Map, Value};
use serde_json::json;

use super::dialect::Dialect;
use super::failure::Failure;
use super::profile::{JsonMode, Profile};
use super::protocol::Protocol;
use super::query::{self, Completion, Query};
use super::schema;
use super::stream::{Assembler, append, take};

pub const VERSION: &str = "2023-06-01";

pub fn request(query: &Query, profile: &Profile, dialect: Dialect) -> serde_json::Result<Vec<u8>> {
    let mut body = Value::Object(dialect.settings(query, profile));
    body["model"] = query.model.into();
    body["max_tokens"] = query.max_tokens.into();
    if !query.system.is_empty() {
        body["system"] = query.system.into();
    }
    body["messages"] = turns(query.messages, query.reminder);
    if !query.tools.is_empty() {
        let tools = query.tools.iter().map(|tool| {
            let input = schema::of_arguments(&tool.parameters);
            json!({ "name": tool.name, "description": tool.description, "input_schema": input })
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
fn turns(messages: &[ChatMessage], reminder: Option<&str>) -> Value {
    let mut turns: Vec<(&str, Vec<Value>)> = Vec::new();
    let asked_at = messages.iter().rposition(|message| matches!(message, ChatMessage::User { .. }));
    for (at, message) in messages.iter().enumerate() {
        let (role, blocks) = match message {
            ChatMessage::User { text } => ("user", text_block(text).into_iter().collect()),
            ChatMessage::Assistant { message } => ("assistant", assistant(message, Some(at) > asked_at)),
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
    // After an empty `end_turn`, Anthropic asks for a prompt from the user.
    if let Some((_, blocks)) = turns.last_mut() {
        blocks.extend(reminder.and_then(text_block));
    }
    turns.into_iter().map(|(role, content)| json!({ "role": role, "content": content })).collect()
}

/// Blank blocks are refused.
fn text_block(text: &str) -> Option<Value> {
    (!text.trim().is_empty()).then(|| json!({ "type": "text", "text": text }))
}

/// Since the user's last message, the provider's own blocks: thinking is signed, and must go back unchanged.
/// Earlier thinking is not needed, and was written under an earlier system prompt.
fn assistant(message: &AssistantMessage, is_current: bool) -> Vec<Value> {
    if let Some(original) = Protocol::Messages.original(message).filter(|_| is_current) {
        let mut calls = message.calls.iter();
        let block = |block: &Value| match block["type"].as_str()? {
            "text" => text_block(block["text"].as_str()?),
            "tool_use" => calls.next().map(tool_use),
            _ => Some(block.clone()),
        };
        return json::items(&original["content"]).iter().filter_map(block).collect();
    }
    text_block(&message.text).into_iter().chain(message.calls.iter().map(tool_use)).collect()
}

fn tool_use(call: &Call) -> Value {
    let input: Map = serde_json::from_str(&call.arguments).unwrap_or_default();
    json!({ "type": "tool_use", "id": call.id, "name": call.name, "input": input })
}

pub fn completion(body: &Value) -> Completion {
    let counts = ["input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    let tokens = counts.iter().filter_map(|count| body["usage"][count].as_u64()).reduce(u64::saturating_add);
    let output_tokens = body["usage"]["output_tokens"].as_u64().unwrap_or(0);
    Completion { message: content(body), tokens, input_tokens: tokens.map(|tokens| tokens - output_tokens) }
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
    let calls = of_type("tool_use").map(|block| [&block["id"], &block["name"], &block["input"]]);
    query::message(&text, query::calls(calls), json!({ "role": "assistant", "content": blocks }))
}

/// A stream, in which each block begins with an event of its own, and grows by deltas.
#[derive(Default)]
pub struct Events {
    blocks: BTreeMap<Option<u64>, Map>,
    stop_reason: Value,
    usage: Map,
}

impl Assembler for Events {
    fn take(&mut self, mut event: Value) -> String {
        let index = event["index"].as_u64();
        // Each count is a total so far.
        let usage = event["message"]["usage"].as_object().or(event["usage"].as_object());
        let counts = usage.into_iter().flatten().filter(|(_, count)| count.is_u64());
        self.usage.extend(counts.map(|(key, count)| (key.clone(), count.clone())));
        let text = event["delta"]["text"].as_str().unwrap_or_default().to_owned();
        match (take(&mut event, "content_block"), take(&mut event, "delta"), self.blocks.get_mut(&index)) {
            (Value::Object(block), ..) => drop(self.blocks.insert(index, block)),
            (_, mut delta, _) if event["type"] == "message_delta" => {
                self.stop_reason = take(&mut delta, "stop_reason");
            }
            (_, Value::Object(delta), Some(block)) => {
                for (key, piece) in delta.into_iter().filter(|(key, _)| key != "type") {
                    append(block.entry(key).or_insert(Value::Null), piece);
                }
            }
            _ => {}
        }
        text
    }

    fn finish(self: Box<Self>) -> Option<Value> {
        let whole = |mut block: Map| {
            let written = block.shift_remove("partial_json");
            if let Some(Value::String(text)) = written.filter(|text| *text != "") {
                block.insert("input".to_owned(), serde_json::from_str(&text).unwrap_or(text.into()));
            }
            Value::Object(block)
        };
        let content: Value = self.blocks.into_values().map(whole).collect();
        Some(json!({ "content": content, "stop_reason": self.stop_reason.as_str()?, "usage": self.usage }))
    }
}
