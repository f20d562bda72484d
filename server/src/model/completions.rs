//! OpenAI's Chat Completions protocol, which most providers speak.

use std::borrow::Cow;
use std::collections::BTreeMap;

use askback::agent::{AssistantMessage, ChatMessage};
use askback::json::{Map, Value};
use serde::Serialize;
use serde_json::json;

use super::dialect::{Dialect, PastReasoning, REASONING_KEYS};
use super::failure::Failure;
use super::profile::{JsonMode, Profile};
use super::protocol::Protocol;
use super::query::{self, Completion, Query};
use super::schema;
use super::stream::{Assembler, append, take};

/// What Gemini takes as the signature of a call that it did not make itself.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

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
    let mut system = query.reminding_system();
    // The providers refuse this mode unless the prompt has the word, and some look for it in lower case.
    if matches!(response_format, Some(Format::JsonObject)) && !system.contains("json") {
        system += "\n\nAnswer with one json object.";
    }
    let system = (!system.is_empty()).then(|| Message::System { content: &system });
    let messages = system.into_iter().chain(messages(query.messages, profile, dialect)).collect();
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
fn messages<'a>(chat: &'a [ChatMessage], profile: &Profile, dialect: Dialect) -> Vec<Message<'a>> {
    let mut messages = Vec::new();
    for message in chat {
        match (message, messages.last_mut()) {
            (ChatMessage::User { text }, Some(Message::User { content })) => {
                content.to_mut().extend(["\n\n", text]);
            }
            (ChatMessage::User { text }, _) => messages.push(Message::User { content: text.into() }),
            (ChatMessage::Assistant { message }, Some(Message::Assistant(earlier))) => {
                let text = format!("{}\n\n{}", text_of(&earlier["content"]), message.text);
                *earlier = assistant(message, profile, dialect);
                earlier["content"] = text.into();
            }
            (ChatMessage::Assistant { message }, _) => {
                messages.push(Message::Assistant(assistant(message, profile, dialect)));
            }
            (ChatMessage::Tool { call_id, content, .. }, _) => {
                messages.push(Message::Tool { tool_call_id: call_id, content });
            }
        }
    }
    messages
}

/// A message as it goes back: its content, its calls and its reasoning. Providers send other keys that they then
/// refuse, such as Groq's `channel`.
fn assistant(message: &AssistantMessage, profile: &Profile, dialect: Dialect) -> Value {
    let original = Protocol::ChatCompletions.original(message);
    let original = original.filter(|_| dialect.past_reasoning != PastReasoning::Dropped);
    let mut said = reasoning_of(original.unwrap_or(&Value::Null));
    said["role"] = "assistant".into();
    said["content"] =
        original.map_or_else(|| message.text.as_str().into(), |original| original["content"].clone());
    if dialect.past_reasoning == PastReasoning::Required
        && said["reasoning_content"].as_str().is_none_or(str::is_empty)
    {
        said["reasoning_content"] = " ".into();
    }
    // The calls are written anew, because `completion` may have mended them.
    let calls = message.calls.iter().enumerate().map(|(index, call)| {
        let mut written =
            reasoning_of(original.map_or(&Value::Null, |original| &original["tool_calls"][index]));
        written["id"] = call.id.as_str().into();
        written["type"] = "function".into();
        written["function"] = json!({ "name": call.name, "arguments": query::sound_arguments(call) });
        written
    });
    let mut calls: Vec<Value> = calls.collect();
    let Some(first) = calls.first_mut() else { return said };
    // A stream may give Gemini's signature beside the calls, but it is wanted on the first of them.
    let stand_in =
        || profile.needs_signature.then(|| json!({ "google": { "thought_signature": NO_SIGNATURE } }));
    if first["extra_content"].is_null()
        && let Some(signature) = said.get("extra_content").cloned().or_else(stand_in)
    {
        first["extra_content"] = signature;
    }
    said["tool_calls"] = calls.into();
    said
}

/// The keys of a message, or of a tool call, that hold reasoning.
fn reasoning_of(original: &Value) -> Value {
    let keys = REASONING_KEYS.into_iter().filter(|key| !original[key].is_null());
    keys.map(|key| (key, original[key].clone())).collect()
}

pub fn completion(body: &Value) -> Completion {
    let usage = &body["usage"];
    let parts = usage["prompt_tokens"].as_u64().zip(usage["completion_tokens"].as_u64());
    let tokens =
        usage["total_tokens"].as_u64().or(parts.map(|(prompt, output)| prompt.saturating_add(output)));
    Completion { message: choice(&body["choices"][0]), tokens, input_tokens: usage["prompt_tokens"].as_u64() }
}

fn choice(choice: &Value) -> Result<AssistantMessage, Failure> {
    let said = &choice["message"];
    match choice["finish_reason"].as_str() {
        Some("length" | "model_length") => return Err(Failure::Truncated),
        // Gemini adds its reason, as in "content_filter: SAFETY".
        Some(reason) if reason.starts_with("content_filter") => return Err(Failure::Refused),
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
                (_, Value::Null) => {}
                ("tool_calls", Value::Array(calls)) => calls.into_iter().for_each(|call| self.add_call(call)),
                ("content", piece) => add_content(self.message.entry(key).or_insert(Value::Null), piece),
                (name, piece) if name == "refusal" || REASONING_KEYS.contains(&name) => {
                    append(self.message.entry(key).or_insert(Value::Null), piece);
                }
                _ => {}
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
    fn add_call(&mut self, mut piece: Value) {
        let index = piece["index"].as_u64();
        let name = piece["function"]["name"].as_str().filter(|name| !name.is_empty()).map(str::to_owned);
        let open = self.places.get(&index).copied();
        let continued = match name {
            Some(_) => open.filter(|place| !begins_another(&self.calls[*place], &piece)),
            // Such a piece may hold nothing but Gemini's signature, with no index, or with a new one.
            None if piece["function"].is_null() && piece["id"].is_null() => {
                open.or(self.calls.len().checked_sub(1))
            }
            None => open,
        };
        let place = continued.unwrap_or_else(|| {
            self.places.insert(index, self.calls.len());
            self.calls.push(json!({ "id": piece["id"], "function": {} }));
            self.calls.len() - 1
        });
        let call = &mut self.calls[place];
        if let Some(name) = name {
            call["function"]["name"] = name.into();
        }
        append(&mut call["function"]["arguments"], take(&mut take(&mut piece, "function"), "arguments"));
        for key in REASONING_KEYS {
            if let Some(reasoning) = piece.get_mut(key) {
                append(&mut call[key], reasoning.take());
            }
        }
    }
}

/// Whether a piece that names a tool begins another call. Some servers give every call the same index, or none, and
/// some no id either.
fn begins_another(open: &Value, piece: &Value) -> bool {
    match piece["id"].as_str().filter(|id| !id.is_empty()) {
        Some(id) => open["id"] != id,
        None => [open, piece].iter().all(|call| {
            call["function"]["arguments"]
                .as_str()
                .is_some_and(|text| serde_json::from_str::<Map>(text).is_ok())
        }),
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
