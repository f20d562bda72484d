//! What a flow's key may change.
//!
//! All that the key may change is removed from the live flow and from the edited one, and the rest must be equal.
//! So any part of a flow that this file does not name is the owner's alone.

use askback::flow::Flow;
use askback::json::{Map, Value};
use serde_json::json;

use crate::refusal::{Code, Refusal};

const FLOW_TEXTS: &[&str] = &["$schema", "name", "description", "messages"];
const FAQ_TEXTS: &[&str] = &["question", "keywords", "answer"];
const STEP_TEXTS: &[&str] = &["name", "description", "question", "text"];
const FIELD_TEXTS: &[&str] = &["label", "description", "question", "help", "invalidMessage"];
const CHOICE_TEXTS: &[&str] = &["label", "synonyms", "note"];

/// What the key may also change in a flow with no tool and no agent.
const EDITABLE_KEYS: &[&str] = &["locale", "locales", "faq"];
const EDITABLE_STEPS: &[&str] = &["questioner", "say", "review"];

#[derive(Clone, Copy, PartialEq)]
enum Editable {
    /// In a flow with a tool or an agent, any other change could alter which calls are made, and with what.
    Texts,
    Dialogue,
}

/// Refuses an edit that a flow's key may not make, and names the first place that it may not change.
pub fn admit_edit(live: &Flow, edited: &Flow) -> Result<(), Refusal> {
    let (editable, message) = if live.runs_on_server() || !live.tools.is_empty() {
        (Editable::Texts, "a flow's key may change only the texts of a flow that has a tool or an agent")
    } else {
        let message =
            "a flow's key may change only texts, languages, the faq, and questioner, say and review steps";
        (Editable::Dialogue, message)
    };
    let (before, after) =
        (protected_part(live.source(), editable), protected_part(edited.source(), editable));
    match first_difference(&before, &after) {
        None => Ok(()),
        Some(path) => Err(Refusal::new(Code::Forbidden, message).at(path.trim_start_matches('.'))),
    }
}

fn protected_part(flow: &Value, editable: Editable) -> Value {
    let mut flow = flow.clone();
    remove(Some(&mut flow), FLOW_TEXTS);
    remove(flow.get_mut("handoff"), &["text"]);
    items(flow.get_mut("faq")).for_each(|entry| remove(Some(entry), FAQ_TEXTS));
    if editable == Editable::Dialogue {
        remove(Some(&mut flow), EDITABLE_KEYS);
    }
    strip_steps(&mut flow, "steps", editable);
    flow
}

/// Turns the list of steps that `parent` has under `key` into an object of the protected ones. Each is under its
/// id, and holds its rank among them, so that a path names the step however many editable ones come before it.
fn strip_steps(parent: &mut Value, key: &str, editable: Editable) {
    let mut protected = Map::new();
    for step in items(parent.get_mut(key)) {
        if editable == Editable::Dialogue && EDITABLE_STEPS.iter().any(|kind| step["type"] == *kind) {
            continue;
        }
        remove(Some(step), STEP_TEXTS);
        remove(step.get_mut("followUp"), &["template"]);
        items(step.get_mut("fields")).for_each(strip_field);
        items(step.get_mut("cases")).for_each(|case| strip_steps(case, "steps", editable));
        strip_steps(step, "steps", editable);
        strip_steps(step, "otherwise", editable);
        step["position"] = protected.len().into();
        protected.insert(step["id"].as_str().unwrap_or_default().to_owned(), step.take());
    }
    parent[key] = protected.into();
}

fn strip_field(field: &mut Value) {
    remove(Some(field), FIELD_TEXTS);
    remove(field.get_mut("scale"), &["low", "high"]);
    remove(field.get_mut("enum"), CHOICE_TEXTS);
    for choice in items(field.get_mut("enum")) {
        if !choice.is_object() {
            *choice = json!({ "value": choice });
        }
        remove(Some(choice), CHOICE_TEXTS);
    }
}

fn items(list: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    list.and_then(Value::as_array_mut).into_iter().flatten()
}

fn remove(object: Option<&mut Value>, keys: &[&str]) {
    if let Some(Value::Object(members)) = object {
        members.retain(|key, _| !keys.contains(&key.as_str()));
    }
}

/// The path at which two values first differ. A key that is `null` counts as absent, as in a flow.
fn first_difference(before: &Value, after: &Value) -> Option<String> {
    match (before, after) {
        (Value::Object(old), Value::Object(new)) => (new.keys().chain(old.keys()))
            .find_map(|key| Some(format!(".{key}{}", first_difference(&before[key], &after[key])?))),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => (old.iter().zip(new).enumerate())
            .find_map(|(index, (old, new))| Some(format!("[{index}]{}", first_difference(old, new)?))),
        (Value::Number(old), Value::Number(new)) => (old.as_f64() != new.as_f64()).then(String::new),
        _ => (before != after).then(String::new),
    }
}
