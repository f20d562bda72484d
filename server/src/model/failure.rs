//! The ways in which a call to a model fails, and which of them are worth another try.

use std::time::Duration;

use askback::json::{self, Value};
use reqwest::StatusCode;

use super::profile::Profile;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    /// The connection could not be made, or broke.
    Unreachable,
    /// The deadline passed.
    Timeout,
    /// The provider is over a rate limit, overloaded or at fault, and may have said for how long.
    Unavailable(Option<Duration>),
    /// The account has no credit left.
    Quota,
    /// The provider refuses the request itself: its key, its model or a parameter.
    Rejected,
    /// The request is longer than the model's context, whether it was refused or cut in silence.
    ContextExceeded,
    /// The reply is not of the protocol, or holds no result.
    Malformed,
    Blank,
    /// The reply was cut at the cap on output tokens.
    Truncated,
    /// The model, or a filter, declined to answer.
    Refused,
}

/// A failed call, with what is known of it.
pub struct CallError {
    pub failure: Failure,
    /// The provider's HTTP status, or for an error inside a 200, the status that it stands for.
    pub status: Option<u16>,
    /// The provider's error, or ours. It holds no key, but may quote a visitor.
    pub detail: Option<String>,
}

impl From<Failure> for CallError {
    fn from(failure: Failure) -> Self {
        Self { failure, status: None, detail: None }
    }
}

/// What providers call spent credit. Several send it with a 400, a 401 or a 403, as they would a bad key.
const NO_CREDIT: Signs = Signs {
    codes: &[
        "Arrearage",
        "AllocationQuota.FreeTierOnly",
        "billing_error",
        "ModelArts.81005",
        "ModelArts.81006",
        "ModelArts.81014",
    ],
    phrases: &["credit balance is too low", "reached your specified API usage limits"],
};
const FILTERED: Signs = Signs {
    codes: &["content_filter", "data_inspection_failed", "DataInspectionFailed", "ModelArts.81011"],
    phrases: &["content filtering policy"],
};
/// Groq checks what its model wrote, and reports a mistake in that as one in the request.
const MISWRITTEN: Signs =
    Signs { codes: &["tool_use_failed", "json_validate_failed", "output_parse_failed"], phrases: &[] };

const TOO_LONG: Signs = Signs {
    codes: &["context_length_exceeded", "exceed_context_size"],
    phrases: &[
        "prompt is too long",
        "maximum context length",
        "exceeds the context window",
        "exceeds the maximum number of tokens",
        "Range of input length",
    ],
};
/// An error inside a stream has no status of its own. These say that the request itself is at fault...
const BAD_REQUEST: Signs = Signs {
    codes: &[
        "invalid_",
        "InvalidParameter",
        "BadRequest",
        "authentication_error",
        "permission_error",
        "not_found",
        "request_too_large",
        "unsupported_",
    ],
    phrases: &[],
};
/// ...unless one of these is there too, as OpenAI's rate limit is under the type `invalid_request_error`.
const PASSING: Signs = Signs { codes: &["rate_limit", "overloaded", "server_error"], phrases: &[] };

/// How an error body shows one kind of failure.
struct Signs {
    /// Parts of its code or its type.
    codes: &'static [&'static str],
    /// Parts of its message, for the providers that have no code for this kind.
    phrases: &'static [&'static str],
}

impl Signs {
    fn are_in(&self, body: &Value) -> bool {
        let has = |value: &Value, signs: &[&str]| {
            value.as_str().is_some_and(|text| signs.iter().any(|sign| text.contains(sign)))
        };
        let error = &body["error"];
        [&error["code"], &error["type"], &body["error_code"]].iter().any(|code| has(code, self.codes))
            || [&error["message"], error, &body["message"]].iter().any(|message| has(message, self.phrases))
    }
}

/// The status that an error stands for. Gateways and streams send theirs inside a 200.
pub fn status_of(sent: StatusCode, body: &Value) -> u16 {
    if !sent.is_success() {
        return sent.as_u16();
    }
    let as_status = |key: &&str| {
        let status = json::text(&body["error"][key], "").parse().ok();
        status.filter(|status| (400..600).contains(status))
    };
    let is_bad_request = BAD_REQUEST.are_in(body) && !PASSING.are_in(body);
    let unstated = if is_bad_request { StatusCode::BAD_REQUEST } else { sent };
    ["code", "status_code", "status"].iter().find_map(as_status).unwrap_or(unstated.as_u16())
}

impl Failure {
    /// What an error body means, given the status that it [stands for](status_of).
    pub fn of_error(profile: &Profile, status: u16, body: &Value, after: Option<Duration>) -> Self {
        let over_quota = Signs { codes: &["insufficient_quota"], phrases: &[] }.are_in(body);
        if status == 402 || NO_CREDIT.are_in(body) || (over_quota && !(profile.quota_passes && status == 429))
        {
            Self::Quota
        } else if FILTERED.are_in(body) {
            Self::Refused
        } else if TOO_LONG.are_in(body) {
            Self::ContextExceeded
        } else if MISWRITTEN.are_in(body) {
            Self::Malformed
        } else if matches!(status, 200..=299 | 408 | 409 | 425 | 429 | 500 | 502..) {
            Self::Unavailable(after)
        } else {
            Self::Rejected
        }
    }

    /// Whether the same call may succeed later, with no change by the operator.
    pub fn is_retryable(self) -> bool {
        !matches!(self, Self::Quota | Self::Rejected | Self::ContextExceeded | Self::Refused)
    }

    pub fn retry_after(self) -> Option<Duration> {
        if let Self::Unavailable(after) = self { after } else { None }
    }

    /// The word for it in logs and metrics.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unreachable => "unreachable",
            Self::Timeout => "timeout",
            Self::Unavailable(_) => "unavailable",
            Self::Quota => "quota",
            Self::Rejected => "rejected",
            Self::ContextExceeded => "context_exceeded",
            Self::Malformed => "malformed",
            Self::Blank => "blank",
            Self::Truncated => "truncated",
            Self::Refused => "refused",
        }
    }
}
