//! The flows that keep results, and the work that goes on for them beside the requests.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};
use std::time::Duration;

use askback::flow::Flow;
use askback::{Conversation, Outcome, Said};
use chrono_tz::Tz;
use reqwest::Client;
use tokio::time::sleep;

use super::days::{self, Days};
use super::delivery::Medium;
use super::funnel::{self, Funnel, FunnelPlace, Measure, Standing};
use super::mail::Mail;
use super::outbox::Outbox;
use super::queue::{Queue, Sender};
use super::record::{ClearAndMasked, ResultRecord};
use super::smtp::Smtp;
use super::tally::Tally;
use super::webhook::Webhook;
use crate::catalog::Served;
use crate::chores::{in_batches, sweep_pause};
use crate::flags::duration;
use crate::guards::Rate;
use crate::outbound;
use crate::refusal::{Code, Refusal};
use crate::store::{Counter, NewResult, Store, time};

#[derive(clap::Args)]
#[group(id = "results")]
pub struct Options {
    /// How long results and the funnel's counts are kept
    #[arg(long, value_name = "TIME", default_value = "365d", value_parser = duration)]
    results_retention: Duration,
    /// Most results a minute from one client
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    results_per_minute: u32,
    /// Most turns a minute that one client may add to the funnel
    #[arg(long, value_name = "N", default_value_t = 240, value_parser = clap::value_parser!(u32).range(1..))]
    counts_per_minute: u32,
}

/// A flow that has `results`, as it is served now.
pub struct KeepingFlow {
    pub served: Served,
    queues: Vec<Arc<Queue>>,
}

impl KeepingFlow {
    /// The zone of its days.
    pub fn zone(&self) -> Tz {
        self.served.zone.unwrap_or(Tz::UTC)
    }

    pub fn media(&self) -> impl Iterator<Item = Medium> {
        self.queues.iter().map(|queue| queue.medium)
    }

    /// Tells the outbox that a delivery has been queued, so that it need not wait for its next look.
    pub fn wake_outbox(&self) {
        self.queues.iter().for_each(|queue| queue.queued.notify_one());
    }

    /// What to store for a conversation, if it has ended in a way that gives a result.
    pub fn new_result(
        &self,
        id: &str,
        conversation: &Conversation,
        transcript: impl FnOnce() -> Vec<Said>,
    ) -> Option<NewResult> {
        let kept_at = time::now();
        let ClearAndMasked { clear, masked } =
            ResultRecord::of(id, days::rfc3339(kept_at), conversation, transcript)?;
        let measure = if clear.outcome == Outcome::Handoff { Measure::Handoffs } else { Measure::Completed };
        let (record, masked_record) = (clear.encode(), masked.encode());
        Some(NewResult {
            flow_id: clear.flow,
            id: clear.id,
            kept_at,
            masked_record: (masked_record != record).then_some(masked_record),
            record,
            media: self.media().map(Medium::name).collect(),
            counter: self.counter(FunnelPlace::default(), measure),
        })
    }

    fn counter(&self, FunnelPlace { step, field }: FunnelPlace, measure: Measure) -> Counter {
        let (flow_id, day) = (self.served.flow.id.clone(), days::day_of(time::now(), self.zone()));
        Counter { flow_id, day, step_id: step, field, measure: measure.name() }
    }
}

pub struct Results {
    flows: RwLock<BTreeMap<String, Arc<KeepingFlow>>>,
    outbox: Outbox,
    /// Making one reads the system's certificates, which a server with no webhook need not wait for.
    client: LazyLock<Result<Client, String>>,
    smtp: Option<Smtp>,
    tally: Tally,
    retention: Duration,
    pub result_rate: Rate,
    pub count_rate: Rate,
}

impl Results {
    pub fn new(options: &Options) -> Result<Self, String> {
        Ok(Self {
            flows: RwLock::default(),
            outbox: Outbox::default(),
            client: LazyLock::new(outbound::client),
            smtp: Smtp::from_environment()?,
            tally: Tally::default(),
            retention: options.results_retention,
            result_rate: Rate::new("results", options.results_per_minute),
            count_rate: Rate::new("counts", options.counts_per_minute),
        })
    }

