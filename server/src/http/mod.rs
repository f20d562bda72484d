//! The HTTP face of the server.

mod access;
mod body;
mod connection;
mod files;
mod listener;
mod openapi;
mod routes;
mod trace;

use std::path::Path;
use std::sync::Arc;

use axum::http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use schemars::JsonSchema;
use serde::Serialize;

pub use self::listener::{Listener, Options};
pub use self::openapi::document;
use crate::catalog::Catalog;
use crate::effects::Effects;
use crate::guards::Guards;
use crate::refusal::{Code, Refusal};
use crate::runs::Runs;
use crate::secret::Key;
use crate::store::Store;

/// What every route shares.
pub struct App {
    pub catalog: Catalog,
    pub effects: Arc<Effects>,
    pub runs: Arc<Runs>,
    pub store: Store,
    pub guards: Guards,
    pub api_key: Option<Key>,
    pub preview_key: Option<Key>,
    pub read_timeout: std::time::Duration,
}

pub fn router(app: Arc<App>, static_folder: Option<&Path>) -> Router {
    let mut router = Router::new();
    for route in routes::table() {
        let mut handler = route.handler;
        if route.caller.is_a_page() {
            // `access` answers the preflight; this only lets it through the routing.
            handler = handler.options(async || StatusCode::NO_CONTENT);
        }
        let access = from_fn_with_state((app.clone(), route.caller), access::admit);
        router = router.route(route.path, handler.route_layer(access));
    }
    router = router.method_not_allowed_fallback(async || {
        Refusal::new(Code::MethodNotAllowed, "the route does not take this method")
    });
    router = match static_folder {
        Some(folder) => router.fallback_service(files::service(app.clone(), folder)),
        None => router.fallback(async || not_found()),
    };
    router.layer(from_fn(trace::observe)).with_state(app)
}

fn not_found() -> Refusal {
    Refusal::new(Code::NotFound, "there is nothing at this address")
}

/// The body of every refusal.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Error")]
struct Refused {
    error: Refusal,
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (code, retry_after_ms) = (self.code, self.retry_after_ms);
        let mut response = (code.status(), Json(Refused { error: self })).into_response();
        if let Some(wait) = retry_after_ms {
            response.headers_mut().insert(RETRY_AFTER, wait.div_ceil(1000).into());
        }
        if code == Code::Unauthorized {
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response.extensions_mut().insert(code);
        response
    }
}
