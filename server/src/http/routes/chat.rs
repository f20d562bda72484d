//! The webchat channel: turns of a run that a browser holds by its token.

use std::sync::Arc;

use askback::json::{Map, Value};
use askback::{Channel, Message, Turn};
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::flows::open_flow;
use crate::guards::{Client, Payer};
use crate::http::app::App;
use crate::http::body::{At, IdempotencyKey, Sent};
use crate::http::stream;
use crate::progress::{NOBODY, Watcher};
use crate::refusal::{Code, Refusal};
use crate::results::Source;
use crate::runs::{Action, Answer, Opening, Receipt, Request, cursor};

/// With no `message`, `values` or `action`, a run that has started gives its waiting turn.
// Unknown keys are let through, since a newer widget may reach an older server.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChatRequest {
    /// The run's token. Without one, a run is created.
    token: Option<String>,
    /// The opening message, or a reply.
    message: Option<String>,
    /// The values already known, or a reply from a button or picker.
    values: Option<Map>,
    /// With `values`, the `step` of the answers that they change.
    step: Option<String>,
    /// One of the turn's `actions`.
    action: Option<askback::Action>,
    /// Goes on from the failed call, after an `error` that is `retryable`.
    #[serde(default)]
    retry: bool,
    /// The id of the turn that is answered. A reply to any but the open one is ignored.
    to: Option<String>,
    /// The flow's inputs, for a new run.
    #[serde(default)]
    inputs: Map,
    /// Whether they came from a link that anyone can write, and so count as a visitor's text.
    #[serde(default)]
    visitor_inputs: bool,
    /// The visitor's IANA time zone.
    time_zone: Option<String>,
    /// The visitor's language tag. A run that starts takes the nearest of the flow's `locales`.
    locale: Option<String>,
    /// Where the visitor came from, for the result of a run that starts.
    source: Option<Source>,
    /// The last reply's `cursor`, or an empty one at first. The reply then leaves out the messages up to it.
    cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChatReply {
    /// The secret that names the run.
    token: String,
    #[schemars(with = "Turn")]
    turn: Value,
    /// The published messages so far, less the first `transcriptFrom`.
    transcript: Vec<Message>,
    /// How many messages were left out. It is there if the request had a `cursor`.
    #[serde(skip_serializing_if = "Option::is_none")]
    transcript_from: Option<usize>,
    /// For the next request. It is there if this one had a `cursor`.
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<String>,
    /// Whether the flow has a sensitive field, so that a page keeps nothing typed in lasting storage.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_sensitive_fields: bool,
}

pub async fn turn(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Extension(client): Extension<Client>,
    Extension(payer): Extension<Payer>,
    IdempotencyKey(key): IdempotencyKey,
    headers: HeaderMap,
    Sent(sent): Sent<ChatRequest>,
) -> Result<Response, Refusal> {
    app.guards.turns.admit(client)?;
    let served = &open_flow(&app, &id)?;
    let action = Action::of_user(sent.message, sent.values, sent.step, sent.action, sent.retry)?;
    let is_tokenless = sent.token.is_none();
    let ticket = match sent.token {
        Some(token) => app.runs.redeem(served, token).await?,
        None if !served.flow.public => {
            return Err(Refusal::new(
                Code::NotPublic,
                "this flow runs in the browser, or under a token from /sessions",
            ));
        }
        None => {
            app.guards.runs.admit(client)?;
            let opening = Opening {
                channel: Channel::Webchat,
                user_id: None,
                inputs: sent.inputs,
                values: Map::new(),
                visitor_inputs: sent.visitor_inputs,
            };
            app.runs.issue(served, opening, key.as_deref(), &payer).await?
        }
    };
    // A browser may know a newer zone than this server does, which is no reason to turn its visitor away.
    let zone = sent.time_zone.and_then(|name| name.parse().ok());
    let served = served.clone();
    let turn = move |watcher: Watcher| async move {
        let request = Request {
            action,
            to: sent.to,
            key,
            zone,
            locale: sent.locale,
            source: sent.source,
            opening: None,
            is_tokenless,
            payer,
            watcher: watcher.clone(),
        };
        let Answer { outcome, mut transcript } = app.runs.submit(&served, ticket.session_id, request).await?;
        if outcome.receipt != Receipt::Taken {
            watcher.ignored();
        }
        let transcript_from = sent.cursor.map(|cursor| cursor::held(&transcript, &cursor));
        let cursor = transcript_from.map(|_| cursor::after(&transcript));
        let transcript = transcript.split_off(transcript_from.unwrap_or(0));
        let has_sensitive_fields = served.flow.has_sensitive_fields();
        Ok(ChatReply {
            token: ticket.token,
            turn: outcome.turn,
            transcript,
            transcript_from,
            cursor,
            has_sensitive_fields,
        })
    };
    if stream::is_wanted(&headers) {
        stream::respond(turn).await
    } else {
        Ok(Json(turn(NOBODY.clone()).await?).into_response())
    }
}
