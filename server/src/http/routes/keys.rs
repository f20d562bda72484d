//! Making, listing and revoking the keys that open one flow.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::publishing::latest_entry;
use crate::catalog::{Status, unknown_flow};
use crate::http::app::App;
use crate::http::body::{At, SentBytes, invalid, parse};
use crate::refusal::{Code, Refusal};
use crate::results::rfc3339;
use crate::store::FlowKey;

const LONGEST_NAME: usize = 100;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KeyRequest {
    /// Whose key it is, for the list.
    name: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ListedKey {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    created_at: String,
}

impl From<FlowKey> for ListedKey {
    fn from(key: FlowKey) -> Self {
        Self { id: key.id, name: key.name, created_at: rfc3339(key.created_at) }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct CreatedKey {
    #[serde(flatten)]
    listed: ListedKey,
    /// The secret. It is not shown again.
    key: String,
}

#[derive(Serialize, JsonSchema)]
pub struct KeyList {
    keys: Vec<ListedKey>,
}

pub async fn create(
    State(app): State<Arc<App>>,
    At(id): At<String>,
    SentBytes(body): SentBytes,
) -> Result<Json<CreatedKey>, Refusal> {
    let KeyRequest { name } = if body.is_empty() { KeyRequest::default() } else { parse(&body)? };
    let name = name.as_deref().map(str::trim).filter(|name| !name.is_empty());
    if name.is_some_and(|name| name.chars().count() > LONGEST_NAME || name.contains(char::is_control)) {
        return Err(invalid(format!("name: give one line of at most {LONGEST_NAME} characters")));
    }
    if latest_entry(&app, &id).await?.status == Status::Withdrawn {
        return Err(unknown_flow());
    }
    let (listed, key) = app.credentials.new_flow_key(&id, name.map(str::to_owned)).await?;
    Ok(Json(CreatedKey { listed: listed.into(), key }))
}

pub async fn list(State(app): State<Arc<App>>, At(id): At<String>) -> Result<Json<KeyList>, Refusal> {
    // The catalog is not asked: the keys of a flow whose file has gone must still be found and revoked.
    let keys = if id.contains('\0') { Vec::new() } else { app.store.flow_keys(&id).await? };
    Ok(Json(KeyList { keys: keys.into_iter().map(ListedKey::from).collect() }))
}

pub async fn revoke(
    State(app): State<Arc<App>>,
    At((id, key_id)): At<(String, String)>,
) -> Result<StatusCode, Refusal> {
    // PostgreSQL refuses a text with a NUL.
    let is_storable = !id.contains('\0') && !key_id.contains('\0');
    let is_revoked = is_storable && app.store.revoke_flow_key(&id, &key_id).await?;
    is_revoked
        .then_some(StatusCode::NO_CONTENT)
        .ok_or_else(|| Refusal::new(Code::NotFound, "the flow has no such key"))
}
