//! The routes that store nothing: a flow's description, its model tasks, and the check of its values.

use std::sync::Arc;

use askback::Verdict;
use askback::flow::Description;
use askback::json::Map;
use askback::moment::Moment;
use askback::task::{Task, TaskResult};
use axum::extract::State;
use axum::{Extension, Json};
use chrono::DateTime;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::catalog::Served;
use crate::clock;
use crate::guards::Client;
use crate::http::App;
use crate::http::body::{At, Sent, invalid};
use crate::refusal::{Code, Refusal};

/// A flow, unless it is closed to browsers.
pub fn open_flow<'a>(app: &'a App, id: &str) -> Result<&'a Served, Refusal> {
    let served = app.catalog.get(id)?;
    if served.flow.runs_on_server() && !served.flow.public {
        return Err(Refusal::new(
            Code::NotPublic,
            "this flow is closed to browsers; give it \"public\": true",
        ));
    }
    Ok(served)
}

pub async fn describe(State(app): State<Arc<App>>, At(id): At<String>) -> Result<Json<Description>, Refusal> {
    Ok(Json(open_flow(&app, &id)?.flow.describe(app.effects.has_model())))
}

pub async fn task(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Extension(client): Extension<Client>,
    Sent(mut task): Sent<Task>,
) -> Result<Json<TaskResult>, Refusal> {
    app.guards.tasks.admit(client)?;
    let Served { flow, zone } = open_flow(&app, &id)?;
    if flow.runs_on_server() {
        return Err(Refusal::new(
            Code::InvalidTask,
            "this flow runs on the server, which makes its own tasks",
        ));
    }
    let claimed = task.now.as_deref().and_then(Moment::parse).and_then(Moment::whole);
    let now = claimed.map_or_else(|| clock::now(*zone), |claimed| clock::now_near(*zone, claimed));
    task.now = Some(Moment::from(now).text());
    let (result, _) = app.effects.task(flow, &task).await?;
    Ok(Json(result))
}

/// Values to check.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Verification {
    /// The id of the questioner step.
    #[serde(alias = "stepId", alias = "step_id")]
    step: String,
    values: Map,
    /// The flow's inputs.
    #[serde(default)]
    inputs: Map,
    /// An RFC 3339 time with offset. Default: the server's, in the flow's zone or else UTC.
    now: Option<String>,
}

pub async fn verify(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Sent(sent): Sent<Verification>,
) -> Result<Json<Verdict>, Refusal> {
    let Served { flow, zone } = app.catalog.get(&id)?;
    let now = match sent.now.as_deref().map(DateTime::parse_from_rfc3339) {
        None => clock::now(*zone),
        Some(Ok(now)) => zone.map_or(now.naive_local(), |zone| now.with_timezone(&zone).naive_local()),
        Some(Err(_)) => return Err(invalid("now: give an RFC 3339 time, such as 2026-03-08T09:00:00+08:00")),
    };
    Ok(Json(askback::verify(flow, &sent.step, &sent.values, &sent.inputs, now)?))
}
