//! Who may call a route: keys, origins, and the CORS headers that go with them.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_EXPOSE_HEADERS, ACCESS_CONTROL_MAX_AGE, AUTHORIZATION, CACHE_CONTROL, ORIGIN, VARY,
};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::app::App;
use crate::refusal::{Code, Refusal};
use crate::secret::Key;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    Anyone,
    /// A page of the server's own origin or an allowed one, or a caller that states no origin.
    Browser,
    /// Such a page, with the preview's token.
    Designer,
    /// Whoever has `ASKBACK_API_KEY`.
    Backend,
}

impl Caller {
    pub fn is_a_page(self) -> bool {
        matches!(self, Self::Browser | Self::Designer)
    }
}

/// The address that a connection comes from.
#[derive(Clone, Copy)]
pub struct Peer(pub SocketAddr);

pub async fn admit(
    State((app, caller)): State<(Arc<App>, Caller)>,
    mut request: Request,
    next: Next,
) -> Response {
    let origin = match caller.is_a_page().then(|| app.guards.origins.admit(request.headers())) {
        Some(Err(refusal)) => return foreign(refusal, request.method()),
        Some(Ok(origin)) => origin,
        None => None,
    };
    let permission = match caller {
        Caller::Anyone | Caller::Browser => Ok(()),
        Caller::Designer => {
            bearer(app.preview_key.as_ref(), request.headers(), "start the server with --preview")
        }
        Caller::Backend => bearer(app.api_key.as_ref(), request.headers(), "set ASKBACK_API_KEY"),
    };
    if let Some(Peer(peer)) = request.extensions().get() {
        let client = app.guards.client(peer.ip(), request.headers());
        request.extensions_mut().insert(client);
        request.extensions_mut().insert(app.guards.payer((caller == Caller::Browser).then_some(client)));
    }
    let mut response = match permission {
        _ if request.method() == Method::OPTIONS => preflight(),
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    if caller.is_a_page() {
        share(response.headers_mut(), origin);
    }
    response
}

/// Lets a page of this origin read the response.
pub fn share(headers: &mut HeaderMap, origin: Option<HeaderValue>) {
    headers.append(VARY, ORIGIN.into());
    if let Some(origin) = origin {
        headers.insert(ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        let exposed = HeaderValue::from_static("askback-tokens, retry-after, x-request-id");
        headers.insert(ACCESS_CONTROL_EXPOSE_HEADERS, exposed);
    }
}

/// A widget's first request is a GET. Its refusal is readable, or the site's developer would see only a
/// network error.
fn foreign(refusal: Refusal, method: &Method) -> Response {
    let mut response = refusal.into_response();
    if method == Method::GET {
        share(response.headers_mut(), Some(HeaderValue::from_static("*")));
    }
    response
}

fn preflight() -> Response {
    let headers = [
        (ACCESS_CONTROL_ALLOW_METHODS, "GET, POST"),
        (ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type, idempotency-key, x-request-id"),
        (ACCESS_CONTROL_MAX_AGE, "7200"),
    ];
    (StatusCode::NO_CONTENT, headers).into_response()
}

fn bearer(key: Option<&Key>, headers: &HeaderMap, to_turn_on: &str) -> Result<(), Refusal> {
    let key =
        key.ok_or_else(|| Refusal::new(Code::Unauthorized, format!("this route is off; {to_turn_on}")))?;
    let presented = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    match presented {
        Some((scheme, presented))
            if scheme.eq_ignore_ascii_case("bearer") && key.admits(presented.trim()) =>
        {
            Ok(())
        }
        _ => Err(Refusal::new(
            Code::Unauthorized,
            "this route needs its key, as \"Authorization: Bearer KEY\"",
        )),
    }
}
