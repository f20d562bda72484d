//! Reading a request in bounded time and memory. Every refusal has the one error shape.

use std::sync::Arc;
use std::time::Duration;

use askback::json::{self, Value};
use askback::{flow, limits};
use axum::body::{Body, HttpBody};
use axum::extract::{FromRequest, FromRequestParts, Path, Query, Request};
use axum::http::request::Parts;
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;

use super::app::App;
use crate::refusal::{Code, Refusal};

/// A JSON body of at most `LIMIT` bytes.
pub struct Sent<T, const LIMIT: usize = { limits::REQUEST_BYTES }>(pub T);

impl<T: DeserializeOwned, const LIMIT: usize> FromRequest<Arc<App>> for Sent<T, LIMIT> {
    type Rejection = Refusal;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Refusal> {
        parse(&SentBytes::<LIMIT>::from_request(request, app).await?.0).map(Self)
    }
}

/// A body of at most `LIMIT` bytes.
pub struct SentBytes<const LIMIT: usize = { limits::REQUEST_BYTES }>(pub Vec<u8>);

impl<const LIMIT: usize> FromRequest<Arc<App>> for SentBytes<LIMIT> {
    type Rejection = Refusal;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Refusal> {
        let late = || {
            Refusal::retry(Code::RequestTimeout, "the body did not arrive in time", Duration::from_secs(1))
        };
        let bytes = tokio::time::timeout(app.read_timeout, read(request.into_body(), LIMIT)).await;
        bytes.map_err(|_| late())?.map(Self)
    }
}

async fn read(mut body: Body, limit: usize) -> Result<Vec<u8>, Refusal> {
    let mut bytes = Vec::new();
    while (bytes.len() as u64).saturating_add(body.size_hint().lower()) <= limit as u64 {
        let Some(frame) = body.frame().await else { return Ok(bytes) };
        let frame = frame.map_err(|_| invalid("the body broke off"))?;
        bytes.extend_from_slice(&frame.into_data().unwrap_or_default());
    }
    // Closing on a caller who is still sending resets the connection, and it would never see the refusal.
    tokio::spawn(tokio::time::timeout(Duration::from_secs(2), async move {
        while let Some(Ok(_)) = body.frame().await {}
    }));
    Err(Refusal::new(Code::TooLarge, format!("a request is at most {} KiB", limit / 1024)))
}

pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Refusal> {
    let too_deep = || invalid(format!("the body nests more than {} levels deep", limits::JSON_DEPTH));
    let text = flow::decode(bytes).map_err(|_| invalid("the body is not JSON: it is not UTF-8"))?;
    let value: Value = serde_json::from_str(&text).map_err(|error| match error.to_string() {
        cause if cause.starts_with("recursion limit") => too_deep(),
        cause => invalid(format!("the body is not JSON: {cause}")),
    })?;
    if json::deeper_than(&value, limits::JSON_DEPTH) {
        return Err(too_deep());
    }
    // serde would fill a struct from a list too, by position.
    if !value.is_object() {
        return Err(invalid("the body must be a JSON object"));
    }
    // The cause may quote the whole of a long value.
    serde_path_to_error::deserialize(value)
        .map_err(|error| invalid(error.to_string().chars().take(400).collect::<String>()))
}

pub fn invalid(message: impl Into<String>) -> Refusal {
    Refusal::new(Code::InvalidRequest, message)
}

/// The parameters in a route's path.
pub struct At<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for At<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Refusal> {
        let path = Path::from_request_parts(parts, state).await;
        path.map(|Path(parameters)| Self(parameters)).map_err(|rejection| invalid(rejection.body_text()))
    }
}

/// The parameters in a request's query.
pub struct Asked<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Asked<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let query = Query::try_from_uri(&parts.uri);
        query.map(|Query(parameters)| Self(parameters)).map_err(|rejection| invalid(rejection.body_text()))
    }
}

/// The `Idempotency-Key` header.
pub struct IdempotencyKey(pub Option<String>);

impl<S: Sync> FromRequestParts<S> for IdempotencyKey {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        match parts.headers.get("idempotency-key").map(|key| key.to_str()) {
            None => Ok(Self(None)),
            Some(Ok(key)) if (1..=255).contains(&key.len()) => Ok(Self(Some(key.to_owned()))),
            Some(_) => Err(invalid("an Idempotency-Key has 1 to 255 ASCII characters")),
        }
    }
}