    /// Takes up a flow, or a new version of it, and starts its deliveries. Attempts that are under way finish.
    ///
    /// Settings that cannot work are only warned of: the results are still kept, and can be sent later.
    pub fn set_flow(&self, served: &Served, store: &Store) {
        let keeping = served.flow.results.is_some().then(|| {
            let zone = served.zone.unwrap_or(Tz::UTC);
            let queues = queues(&served.flow, zone, &|| (*self.client).clone(), self.smtp.as_ref());
            Arc::new(KeepingFlow { served: served.clone(), queues })
        });
        self.outbox.set_queues(store, &served.flow.id, keeping.as_ref().map_or(&[], |flow| &flow.queues));
        let mut flows = self.flows.write().unwrap_or_else(PoisonError::into_inner);
        match keeping {
            Some(keeping) => flows.insert(served.flow.id.clone(), keeping),
            None => flows.remove(&served.flow.id),
        };
    }

    pub fn flows(&self) -> Vec<Arc<KeepingFlow>> {
        let flows = self.flows.read().unwrap_or_else(PoisonError::into_inner);
        flows.values().cloned().collect()
    }

    pub fn flow(&self, id: &str) -> Option<Arc<KeepingFlow>> {
        self.flows.read().unwrap_or_else(PoisonError::into_inner).get(id).cloned()
    }

    /// Whether a mail server is set up.
    pub fn has_mail(&self) -> bool {
        self.smtp.is_some()
    }

    /// Starts the outbox, the saving of counts and the erasing of what is old.
    pub fn start(self: &Arc<Self>, store: &Store) {
        self.outbox.start(store);
        tokio::spawn(expire(store.clone(), self.retention));
        let (results, store) = (self.clone(), store.clone());
        tokio::spawn(async move {
            loop {
                sleep(Duration::from_secs(1)).await;
                results.save_counts(&store).await;
            }
        });
    }

    /// Waits for the deliveries that are under way. The others are left for the next server.
    pub async fn drain(&self) {
        self.outbox.drain().await;
    }

    /// Adds a turn to a flow's funnel.
    pub fn count(&self, flow: &KeepingFlow, before: Option<&Standing>, after: &Standing) {
        let changes = funnel::changes(before, after).into_iter();
        self.tally.add(changes.map(|(place, measure, amount)| (flow.counter(place, measure), amount)));
    }

    pub async fn save_counts(&self, store: &Store) {
        self.tally.save(store).await;
    }

    pub async fn funnel(&self, store: &Store, flow: &Flow, days: Days) -> Result<Funnel, Refusal> {
        self.save_counts(store).await;
        Ok(Funnel::new(flow, &store.sum_counts(&flow.id, days.numbers()).await?))
    }
}

pub fn keeps_none() -> Refusal {
    Refusal::new(Code::NotFound, "this flow keeps no results; give it \"results\": true")
}

fn queues(
    flow: &Flow,
    zone: Tz,
    client: &dyn Fn() -> Result<Client, String>,
    smtp: Option<&Smtp>,
) -> Vec<Arc<Queue>> {
    let queue = |medium: Medium, sender: Result<Sender, String>, in_clear| {
        if let Err(reason) = &sender {
            tracing::warn!(flow = flow.id, medium = medium.name(), "deliveries will wait: {reason}");
        }
        Arc::new(Queue { flow_id: flow.id.clone(), medium, sender, in_clear, queued: Default::default() })
    };
    let Some(settings) = &flow.results else { return Vec::new() };
    let webhook = settings.webhook.iter().map(|webhook| {
        let sender = client().and_then(|client| Webhook::new(client, webhook));
        queue(Medium::Webhook, sender.map(|sender| Sender::Webhook(sender.into())), webhook.include_sensitive)
    });
    let email = settings.email.iter().map(|email| {
        let sender = Mail::new(smtp, email, flow, zone).map(|sender| Sender::Mail(sender.into()));
        queue(Medium::Email, sender, email.include_sensitive)
    });
    webhook.chain(email).collect()
}

/// Erases the results and the counts that are older than `retention`, at once and from then on.
async fn expire(store: Store, retention: Duration) {
    loop {
        let before = time::ago(retention);
        match in_batches(|most| store.erase_old_results(before, most)).await {
            Ok(0) => {}
            Ok(results) => tracing::info!(results, "erased old results"),
            Err(error) => tracing::error!(%error, "cannot erase old results"),
        }
        // A day's counts stay until it has ended in every zone.
        let day = days::day_of(before, Tz::UTC) - 1;
        if let Err(error) = in_batches(|most| store.erase_old_counts(day, most)).await {
            tracing::error!(%error, "cannot erase old counts");
        }
        sleep(sweep_pause(retention)).await;
    }
}
