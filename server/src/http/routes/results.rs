//! A backend's view of results, which is also the results page's: reading, exporting, erasing and sending again.

use std::sync::Arc;

use askback::flow::{Flow, StepKind};
use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::{StatusCode, Version};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use chrono_tz::Tz;
use futures_util::{StreamExt, stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::Served;
use crate::credentials::Access;
use crate::http::app::App;
use crate::http::body::{Asked, At, invalid};
use crate::http::download;
use crate::refusal::{Code, Refusal};
use crate::results::{
    Days, Delivery, Funnel, FunnelPlace, Medium, ResultId, ResultRecord, Spreadsheet, rfc3339,
};
use crate::store::{Cursor, Store, StoredResult};

const USUAL_PAGE: u32 = 50;
const LARGEST_PAGE: u32 = 200;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    locale: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct FlowsWithResults {
    flows: Vec<FlowWithResults>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct FlowWithResults {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time_zone: Option<String>,
    /// Its fields and its other places of the funnel, in the order of its file.
    places: Vec<LabelledPlace>,
    /// How its results are delivered.
    media: Vec<Medium>,
    /// When its latest result was kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    latest_at: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct LabelledPlace {
    #[serde(flatten)]
    place: FunnelPlace,
    /// A field's label, or an agent's name. A summary has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
}

pub async fn flows(
    State(app): State<Arc<App>>,
    Extension(access): Extension<Access>,
    Asked(Language { locale }): Asked<Language>,
) -> Result<Json<FlowsWithResults>, Refusal> {
    let mut flows = Vec::new();
    for keeping in app.results.flows().into_iter().filter(|flow| access.opens(&flow.served.flow.id)) {
        let flow = in_locale(&keeping.served, locale.as_deref());
        let latest = app.store.results(&flow.id, i64::MIN, &Cursor::at(i64::MAX), 1).await?;
        let labelled = |place| LabelledPlace { label: label(&flow, &place), place };
        flows.push(FlowWithResults {
            id: flow.id.clone(),
            name: flow.name.clone(),
            time_zone: flow.time_zone.clone(),
            places: FunnelPlace::all(&flow).into_iter().map(labelled).collect(),
            media: keeping.media().collect(),
            latest_at: latest.first().map(|result| rfc3339(result.cursor.kept_at)),
        });
    }
    Ok(Json(FlowsWithResults { flows }))
}

fn in_locale(served: &Served, locale: Option<&str>) -> Arc<Flow> {
    locale.map_or_else(|| served.flow.clone(), |locale| served.flow.in_locale(locale))
}

fn label(flow: &Flow, place: &FunnelPlace) -> Option<String> {
    let step = flow.steps().into_iter().find(|step| step.id == place.step)?;
    match &step.kind {
        StepKind::Questioner(questioner) => {
            questioner.fields.iter().find(|field| field.name == place.field).map(|field| field.label.clone())
        }
        _ => Some(step.name.as_ref().unwrap_or(&step.id).clone()),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Selection {
    from: Option<String>,
    to: Option<String>,
    /// The `next` of the page before.
    cursor: Option<String>,
    limit: Option<u32>,
    format: Option<FileFormat>,
    locale: Option<String>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum FileFormat {
    Json,
    Csv,
}

#[derive(Serialize, JsonSchema)]
pub struct ResultPage {
    /// Newest first.
    results: Vec<DeliveredResult>,
    /// The `cursor` of the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<String>,
}

/// A result, and how its deliveries stand.
#[derive(Serialize, JsonSchema)]
pub struct DeliveredResult {
    #[serde(flatten)]
    result: ResultRecord,
    deliveries: Vec<Delivery>,
}

/// Results stay readable after their flow has lost its `results` key.
pub async fn list(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Asked(selection): Asked<Selection>,
    version: Version,
) -> Result<Response, Refusal> {
    let served = &app.catalog.known(&id)?;
    let zone = served.zone.unwrap_or(Tz::UTC);
    let days = Days::parse(selection.from.as_deref(), selection.to.as_deref())?;
    let (since, mut before) = (days.start(zone), Cursor::at(days.end(zone)));
    if let Some(cursor) = selection.cursor.as_deref().filter(|cursor| !cursor.is_empty()) {
        before = before.min(parse_cursor(cursor).ok_or_else(|| invalid("cursor: give a page's \"next\""))?);
    }
    if selection.format == Some(FileFormat::Csv) {
        let locale = selection.locale.as_deref();
        let sheet = Spreadsheet::new(&in_locale(served, locale), locale, zone);
        return export(version, app.store.clone(), id, sheet, since, before).await;
    }
    let limit = selection.limit.unwrap_or(USUAL_PAGE);
    if !(1..=LARGEST_PAGE).contains(&limit) {
        return Err(invalid(format!("limit: give 1 to {LARGEST_PAGE}")));
    }
    let mut stored = app.store.results(&id, since, &before, limit + 1).await?;
    let has_more = stored.len() > limit as usize;
    stored.truncate(limit as usize);
    let last = stored.last().filter(|_| has_more);
    let next = last.map(|StoredResult { cursor, .. }| format!("{}.{}", cursor.kept_at, cursor.id));
    Ok(Json(ResultPage { results: with_deliveries(&app.store, &id, stored).await?, next }).into_response())
}

fn parse_cursor(text: &str) -> Option<Cursor> {
    let (kept_at, id) = text.split_once('.')?;
    Some(Cursor { kept_at: kept_at.parse().ok()?, id: ResultId::try_from(id.to_owned()).ok()?.0 })
}

async fn with_deliveries(
    store: &Store,
    flow_id: &str,
    stored: Vec<StoredResult>,
) -> Result<Vec<DeliveredResult>, Refusal> {
    let (Some(newest), Some(oldest)) = (stored.first(), stored.last()) else { return Ok(Vec::new()) };
    let mut deliveries = store.deliveries(flow_id, oldest.cursor.kept_at, newest.cursor.kept_at).await?;
    let delivered = |StoredResult { cursor, record }| {
        let own = deliveries.extract_if(.., |delivery| delivery.result_id == cursor.id);
        Ok(DeliveredResult {
            deliveries: own.map(Delivery::from).collect(),
            result: ResultRecord::decode(&record)?,
        })
    };
    stored.into_iter().map(delivered).collect()
}

/// Streams a page at a time, so that neither the memory nor the store is held for long.
async fn export(
    version: Version,
    store: Store,
    flow_id: String,
    sheet: Spreadsheet,
    since: i64,
    before: Cursor,
) -> Result<Response, Refusal> {
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{flow_id}-results.csv\"")),
    ];
    // The file may be written twice, and must not grow by the results that come in between.
    let newest = store.results(&flow_id, since, &before, 1).await?.pop();
    let before = before.min(Cursor::at(newest.map_or(since, |newest| newest.cursor.kept_at + 1)));
    let source = Arc::new((store, flow_id, sheet));
    let write = move || {
        let (head, source) = (source.2.head(), source.clone());
        let lines = stream::try_unfold(before.clone(), move |before| {
            let source = source.clone();
            async move {
                let (store, flow_id, sheet) = &*source;
                let stored = store.results(flow_id, since, &before, USUAL_PAGE).await?;
                let lines =
                    stored.iter().map(|stored| Ok(sheet.line(&ResultRecord::decode(&stored.record)?)));
                let lines = lines.collect::<Result<String, Refusal>>()?;
                Ok::<_, Refusal>(stored.last().map(|last| (lines, last.cursor.clone())))
            }
        });
        stream::iter([Ok(head)]).chain(lines)
    };
    Ok((headers, download::body(version, write).await?).into_response())
}

pub async fn read(
    State(app): State<Arc<App>>,
    At((id, ResultId(result_id))): At<(String, ResultId)>,
) -> Result<Json<DeliveredResult>, Refusal> {
    let stored = app.store.result(&app.catalog.known(&id)?.flow.id, &result_id, true).await?;
    let mut results = with_deliveries(&app.store, &id, Vec::from_iter(stored)).await?;
    results.pop().map(Json).ok_or_else(unknown_result)
}

pub async fn erase(
    State(app): State<Arc<App>>,
    At((id, ResultId(result_id))): At<(String, ResultId)>,
) -> Result<StatusCode, Refusal> {
    // The catalog is not asked: a result of a flow that is no longer served must still be erasable.
    let erased = !id.contains('\0') && app.store.erase_result(&id, &result_id).await?;
    erased.then_some(StatusCode::NO_CONTENT).ok_or_else(unknown_result)
}

pub async fn send_again(
    State(app): State<Arc<App>>,
    At((id, ResultId(result_id), medium)): At<(String, ResultId, Medium)>,
) -> Result<StatusCode, Refusal> {
    let flow = app.results.flow(&app.catalog.known(&id)?.flow.id);
    let flow = flow
        .filter(|flow| flow.media().any(|known| known == medium))
        .ok_or_else(|| invalid(format!("the flow's \"results\" have no \"{}\"", medium.name())))?;
    if !app.store.queue_delivery(&id, &result_id, medium.name()).await? {
        return Err(unknown_result());
    }
    flow.wake_outbox();
    Ok(StatusCode::NO_CONTENT)
}

fn unknown_result() -> Refusal {
    Refusal::new(Code::NotFound, "there is no such result; it may have been erased, or have expired")
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Period {
    from: Option<String>,
    to: Option<String>,
}

pub async fn funnel(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Asked(period): Asked<Period>,
) -> Result<Json<Funnel>, Refusal> {
    let days = Days::parse(period.from.as_deref(), period.to.as_deref())?;
    Ok(Json(app.results.funnel(&app.store, &app.catalog.known(&id)?.flow, days).await?))
}
