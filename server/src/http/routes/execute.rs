//! The API channel, and the approval of held answers.

use std::sync::Arc;

use askback::json::{Map, Value};
use askback::{Channel, Usage};
use axum::extract::State;
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::sessions::SessionId;
use crate::clock;
use crate::guards::Payer;
use crate::http::app::App;
use crate::http::body::{At, IdempotencyKey, Sent, invalid};
use crate::progress::NOBODY;
use crate::refusal::{Code, Refusal};
use crate::runs::{Action, Opening, Outcome, Receipt, Request, Status};

/// A message for a session. `channel`, `inputs` and `user_id` count only when a run starts.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Execution {
    /// The caller's name for the conversation. A finished one starts a new run.
    session_id: SessionId,
    #[serde(default)]
    payload: Payload,
    /// Default: `api`.
    channel: Option<Channel>,
    inputs: Option<Map>,
    /// The values already known; later, with no `user_message`, a reply that needs no reading.
    values: Option<Map>,
    /// With `values`, the earlier step whose answers they change.
    step: Option<String>,
    /// What the user does in place of answering.
    action: Option<askback::Action>,
    /// Goes on from the failed call, after a `failure` that is `retryable`.
    #[serde(default)]
    retry: bool,
    user_id: Option<String>,
    /// The user's IANA time zone. Default: UTC.
    time_zone: Option<String>,
    /// The user's language tag. A run that starts takes the nearest of the flow's `locales`.
    locale: Option<String>,
    /// The `turn_id` that is answered. An answer to any but the open turn is refused.
    to: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Payload {
    /// The opening message, or a reply. Without one, a run under way gives its open question.
    user_message: Option<String>,
}

/// Where a run stands after a request.
#[derive(Serialize, JsonSchema)]
pub struct Progress {
    status: Status,
    session_id: String,
    /// Names this turn, for `to`.
    #[schemars(with = "String")]
    turn_id: Value,
    output: Output,
    /// How the conversation ended, once it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<askback::Outcome>")]
    outcome: Option<Value>,
    /// The run's model calls and tokens so far.
    usage: Usage,
    /// Present if the request's message was not taken, because the run was not waiting for it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    ignored: bool,
    /// Why the run failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<askback::TurnError>")]
    failure: Option<Value>,
}

#[derive(Serialize, JsonSchema)]
struct Output {
    /// What to show the user. While pending, the last is the question.
    #[schemars(with = "Vec<String>")]
    messages: Value,
    /// The flow's output, once it has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Map>")]
    values: Option<Value>,
}

pub async fn turn(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Extension(payer): Extension<Payer>,
    IdempotencyKey(key): IdempotencyKey,
    Sent(sent): Sent<Execution>,
) -> Result<Json<Progress>, Refusal> {
    let zone = sent.time_zone.as_deref().map(clock::zone).transpose();
    let opening = Opening {
        channel: sent.channel.unwrap_or(Channel::Api),
        user_id: sent.user_id,
        inputs: sent.inputs.unwrap_or_default(),
        values: sent.values.clone().unwrap_or_default(),
        visitor_inputs: false,
    };
    let request = Request {
        action: Action::of_user(sent.payload.user_message, sent.values, sent.step, sent.action, sent.retry)?,
        to: sent.to,
        key,
        zone: zone.map_err(|cause| invalid(format!("time_zone: {cause}")))?,
        locale: sent.locale,
        opening: Some(opening),
        source: None,
        is_tokenless: false,
        payer,
        watcher: NOBODY.clone(),
    };
    submit(&app, &id, sent.session_id, request).await
}

/// A decision on a held answer.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Approval {
    /// True publishes the answer; false rejects it.
    approved: bool,
    /// The `turn_id` at which the answer was held.
    to: Option<String>,
}

pub async fn approve(
    State(app): State<Arc<App>>,
    At((id, session_id)): At<(String, SessionId)>,
    Extension(payer): Extension<Payer>,
    IdempotencyKey(key): IdempotencyKey,
    Sent(sent): Sent<Approval>,
) -> Result<Json<Progress>, Refusal> {
    let request = Request {
        action: Action::Approve(sent.approved),
        to: sent.to,
        key,
        zone: None,
        locale: None,
        opening: None,
        source: None,
        is_tokenless: false,
        payer,
        watcher: NOBODY.clone(),
    };
    submit(&app, &id, session_id, request).await
}

async fn submit(
    app: &App,
    id: &str,
    SessionId(session_id): SessionId,
    request: Request,
) -> Result<Json<Progress>, Refusal> {
    let answer = app.runs.submit(&app.catalog.get(id)?, session_id.clone(), request).await?;
    let Outcome { receipt, status, mut turn, usage, .. } = answer.outcome;
    if receipt == Receipt::Overtaken {
        let message = "that turn has been answered already, so this request was not taken";
        return Err(Refusal::new(Code::AlreadyAnswered, message));
    }
    let [turn_id, messages, values, failure, outcome] =
        ["id", "messages", "output", "error", "outcome"].map(|key| turn[key].take());
    let present = |value: Value| (!value.is_null()).then_some(value);
    let output = Output { messages, values: present(values) };
    let ignored = receipt == Receipt::Ignored;
    let (outcome, failure) = (present(outcome), present(failure));
    Ok(Json(Progress { status, session_id, turn_id, output, outcome, usage, ignored, failure }))
}
