//! The ways to deliver a result, and how a delivery stands.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::days;
use crate::store::{DeliveryStatus, StoredDelivery};

/// A way to deliver a result.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Medium {
    Webhook,
    Email,
    /// The mail to the visitor.
    Confirmation,
}

impl Medium {
    pub const ALL: [Self; 3] = [Self::Webhook, Self::Email, Self::Confirmation];

    pub fn name(self) -> &'static str {
        match self {
            Self::Webhook => "webhook",
            Self::Email => "email",
            Self::Confirmation => "confirmation",
        }
    }
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DeliveryState {
    /// An attempt is due, or under way.
    Pending,
    Delivered,
    /// There will be no further attempt, unless it is sent again.
    Failed,
}

/// How the delivery of a result stands.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Delivery {
    #[schemars(with = "Medium")]
    medium: String,
    #[schemars(with = "DeliveryState")]
    state: String,
    /// The attempts that have ended.
    attempts: i64,
    /// When the next attempt is due, as an RFC 3339 time.
    #[serde(skip_serializing_if = "Option::is_none")]
    due_at: Option<String>,
    /// Why the last attempt failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    /// Whether the mail is part of a digest.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    in_digest: bool,
}

impl From<StoredDelivery> for Delivery {
    fn from(StoredDelivery { medium, status, in_digest, .. }: StoredDelivery) -> Self {
        let DeliveryStatus { state, attempts, due_at, error } = status;
        Self { medium, state, attempts, due_at: due_at.map(days::rfc3339), error, in_digest }
    }
}
