//! The ways in which a call to a model fails, and which of them are worth another try.

use std::time::Duration;

use askback::json::Value;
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
    /// The reply is not of the protocol, or holds no result.
    Malformed,
    Blank,
    /// The reply was cut at the cap on output tokens.
    Truncated,
    /// The model, or a filter, declined to answer.
    Refused,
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

/// How an error body shows one kind of failure.
struct Signs {
    /// Parts of its code or its type.
    codes: &'static [&'static str],
    /// Parts of its message, for Anthropic, which has no code for these.
    phrases: &'static [&'static str],
}

impl Signs {
    fn are_in(&self, body: &Value) -> bool {
        let has = |value: &Value, signs: &[&str]| {
            value.as_str().is_some_and(|text| signs.iter().any(|sign| text.contains(sign)))
        };
        let error = &body["error"];
        [&error["code"], &error["type"], &body["error_code"]].iter().any(|code| has(code, self.codes))
            || has(&error["message"], self.phrases)
    }
}

impl Failure {
    /// What an error reply means. Gateways and streams send theirs with a status of 200.
    pub fn of_error(profile: &Profile, status: StatusCode, body: &Value, after: Option<Duration>) -> Self {
        let inner = body["error"]["code"].as_u64().filter(|_| status.is_success());
        let status = inner.unwrap_or(status.as_u16().into());
        let over_quota = Signs { codes: &["insufficient_quota"], phrases: &[] }.are_in(body);
        if status == 402 || NO_CREDIT.are_in(body) || (over_quota && !(profile.quota_passes && status == 429))
        {
            Self::Quota
        } else if FILTERED.are_in(body) {
            Self::Refused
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
        !matches!(self, Self::Quota | Self::Rejected | Self::Refused)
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
            Self::Malformed => "malformed",
            Self::Blank => "blank",
            Self::Truncated => "truncated",
            Self::Refused => "refused",
        }
    }
}
