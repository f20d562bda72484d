//! Who may call a route: keys, origins, and the CORS headers that go with them.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Extension;
use axum::extract::rejection::RawPathParamsRejection;
use axum::extract::{RawPathParams, Request, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_EXPOSE_HEADERS, ACCESS_CONTROL_MAX_AGE, AUTHORIZATION, CACHE_CONTROL, ORIGIN, VARY,
};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::app::App;
use crate::credentials::{Access, no_owner_key};
use crate::guards::Client;
use crate::refusal::{Code, Refusal};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    Anyone,
    /// A page of the server's own origin or an allowed one, or a caller that states no origin.
    Browser,
    /// Such a page, with the preview's token or as the owner.
    Designer,
    /// The owner, or whoever has a key for the flow in the path. A route with no flow in its path takes any
    /// flow's key, and must ask [`Access`] what to show.
    Manager,
    /// Whoever has the owner's key, or has signed in with it.
    Owner,
    /// Whoever has the owner's key itself, `ASKBACK_API_KEY`.
    Backend,
}

impl Caller {
    pub fn is_a_page(self) -> bool {
        matches!(self, Self::Browser | Self::Designer)
    }

    fn admits(self, access: &Access, flow_id: Option<&str>) -> bool {
        match self {
            Self::Anyone | Self::Browser => true,
            Self::Designer => access.flow().is_none(),
            Self::Manager => {
                access.is_owner() || access.flow().is_some_and(|own| flow_id.unwrap_or(own) == own)
            }
            Self::Owner => access.is_owner(),
            Self::Backend => matches!(access, Access::Backend),
        }
    }
}

/// The address that a connection comes from.
#[derive(Clone, Copy)]
pub struct Peer(pub SocketAddr);

/// Gives the handler its `Client` and `Payer`, and on a route that takes a key its [`Access`].
pub async fn admit(
    State((app, caller)): State<(Arc<App>, Caller)>,
    Extension(Peer(peer)): Extension<Peer>,
    parameters: Result<RawPathParams, RawPathParamsRejection>,
    mut request: Request,
    next: Next,
) -> Response {
    let flow_id = match &parameters {
        Ok(parameters) => parameters.iter().find_map(|(name, value)| (name == "id").then_some(value)),
        // A path that is not UTF-8 names a flow that nobody has.
        Err(_) => Some(""),
    };
    let is_flows_site = |origin: &str| {
        flow_id.and_then(|id| app.catalog.entry(id)).is_some_and(|flow| flow.origins.holds(origin))
    };
    let origin = match caller.is_a_page().then(|| app.guards.origins.admit(request.headers(), is_flows_site))
    {
        Some(Err(refusal)) => return foreign(refusal, request.method()),
        Some(Ok(origin)) => origin,
        None => None,
    };
    let client = app.guards.proxies.client(peer.ip(), request.headers());
    request.extensions_mut().insert(client);
    request.extensions_mut().insert(app.guards.payer((caller == Caller::Browser).then_some(client)));
    let mut response = if request.method() == Method::OPTIONS {
        preflight()
    } else if matches!(caller, Caller::Anyone | Caller::Browser) {
        next.run(request).await
    } else {
        match authorise(&app, caller, flow_id, request.headers(), client).await {
            Ok(access) => {
                request.extensions_mut().insert(access);
                next.run(request).await
            }
            Err(refusal) => refusal.into_response(),
        }
    };
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    if caller.is_a_page() {
        share(response.headers_mut(), origin);
    }
    response
}

/// Who the bearer of a request's key is, if `caller` admits them.
pub async fn authorise(
    app: &App,
    caller: Caller,
    flow_id: Option<&str>,
    headers: &HeaderMap,
    client: Client,
) -> Result<Access, Refusal> {
    match caller {
        _ if app.credentials.has_owner() => {}
        Caller::Designer if app.credentials.has_preview() => {}
        Caller::Designer => {
            return Err(Refusal::new(
                Code::Unauthorized,
                "this route is off; start the server with --preview",
            ));
        }
        _ => return Err(no_owner_key()),
    }
    let needs_key =
        || Refusal::new(Code::Unauthorized, "this route needs its key, as \"Authorization: Bearer KEY\"");
    match app.credentials.identify(bearer(headers).ok_or_else(needs_key)?, client).await? {
        access if caller.admits(&access, flow_id) => Ok(access),
        Access::Flow(_) => Err(Refusal::new(
            Code::Forbidden,
            "a flow's key may only edit that flow, and read and erase its results",
        )),
        _ => Err(needs_key()),
    }
}

/// The key or the token in `Authorization`.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, presented) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| presented.trim())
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
