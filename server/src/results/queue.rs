//! One flow's deliveries by one medium. Each has a queue of its own, so a slow receiver delays only itself.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Notify, RwLock, Semaphore};

use super::confirmation;
use super::delivery::{DeliveryState, Medium};
use super::mail::{Letter, Mail};
use super::record::ResultRecord;
use super::undelivered::Undelivered;
use super::webhook::Webhook;
use crate::files::Links;
use crate::metrics::{METRICS, wire_name};
use crate::secret;
use crate::store::{DeliveryStatus, Store, TakenDelivery, time};

/// How many attempts at one webhook may be under way.
const WEBHOOK_CALLS: usize = 8;
/// How many results a digest shows. It only counts the rest.
const RESULTS_IN_DIGEST: usize = 500;
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(20);
/// How long a delivery stays with a server that has gone silent. A live one renews it.
const LEASE: Duration = Duration::from_secs(5);
const RENEWAL: Duration = Duration::from_secs(2);

pub enum Sender {
    Webhook(Box<Webhook>),
    Mail(Box<Mail>),
}

pub struct Queue {
    pub flow_id: String,
    pub medium: Medium,
    /// Or why the settings cannot work. The deliveries then show that reason, and wait with no attempt made.
    pub sender: Result<Sender, String>,
    /// Whether sensitive values are sent in clear.
    pub in_clear: bool,
    pub links: Links,
    /// Told when a delivery has been queued, or has fallen due.
    pub queued: Notify,
}

impl Queue {
    /// Makes the attempts as they fall due. Each holds `is_draining` for reading, and outlives this task.
    pub(super) async fn work(self: Arc<Self>, store: Store, is_draining: Arc<RwLock<bool>>) {
        let places = match &self.sender {
            Ok(Sender::Webhook(_)) => Arc::new(Semaphore::new(WEBHOOK_CALLS)),
            Ok(Sender::Mail(mail)) => mail.connections(),
            Err(reason) => return self.explain_waiting(&store, reason).await,
        };
        while let Ok(place) = places.clone().acquire_owned().await {
            let is_draining = is_draining.clone().read_owned().await;
            if *is_draining {
                return;
            }
            let taken = store.take_delivery(&self.flow_id, self.medium.name(), LEASE).await;
            let taken = taken.inspect_err(|error| tracing::error!(%error, "cannot read the outbox"));
            let Ok(Some(taken)) = taken else {
                drop((place, is_draining));
                self.queued.notified().await;
                continue;
            };
            let (queue, store) = (self.clone(), store.clone());
            tokio::spawn(async move {
                // The delivery falls due again when its lease runs out.
                if let Err(error) = queue.attempt(&store, &taken).await {
                    tracing::error!(%error, "cannot record a delivery");
                }
                drop((place, is_draining));
            });
        }
    }

    /// The deliveries stay due, so they go out as soon as any server has settings that work.
    async fn explain_waiting(&self, store: &Store, reason: &str) {
        loop {
            if let Err(error) = store.explain_due_deliveries(&self.flow_id, self.medium.name(), reason).await
            {
                tracing::error!(%error, "cannot record a delivery");
            }
            // The statement reads the whole backlog, so it runs no more often than this.
            tokio::time::sleep(Duration::from_secs(1)).await;
            self.queued.notified().await;
        }
    }

    async fn attempt(&self, store: &Store, taken: &TakenDelivery) -> sqlx::Result<()> {
        let mut sending = Box::pin(tokio::time::timeout(ATTEMPT_TIMEOUT, self.send(store, taken)));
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
        let newly_reached = sent.as_ref().err().into_iter().flat_map(|failure| &failure.reached);
        let reached: Vec<String> = taken.reached.iter().chain(newly_reached).cloned().collect();
        store.finish_attempt(taken, &self.status_after(taken, sent), &reached).await
    }

