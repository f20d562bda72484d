//! The files of `--static`.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{HeaderValue, StatusCode, Uri};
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
        .layer(from_fn_with_state((app, Arc::from(folder)), serve))
}

async fn serve(State((app, folder)): State<(Arc<App>, Arc<Path>)>, request: Request, next: Next) -> Response {
    if is_hidden(request.uri().path()) {
        return not_found().into_response();
    }
    // Another site needs this to load the widget's modules. One that is not allowed just does not get it.
    let origin = app.guards.origins.admit(request.headers()).unwrap_or_default();
    let uri = request.uri().clone();
    let is_hashed = is_named_by_hash(&uri) || is_asked_by_hash(&folder, &uri).await;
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

/// A name such as `panel-3f9a1c2b7d4e5f60.js`.
fn is_named_by_hash(uri: &Uri) -> bool {
    let stem = Path::new(uri.path()).file_stem().and_then(|stem| stem.to_str());
    stem.and_then(|stem| stem.rsplit_once('-')).is_some_and(|(_, end)| is_hash(end))
}

/// An address such as `lean.wasm?v=HASH`, if `lean.wasm.hash` holds that hash. While replicas have different
/// releases, one's file must not be kept for good under the other's address.
async fn is_asked_by_hash(folder: &Path, uri: &Uri) -> bool {
    let Some(asked) = uri.query().and_then(|query| query.strip_prefix("v=")) else { return false };
    let file = PathBuf::from(format!("{}.hash", uri.path().trim_start_matches('/')));
    is_hash(asked)
        && file.components().all(|part| matches!(part, Component::Normal(_)))
        && tokio::fs::read_to_string(folder.join(file)).await.is_ok_and(|hash| hash.trim() == asked)
}

fn is_hash(text: &str) -> bool {
    text.len() == 16 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// Names such as `.env` and `.git`, however their dot and slash are written.
fn is_hidden(path: &str) -> bool {
    let path = path.to_ascii_lowercase().replace("%2e", ".").replace("%2f", "/");
    path.split('/').any(|name| name.starts_with('.') && name != ".well-known")
}
