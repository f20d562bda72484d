//! The HTTP face of the server.

mod access;
mod app;
mod body;
mod connection;
mod download;
mod files;
mod listener;
mod openapi;
mod refused;
mod results_page;
mod routes;
mod stream;
mod trace;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::middleware::{from_fn, from_fn_with_state};

pub use self::app::App;
pub use self::listener::{Listener, Options};
pub use self::openapi::document;
use self::refused::not_found;
use crate::refusal::{Code, Refusal};

pub fn router(app: Arc<App>, static_folder: Option<&Path>) -> Router {
    let mut router = Router::new();
    let mut preflighted = HashSet::new();
    for route in routes::table() {
        let mut handler = route.handler;
        if route.caller.is_a_page() && preflighted.insert(route.path) {
            // `access` answers the preflight; this only lets it through the routing.
            handler = handler.options(async || StatusCode::NO_CONTENT);
        }
        let access = from_fn_with_state((app.clone(), route.caller), access::admit);
        router = router.route(route.path, handler.route_layer(access));
    }
    // A site's own files under /results are hidden only once it asks for results.
    if !app.results.flows().is_empty() {
        router = router.merge(results_page::router());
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