    async fn send(&self, store: &Store, taken: &TakenDelivery) -> Result<(), Undelivered> {
        let sender = self.sender.as_ref().map_err(Undelivered::until_mended)?;
        if let (Sender::Mail(mail), Some(digest)) = (sender, &taken.digest) {
            return self.send_digest(store, mail, taken, digest).await;
        }
        // A result that has just been erased needs no delivery.
        let Some(result) = self.result(store, &taken.result_id).await? else { return Ok(()) };
        let id = self.message_id(&[&taken.result_id, taken.medium]);
        match sender {
            Sender::Webhook(webhook) => webhook.send(store, &id, &result).await,
            Sender::Mail(mail) if self.medium == Medium::Confirmation => {
                mail.send(&id, confirmation::letter(taken.wording.as_deref())?, &taken.reached).await
            }
            Sender::Mail(mail) => {
                mail.send(&id, mail.letter(result, taken.wording.as_deref()), &taken.reached).await
            }
        }
    }

    async fn send_digest(
        &self,
        store: &Store,
        mail: &Mail,
        taken: &TakenDelivery,
        digest: &str,
    ) -> Result<(), Undelivered> {
        let ids = store.results_of_digest(taken, digest).await.map_err(store_failed)?;
        let Some(first) = ids.first() else { return Ok(()) };
        let mut entries = Vec::new();
        for id in ids.iter().take(RESULTS_IN_DIGEST) {
            entries.extend(self.result(store, id).await?.map(|result| mail.text.digest_entry(result)));
        }
        let (subject, body) =
            (mail.text.digest_subject(ids.len()), mail.text.digest_body(&entries, ids.len()));
        let letter = Letter { to: None, subject, body, reply_to: None };
        mail.send(&self.message_id(&[first, digest]), letter, &taken.reached).await
    }

    async fn result(&self, store: &Store, id: &str) -> Result<Option<ResultRecord>, Undelivered> {
        let stored = store.result(&self.flow_id, id).await.map_err(store_failed)?;
        let result = stored.map(|stored| ResultRecord::decode(stored.text(self.in_clear))).transpose();
        let result = result.map(|result| result.map(|result| result.with_links(&self.links)));
        result.map_err(|refusal| Undelivered::for_now(refusal.message))
    }

    /// The same on every replica and at every attempt, so that a receiver can drop repeats.
    fn message_id(&self, [result_id, kind]: &[&str; 2]) -> String {
        format!("msg_{}", &secret::digest(&[&self.flow_id, result_id, kind])[..32])
    }

    fn status_after(&self, taken: &TakenDelivery, sent: Result<(), Undelivered>) -> DeliveryStatus {
        let is_counted = !sent.as_ref().is_err_and(|failure| failure.is_misconfigured);
        let (state, due_at, error) = match sent {
            Ok(()) => (DeliveryState::Delivered, None, None),
            Err(failure) => {
                let due_at =
                    failure.pause(usize::try_from(taken.attempts).unwrap_or(usize::MAX)).map(time::from_now);
                // A mail server's own words are part of it.
                let reason: String =
                    failure.reason.replace(char::is_control, " ").chars().take(500).collect();
                // That of a confirmation may quote the visitor's address.
                let logged =
                    if self.medium == Medium::Confirmation { "see the results page" } else { &reason };
                tracing::warn!(
                    flow = self.flow_id,
                    medium = taken.medium,
                    reason = logged,
                    "a delivery failed"
                );
                (due_at.map_or(DeliveryState::Failed, |_| DeliveryState::Pending), due_at, Some(reason))
            }
        };
        let state = wire_name(&state);
        METRICS.delivery_attempt(&self.flow_id, taken.medium, &state);
        DeliveryStatus { state, attempts: taken.attempts + i64::from(is_counted), due_at, error }
    }
}

fn store_failed(error: sqlx::Error) -> Undelivered {
    tracing::error!(%error, "cannot read a result to deliver");
    Undelivered::for_now("the store is out of reach")
}
