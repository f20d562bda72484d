//! Why a request was not served. Every message here is safe to show to a visitor.

use std::time::Duration;

use askback::ErrorCode;
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::Serialize;

/// Why a request was not served.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Refusal {
    pub code: Code,
    /// What went wrong, and how to fix it.
    pub message: String,
    /// Whether the same request may succeed later.
    pub retryable: bool,
    /// How long to wait before trying again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
    /// The place in a flow, for `invalid_flow` and `forbidden`; or the file's id, for `file_lost`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The server's time as RFC 3339, for `stale_answer`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<String>,
    /// Why the model failed, for `model_failed`. Visitors are not told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<&'static str>,
    /// The provider's HTTP status, beside `cause`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
}

/// The kinds of refusal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    InvalidRequest,
    InvalidInput,
    InvalidTask,
    InvalidFlow,
    TooLong,
    Unauthorized,
    Forbidden,
    OriginNotAllowed,
    NotPublic,
    ModelNotAllowed,
    NotFound,
    UnknownFlow,
    UnknownRun,
    MethodNotAllowed,
    RequestTimeout,
    FlowChanged,
    FlowInFile,
    EditConflict,
    StaleAnswer,
    AlreadyAnswered,
    NotAwaitingApproval,
    WrongChannel,
    Finished,
    Busy,
    TooLarge,
    UnsupportedType,
    FileLost,
    IdempotencyConflict,
    RateLimited,
    Internal,
    ModelFailed,
    Overloaded,
    BudgetExhausted,
    StoreUnavailable,
}

impl Code {
    pub fn status(self) -> StatusCode {
        use Code::*;
        match self {
            InvalidRequest | InvalidInput | InvalidTask | InvalidFlow | TooLong => StatusCode::BAD_REQUEST,
            Unauthorized => StatusCode::UNAUTHORIZED,
            Forbidden | OriginNotAllowed | NotPublic | ModelNotAllowed => StatusCode::FORBIDDEN,
            NotFound | UnknownFlow | UnknownRun => StatusCode::NOT_FOUND,
            MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            RequestTimeout => StatusCode::REQUEST_TIMEOUT,
            EditConflict => StatusCode::PRECONDITION_FAILED,
            FlowChanged | StaleAnswer | FlowInFile | AlreadyAnswered | NotAwaitingApproval | WrongChannel
            | Finished | Busy => StatusCode::CONFLICT,
            TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            UnsupportedType => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            FileLost => StatusCode::GONE,
            IdempotencyConflict => StatusCode::UNPROCESSABLE_ENTITY,
            RateLimited => StatusCode::TOO_MANY_REQUESTS,
            Internal => StatusCode::INTERNAL_SERVER_ERROR,
            ModelFailed => StatusCode::BAD_GATEWAY,
            Overloaded | BudgetExhausted | StoreUnavailable => StatusCode::SERVICE_UNAVAILABLE,
        }
    }
}

impl Refusal {
    /// A refusal that the same request would meet again.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            retryable: false,
            retry_after_ms: None,
            path: None,
            now: None,
            cause: None,
            status: None,
        }
    }

    /// A refusal that passes with time.
    pub fn retry(code: Code, message: impl Into<String>, after: Duration) -> Self {
        let after = u64::try_from(after.as_millis()).unwrap_or(u64::MAX).max(1);
        Self { retryable: true, retry_after_ms: Some(after), ..Self::new(code, message) }
    }

    /// The same, about a place in a flow.
    pub fn at(self, path: &str) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    /// A fault of the server. Its cause may quote a visitor, so it is logged only on request.
    pub fn internal(what: &'static str, cause: impl std::fmt::Display) -> Self {
        tracing::error!("{what}");
        tracing::debug!(%cause, "{what}");
        Self::new(Code::Internal, what)
    }
}

impl From<askback::Error> for Refusal {
    fn from(error: askback::Error) -> Self {
        let code = match error.code {
            ErrorCode::InvalidFlow => Code::InvalidFlow,
            ErrorCode::InvalidInput => Code::InvalidInput,
            ErrorCode::InvalidTask => Code::InvalidTask,
            ErrorCode::FlowChanged => Code::FlowChanged,
            ErrorCode::StaleAnswer => Code::StaleAnswer,
            ErrorCode::TooLong => Code::TooLong,
            ErrorCode::Busy => Code::Busy,
            ErrorCode::Finished => Code::Finished,
            _ => return Self::internal("the run cannot go on", error),
        };
        Self { path: error.path, ..Self::new(code, error.message) }
    }
}

impl From<sqlx::Error> for Refusal {
    fn from(error: sqlx::Error) -> Self {
        tracing::error!(%error, "the store failed");
        Self::retry(Code::StoreUnavailable, "the store is out of reach", Duration::from_secs(2))
    }
}
