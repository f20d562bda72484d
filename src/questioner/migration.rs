//! Opening a questioner's state from snapshot format 1.

use serde_json::json;

use super::SlotState;
use crate::{
    flow::Flow,
    json::{self, Value},
};

/// A format 1 [`super::Progress`] in the present form, or `None` if it is not one of this flow.
pub(crate) fn migrate(old: &Value, flow: &Flow) -> Option<Value> {
    let fields = &flow.questioner(old["step"].as_str()?)?.fields;
    let mut slots = Vec::new();
    for (index, field) in fields.iter().enumerate() {
        let origin = old["origins"].get(index).filter(|origin| !origin.is_null());
        let state = match old["values"].get(&field.name).zip(origin) {
            Some((value, origin)) => {
                let is_whole =
                    SlotState::holding(field, value.clone(), super::Origin::Known).value().is_some();
                json!({ (if is_whole { "filled" } else { "partial" }): [value, origin] })
            }
            None => json!("empty"),
        };
        // Format 1 did not keep the order of the answers. That of the fields is the likeliest.
        let reply = origin.filter(|origin| *origin != "known").map(|_| index);
        slots.push(json!({ "state": state, "attempts": 0, "reply": reply }));
    }
    let refused = |violation: &Value| {
        let index = fields.iter().position(|field| violation["field"] == field.name.as_str())?;
        Some(json!({ "refused": [index, violation] }))
    };
    let notices: Vec<Value> = json::items(&old["violations"]).iter().filter_map(refused).collect();
    let mut relay = old["relay"].clone();
    let stage = if relay["ask"] == true { json!("first_question") } else { old["stage"].clone() };
    if relay.get("ask").is_some() {
        relay = json!("ask");
    } else if let Some(Value::Object(proposal)) = relay.get_mut("reflect") {
        proposal.insert("commands".to_owned(), json!([]));
    }
    let reply = old["reply"].as_str().map(|text| {
        json!({ "text": text, "is_sensitive": false, "unsettled": old["unsettled"], "objections": [] })
    });
    let part = if old["summarised"] == true { "confirming" } else { "collecting" };
    Some(json!({
        "step": old["step"],
        "inputs": old["inputs"],
        "refs": old["refs"],
        "stage": stage,
        "slots": slots,
        "replies": fields.len(),
        "rounds": { "part": part, "spent": old["rounds"], "free": old["retries"] },
        "readers": if old["has_model"] == true { "reader_then_model" } else { "reader_alone" },
        "question": old["question"],
        "reply": reply,
        "notices": notices,
        "relay": relay,
    }))
}
