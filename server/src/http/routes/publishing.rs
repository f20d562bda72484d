//! Listing, reading, publishing and withdrawing flows.
//!
//! Each route first catches up with the store, so that an editor sees its own change on any replica.

use std::sync::Arc;

use askback::json::Value;
use askback::limits;
use axum::extract::State;
use axum::http::header::{CONTENT_TYPE, ETAG, IF_MATCH, IF_NONE_MATCH};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::{Entry, Status, unknown_flow};
use crate::credentials::Access;
use crate::guards::Client;
use crate::http::app::App;
use crate::http::body::{Asked, At, SentBytes, invalid};
use crate::http::validators::entity_tags;
use crate::publishing::{Author, Precondition, hide_secrets};
use crate::refusal::{Code, Refusal};
use crate::results::rfc3339;

const LISTED_VERSIONS: u32 = 100;

/// A flow of the largest size may come in UTF-16.
const BODY_BYTES: usize = 2 * limits::FLOW_BYTES;

#[derive(Serialize, JsonSchema)]
pub struct FlowList {
    flows: Vec<ListedFlow>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ListedFlow {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    version: String,
    from: KeptIn,
    #[serde(skip_serializing_if = "Option::is_none")]
    published_at: Option<String>,
    has_results: bool,
    /// Whether browsers may use it, and so whether `/f/{id}` shows it.
    has_page: bool,
    /// Why this server does not serve it, although it is published.
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum KeptIn {
    Store,
    File,
}

pub async fn list(
    State(app): State<Arc<App>>,
    Extension(access): Extension<Access>,
) -> Result<Json<FlowList>, Refusal> {
    app.publisher.refresh().await?;
    let listed = |entry: &Arc<Entry>| {
        let flow = &entry.served.flow;
        ListedFlow {
            id: flow.id.clone(),
            name: flow.name.clone(),
            version: flow.version().to_owned(),
            from: if entry.is_from_file() { KeptIn::File } else { KeptIn::Store },
            published_at: entry.published_at.map(rfc3339),
            has_results: flow.results.is_some(),
            has_page: entry.status == Status::Live && entry.served.is_open_to_browsers(),
            problem: match &entry.status {
                Status::Blocked(reason) if access.is_owner() => Some(reason.clone()),
                Status::Blocked(_) => Some("the server's settings do not allow this flow".to_owned()),
                _ => None,
            },
        }
    };
    let entries = app.catalog.entries();
    Ok(Json(FlowList {
        flows: entries.iter().filter(|entry| access.opens(entry.id())).map(listed).collect(),
    }))
}

/// A flow as it stands in the store now, even if it has been withdrawn.
pub async fn latest_entry(app: &App, id: &str) -> Result<Arc<Entry>, Refusal> {
    app.publisher.refresh().await?;
    app.catalog.entry(id).ok_or_else(unknown_flow)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WantedVersion {
    version: Option<String>,
}

pub async fn source(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Extension(access): Extension<Access>,
    Asked(wanted): Asked<WantedVersion>,
) -> Result<impl IntoResponse, Refusal> {
    let entry = latest_entry(&app, &id).await?;
    let (version, mut text) = match wanted.version {
        None if entry.status == Status::Withdrawn => return Err(unknown_flow()),
        None => (entry.served.flow.version().to_owned(), entry.text.clone()),
        Some(version) => {
            let is_plain = version.bytes().all(|byte| byte.is_ascii_alphanumeric());
            let text = if is_plain { app.store.flow(&id, &version).await? } else { None };
            (version, text.ok_or_else(|| Refusal::new(Code::NotFound, "the flow has no such version"))?)
        }
    };
    if !access.is_owner() {
        let flow: Value = serde_json::from_str(&text)
            .map_err(|cause| Refusal::internal("a stored version of the flow cannot be read", cause))?;
        text = format!("{:#}", hide_secrets(&flow));
    }
    Ok(([(CONTENT_TYPE, "application/json".to_owned()), (ETAG, format!("\"{version}\""))], text))
}

#[derive(Serialize, JsonSchema)]
pub struct VersionList {
    /// Newest first.
    versions: Vec<ListedVersion>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ListedVersion {
    version: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    published_at: Option<String>,
    /// `owner`, `key` or `file`.
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<String>,
    live: bool,
}

pub async fn versions(State(app): State<Arc<App>>, At(id): At<String>) -> Result<Json<VersionList>, Refusal> {
    let entry = latest_entry(&app, &id).await?;
    let versions = app.store.versions(&id, LISTED_VERSIONS).await?.into_iter().map(|stored| ListedVersion {
        live: entry.status != Status::Withdrawn && stored.version == entry.served.flow.version(),
        version: stored.version,
        published_at: stored.published_at.map(rfc3339),
        by: stored.published_by,
    });
    Ok(Json(VersionList { versions: versions.collect() }))
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PublishedFlow {
    id: String,
    version: String,
    published_at: String,
    /// What will not work, with this server's settings.
    warnings: Vec<String>,
}

pub async fn publish(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    Extension(access): Extension<Access>,
    Extension(client): Extension<Client>,
    headers: HeaderMap,
    SentBytes(body): SentBytes<BODY_BYTES>,
) -> Result<impl IntoResponse, Refusal> {
    let author = if access.is_owner() { Author::Owner } else { Author::FlowKey };
    // Every version is kept, so a flow's key could otherwise fill the store.
    let payer = app.guards.payer((author == Author::FlowKey).then_some(client));
    payer.admit_write()?;
    let text = askback::flow::decode(&body)?;
    let published = app.publisher.publish(&id, &text, author, &precondition(&headers)?).await?;
    payer.wrote(text.len());
    let tag = [(ETAG, format!("\"{}\"", published.version))];
    let published_at = rfc3339(published.published_at);
    Ok((
        tag,
        Json(PublishedFlow { id, version: published.version, published_at, warnings: published.warnings }),
    ))
}

pub async fn withdraw(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    headers: HeaderMap,
) -> Result<StatusCode, Refusal> {
    app.publisher.withdraw(&id, &precondition(&headers)?).await.map(|()| StatusCode::NO_CONTENT)
}

fn precondition(headers: &HeaderMap) -> Result<Precondition, Refusal> {
    match (headers.get(IF_MATCH), headers.get(IF_NONE_MATCH)) {
        (None, None) => Ok(Precondition::None),
        (Some(versions), None) => Ok(Precondition::Version(entity_tags(versions))),
        (None, Some(any)) if any == "*" => Ok(Precondition::Absent),
        _ => Err(invalid("send either If-Match with a version, or \"If-None-Match: *\"")),
    }
}
