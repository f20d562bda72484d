//! Which sites' pages may call the server. This stops other sites, not scripts: they choose their own headers.

use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderValue};

use crate::outbound;
use crate::refusal::{Code, Refusal};

pub struct Origins(Vec<String>);

impl Origins {
    pub fn new(allowed: Vec<String>) -> Self {
        Self(allowed)
    }

    /// The origin of a request that may be served, if it states one.
    pub fn admit(&self, headers: &HeaderMap) -> Result<Option<HeaderValue>, Refusal> {
        let Some(stated) = headers.get(ORIGIN) else { return Ok(None) };
        let origin = stated.to_str().unwrap_or_default();
        // The scheme is not compared: behind a proxy that ends TLS, the server cannot know its own.
        let own = origin.split_once("://").zip(headers.get(HOST));
        let own = own
            .is_some_and(|((_, authority), host)| authority.as_bytes().eq_ignore_ascii_case(host.as_bytes()));
        if own || self.0.iter().any(|allowed| allowed == "*" || allowed == origin) {
            return Ok(Some(stated.clone()));
        }
        let message =
            "this site may not call the server; start the server with --allow-origin and the site's origin";
        Err(Refusal::new(Code::OriginNotAllowed, message))
    }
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
