//! The routes that store nothing: a flow's description, its model tasks, and the check of its values.

use std::sync::Arc;

use askback::Verdict;
use askback::flow::Description;
use askback::json::Map;
use askback::moment::Moment;
use askback::task::{Task, TaskOutput};
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::{Extension, Json};
use chrono::DateTime;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::catalog::Served;
use crate::clock;
use crate::guards::{Client, Payer};
use crate::http::app::App;
use crate::http::body::{At, Sent, invalid};
use crate::refusal::{Code, Refusal};

/// A flow, unless it is closed to browsers.
pub fn open_flow(app: &App, id: &str) -> Result<Served, Refusal> {
    let served = app.catalog.get(id)?;
    if !served.is_open_to_browsers() {
        return Err(Refusal::new(
            Code::NotPublic,
            "this flow is closed to browsers; give it \"public\": true",
        ));
    }
    Ok(served)
}

/// The version of a flow that a conversation in a browser began with, while it may be used; else the served one.
pub async fn flow_at(app: &App, id: &str, version: &str) -> Result<Served, Refusal> {
    match app.versions.get(&app.catalog.get(id)?, version).await? {
        Some(served) if !served.flow.runs_on_server() => Ok(served),
        _ => open_flow(app, id),
    }
}

#[derive(Default, Deserialize)]
pub struct Wanted {
    version: Option<String>,
    locale: Option<String>,
}

pub async fn describe(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    wanted: Result<Query<Wanted>, QueryRejection>,
) -> Result<Json<Description>, Refusal> {
    let Query(Wanted { version, locale }) = wanted.unwrap_or_default();
    let served = match version {
        Some(version) => flow_at(&app, &id, &version).await?,
        None => open_flow(&app, &id)?,
    };
    Ok(Json(served.flow.in_locale(&locale.unwrap_or_default()).describe(app.effects.has_model())))
}

pub async fn task(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Extension(client): Extension<Client>,
    Extension(payer): Extension<Payer>,
    Sent(mut task): Sent<Task>,
) -> Result<Json<TaskOutput>, Refusal> {
    app.guards.tasks.admit(client)?;
    let Served { flow, zone } = &flow_at(&app, &id, &task.flow_version).await?;
    // A task of any other version is refused as `flow_changed` below.
    if flow.runs_on_server() && flow.version() == task.flow_version {
        return Err(Refusal::new(
            Code::InvalidTask,
            "this flow runs on the server, which makes its own tasks",
        ));
    }
    let claimed = task.now.as_deref().and_then(Moment::parse).and_then(Moment::whole);
    let now = claimed.map_or_else(|| clock::now(*zone), |claimed| clock::now_near(*zone, claimed));
    task.now = Some(Moment::from(now).text());
    let (result, _) = app.effects.task(flow, &task, &payer).await?;
    // What grounding took out is any text of the model's, which is not for whoever calls this route.
    Ok(Json(TaskOutput { dropped: Vec::new(), ..result }))
}

/// Values to check.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Verification {
    /// The id of the questioner step.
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
    let Served { flow, zone } = &app.catalog.get(&id)?;
    let now = match sent.now.as_deref().map(DateTime::parse_from_rfc3339) {
        None => clock::now(*zone),
        Some(Ok(now)) => zone.map_or(now.naive_local(), |zone| now.with_timezone(&zone).naive_local()),
        Some(Err(_)) => return Err(invalid("now: give an RFC 3339 time, such as 2026-03-08T09:00:00+08:00")),
    };
    Ok(Json(askback::verify(flow, &sent.step, &sent.values, &sent.inputs, now)?))
}
