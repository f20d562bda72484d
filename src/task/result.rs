//! The result of a task.

use schemars::JsonSchema;
use serde::Serialize;

use super::TaskKind;
use crate::{
    json::{Map, Value},
    limits,
    reading::Intent,
};

/// What a model returns: `values` for `extract` and `reflect`, and `question` for `ask`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub struct TaskResult {
    /// Values by field name. For `extract` a `null` changes nothing; for `reflect` it withdraws a proposal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Map>,
    /// The user's words for each value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quotes: Option<Map>,
    /// What the reply does, besides giving values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub intent: Option<Intent>,
    /// The question to ask next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
}

impl TaskResult {
    /// Reads a result for a kind of task, if it has the part that is required. The optional parts are
    /// left out where they are malformed.
    pub fn read(kind: TaskKind, result: &Value) -> Option<Self> {
        let object = |key| result.get(key)?.as_object().cloned();
        let text = |key| result.get(key)?.as_str().map(str::trim);
        let question = text("question")
            .filter(|question| (1..=limits::MODEL_QUESTION_CHARS).contains(&question.chars().count()))
            .map(str::to_owned);
        let intent = match text("intent") {
            Some("answer") => Some(Intent::Answer),
            Some("confirm") => Some(Intent::Confirm),
            Some("deny") => Some(Intent::Deny),
            Some("exit") => Some(Intent::Exit),
            _ => None,
        };
        Some(match kind {
            TaskKind::Extract => {
                Self { values: Some(object("values")?), quotes: object("quotes"), intent, question }
            }
            TaskKind::Reflect => {
                Self { values: Some(object("values")?), quotes: object("quotes"), ..Self::default() }
            }
            TaskKind::Ask => Self { question: Some(question?), ..Self::default() },
        })
    }
}
