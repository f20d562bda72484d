//! The first turn of a conversation, which a widget shows while its wasm is on the way. Nothing is stored, and no
//! model or tool is called.

use std::sync::Arc;

use askback::flow::{Build, Flow};
use askback::json::Map;
use askback::{Conversation, Effect, Input, Setup, Turn, TurnState};
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::{Extension, Json};
use chrono::{NaiveDateTime, TimeDelta};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::flows::open_flow;
use crate::catalog::Served;
use crate::clock;
use crate::guards::Client;
use crate::http::app::App;
use crate::http::body::{At, Sent, invalid};
use crate::refusal::Refusal;

/// How long a widget may keep the answer before it shows it.
const KEPT_FOR: TimeDelta = TimeDelta::seconds(61);

/// The visitor's language tag and IANA time zone.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Visitor {
    locale: Option<String>,
    time_zone: Option<String>,
}

/// What a conversation begins with.
#[derive(Default, Deserialize, JsonSchema)]
pub struct OpeningRequest {
    /// The flow's inputs.
    inputs: Option<Map>,
    /// The values already known.
    values: Option<Map>,
}

#[derive(Serialize, JsonSchema)]
pub struct OpeningReply {
    /// The wasm build that the browser needs.
    build: Build,
    /// The language tag that the conversation will have.
    locale: String,
    /// The first turn, unless it needs a model or a tool, shows the time or the conversation's id, or ends the flow.
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<Turn>,
}

pub async fn plain(
    app: State<Arc<App>>,
    id: At<String>,
    client: Extension<Client>,
    visitor: Result<Query<Visitor>, QueryRejection>,
) -> Result<Json<OpeningReply>, Refusal> {
    with_inputs(app, id, client, visitor, Sent(OpeningRequest::default())).await
}

pub async fn with_inputs(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Extension(client): Extension<Client>,
    visitor: Result<Query<Visitor>, QueryRejection>,
    Sent(sent): Sent<OpeningRequest>,
) -> Result<Json<OpeningReply>, Refusal> {
    app.guards.openings.admit(client)?;
    let Query(visitor) = visitor.map_err(|rejection| invalid(rejection.body_text()))?;
    let Served { flow, zone } = open_flow(&app, &id)?;
    let flow = &flow.in_locale(&visitor.locale.unwrap_or_default());
    let setup = Setup {
        inputs: sent.inputs.unwrap_or_default(),
        values: sent.values.unwrap_or_default(),
        has_model: app.effects.has_model(),
        ..Setup::default()
    };
    let now = clock::now(zone.or_else(|| visitor.time_zone?.parse().ok()));
    let description = flow.describe(setup.has_model);
    let turn = lasting_first_turn(flow, &setup, now);
    Ok(Json(OpeningReply { build: description.build, locale: description.locale, turn }))
}

/// The first turn, if a conversation with another id that began a little later would look the same.
fn lasting_first_turn(flow: &Arc<Flow>, setup: &Setup, now: NaiveDateTime) -> Option<Turn> {
    let first_turn = |id: String, now| {
        let mut conversation = Conversation::new(flow.clone(), Setup { id, ..setup.clone() }).ok()?;
        match conversation.handle(Input::Start { message: None }, now).ok()? {
            Effect::Turn { turn } if turn.state != TurnState::Done => Some(turn),
            _ => None,
        }
    };
    let turn = first_turn("0".repeat(32), now)?;
    let later = first_turn("f".repeat(32), now + KEPT_FOR)?;
    (turn.messages == later.messages && turn.suggestions == later.suggestions).then_some(turn)
}
