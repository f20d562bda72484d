//! Bringing the state of an earlier snapshot format up to date.

use crate::{flow::Flow, json::Value, questioner};

/// A state of format 1 in format 2, or `None` if it is not one of this flow.
///
/// Format 1 had no journal, so the answers of the steps that have ended can no longer be changed.
pub(super) fn from_format_1(old: &Value, flow: &Flow) -> Option<Value> {
    let mut state = old.as_object()?.clone();
    let progress = &old["questioner"];
    if !progress.is_null() {
        state.insert("questioner".to_owned(), questioner::migrate(progress, flow)?);
    }
    let outcome = match progress["stage"]["ended"].as_str() {
        Some("exited") => "exited",
        Some("out_of_rounds") => "incomplete",
        Some("extract_failed" | "reflect_failed") => "failed",
        _ => "completed",
    };
    state.insert("outcome".to_owned(), outcome.into());
    Some(state.into())
}
