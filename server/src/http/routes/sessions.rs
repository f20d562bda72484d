//! A backend's view of runs: creating one for a browser, finding, reading and erasing them.

use std::sync::Arc;

use askback::json::{Map, Value};
use askback::{Channel, Effect, Failure, RunState, Said, StepRecord, Usage};
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::{Extension, Json};
use chrono::{DateTime, SecondsFormat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::flows::open_flow;
use crate::guards::Payer;
use crate::http::app::App;
use crate::http::body::{At, IdempotencyKey, Sent, invalid};
use crate::metrics::wire_name;
use crate::refusal::Refusal;
use crate::runs::{Opening, unknown_run};
use crate::store::RunKey;

const LISTED: i64 = 1000;

/// 1 to 200 characters, none of them a control character.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct SessionId(pub String);

impl TryFrom<String> for SessionId {
    type Error = &'static str;

    fn try_from(id: String) -> Result<Self, Self::Error> {
        let is_valid = (1..=200).contains(&id.chars().count()) && !id.contains(char::is_control);
        is_valid.then_some(Self(id)).ok_or("a session_id has 1 to 200 characters, and no control character")
    }
}

/// What the site's backend knows of a visitor. A browser cannot change it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSession {
    user_id: Option<String>,
    #[serde(default)]
    inputs: Map,
    /// The values already known.
    #[serde(default)]
    values: Map,
}

#[derive(Serialize, JsonSchema)]
pub struct CreatedSession {
    /// For the visitor's browser.
    token: String,
    /// For the backend. It is also the run's `sys.conversation_id`.
    session_id: String,
}

pub async fn create(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Extension(payer): Extension<Payer>,
    IdempotencyKey(key): IdempotencyKey,
    Sent(sent): Sent<NewSession>,
) -> Result<Json<CreatedSession>, Refusal> {
    let opening = Opening {
        channel: Channel::Webchat,
        user_id: sent.user_id,
        inputs: sent.inputs,
        values: sent.values,
        visitor_inputs: false,
    };
    let ticket = app.runs.issue(&open_flow(&app, &id)?, opening, key.as_deref(), &payer).await?;
    Ok(Json(CreatedSession { token: ticket.token, session_id: ticket.session_id }))
}

#[derive(Deserialize)]
pub struct Filter {
    state: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Sessions {
    sessions: Vec<ListedSession>,
}

#[derive(Serialize, JsonSchema)]
struct ListedSession {
    session_id: String,
    /// Its last activity, as an RFC 3339 time.
    active_at: String,
}

pub async fn list(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    filter: Result<Query<Filter>, QueryRejection>,
) -> Result<Json<Sessions>, Refusal> {
    use RunState::*;
    let states = [Running, WaitingHuman, AwaitingApproval, Completed, Failed].map(|state| wire_name(&state));
    let state = filter.ok().map(|Query(filter)| filter.state).filter(|state| states.contains(state));
    let state = state.ok_or_else(|| invalid(format!("give ?state= and one of {}", states.join(", "))))?;
    let listed = app.store.list(&app.catalog.get(&id)?.flow.id, &state, LISTED).await?;
    let sessions = listed.into_iter().map(|(session_id, millis)| {
        let active_at = DateTime::from_timestamp_millis(millis).unwrap_or_default();
        ListedSession { session_id, active_at: active_at.to_rfc3339_opts(SecondsFormat::Millis, true) }
    });
    Ok(Json(Sessions { sessions: sessions.collect() }))
}

/// A run, as it was last committed.
#[derive(Serialize, JsonSchema)]
pub struct Session {
    state: RunState,
    steps: Vec<StepRecord>,
    /// The messages, without refused answers.
    history: Vec<Said>,
    usage: Usage,
    /// Names the turn at which the run waits or has ended, for `to`.
    #[serde(skip_serializing_if = "Option::is_none")]
    turn_id: Option<String>,
    /// The answer that awaits approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    held_answer: Option<Value>,
    /// The flow's output, once it has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Map>,
    /// Why the run failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<Failure>,
}

pub async fn read(
    State(app): State<Arc<App>>,
    At((id, SessionId(session_id))): At<(String, SessionId)>,
    Extension(payer): Extension<Payer>,
) -> Result<Json<Session>, Refusal> {
    let run = app.runs.read(&app.catalog.get(&id)?, &session_id, &payer).await?;
    let (turn, held_answer) = match run.effect() {
        Some(Effect::Turn { turn }) => (Some(turn), None),
        Some(Effect::Approval { answer, turn }) => (Some(turn), Some(answer)),
        _ => (None, None),
    };
    let (turn_id, values) = turn.map(|turn| (turn.id, turn.output)).unzip();
    Ok(Json(Session {
        state: run.state(),
        steps: run.steps(),
        history: run.history(),
        usage: run.usage(),
        turn_id,
        held_answer,
        values: values.flatten(),
        failure: run.failure().cloned(),
    }))
}

pub async fn erase(
    State(app): State<Arc<App>>,
    At((id, SessionId(session_id))): At<(String, SessionId)>,
) -> Result<StatusCode, Refusal> {
    // The catalog is not asked: a run of a flow that is no longer served must still be erasable.
    let erased = !id.contains('\0') && app.store.erase(&RunKey { flow_id: id, session_id }).await?;
    erased.then_some(StatusCode::NO_CONTENT).ok_or_else(unknown_run)
}
