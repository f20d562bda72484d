//! Each request's id, log line and metrics. They name the route, never the path, which may hold a `session_id`.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use axum::extract::{MatchedPath, Request};
use axum::http::header::X_CONTENT_TYPE_OPTIONS;
use axum::http::{HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::Response;
use tracing::Instrument;

use crate::metrics::{METRICS, wire_name};
use crate::refusal::Code;
use crate::secret;

const REQUEST_ID: &str = "x-request-id";

pub async fn observe(request: Request, next: Next) -> Response {
    let (began, id, method) = (Instant::now(), id(request.headers()), request.method().clone());
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let route = matched.as_ref().map_or("other", MatchedPath::as_str);
    // At the highest level, so that a warning has its request's id whatever the filter.
    let span = tracing::error_span!("request", id);
    let mut response = next.run(request).instrument(span.clone()).await;

    let (took, status) = (began.elapsed(), response.status().as_u16());
    let code = response.extensions().get::<Code>().map(wire_name);
    METRICS.request(route, status, took);
    if let Some(code) = &code {
        METRICS.refusal(code);
    }
    let (method, ms) = (method.as_str(), took.as_micros() as f64 / 1000.0);
    if route.starts_with("/v1/") {
        tracing::info!(parent: &span, method, route, status, code, ms, "answered");
    } else {
        tracing::debug!(parent: &span, method, route, status, code, ms, "answered");
    }
    response.headers_mut().insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    if let Ok(id) = id.try_into() {
        response.headers_mut().insert(REQUEST_ID, id);
    }
    response
}

/// A proxy's id for the request, if it looks like one; else a new one.
fn id(headers: &HeaderMap) -> String {
    static PROCESS: LazyLock<String> = LazyLock::new(secret::random);
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let is_plain = |id: &&str| {
        (1..=64).contains(&id.len())
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    match headers.get(REQUEST_ID).and_then(|id| id.to_str().ok()).filter(is_plain) {
        Some(id) => id.to_owned(),
        None => format!("{}-{}", &PROCESS[..12], COUNT.fetch_add(1, Ordering::Relaxed)),
    }
}
