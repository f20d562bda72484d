//! OpenAI's Responses protocol, the only one through which some of its models take tools.

use askback::agent::{AssistantMessage, Call, ChatMessage};
use askback::json::{self, Value};
use serde_json::json;

use super::dialect::Dialect;
use super::failure::Failure;
use super::profile::{JsonMode, Profile};
use super::protocol::Protocol;
use super::query::{self, Completion, Query};
use super::schema;
use super::stream::{Assembler, take};

pub fn request(query: &Query, profile: &Profile, dialect: Dialect) -> serde_json::Result<Vec<u8>> {
    let mut body = Value::Object(dialect.settings(query, profile));
    body["model"] = query.model.into();
    body["max_output_tokens"] = query.max_tokens.into();
    // The provider is to keep nothing, so reasoning travels with the run, encrypted.
    body["store"] = false.into();
    body["include"] = json!(["reasoning.encrypted_content"]);
    if let Some((key, value)) = dialect.thinking_off() {
        body[key] = value;
    }
    let system = query.reminding_system();
    if !system.is_empty() {
        body["instructions"] = system.into();
    }
    body["input"] = query.messages.iter().flat_map(items).collect();
    if !query.tools.is_empty() {
        // Tools are strict here by default, which would make every argument required.
        let tools = query.tools.iter().map(|tool| {
            json!({
                "type": "function",
                "name": tool.name,
                "description": tool.description,
                "parameters": schema::of_arguments(&tool.parameters),
                "strict": false,
            })
        });
        body["tools"] = tools.collect();
    }
    if query.json_mode(profile, dialect) == JsonMode::Schema {
        let strict = query.is_strict();
        let format =
            json!({ "type": "json_schema", "name": "result", "strict": strict, "schema": query.schema });
        body["text"] = json!({ "format": format });
    }
    serde_json::to_vec(&body)
}

fn items(message: &ChatMessage) -> Vec<Value> {
    match message {
        ChatMessage::User { text } => vec![text_item("user", text)],
        ChatMessage::Assistant { message } => assistant(message),
        ChatMessage::Tool { call_id, content, .. } => {
            vec![json!({ "type": "function_call_output", "call_id": call_id, "output": content })]
        }
    }
}

/// OpenAI infers the `type`, but llama.cpp does not.
fn text_item(role: &str, text: &str) -> Value {
    json!({ "type": "message", "role": role, "content": text })
}

/// The provider's own items where there are some: reasoning must go back with what followed it.
fn assistant(message: &AssistantMessage) -> Vec<Value> {
    let write = |mut item: Value, call: &Call| {
        item["call_id"] = call.id.as_str().into();
        item["name"] = call.name.as_str().into();
        item["arguments"] = query::sound_arguments(call).into();
        item
    };
    let mut calls = message.calls.iter();
    let Some(original) = Protocol::Responses.original(message) else {
        let text = (!message.text.is_empty()).then(|| text_item("assistant", &message.text));
        let calls = calls.map(|call| write(json!({ "type": "function_call" }), call));
        return text.into_iter().chain(calls).collect();
    };
    let item = |item: &Value| match item["type"].as_str()? {
        "function_call" => Some(write(item.clone(), calls.next()?)),
        // With nothing but its id, it would be looked up at the provider, which has kept nothing.
        "reasoning" if item["encrypted_content"].is_null() && item["content"][0].is_null() => None,
        _ => Some(item.clone()),
    };
    json::items(&original["output"]).iter().filter_map(item).collect()
}

pub fn completion(body: &Value) -> Completion {
    let count = |key: &str| body["usage"][key].as_u64();
    Completion { message: output(body), tokens: count("total_tokens"), input_tokens: count("input_tokens") }
}

fn output(body: &Value) -> Result<AssistantMessage, Failure> {
    match (body["status"].as_str(), body["incomplete_details"]["reason"].as_str()) {
        (_, Some("content_filter")) => return Err(Failure::Refused),
        (Some("incomplete"), _) => return Err(Failure::Truncated),
        (Some("failed" | "cancelled"), _) => return Err(Failure::Unavailable(None)),
        _ => {}
    }
    let items = body["output"].as_array().ok_or(Failure::Malformed)?;
    let of_type = |kind: &'static str| items.iter().filter(move |item| item["type"] == kind);
    if of_type("message").flat_map(|item| json::items(&item["content"])).any(|part| part["type"] == "refusal")
    {
        return Err(Failure::Refused);
    }
    let text = answer(of_type("message").collect());
    let calls = of_type("function_call").map(|call| [&call["call_id"], &call["name"], &call["arguments"]]);
    query::message(&text, query::calls(calls), json!({ "output": items }))
}

/// The text of a reply's messages. Commentary often repeats the answer, so it counts only where there is none.
fn answer(mut messages: Vec<&Value>) -> String {
    if !messages.iter().copied().all(is_commentary) {
        messages.retain(|message| !is_commentary(message));
    }
    let text = |message: &Value| {
        json::items(&message["content"]).iter().filter_map(|part| part["text"].as_str()).collect()
    };
    let mut texts: Vec<String> = messages.into_iter().map(text).collect();
    texts.dedup();
    texts.join("\n\n")
}

fn is_commentary(item: &Value) -> bool {
    item["phase"] == "commentary"
}

/// A stream, whose last event holds the whole response.
#[derive(Default)]
pub struct Events {
    /// The finished items. Some gateways leave them out of the last event.
    items: Vec<Value>,
    body: Option<Value>,
    /// Whether the open item is commentary, which is held back until it is known that no answer follows.
    is_in_commentary: bool,
}

impl Assembler for Events {
    fn take(&mut self, mut event: Value) -> String {
        match event["type"].as_str().unwrap_or_default() {
            "response.output_item.added" => self.is_in_commentary = is_commentary(&event["item"]),
            "response.output_text.delta" if !self.is_in_commentary => {
                return event["delta"].as_str().unwrap_or_default().to_owned();
            }
            "response.output_item.done" => self.items.push(take(&mut event, "item")),
            "response.completed" | "response.incomplete" | "response.failed" => {
                self.body = Some(take(&mut event, "response"));
            }
            "error" => self.body = Some(json!({ "error": event })),
            _ => {}
        }
        String::new()
    }

    fn finish(self: Box<Self>) -> Option<Value> {
        let mut body = self.body.filter(Value::is_object)?;
        if body["output"][0].is_null() {
            body["output"] = self.items.into();
        }
        Some(body)
    }
}
