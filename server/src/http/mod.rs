//! The HTTP face of the server.

mod access;
mod app;
mod body;
mod connection;
mod download;
mod files;
mod first_turn;
mod flow_page;
mod listener;
mod openapi;
mod refused;
mod results_page;
mod routes;
mod stream;
mod trace;
mod validators;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::get;
use tower_http::compression::CompressionLayer;

use self::access::Caller;
pub use self::app::App;
pub use self::listener::{Listener, Options};
pub use self::openapi::document;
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
    let access = from_fn_with_state((app.clone(), Caller::Anyone), access::admit);
    let flow_page = get(flow_page::show).route_layer(access).layer(CompressionLayer::new());
    router = router.route("/f/{id}", flow_page).route("/f/{id}/", get(flow_page::drop_last_slash));
    // A site's own files under /results are hidden only once it asks for results.
    let site_has_results = static_folder.is_some_and(|folder| folder.join("results").exists());
    if !site_has_results || !app.results.flows().is_empty() {
        let page = results_page::router().layer(from_fn(validators::validate_by_content));
        router = router.merge(page.layer(CompressionLayer::new()));
    }
    router = router.method_not_allowed_fallback(async || {
        Refusal::new(Code::MethodNotAllowed, "the route does not take this method")
    });
    router = router.fallback_service(files::service(app.clone(), static_folder));
    router.layer(from_fn(trace::observe)).with_state(app)
}
