//! Working through the outbox. Each flow has a queue for each medium, so a slow receiver delays only itself.

use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::{Notify, Semaphore};

use super::days;
use super::mail::Mail;
use super::record::ResultRecord;
use super::undelivered::Undelivered;
use super::webhook::Webhook;
use crate::metrics::{METRICS, wire_name};
use crate::secret;
use crate::store::{DeliveryStatus, Store, StoredDelivery, TakenDelivery, time};

/// How many attempts of one queue may be under way.
const AT_ONCE: usize = 8;
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(20);
/// How long a delivery stays with a server that has gone silent. A live one renews it.
const LEASE: Duration = Duration::from_secs(5);
const RENEWAL: Duration = Duration::from_secs(2);
/// How often an idle queue looks for retries, and for what other replicas have left.
const POLL: Duration = Duration::from_secs(1);

/// A way to deliver a result.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Medium {
    Webhook,
    Email,
}

impl Medium {
    pub fn name(self) -> &'static str {
        match self {
            Self::Webhook => "webhook",
            Self::Email => "email",
        }
    }
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum DeliveryState {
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
}

impl From<StoredDelivery> for Delivery {
    fn from(StoredDelivery { medium, status, .. }: StoredDelivery) -> Self {
        let DeliveryStatus { state, attempts, due_at, error } = status;
        Self { medium, state, attempts, due_at: due_at.map(days::rfc3339), error }
    }
}

pub enum Sender {
    Webhook(Box<Webhook>),
    Mail(Box<Mail>),
}

/// One flow's deliveries by one medium.
pub struct Queue {
    pub flow_id: String,
    pub medium: Medium,
    /// Or why the settings cannot work. The deliveries then fail with that reason, and are retried as any other.
    pub sender: Result<Sender, String>,
    /// Whether sensitive values are sent in clear.
    pub in_clear: bool,
    /// Told when a delivery has been queued.
    pub queued: Notify,
}

impl Queue {
    /// Makes the attempts as they fall due, for as long as the server runs.
    pub async fn work(self: Arc<Self>, store: Store) {
        let places = Arc::new(Semaphore::new(AT_ONCE));
        while let Ok(place) = places.clone().acquire_owned().await {
            let taken = store.take_delivery(&self.flow_id, self.medium.name(), LEASE).await;
            let taken = taken.inspect_err(|error| tracing::error!(%error, "cannot read the outbox"));
            let Ok(Some(taken)) = taken else {
                let _ = tokio::time::timeout(POLL, self.queued.notified()).await;
                continue;
            };
            let (queue, store) = (self.clone(), store.clone());
            tokio::spawn(async move {
                // The delivery falls due again when its lease runs out.
                if let Err(error) = queue.attempt(&store, &taken).await {
                    tracing::error!(%error, "cannot record a delivery");
                }
                drop(place);
            });
        }
    }

    async fn attempt(&self, store: &Store, taken: &TakenDelivery) -> sqlx::Result<()> {
        let Some(stored) = store.result(&self.flow_id, &taken.result_id, self.in_clear).await? else {
            return Ok(());
        };
        let mut sending = Box::pin(tokio::time::timeout(ATTEMPT_TIMEOUT, self.send(taken, &stored.record)));
        let sent = loop {
            match tokio::time::timeout(RENEWAL, &mut sending).await {
                Ok(Ok(sent)) => break sent,
                Ok(Err(_)) => {
                    let limit = humantime::format_duration(ATTEMPT_TIMEOUT);
                    break Err(Undelivered::for_now(format!("no answer came in {limit}")));
                }
                // At worst another replica sends it too, which a receiver must allow for anyway.
                Err(_) => drop(store.hold_delivery(taken, LEASE).await),
            }
        };
        store.finish_attempt(taken, &self.status_after(taken, sent)).await
    }

    async fn send(&self, taken: &TakenDelivery, record: &str) -> Result<(), Undelivered> {
        let result = ResultRecord::decode(record).map_err(|refusal| Undelivered::for_now(refusal.message))?;
        // The same on every replica and at every attempt, so that a receiver can drop repeats.
        let id = format!("msg_{}", &secret::digest(&[&taken.flow_id, &taken.result_id, taken.medium])[..32]);
        match self.sender.as_ref().map_err(Undelivered::for_now)? {
            Sender::Webhook(webhook) => webhook.send(&id, &result).await,
            Sender::Mail(mail) => mail.send(&id, &result).await,
        }
    }

    fn status_after(&self, taken: &TakenDelivery, sent: Result<(), Undelivered>) -> DeliveryStatus {
        let (state, due_at, error) = match sent {
            Ok(()) => (DeliveryState::Delivered, None, None),
            Err(failure) => {
                let due_at =
                    failure.pause(usize::try_from(taken.attempts).unwrap_or(usize::MAX)).map(time::from_now);
                // A mail server's own words are part of it.
                let reason: String =
                    failure.reason.replace(char::is_control, " ").chars().take(300).collect();
                tracing::warn!(flow = self.flow_id, medium = taken.medium, reason, "a delivery failed");
                (due_at.map_or(DeliveryState::Failed, |_| DeliveryState::Pending), due_at, Some(reason))
            }
        };
        let state = wire_name(&state);
        METRICS.delivery_attempt(&self.flow_id, taken.medium, &state);
        DeliveryStatus { state, attempts: taken.attempts + 1, due_at, error }
    }
}
