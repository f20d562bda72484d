//! The files of `--static`, and behind them the widget and the editor.

use std::path::Path;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, CONTENT_TYPE, X_FRAME_OPTIONS};
use axum::http::{HeaderValue, StatusCode, Uri};
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use tower_http::compression::CompressionLayer;
use tower_http::services::ServeDir;

use super::access;
use super::app::App;
use super::refused::not_found;
use super::validators::validate_by_content;
use crate::pages::HOW_TO_GET_PAGES;
use crate::refusal::{Code, Refusal};

pub fn service(app: Arc<App>, static_folder: Option<&Path>) -> Router {
    let pages = Router::new()
        .fallback_service(ServeDir::with_backend("", app.pages).precompressed_br().precompressed_gzip())
        .layer(from_fn_with_state(app.clone(), serve_page));
    let files = match static_folder {
        Some(folder) => Router::new()
            .fallback_service(ServeDir::new(folder).precompressed_br().precompressed_gzip().fallback(pages)),
        None => pages,
    };
    files
        .layer(from_fn(validate_by_content))
        .layer(CompressionLayer::new())
        .layer(from_fn_with_state(app, serve))
}

/// What the server's own pages get beside the headers of any file.
async fn serve_page(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    match request.uri().path() {
        // Relative, for a proxy that gives the server a path.
        "/" if app.credentials.has_owner() => return Redirect::temporary("preview/").into_response(),
        "/preview" => return Redirect::temporary("preview/").into_response(),
        "/preview/" | "/widget.js" if app.pages.are_missing() => {
            return Refusal::new(Code::NotFound, HOW_TO_GET_PAGES).into_response();
        }
        _ => {}
    }
    let mut response = next.run(request).await;
    // The widget is public. A flow's own routes decide which sites may run it.
    response.headers_mut().insert(ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    // Another site could trick the owner into a click on "Publish".
    response.headers_mut().insert(X_FRAME_OPTIONS, HeaderValue::from_static("DENY"));
    response
}

async fn serve(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    if is_hidden(request.uri().path()) {
        return not_found().into_response();
    }
    // Another site needs this to load a widget from `--static`. One that is not allowed just does not get it.
    let is_a_flows_site = |origin: &str| app.catalog.entries().iter().any(|flow| flow.origins.holds(origin));
    let origin = app.guards.origins.admit(request.headers(), is_a_flows_site).unwrap_or_default();
    let uri = request.uri().clone();
    let is_hashed = is_named_by_hash(&uri) || is_asked_by_hash(&uri, next.clone()).await;
    let mut response = next.run(request).await;
    let is_missing = matches!(response.status(), StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED);
    if is_missing && response.extensions().get::<Code>().is_none() {
        // A widget from before an upgrade must be able to see that its file has gone.
        let readers = response.headers_mut().remove(ACCESS_CONTROL_ALLOW_ORIGIN);
        response = not_found().into_response();
        response.headers_mut().extend(readers.map(|readers| (ACCESS_CONTROL_ALLOW_ORIGIN, readers)));
    }
    let is_found = response.status().is_success() || response.status() == StatusCode::NOT_MODIFIED;
    let headers = response.headers_mut();
    if !headers.contains_key(ACCESS_CONTROL_ALLOW_ORIGIN) {
        access::share(headers, origin);
    }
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
async fn is_asked_by_hash(uri: &Uri, files: Next) -> bool {
    let asked = uri.query().and_then(|query| query.strip_prefix("v=")).filter(|asked| is_hash(asked));
    let Some(asked) = asked else { return false };
    let Ok(request) = Request::get(format!("{}.hash", uri.path())).body(Body::empty()) else { return false };
    let held = to_bytes(files.run(request).await.into_body(), 64).await;
    held.is_ok_and(|hash| hash.trim_ascii() == asked.as_bytes())
}

fn is_hash(text: &str) -> bool {
    text.len() == 16 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// Names such as `.env` and `.git`, however their dot and slash are written.
fn is_hidden(path: &str) -> bool {
    let path = path.to_ascii_lowercase().replace("%2e", ".").replace("%2f", "/");
    path.split('/').any(|name| name.starts_with('.') && name != ".well-known")
}
