//! What a flow that runs in the browser sends to the server: its result, its unfinished answers, and its turns for the funnel.

use std::collections::BTreeSet;
use std::sync::Arc;

use askback::Conversation;
use askback::flow::UploadedFile;
use askback::limits::RESULT_BYTES;
use axum::extract::{FromRequest, Request, State};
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
use crate::results::{Circumstances, Draft, FunnelPlace, Posted, Standing, keeps_none, rfc3339};
use crate::store::time;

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
    /// The id of the conversation's newest result.
    id: String,
}

pub async fn result(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Extension(client): Extension<Client>,
    Extension(payer): Extension<Payer>,
    request: Request,
) -> Result<Json<AcceptedResult>, Refusal> {
    app.results.result_rate.admit(client)?;
    let Sent::<Posted, RESULT_BYTES>(posted) = Sent::from_request(request, &app).await?;
    let served = pages_flow(&app, &id, &posted.flow_version).await?;
    let sent_at = posted.sent_at;
    let draft = checked(posted, served, Draft::finished).await?;
    let draft = draft.ok_or_else(|| invalid("these answers do not complete the flow"))?;
    let id = match app.results.flow(&id) {
        Some(flow) => {
            let (files, conversation_id) =
                (checked_files(&app, &id, &draft).await?, &draft.clear.conversation_id);
            app.files.assign(&id, conversation_id, &files).await?;
            let result_id = flow.keep_posted(&app.store, &draft, sent_at, &payer).await?;
            app.files.assign(&id, conversation_id, &files).await?;
            result_id
        }
        // The owner has stopped keeping results since the conversation began, which is no fault of its visitor.
        None => draft.clear.id,
    };
    Ok(Json(AcceptedResult { id }))
}

pub async fn unfinished(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Extension(client): Extension<Client>,
    Extension(payer): Extension<Payer>,
    request: Request,
) -> Result<StatusCode, Refusal> {
    app.results.unfinished_rate.admit(client)?;
    let Sent::<Posted, RESULT_BYTES>(posted) = Sent::from_request(request, &app).await?;
    let served = pages_flow(&app, &id, &posted.flow_version).await?;
    if !served.flow.results.as_ref().is_some_and(|results| results.partial) {
        return Err(Refusal::new(Code::NotFound, "this flow keeps no unfinished answers; see \"partial\""));
    }
    if posted.quit {
        app.store.erase_unfinished(&id, &posted.id.0).await?;
        return Ok(StatusCode::NO_CONTENT);
    }
    let sent_at = posted.sent_at.unwrap_or(0);
    let draft = checked(posted, served, Draft::unfinished).await?;
    if let Some((draft, flow)) = draft.zip(app.results.flow(&id).filter(|flow| flow.keeps_unfinished())) {
        let (files, conversation_id) =
            (checked_files(&app, &id, &draft).await?, draft.clear.conversation_id.clone());
        let result = flow.first_result(draft, sent_at, &payer);
        payer.store_unfinished(result.bytes())?;
        app.store.keep_result(&result).await?;
        app.files.assign(&id, &conversation_id, &files).await?;
    }
    Ok(StatusCode::NO_CONTENT)
}

/// The files of posted answers, if the server has each as it is described.
async fn checked_files(app: &App, flow_id: &str, draft: &Draft) -> Result<Vec<UploadedFile>, Refusal> {
    let files: Vec<UploadedFile> = draft.clear.rows.iter().flat_map(|row| row.files()).collect();
    for file in &files {
        if !app.files.has(flow_id, file).await? {
            let refusal = Refusal::new(Code::FileLost, "the server has no such file; upload it again");
            return Err(Refusal { path: Some(file.id.clone()), ..refusal });
        }
    }
    Ok(files)
}

/// Runs the flow over posted answers, and makes a `draft` of where they lead.
async fn checked(
    posted: Posted,
    served: Served,
    draft: fn(&Conversation, Circumstances) -> Option<Draft>,
) -> Result<Option<Draft>, Refusal> {
    let is_pages_version = served.flow.version() == posted.flow_version;
    let check = move || posted.recompute(&served).map(|(conversation, about)| draft(&conversation, about));
    // A flow's patterns and templates may take a while, and other requests must not wait for them.
    let checked = tokio::task::spawn_blocking(check).await;
    checked.map_err(|cause| Refusal::internal("the answers could not be checked", cause))?.map_err(
        |refusal| match refusal.code {
            Code::StaleAnswer => Refusal { now: Some(rfc3339(time::now())), ..refusal },
            _ if is_pages_version => refusal,
            _ => flow_changed(&refusal),
        },
    )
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
