//! Finding the result in what a model wrote.

use super::{Task, TaskOutput};
use crate::{
    Error, ErrorCode, Result,
    json::{Map, Value},
};

/// How many `{` are tried as the start of an object. Each try may read to the end of the text.
const TRIES: usize = 64;

/// The result of a task in a model's text, among any `<think>`, prose or fences. If there are several, the
/// last is the model's answer.
pub fn parse_output(task: &Task, text: &str) -> Result<TaskOutput> {
    let result =
        objects(text).into_iter().rev().find_map(|object| TaskOutput::read(task.kind, &object.into()));
    result.ok_or_else(|| {
        Error::new(ErrorCode::InvalidResult, "the model's text holds no JSON result of the right shape")
    })
}

/// The last JSON object in a model's text.
pub fn find_object(text: &str) -> Option<Map> {
    objects(text).pop()
}

/// A model's text without the reasoning that leads it. Some servers drop the opening tag, and a reply
/// that was cut short has no closing one.
pub fn without_thinking(text: &str) -> &str {
    let text = text.trim();
    // A tag inside an answer that is already JSON is the visitor's text, not the model's reasoning.
    if serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() {
        return text;
    }
    match text.split_once("</think>") {
        Some((_, answer)) => answer.trim_start(),
        None if text.starts_with("<think>") => "",
        None => text,
    }
}

/// The outermost JSON objects in a text.
fn objects(text: &str) -> Vec<Map> {
    let mut rest = without_thinking(text);
    let mut objects = Vec::new();
    for _ in 0..TRIES {
        let Some(start) = rest.find('{') else { break };
        rest = &rest[start..];
        let mut stream = serde_json::Deserializer::from_str(rest).into_iter();
        match stream.next() {
            Some(Ok(Value::Object(object))) => {
                objects.push(object);
                rest = &rest[stream.byte_offset()..];
            }
            // What is inside an object that was cut short is no result.
            Some(Err(error)) if error.is_eof() => break,
            _ => rest = &rest[1..],
        }
    }
    objects
}
