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

use super::{App, access, not_found};

pub fn service(app: Arc<App>, folder: &Path) -> Router {
    Router::new()
        .fallback_service(ServeDir::new(folder).precompressed_gzip())
        .layer(CompressionLayer::new())
        .layer(from_fn_with_state(app, serve))
}

async fn serve(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    if is_hidden(request.uri().path()) {
        return not_found().into_response();
    }
    // Another site needs this to load the widget's modules. One that is not allowed just does not get it.
    let origin = app.guards.origins.admit(request.headers()).unwrap_or_default();
    let mut response = next.run(request).await;
    if matches!(response.status(), StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED) {
        response = not_found().into_response();
    }
    let headers = response.headers_mut();
    access::share(headers, origin);
    // The widget's files keep their names from one release to the next, so a copy is checked before use.
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    let text = headers
        .get(CONTENT_TYPE)
        .and_then(|kind| kind.to_str().ok())
        .filter(|kind| kind.starts_with("text/"));
    if let Some(Ok(kind)) = text.map(|kind| format!("{kind}; charset=utf-8").try_into()) {
        headers.insert(CONTENT_TYPE, kind);
    }
    response
}

/// Names such as `.env` and `.git`, however their dot and slash are written.
fn is_hidden(path: &str) -> bool {
    let path = path.to_ascii_lowercase().replace("%2e", ".").replace("%2f", "/");
    path.split('/').any(|name| name.starts_with('.') && name != ".well-known")
}
