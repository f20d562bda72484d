//! The ways in which a call to a model fails, and which of them may pass.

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
    /// The provider refuses the request itself: its key, its model or its content.
    Rejected,
    /// The reply is not of the protocol, or holds no result.
    Malformed,
    Blank,
    /// The reply was cut at the cap on output tokens.
    Truncated,
    /// The model, or a filter, declined to answer.
    Refused,
}

impl Failure {
    /// What an error reply means. Some gateways send theirs with a status of 200.
    pub fn of_error(profile: &Profile, status: StatusCode, body: &Value, after: Option<Duration>) -> Self {
        let error = &body["error"];
        let says = |word: &str| error["code"] == word || error["type"] == word;
        let inner = error["code"].as_u64().filter(|_| status.is_success());
        let status = inner.unwrap_or(status.as_u16().into());
        if status == 402 || says("Arrearage") || (says("insufficient_quota") && !profile.quota_passes) {
            Self::Quota
        } else if matches!(status, 200..=299 | 408 | 409 | 425 | 429 | 500 | 502..) {
            Self::Unavailable(after)
        } else {
            Self::Rejected
        }
    }

    /// Whether another attempt may do better.
    pub fn passes(self) -> bool {
        !matches!(self, Self::Timeout | Self::Quota | Self::Rejected | Self::Refused)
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
