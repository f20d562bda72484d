//! `/opening`: the first turn of a conversation, worded by the server.

use std::sync::Arc;

use askback::Setup;
use askback::json::Map;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::{Extension, Json};
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::Deserialize;

use super::flows::open_flow;
use crate::catalog::Served;
use crate::guards::Client;
use crate::http::app::App;
use crate::http::body::{At, Sent, invalid};
use crate::http::first_turn::{OpeningReply, VisitorZone};
use crate::refusal::Refusal;

/// The visitor's language tag and IANA time zone.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Visitor {
    locale: Option<String>,
    time_zone: Option<String>,
}

/// What a conversation begins with.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OpeningRequest {
    /// The flow's inputs.
    inputs: Option<Map>,
    /// Whether the inputs come from a link that anyone could write. No address in them can then be clicked.
    #[serde(default)]
    visitor_inputs: bool,
    /// The values already known.
    values: Option<Map>,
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
        visitor_inputs: sent.visitor_inputs,
        values: sent.values.unwrap_or_default(),
        has_model: app.effects.has_model(),
        ..Setup::default()
    };
    let zone = zone.or_else(|| visitor.time_zone?.parse().ok()).unwrap_or(Tz::UTC);
    Ok(Json(OpeningReply::new(flow, &setup, VisitorZone::Known(zone))))
}
