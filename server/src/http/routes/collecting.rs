//! What a flow that runs in the browser sends to the server: its result, and its turns for the funnel.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::flows::flow_at;
use crate::catalog::Served;
use crate::guards::{Client, Payer};
use crate::http::app::App;
use crate::http::body::{At, Sent, invalid};
use crate::refusal::{Code, Refusal};
use crate::results::{FunnelPlace, Posted, Standing, keeps_none};

/// The largest report of a turn. It holds only names.
const TURN_BYTES: usize = 32 * 1024;

/// The flow as a page had it. If that version has expired, the present one is the next best.
async fn pages_flow(app: &App, id: &str, version: &str) -> Result<Served, Refusal> {
    let served = flow_at(app, id, version).await?;
    if served.flow.results.is_none() {
        return Err(keeps_none());
    }
    if served.flow.runs_on_server() {
        return Err(invalid("this flow runs on the server, which keeps its results and its counts itself"));
    }
    Ok(served)
}

#[derive(Serialize, JsonSchema)]
pub struct AcceptedResult {
    id: String,
}

pub async fn result(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Extension(client): Extension<Client>,
    Extension(payer): Extension<Payer>,
    Sent(mut posted): Sent<Posted>,
) -> Result<Json<AcceptedResult>, Refusal> {
    app.results.result_rate.admit(client)?;
    payer.admit_write()?;
    let served = pages_flow(&app, &id, &posted.flow_version).await?;
    let (result_id, is_pages_version) = (posted.id.0.clone(), served.flow.version() == posted.flow_version);
    let transcript = std::mem::take(&mut posted.transcript);
    // A flow's patterns and templates may take a while, and other requests must not wait for them.
    let conversation = tokio::task::spawn_blocking(move || posted.recompute(&served))
        .await
        .map_err(|cause| Refusal::internal("the answers could not be checked", cause))?
        .map_err(|refusal| if is_pages_version { refusal } else { flow_changed(&refusal) })?;
    // The owner may have stopped keeping results since the conversation began, which is no fault of its visitor.
    if let Some(flow) = app.results.flow(&id) {
        let result = flow.new_result(&result_id, &conversation, || transcript);
        let result = result.ok_or_else(|| invalid("these answers do not complete the flow"))?;
        app.store.keep_result(&result).await?;
        payer.wrote(result.bytes());
        flow.wake_outbox();
    }
    Ok(Json(AcceptedResult { id: result_id }))
}

fn flow_changed(refusal: &Refusal) -> Refusal {
    Refusal::new(Code::FlowChanged, format!("the flow has changed, and now {}", refusal.message))
}

/// One turn of a conversation.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CountedTurn {
    flow_version: String,
    /// Absent for the first turn.
    before: Option<Standing>,
    after: Standing,
}

pub async fn turn(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Extension(client): Extension<Client>,
    Sent(turn): Sent<CountedTurn, TURN_BYTES>,
) -> Result<StatusCode, Refusal> {
    app.results.count_rate.admit(client)?;
    let served = pages_flow(&app, &id, &turn.flow_version).await?;
    let known: BTreeSet<FunnelPlace> = FunnelPlace::all(&served.flow).into_iter().collect();
    if !turn.before.iter().chain([&turn.after]).flat_map(Standing::places).all(|place| known.contains(place))
    {
        return Err(invalid("the turn names a step or a field that the flow does not have"));
    }
    if let Some(flow) = app.results.flow(&id) {
        app.results.count(&flow, turn.before.as_ref(), &turn.after);
    }
    Ok(StatusCode::NO_CONTENT)
}
