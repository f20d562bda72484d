//! A backend's view of results, which is also the results page's: reading, exporting, erasing and sending again.

use std::pin::pin;
use std::sync::Arc;

use askback::flow::Flow;
use axum::Json;
use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::{StatusCode, Version};
use axum::response::{IntoResponse, Response};
use chrono::DateTime;
use chrono_tz::Tz;
use futures_util::{StreamExt, TryStreamExt, stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::result_flows::{Language, served_or_retired};
use crate::catalog::Served;
use crate::http::app::App;
use crate::http::body::{Asked, At, invalid};
use crate::http::download;
use crate::refusal::{Code, Refusal};
use crate::results::{
    Days, Delivery, Found, Medium, ResultId, ResultOutcome, ResultRecord, Search, Selection, Spreadsheet,
};
use crate::store::{Cursor, Store};

const USUAL_PAGE: usize = 50;
const LARGEST_PAGE: usize = 200;
const LONGEST_SEARCH_CHARS: usize = 200;

/// The query of a listing, an export or a deletion.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Query {
    from: Option<String>,
    to: Option<String>,
    /// The `at` of the newest result to include.
    until: Option<String>,
    outcome: Option<ResultOutcome>,
    search: Option<String>,
    /// The `next` of the page before.
    cursor: Option<String>,
    limit: Option<usize>,
    format: Option<FileFormat>,
    locale: Option<String>,
    /// Whether an export has sensitive values in clear.
    #[serde(default)]
    include_sensitive: bool,
    /// The results to delete, with commas between them.
    ids: Option<String>,
    /// That a deletion with no filter is meant.
    #[serde(default)]
    all: bool,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum FileFormat {
    Json,
    Csv,
}

impl Query {
    fn selection(&self, served: &Served) -> Result<Selection, Refusal> {
        let zone = served.zone.unwrap_or(Tz::UTC);
        let days = Days::parse(self.from.as_deref(), self.to.as_deref())?;
        let mut before = Cursor::at(days.end(zone));
        if let Some(cursor) = given(&self.cursor) {
            before =
                before.min(parse_cursor(cursor).ok_or_else(|| invalid("cursor: give a page's \"next\""))?);
        }
        if let Some(until) = given(&self.until) {
            let until =
                DateTime::parse_from_rfc3339(until).map_err(|_| invalid("until: give a result's \"at\""))?;
            before = before.min(Cursor::at(until.timestamp_millis() + 1));
        }
        let search = given(&self.search).unwrap_or_default();
        if search.chars().count() > LONGEST_SEARCH_CHARS {
            return Err(invalid(format!("search: give at most {LONGEST_SEARCH_CHARS} characters")));
        }
        Ok(Selection {
            flow_id: served.flow.id.clone(),
            outcome: self.outcome,
            since: days.start(zone),
            before,
            search: Search::new(search),
        })
    }
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.trim().is_empty())
}

fn parse_cursor(text: &str) -> Option<Cursor> {
    let (kept_at, id) = text.split_once('.')?;
    Some(Cursor { kept_at: kept_at.parse().ok()?, id: ResultId::try_from(id.to_owned()).ok()?.0 })
}

#[derive(Serialize, JsonSchema)]
pub struct ResultPage {
    /// Newest first.
    results: Vec<DeliveredResult>,
    /// The `cursor` of the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<String>,
}

/// A result, and what has become of it.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeliveredResult {
    #[serde(flatten)]
    result: ResultRecord,
    /// The id of the conversation's next result.
    #[serde(skip_serializing_if = "Option::is_none")]
    replaced_by: Option<String>,
    deliveries: Vec<Delivery>,
}

pub async fn list(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Asked(query): Asked<Query>,
    version: Version,
) -> Result<Response, Refusal> {
    let served = served_or_retired(&app, &id).await?;
    let selection = query.selection(&served)?;
    if query.ids.is_some() || query.all {
        return Err(invalid("\"ids\" and \"all\" are for DELETE"));
    }
    let locale = given(&query.locale);
    let flow = served.flow.in_locale(locale.unwrap_or_default());
    if query.format == Some(FileFormat::Csv) {
        let sheet = Spreadsheet::new(flow, locale, served.zone.unwrap_or(Tz::UTC));
        return export(version, &app, selection, sheet, query.include_sensitive).await;
    }
    let limit = query.limit.unwrap_or(USUAL_PAGE);
    if !(1..=LARGEST_PAGE).contains(&limit) {
        return Err(invalid(format!("limit: give 1 to {LARGEST_PAGE}")));
    }
    let (mut found, mut batches) = (Vec::new(), pin!(selection.batches(&app.store)));
    while found.len() <= limit
        && let Some(batch) = batches.try_next().await?
    {
        found.extend(batch);
    }
    let last = found.get(limit - 1).filter(|_| found.len() > limit).map(|last| &last.stored.cursor);
    let next = last.map(|cursor| format!("{}.{}", cursor.kept_at, cursor.id));
    found.truncate(limit);
    let results = with_deliveries(&app.store, &id, found, locale.map(|_| &*flow)).await?;
    Ok(Json(ResultPage { results, next }).into_response())
}

/// With a `translation` of the flow, the rows are in its language.
async fn with_deliveries(
    store: &Store,
    flow_id: &str,
    found: Vec<Found>,
    translation: Option<&Flow>,
) -> Result<Vec<DeliveredResult>, Refusal> {
    let ids: Vec<&str> = found.iter().map(|found| found.record.id.as_str()).collect();
    let mut deliveries = store.deliveries(flow_id, &ids).await?;
    let delivered = |Found { stored, record }| DeliveredResult {
        deliveries: deliveries
            .extract_if(.., |own| own.result_id == stored.cursor.id)
            .map(Delivery::from)
            .collect(),
        replaced_by: stored.replaced_by,
        result: match translation {
            Some(flow) => record.in_language_of(flow),
            None => record,
        },
    };
    Ok(found.into_iter().map(delivered).collect())
}

