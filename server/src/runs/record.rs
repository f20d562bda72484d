//! A run as the store keeps it. These shapes are a stored format: keys may be added, and none changed.

use askback::flow::Flow;
use askback::json::{Map, Value};
use askback::{Channel, RunState, Setup, Usage};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::refusal::Refusal;
use crate::results::{Counted, Source};
use crate::secret;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    /// Unique to the run, and no secret: tools see it.
    pub id: String,
    pub flow_version: String,
    /// Whether a browser holds its token. Such a run takes no message by its `session_id`.
    pub webchat: bool,
    /// The visitor's zone.
    pub time_zone: Option<String>,
    /// Where the visitor came from, in a flow that keeps results.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    pub stage: Stage,
    /// Whether some of the snapshot's lists are kept apart, in pages.
    #[serde(default)]
    pub has_lists: bool,
    /// How many turns have been finished under this `session_id`.
    pub turns: u64,
    /// The request that began the latest turn.
    pub request: Option<Mark>,
    /// Whether that request has changed the run, but has had no reply.
    pub unanswered: bool,
    /// In a flow that keeps results, the last turn that its funnel has counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counted: Option<Counted>,
    /// Whether one of its answers has been approved.
    #[serde(default)]
    pub has_approval: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    Created(Opening),
    /// The core's snapshot, less its long lists.
    Started(Value),
}

/// What a run starts from.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    pub channel: Channel,
    pub user_id: Option<String>,
    pub inputs: Map,
    pub values: Map,
    /// Whether the inputs came from a link that anyone can write, and so count as a visitor's text.
    #[serde(default)]
    pub visitor_inputs: bool,
}

impl Opening {
    /// Without the values that are for none of the flow's fields. A page may pass all it knows to every flow.
    pub fn known_to(self, flow: &Flow) -> Self {
        Self { values: askback::known_values(flow, self.values), ..self }
    }

    pub fn setup(&self, id: &str, has_model: bool) -> Setup {
        let Self { channel, user_id, inputs, values, visitor_inputs } = self.clone();
        Setup { id: id.to_owned(), user_id, inputs, values, channel, has_model, visitor_inputs }
    }
}

impl Record {
    pub fn new(flow: &Flow, opening: Opening, webchat: bool) -> Self {
        Self {
            id: secret::random(),
            flow_version: flow.version().to_owned(),
            webchat,
            time_zone: None,
            source: None,
            stage: Stage::Created(opening.known_to(flow)),
            has_lists: false,
            turns: 0,
            request: None,
            unanswered: false,
            counted: None,
            has_approval: false,
        }
    }
}

/// Enough of a request to know it again.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    /// The digest of its `Idempotency-Key`.
    pub key: Option<String>,
    /// The digest of what it says.
    pub content: String,
}

/// What became of what a request said.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Receipt {
    /// It was taken, or there was nothing to take.
    Taken,
    /// It was left, since the caller had not been told where the run stands.
    Ignored,
    /// It was left, since its question had been answered by another.
    Overtaken,
}

/// What a run waits for between turns.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pending,
    AwaitingApproval,
    Completed,
    Failed,
}

impl From<RunState> for Status {
    fn from(state: RunState) -> Self {
        match state {
            RunState::Running | RunState::WaitingHuman => Self::Pending,
            RunState::AwaitingApproval => Self::AwaitingApproval,
            RunState::Completed => Self::Completed,
            RunState::Failed => Self::Failed,
        }
    }
}

/// Where a run stood after a request.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub receipt: Receipt,
    pub status: Status,
    /// The core's turn, as it was sent.
    pub turn: Value,
    pub usage: Usage,
    /// The length of the transcript. Keeping it whole with every reply would take quadratic space.
    pub said: usize,
}

pub fn encode(stored: &impl Serialize) -> Result<String, Refusal> {
    serde_json::to_string(stored).map_err(|cause| Refusal::internal("the run cannot be stored", cause))
}

pub fn decode<T: DeserializeOwned>(text: &str) -> Result<T, Refusal> {
    serde_json::from_str(text).map_err(|cause| Refusal::internal("the stored run cannot be read", cause))
}
