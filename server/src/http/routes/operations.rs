//! What a load balancer and a monitor ask.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use schemars::JsonSchema;
use serde::Serialize;

use crate::http::app::App;
use crate::metrics::METRICS;
use crate::refusal::Refusal;

pub const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

#[derive(Serialize, JsonSchema)]
pub struct Health {
    ok: bool,
}

pub async fn health(State(app): State<Arc<App>>) -> Result<Json<Health>, Refusal> {
    app.store.check().await?;
    Ok(Json(Health { ok: true }))
}

pub async fn metrics() -> impl IntoResponse {
    ([(CONTENT_TYPE, OPEN_METRICS)], METRICS.text())
}