/// Streams a batch at a time, so that neither the memory nor the store is held for long.
async fn export(
    version: Version,
    app: &App,
    mut selection: Selection,
    sheet: Spreadsheet,
    in_clear: bool,
) -> Result<Response, Refusal> {
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{}-results.csv\"", selection.flow_id)),
    ];
    let (store, links) = (app.store.clone(), app.files.links.clone());
    // The file may be written twice, and must not grow by the results that come in between.
    selection.exclude_later(&store).await?;
    let sheet = Arc::new(sheet);
    let write = move || {
        let (head, sheet, links) = (sheet.head(), sheet.clone(), links.clone());
        let line = move |mut found: Found| {
            let replaced_by = found.stored.replaced_by.take();
            let record = if in_clear { found.record } else { found.into_masked()? };
            Ok(sheet.line(record.with_links(&links), replaced_by.as_deref()))
        };
        let lines = selection.batches(&store).map(move |batch| batch?.into_iter().map(&line).collect());
        stream::iter([Ok(head)]).chain(lines)
    };
    Ok((headers, download::body(version, write).await?).into_response())
}

pub async fn read(
    State(app): State<Arc<App>>,
    At((id, result_id)): At<(String, ResultId)>,
    Asked(Language { locale }): Asked<Language>,
) -> Result<Json<DeliveredResult>, Refusal> {
    let flow = served_or_retired(&app, &id).await?.flow;
    let translation = given(&locale).map(|locale| flow.in_locale(locale));
    let found = Vec::from_iter(find(&app.store, &id, &result_id).await?);
    let mut results = with_deliveries(&app.store, &id, found, translation.as_deref()).await?;
    results.pop().map(Json).ok_or_else(unknown_result)
}

async fn find(store: &Store, flow_id: &str, ResultId(id): &ResultId) -> Result<Option<Found>, Refusal> {
    store.result(flow_id, id).await?.map(Found::new).transpose()
}

pub async fn erase(
    State(app): State<Arc<App>>,
    At((id, result_id)): At<(String, ResultId)>,
) -> Result<StatusCode, Refusal> {
    served_or_retired(&app, &id).await?;
    let found = find(&app.store, &id, &result_id).await?.ok_or_else(unknown_result)?;
    let erased = app.store.erase_results(&id, &[found.erasure()]).await?;
    (erased > 0).then_some(StatusCode::NO_CONTENT).ok_or_else(unknown_result)
}

#[derive(Serialize, JsonSchema)]
pub struct Erased {
    /// How many results were erased.
    erased: u64,
}

pub async fn erase_many(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Asked(query): Asked<Query>,
) -> Result<Json<Erased>, Refusal> {
    let mut selection = query.selection(&served_or_retired(&app, &id).await?)?;
    if query.limit.is_some() || query.cursor.is_some() || query.format.is_some() {
        return Err(invalid("a deletion has no \"limit\", \"cursor\" or \"format\""));
    }
    let has_filter = query.outcome.is_some()
        || selection.search.is_some()
        || [&query.from, &query.to, &query.until].into_iter().any(|text| given(text).is_some());
    let erased = match (&query.ids, has_filter || query.all) {
        (Some(ids), false) => erase_listed(&app.store, &id, ids).await?,
        (None, true) => {
            let mut erased = selection.erase(&app.store).await?;
            if query.all && query.outcome.is_none() {
                selection.outcome = Some(ResultOutcome::Unfinished);
                erased += selection.erase(&app.store).await?;
            }
            erased
        }
        _ => return Err(invalid("give either ?ids=, or a filter such as ?to=2026-03-31, or ?all=true")),
    };
    Ok(Json(Erased { erased }))
}

async fn erase_listed(store: &Store, flow_id: &str, ids: &str) -> Result<u64, Refusal> {
    let ids: Result<Vec<ResultId>, _> = ids.split(',').map(|id| id.trim().to_owned().try_into()).collect();
    let ids = ids.map_err(|cause| invalid(format!("ids: {cause}")))?;
    if ids.len() > LARGEST_PAGE {
        return Err(invalid(format!("ids: give at most {LARGEST_PAGE}")));
    }
    let mut erasures = Vec::new();
    for id in &ids {
        erasures.extend(find(store, flow_id, id).await?.map(|found| found.erasure()));
    }
    Ok(store.erase_results(flow_id, &erasures).await?)
}

pub async fn send_again(
    State(app): State<Arc<App>>,
    At((id, result_id, medium)): At<(String, ResultId, Medium)>,
) -> Result<StatusCode, Refusal> {
    served_or_retired(&app, &id).await?;
    let flow = app.results.flow(&id).filter(|flow| flow.media().any(|known| known == medium));
    let flow =
        flow.ok_or_else(|| invalid(format!("the flow's \"results\" have no \"{}\"", medium.name())))?;
    let found = find(&app.store, &id, &result_id).await?.ok_or_else(unknown_result)?;
    if found.record.outcome == ResultOutcome::Unfinished {
        return Err(invalid("unfinished answers are never delivered"));
    }
    if !app.store.queue_delivery(&id, &result_id.0, medium.name()).await? {
        return Err(unknown_result());
    }
    flow.wake_outbox();
    Ok(StatusCode::NO_CONTENT)
}

fn unknown_result() -> Refusal {
    Refusal::new(Code::NotFound, "there is no such result; it may have been erased, or have expired")
}
