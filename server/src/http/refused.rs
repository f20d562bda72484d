//! A refusal as a response.

use axum::Json;
use axum::http::HeaderValue;
use axum::http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;

use crate::refusal::{Code, Refusal};

pub fn not_found() -> Refusal {
    Refusal::new(Code::NotFound, "there is nothing at this address")
}

/// The body of every refusal.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Error")]
pub struct Refused {
    error: Refusal,
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (code, retry_after_ms) = (self.code, self.retry_after_ms);
        let mut response = (code.status(), Json(Refused { error: self })).into_response();
        if let Some(wait) = retry_after_ms {
            response.headers_mut().insert(RETRY_AFTER, wait.div_ceil(1000).into());
        }
        if code == Code::Unauthorized {
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response.extensions_mut().insert(code);
        response
    }
}
