//! A result, as it is stored, listed and delivered. This is a stored format: keys may be added, and none changed.

use askback::json::{self, Map, Value};
use askback::{Conversation, Disclosure, FieldView, Outcome, Role, Said};
use chrono::DateTime;
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words::Words;
use crate::refusal::Refusal;

/// A conversation's id: 16 to 64 letters, digits and hyphens.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct ResultId(pub String);

impl TryFrom<String> for ResultId {
    type Error = &'static str;

    fn try_from(id: String) -> Result<Self, Self::Error> {
        let is_plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let is_valid = is_plain && (16..=64).contains(&id.len());
        is_valid.then_some(Self(id)).ok_or("a result's id has 16 to 64 letters, digits and hyphens")
    }
}

/// A conversation that ended `completed` or `handoff`.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Result")]
pub struct ResultRecord {
    /// The conversation's id.
    pub id: String,
    /// The flow's id.
    pub flow: String,
    /// When it was kept, as an RFC 3339 time.
    pub at: String,
    /// The conversation's language tag.
    pub locale: String,
    pub outcome: Outcome,
    /// By step and field. A step in a repeat has a list, with one object for each pass.
    pub answers: Map,
    /// The flow's output.
    pub output: Map,
    /// Each answer that has a value, as the visitor saw it.
    pub rows: Vec<AnswerRow>,
    /// For a hand-over, the messages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<Vec<Said>>,
}

/// One answer.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct AnswerRow {
    /// The id of its step.
    pub step: String,
    /// The name of its field.
    pub field: String,
    pub label: String,
    pub value: Value,
    /// Its value in words.
    pub display: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sensitive: bool,
}

/// A result in its two forms.
pub struct ClearAndMasked {
    pub clear: ResultRecord,
    /// With no sensitive value anywhere.
    pub masked: ResultRecord,
}

impl ResultRecord {
    /// The result of a conversation that has ended in a way that gives one. `transcript` is asked for a hand-over.
    pub fn of(
        id: &str,
        at: String,
        conversation: &Conversation,
        transcript: impl FnOnce() -> Vec<Said>,
    ) -> Option<ClearAndMasked> {
        let transcript = (conversation.outcome() == Some(Outcome::Handoff)).then(transcript);
        let record = |disclosure| {
            let result = conversation.result(disclosure)?;
            Some(Self {
                id: id.to_owned(),
                flow: conversation.flow().id.clone(),
                at: at.clone(),
                locale: conversation.flow().locale.tag().to_owned(),
                outcome: result.outcome?,
                answers: result.answers,
                output: result.output,
                rows: result
                    .rows
                    .iter()
                    .filter(|view| !json::is_empty(&view.value))
                    .map(AnswerRow::new)
                    .collect(),
                transcript: transcript.clone(),
            })
        };
        let (clear, masked) = (record(Disclosure::Clear)?, record(Disclosure::Masked)?);
        Some(ClearAndMasked { clear, masked })
    }

    pub fn encode(&self) -> String {
        serde_json::json!(self).to_string()
    }

    pub fn decode(text: &str) -> Result<Self, Refusal> {
        serde_json::from_str(text).map_err(|cause| Refusal::internal("a stored result cannot be read", cause))
    }

    /// When it was kept, as `YYYY-MM-DD HH:MM:SS`.
    pub(super) fn time_in(&self, zone: Tz) -> String {
        let at = DateTime::parse_from_rfc3339(&self.at).unwrap_or_default();
        at.with_timezone(&zone).format("%F %T").to_string()
    }

    /// The output, with a line for each key.
    pub(super) fn output_text(&self, words: &Words) -> String {
        let line = |(name, value): (&String, &Value)| {
            words.line(name, &value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        };
        self.output.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    /// The transcript, with a line for each message.
    pub(super) fn transcript_text(&self, words: &Words) -> String {
        let line = |said: &Said| {
            words.line(if said.role == Role::User { words.visitor } else { words.assistant }, &said.text)
        };
        self.transcript.iter().flatten().map(line).collect::<Vec<_>>().join("\n")
    }
}

impl AnswerRow {
    fn new(view: &FieldView) -> Self {
        Self {
            step: step_of(view).to_owned(),
            field: view.name.clone(),
            label: view.label.clone(),
            value: view.value.clone(),
            display: view.display.clone().unwrap_or_default(),
            sensitive: view.sensitive,
        }
    }
}

/// The id of a field's step. In a repeat, a view adds the number of the pass after a dot.
pub(super) fn step_of(view: &FieldView) -> &str {
    view.step.split('.').next().unwrap_or_default()
}
