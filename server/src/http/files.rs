//! The files of `--static`.

use std::path::Path;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use tower_http::compression::CompressionLayer;
use tower_http::services::ServeDir;

use super::access;
use super::app::App;
use super::refused::not_found;

pub fn service(app: Arc<App>, folder: &Path) -> Router {
    Router::new()
        .fallback_service(ServeDir::new(folder).precompressed_br().precompressed_gzip())
        .layer(CompressionLayer::new())
        .layer(from_fn_with_state(app, serve))
}

async fn serve(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    if is_hidden(request.uri().path()) {
        return not_found().into_response();
    }
    // Another site needs this to load the widget's modules. One that is not allowed just does not get it.
    let origin = app.guards.origins.admit(request.headers()).unwrap_or_default();
    let is_hashed = is_hashed(request.uri().path());
    let mut response = next.run(request).await;
    if matches!(response.status(), StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED) {
        response = not_found().into_response();
    }
    let is_found = response.status().is_success() || response.status() == StatusCode::NOT_MODIFIED;
    let headers = response.headers_mut();
    access::share(headers, origin);
    // Any other file keeps its name from one release to the next, so a copy is checked before use.
    let caching = if is_hashed && is_found { "public, max-age=31536000, immutable" } else { "no-cache" };
    headers.insert(CACHE_CONTROL, HeaderValue::from_static(caching));
    let text = headers
        .get(CONTENT_TYPE)
        .and_then(|kind| kind.to_str().ok())
        .filter(|kind| kind.starts_with("text/"));
    if let Some(Ok(kind)) = text.map(|kind| format!("{kind}; charset=utf-8").try_into()) {
        headers.insert(CONTENT_TYPE, kind);
    }
    response
}

/// Whether a file is named after its content, as `chunks/panel-5KQ2M7XA.js` is. The folder's name counts too, so
/// that an owner's own `team-overview.png` is not taken for one.
fn is_hashed(path: &str) -> bool {
    let mut names = path.rsplit('/');
    let stem = names.next().and_then(|file| file.rsplit_once('.')).map(|(stem, _)| stem);
    let hash = stem.and_then(|stem| stem.rsplit_once('-')).map_or("", |(_, hash)| hash);
    let is_base32 = |byte: u8| matches!(byte, b'A'..=b'Z' | b'2'..=b'7');
    matches!(names.next(), Some("chunks" | "assets")) && hash.len() == 8 && hash.bytes().all(is_base32)
}

/// Names such as `.env` and `.git`, however their dot and slash are written.
fn is_hidden(path: &str) -> bool {
    let path = path.to_ascii_lowercase().replace("%2e", ".").replace("%2f", "/");
    path.split('/').any(|name| name.starts_with('.') && name != ".well-known")
}
