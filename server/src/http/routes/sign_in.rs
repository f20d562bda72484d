//! Signing in to the editor and the results page, and what they then need to know of the server.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::credentials::{Access, no_owner_key};
use crate::guards::Client;
use crate::http::access::{Peer, bearer};
use crate::http::app::App;
use crate::http::body::{Sent, invalid};
use crate::refusal::Refusal;
use crate::results::rfc3339;

const BODY_BYTES: usize = 4 * 1024;

/// Either a key or a code.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SignInRequest {
    /// The owner's key, or a flow's.
    key: Option<String>,
    /// The code in the link that `askback start` prints.
    code: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SignedIn {
    /// The bearer for the requests that follow.
    token: String,
    expires_at: String,
    /// The flow that it is limited to, after a sign-in with a flow's key.
    #[serde(skip_serializing_if = "Option::is_none")]
    flow: Option<String>,
}

pub async fn sign_in(
    State(app): State<Arc<App>>,
    Extension(client): Extension<Client>,
    Sent(sent): Sent<SignInRequest, BODY_BYTES>,
) -> Result<Json<SignedIn>, Refusal> {
    let signed_in = match (sent.key, sent.code) {
        _ if !app.credentials.has_owner() => return Err(no_owner_key()),
        (Some(key), None) => app.credentials.sign_in_with_key(key.trim(), client).await?,
        (None, Some(code)) => app.credentials.sign_in_with_code(code.trim(), client).await?,
        _ => return Err(invalid("give either \"key\" or \"code\"")),
    };
    let expires_at = rfc3339(signed_in.expires_at);
    Ok(Json(SignedIn { token: signed_in.token, expires_at, flow: signed_in.flow_id }))
}

pub async fn sign_out(State(app): State<Arc<App>>, headers: HeaderMap) -> Result<StatusCode, Refusal> {
    app.credentials.sign_out(bearer(&headers).unwrap_or_default()).await.map(|()| StatusCode::NO_CONTENT)
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ServerSettings {
    /// The version of askback.
    version: &'static str,
    /// The flow that the caller is limited to.
    #[serde(skip_serializing_if = "Option::is_none")]
    flow: Option<String>,
    has_model: bool,
    has_mail: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    public_url: Option<String>,
    /// The names that `--allow-env` lists. Only the owner is told.
    allowed_variables: Vec<String>,
    /// The sites that `--allow-origin` lists. Only the owner is told.
    allowed_origins: Vec<String>,
    /// The address of a proxy that forwards requests and that `--trust-proxy` does not list. Only the owner is told.
    #[serde(skip_serializing_if = "Option::is_none")]
    untrusted_proxy: Option<String>,
}

pub async fn settings(
    State(app): State<Arc<App>>,
    Extension(access): Extension<Access>,
    Extension(Peer(peer)): Extension<Peer>,
    headers: HeaderMap,
) -> Json<ServerSettings> {
    let for_owner = |list: &[String]| if access.is_owner() { list.to_vec() } else { Vec::new() };
    let untrusted_proxy = app.guards.proxies.untrusted(peer.ip(), &headers).filter(|_| access.is_owner());
    Json(ServerSettings {
        version: env!("CARGO_PKG_VERSION"),
        flow: access.flow().map(str::to_owned),
        has_model: app.effects.has_model(),
        has_mail: app.results.has_mail(),
        public_url: app.public_url.clone(),
        allowed_variables: for_owner(&app.publisher.variables.0),
        allowed_origins: for_owner(app.guards.origins.list()),
        untrusted_proxy: untrusted_proxy.map(|proxy| proxy.to_string()),
    })
}

#[derive(Serialize, JsonSchema)]
pub struct EditorSettings {
    /// Whether flows can be published here. A static host's file of this name says that they cannot.
    publishing: bool,
}

pub async fn editor_settings(State(app): State<Arc<App>>) -> Json<EditorSettings> {
    Json(EditorSettings { publishing: app.credentials.has_owner() })
}
