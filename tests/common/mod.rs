//! What the core's tests share.

use askback::{Result, flow::Flow, json::Value, moment::Moment};
use chrono::NaiveDateTime;
use serde_json::json;

/// A Sunday morning.
pub const NOW: &str = "2026-03-08 09:00";

pub fn time(text: &str) -> NaiveDateTime {
    Moment::parse(text).and_then(Moment::whole).expect("a date and time")
}

/// A flow, which may leave out its `id`; or one questioner step `q`, with the flow's `locale` among its keys.
pub fn flow(mut source: Value) -> Result<Flow> {
    if source.get("steps").is_none()
        && let Some(step) = source.as_object_mut()
    {
        let locale = step.shift_remove("locale");
        step.entry("id").or_insert(json!("q"));
        step.entry("type").or_insert(json!("questioner"));
        source = json!({ "locale": locale, "steps": [step] });
    }
    if let Some(flow) = source.as_object_mut() {
        flow.entry("id").or_insert(json!("test"));
    }
    Flow::from_value(source)
}
