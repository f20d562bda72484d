//! Which sites' pages may call the server. This stops other sites, not scripts: they choose their own headers.

use askback::flow::Flow;
use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderValue};

use crate::outbound;
use crate::refusal::{Code, Refusal};

/// Origins as browsers write them, or `*`.
pub struct Origins(Vec<String>);

impl Origins {
    pub fn new(allowed: Vec<String>) -> Self {
        Self(allowed)
    }

    /// A flow's `origins`. One that is no address is left out, since no browser could state it.
    pub fn of_flow(flow: &Flow) -> Self {
        Self(flow.origins.iter().filter_map(|origin| parse(origin).ok()).collect())
    }

    pub fn list(&self) -> &[String] {
        &self.0
    }

    pub fn holds(&self, origin: &str) -> bool {
        self.0.iter().any(|allowed| allowed == "*" || allowed == origin)
    }

    /// The origin that a request states, if it is the server's own, one of these, or one that `also` holds.
    pub fn admit(
        &self,
        headers: &HeaderMap,
        also: impl FnOnce(&str) -> bool,
    ) -> Result<Option<HeaderValue>, Refusal> {
        let Some(stated) = headers.get(ORIGIN) else { return Ok(None) };
        let origin = stated.to_str().unwrap_or_default();
        if is_own(origin, headers) || self.holds(origin) || also(origin) {
            return Ok(Some(stated.clone()));
        }
        let message = "this site may not call the server; add the site to the flow's \"origins\", or start \
                       the server with --allow-origin";
        Err(Refusal::new(Code::OriginNotAllowed, message))
    }
}

/// Many proxies replace `Host`, but a browser says itself when a page calls its own origin over HTTPS.
fn is_own(origin: &str, headers: &HeaderMap) -> bool {
    // The scheme is not compared: behind a proxy that ends TLS, the server cannot know its own.
    let names_host = (origin.split_once("://").zip(headers.get(HOST)))
        .is_some_and(|((_, authority), host)| authority.as_bytes().eq_ignore_ascii_case(host.as_bytes()));
    names_host || headers.get("sec-fetch-site").is_some_and(|site| site == "same-origin")
}

/// An origin as browsers write it: in lower case, with no default port and no slash.
pub fn parse(text: &str) -> Result<String, &'static str> {
    match outbound::address(text) {
        _ if text == "*" => Ok(text.to_owned()),
        Some(url) if url.path() == "/" && !text.contains(['*', '?', '#']) => {
            Ok(url.origin().ascii_serialization())
        }
        _ => {
            Err("an origin is a scheme and a host, such as https://example.org, with no path and no wildcard")
        }
    }
}
