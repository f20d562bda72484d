//! OpenAI's Chat Completions protocol, which most providers speak.

use std::borrow::Cow;
use std::collections::BTreeMap;

use askback::agent::{AssistantMessage, ChatMessage};
use askback::json::{Map, Value};
use serde::Serialize;
use serde_json::json;

use super::dialect::Dialect;
use super::failure::Failure;
use super::profile::{JsonMode, Profile};
use super::protocol::Protocol;
use super::query::{self, Query, Reply};
use super::schema;
use super::stream::{Assembler, append, take};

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
        content: Cow<'a, str>,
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
            let strict = query.is_strict();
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
    let messages = system.into_iter().chain(messages(query.messages, dialect)).collect();
    serde_json::to_vec(&Body {
        model: query.model,
        messages,
        settings: settings(query, profile, dialect),
        response_format,
    })
}

fn settings(query: &Query, profile: &Profile, dialect: Dialect) -> Map {
    let mut settings = dialect.settings(query, profile);
    let mut set = |key: &str, value: Value| settings.insert(key.to_owned(), value);
    set(
        if dialect.completion_tokens { "max_completion_tokens" } else { "max_tokens" },
        query.max_tokens.into(),
    );
    if !query.tools.is_empty() {
        let tools = query.tools.iter().map(|tool| {
            let parameters = schema::of_arguments(&tool.parameters);
            let function =
                json!({ "name": tool.name, "description": tool.description, "parameters": parameters });
            json!({ "type": "function", "function": function })
        });
        set("tools", tools.collect());
    }
    if let Some((key, value)) = dialect.thinking_off() {
        set(key, value);
    }
    if dialect.streams(query) && dialect.stream_usage {
        set("stream_options", json!({ "include_usage": true }));
    }
    settings
}

/// The templates of Gemma and Mistral refuse two messages in a row from one side, so those are joined.
fn messages(chat: &[ChatMessage], dialect: Dialect) -> Vec<Message<'_>> {
    let mut messages = Vec::new();
    for message in chat {
        match (message, messages.last_mut()) {
            (ChatMessage::User { text }, Some(Message::User { content })) => {
                content.to_mut().extend(["\n\n", text]);
            }
            (ChatMessage::User { text }, _) => messages.push(Message::User { content: text.into() }),
            (ChatMessage::Assistant { message }, Some(Message::Assistant(earlier))) => {
                let text = format!("{}\n\n{}", text_of(&earlier["content"]), message.text);
                *earlier = assistant(message, dialect);
                earlier["content"] = text.into();
            }
            (ChatMessage::Assistant { message }, _) => {
                messages.push(Message::Assistant(assistant(message, dialect)));
            }
            (ChatMessage::Tool { call_id, content, .. }, _) => {
                messages.push(Message::Tool { tool_call_id: call_id, content });
            }
        }
    }
    messages
}

