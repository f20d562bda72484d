//! The model, lent to the preview. A previewed flow runs in the browser, so nothing here can reach a tool's
//! address or an environment variable.

use std::sync::Arc;

use askback::agent::{AssistantMessage, ModelRequest};
use askback::flow::Flow;
use askback::json::Value;
use askback::limits;
use askback::task::Task;
use axum::extract::State;
use axum::response::IntoResponse;
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::guards::Payer;
use crate::http::app::App;
use crate::http::body::Sent;
use crate::refusal::Refusal;

const BODY_BYTES: usize = limits::FLOW_BYTES + limits::REQUEST_BYTES;

/// A task with its flow. The task's `now` is kept, since a designer sets the clock by hand.
#[derive(Deserialize, JsonSchema)]
pub struct PreviewTask {
    /// The whole flow file.
    flow: Value,
    task: Task,
}

pub async fn task(
    State(app): State<Arc<App>>,
    Extension(payer): Extension<Payer>,
    Sent(sent): Sent<PreviewTask, BODY_BYTES>,
) -> Result<impl IntoResponse, Refusal> {
    let (result, tokens) = app.effects.task(&Flow::from_value(sent.flow)?, &sent.task, &payer).await?;
    Ok(([("askback-tokens", tokens.to_string())], Json(result)))
}

#[derive(Serialize, JsonSchema)]
pub struct ModelReply {
    message: AssistantMessage,
    tokens: u64,
}

pub async fn model(
    State(app): State<Arc<App>>,
    Extension(payer): Extension<Payer>,
    Sent(request): Sent<ModelRequest, BODY_BYTES>,
) -> Result<Json<ModelReply>, Refusal> {
    let (message, tokens) = app.effects.converse(&request, &payer).await?;
    Ok(Json(ModelReply { message, tokens }))
}
