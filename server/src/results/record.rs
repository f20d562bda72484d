//! A result, as it is stored, listed and delivered. This is a stored format: keys may be added, and none changed.

use std::collections::HashMap;

use askback::flow::{Flow, UploadedFile};
use askback::json::{self, Map, Value};
use askback::{Collected, FieldView, Outcome, Remark, Role, Said};
use chrono::DateTime;
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::source::Source;
use super::words::{Words, indented};
use crate::files::Links;
use crate::refusal::Refusal;
use crate::secret;

/// The id of a result or of a conversation: 16 to 64 letters, digits and hyphens.
#[derive(Clone, Deserialize, JsonSchema)]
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

/// How a result's conversation ended, if it has.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ResultOutcome {
    Completed,
    /// The visitor asked for a person.
    Handoff,
    /// The visitor could not go on, and sent what they had given.
    Incomplete,
    /// The answers so far, in a flow with `results.partial`.
    Unfinished,
}

impl ResultOutcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Completed => "completed",
            Self::Handoff => "handoff",
            Self::Incomplete => "incomplete",
            Self::Unfinished => "unfinished",
        }
    }
}

/// What a visitor gave in one conversation.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Result")]
pub struct ResultRecord {
    /// For a conversation's first result, it is the conversation's id.
    pub id: String,
    #[serde(default)]
    pub conversation_id: String,
    /// The id of the conversation's result before this one, if it was finished again with other answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<String>,
    /// The flow's id.
    pub flow: String,
    /// When it was kept, as an RFC 3339 time.
    pub at: String,
    /// The conversation's language tag.
    pub locale: String,
    /// The IANA zone that the dates and times in its answers are in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
    pub outcome: ResultOutcome,
    /// By step and field. A step in a repeat has a list, with one object for each pass.
    pub answers: Map,
    /// The flow's output.
    pub output: Map,
    /// Each answer that has a value, as the visitor saw it.
    pub rows: Vec<AnswerRow>,
    /// The replies that said more than the values which were taken from them.
    #[serde(default)]
    pub remarks: Vec<Remark>,
    /// The flow's inputs.
    #[serde(default)]
    pub inputs: Map,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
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
    /// Which time its step ran, from 1, if it ran several times.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pass: Option<usize>,
    pub label: String,
    pub value: Value,
    /// Its value in words.
    pub display: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sensitive: bool,
}

/// What the server knows of a conversation beside its answers.
#[derive(Clone)]
pub struct Circumstances {
    pub conversation_id: String,
    /// The zone of the conversation's clock, if it is known.
    pub zone: Option<Tz>,
    pub source: Option<Source>,
    /// For a hand-over, the messages.
    pub transcript: Option<Vec<Said>>,
}

impl ResultRecord {
    /// A conversation's first result, with no time yet.
    pub fn new(flow: &Flow, collected: Collected, circumstances: Circumstances) -> Self {
        let Circumstances { conversation_id, zone, source, transcript } = circumstances;
        let rows = collected.rows.iter().filter(|view| !json::is_empty(&view.value));
        let mut record = Self {
            id: conversation_id.clone(),
            conversation_id,
            replaces: None,
            flow: flow.id.clone(),
            at: String::new(),
            locale: flow.locale.tag().to_owned(),
            time_zone: zone.map(|zone| zone.name().to_owned()),
            outcome: match collected.outcome {
                None => ResultOutcome::Unfinished,
                Some(Outcome::Completed) => ResultOutcome::Completed,
                Some(Outcome::Handoff) => ResultOutcome::Handoff,
                Some(_) => ResultOutcome::Incomplete,
            },
            rows: rows.map(AnswerRow::new).collect(),
            answers: collected.answers,
            output: collected.output,
            remarks: collected.remarks,
            inputs: collected.inputs,
            source,
            transcript,
        };
        record.number_passes();
        record
    }

    /// This result with a `url` in each of its files. Links expire, so they are never stored.
    pub fn with_links(mut self, links: &Links) -> Self {
        let rows = self.rows.iter_mut().map(|row| &mut row.value);
        for value in self.answers.values_mut().chain(self.output.values_mut()).chain(rows) {
            links.add_to(&self.flow, value);
        }
        self
    }

    pub fn encode(&self) -> String {
        serde_json::json!(self).to_string()
    }

    pub fn decode(text: &str) -> Result<Self, Refusal> {
        let mut record: Self = serde_json::from_str(text)
            .map_err(|cause| Refusal::internal("a stored result cannot be read", cause))?;
        // Records from before store migration 5 have neither this nor their rows' passes.
        if record.conversation_id.is_empty() {
            record.conversation_id.clone_from(&record.id);
            record.number_passes();
        }
        Ok(record)
    }

    /// Gives each row of a list the place of its value in `answers`.
    fn number_passes(&mut self) {
        let mut rows_by_field: HashMap<(String, String), Vec<&mut AnswerRow>> = HashMap::new();
        for row in &mut self.rows {
            rows_by_field.entry((row.step.clone(), row.field.clone())).or_default().push(row);
        }
        for ((step, field), rows) in rows_by_field {
            let passes = self.answers.get(&step).and_then(Value::as_array).filter(|passes| passes.len() > 1);
            let is_answered = |(pass, _): &(&Value, usize)| !json::is_empty(&pass[&field]);
            let answered: Vec<_> = passes.into_iter().flatten().zip(1..).filter(is_answered).collect();
            // A repeat that tries until something holds has a row for its last attempt alone, and is no list.
            if answered.len() == rows.len() {
                rows.into_iter().zip(answered).for_each(|(row, (_, number))| row.pass = Some(number));
            }
        }
    }

    /// The same for two results of one conversation that ended alike, with the same answers.
    pub fn answers_digest(&self) -> String {
        let answers = serde_json::json!(self.answers).to_string();
        secret::digest(&["answers", &self.conversation_id, self.outcome.name(), &answers])
    }

    /// When it was kept, as `YYYY-MM-DD HH:MM:SS`.
    pub(super) fn time_in(&self, zone: Tz) -> String {
        let at = DateTime::parse_from_rfc3339(&self.at).unwrap_or_default();
        at.with_timezone(&zone).format("%F %T").to_string()
    }

    /// The remarks, each on a line of its own.
    pub(super) fn remarks_text(&self) -> String {
        self.remarks.iter().map(|remark| indented(&remark.text)).collect::<Vec<_>>().join("\n")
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
    /// The files that it holds.
    pub fn files(&self) -> impl Iterator<Item = UploadedFile> {
        json::items(&self.value).iter().filter_map(UploadedFile::of)
    }

    /// Its value in words, with each file on a line of its own, before its link.
    pub(super) fn text(&self) -> String {
        let line = |file: &Value| Some(format!("{} {}", file["name"].as_str()?, file["url"].as_str()?));
        let lines: Option<Vec<String>> = json::items(&self.value).iter().map(line).collect();
        lines.map_or_else(|| self.display.clone(), |lines| lines.join("\n"))
    }

    fn new(view: &FieldView) -> Self {
        Self {
            step: step_of(view).to_owned(),
            field: view.name.clone(),
            pass: None,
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