/// The provider's own message where there is one, since reasoning must go back as it came. The calls are
/// written again over it, because `reply` may have mended them.
fn assistant(message: &AssistantMessage, dialect: Dialect) -> Value {
    let original = Protocol::ChatCompletions.original(message);
    let mut said = original.cloned().unwrap_or_else(|| json!({ "content": message.text }));
    said["role"] = "assistant".into();
    if dialect.needs_reasoning && said["reasoning_content"].as_str().is_none_or(str::is_empty) {
        said["reasoning_content"] = " ".into();
    }
    let calls = message.calls.iter().enumerate().map(|(index, call)| {
        let own = said["tool_calls"].get(index).filter(|own| own.is_object());
        let mut written = own.cloned().unwrap_or_else(|| json!({}));
        written["id"] = call.id.as_str().into();
        written["type"] = "function".into();
        written["function"] = json!({ "name": call.name, "arguments": query::sound_arguments(call) });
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

pub fn reply(body: &Value) -> Reply {
    let usage = &body["usage"];
    let parts = usage["prompt_tokens"].as_u64().zip(usage["completion_tokens"].as_u64());
    let tokens =
        usage["total_tokens"].as_u64().or(parts.map(|(prompt, output)| prompt.saturating_add(output)));
    Reply { message: choice(&body["choices"][0]), tokens }
}

fn choice(choice: &Value) -> Result<AssistantMessage, Failure> {
    let said = &choice["message"];
    match choice["finish_reason"].as_str() {
        Some("length" | "model_length") => return Err(Failure::Truncated),
        Some("content_filter") => return Err(Failure::Refused),
        Some("error" | "abort" | "insufficient_system_resource") => return Err(Failure::Unavailable(None)),
        _ if !said.is_object() => return Err(Failure::Malformed),
        _ if said["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty()) => {
            return Err(Failure::Refused);
        }
        _ => {}
    }
    let calls = said["tool_calls"].as_array().into_iter().flatten();
    let calls = calls.map(|call| [&call["id"], &call["function"]["name"], &call["function"]["arguments"]]);
    let mut original = said.clone();
    // The key, even if null, tells this message from one of the Messages protocol.
    original["tool_calls"] = said["tool_calls"].clone();
    query::message(&text_of(&said["content"]), query::calls(calls), original)
}

/// The text of a message's content, which Mistral gives as a list with its reasoning among the parts.
fn text_of(content: &Value) -> String {
    match content {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        content => content.as_str().unwrap_or_default().to_owned(),
    }
}

/// A stream of chunks, each with a piece of the message.
#[derive(Default)]
pub struct Chunks {
    message: Map,
    calls: Vec<Value>,
    /// For each `index` in the stream, the place in `calls` of the call that it continues.
    places: BTreeMap<Option<u64>, usize>,
    finish_reason: Value,
    usage: Value,
}

impl Assembler for Chunks {
    fn take(&mut self, mut chunk: Value) -> String {
        append(&mut self.usage, take(&mut chunk, "usage"));
        let Some(choice) = chunk.pointer_mut("/choices/0") else { return String::new() };
        if choice["finish_reason"].as_str().is_some_and(|reason| !reason.is_empty()) {
            self.finish_reason = take(choice, "finish_reason");
        }
        let text = text_of(&choice["delta"]["content"]);
        let Value::Object(delta) = take(choice, "delta") else { return text };
        for (key, piece) in delta {
            match (key.as_str(), piece) {
                ("role", _) | (_, Value::Null) => {}
                ("tool_calls", Value::Array(calls)) => calls.into_iter().for_each(|call| self.add_call(call)),
                ("content", piece) => add_content(self.message.entry(key).or_insert(Value::Null), piece),
                (_, piece) => append(self.message.entry(key).or_insert(Value::Null), piece),
            }
        }
        text
    }

    fn finish(mut self: Box<Self>) -> Option<Value> {
        self.message.insert("tool_calls".to_owned(), self.calls.into());
        let choice = json!({ "message": self.message, "finish_reason": self.finish_reason.as_str()? });
        Some(json!({ "choices": [choice], "usage": self.usage }))
    }
}

impl Chunks {
    fn add_call(&mut self, piece: Value) {
        let Value::Object(mut piece) = piece else { return };
        let index = piece.shift_remove("index").and_then(|index| index.as_u64());
        let mut piece = Value::Object(piece);
        // Some servers give every call the same index, or none; a new id beside a name begins another call.
        let is_named = piece["function"]["name"].as_str().is_some_and(|name| !name.is_empty());
        let open = self.places.get(&index).and_then(|place| self.calls.get_mut(*place));
        let begins = |open: &Value| is_named && piece["id"].is_string() && piece["id"] != open["id"];
        match open.filter(|open| !begins(open)).and_then(|open| open["function"].as_object_mut()) {
            Some(function) => {
                let arguments = take(&mut piece["function"], "arguments");
                append(function.entry("arguments").or_insert(Value::Null), arguments);
                if is_named {
                    function.insert("name".to_owned(), take(&mut piece["function"], "name"));
                }
            }
            None => {
                if !piece["function"].is_object() {
                    piece["function"] = json!({});
                }
                self.places.insert(index, self.calls.len());
                self.calls.push(piece);
            }
        }
    }
}

/// Adds a piece of content. Mistral streams its reasoning as lists of parts, and then its answer as plain text.
fn add_content(content: &mut Value, piece: Value) {
    if !content.is_array() && !piece.is_array() {
        return append(content, piece);
    }
    let parts_of = |content: Value| match content {
        Value::Array(parts) => parts,
        Value::String(text) if !text.is_empty() => vec![json!({ "type": "text", "text": text })],
        _ => Vec::new(),
    };
    let mut parts = parts_of(content.take());
    for mut part in parts_of(piece) {
        // A part holds its piece under the name of its type.
        let kind = part["type"].as_str().unwrap_or_default().to_owned();
        match parts.last_mut().filter(|last| last["type"] == *kind).and_then(|last| last.get_mut(&kind)) {
            Some(open) => append(open, take(&mut part, &kind)),
            None => parts.push(part),
        }
    }
    *content = parts.into();
}
