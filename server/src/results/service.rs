//! The flows that keep results, and the work that goes on for them beside the requests.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};
use std::time::Duration;

use askback::flow::{Email, Flow};
use chrono_tz::Tz;
use reqwest::Client;
use tokio::time::sleep;

use super::confirmation::ConfirmationCaps;
use super::days::Days;
use super::delivery::Medium;
use super::expiry::{Retention, expire};
use super::funnel::{self, Funnel, Standing};
use super::keeping_flow::{Digests, KeepingFlow};
use super::mail::Mail;
use super::outbox::Outbox;
use super::queue::{Queue, Sender};
use super::smtp::Smtp;
use super::tally::Tally;
use super::webhook::Webhook;
use crate::catalog::Served;
use crate::files::Links;
use crate::flags::duration;
use crate::guards::Rate;
use crate::outbound;
use crate::refusal::{Code, Refusal};
use crate::store::{Store, time};

#[derive(clap::Args)]
#[group(id = "results")]
pub struct Options {
    /// How long results and the funnel's counts are kept
    #[arg(long, value_name = "TIME", default_value = "365d", value_parser = duration)]
    results_retention: Duration,
    /// How long unfinished answers are kept, in flows with `results.partial`
    #[arg(long, value_name = "TIME", default_value = "30d", value_parser = duration)]
    unfinished_retention: Duration,
    /// Most results of one flow in a --digest-period that get a mail of their own; the rest go out as one digest
    #[arg(long, value_name = "N", default_value_t = 60)]
    mails_before_digest: u32,
    /// The period that --mails-before-digest is for; a digest is sent at its end
    #[arg(long, value_name = "TIME", default_value = "1h", value_parser = duration)]
    digest_period: Duration,
    /// Most confirmations of one flow in a UTC day
    #[arg(long, value_name = "N", default_value_t = 500)]
    confirmations_per_day: u32,
    /// Most confirmations to one mailbox in a UTC day, from all flows
    #[arg(long, value_name = "N", default_value_t = 5)]
    mailbox_confirmations_per_day: u32,
    /// Most results a minute from one client
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    results_per_minute: u32,
    /// Most turns a minute that one client may add to the funnel, and as many posts of unfinished answers
    #[arg(long, value_name = "N", default_value_t = 240, value_parser = clap::value_parser!(u32).range(1..))]
    counts_per_minute: u32,
}

pub struct Results {
    flows: RwLock<BTreeMap<String, Arc<KeepingFlow>>>,
    outbox: Outbox,
    /// Making one reads the system's certificates, which a server with no webhook need not wait for.
    client: LazyLock<Result<Client, String>>,
    smtp: Option<Smtp>,
    links: Links,
    tally: Tally,
    retention: Retention,
    digests: Digests,
    confirmation_caps: ConfirmationCaps,
    pub result_rate: Rate,
    pub unfinished_rate: Rate,
    pub count_rate: Rate,
}

impl Results {
    pub fn new(options: &Options, links: Links) -> Result<Self, String> {
        Ok(Self {
            flows: RwLock::default(),
            outbox: Outbox::default(),
            client: LazyLock::new(outbound::client),
            smtp: Smtp::from_environment()?,
            links,
            tally: Tally::default(),
            retention: Retention {
                results: options.results_retention,
                unfinished: options.unfinished_retention,
            },
            digests: Digests { period: options.digest_period, single_mails: options.mails_before_digest },
            confirmation_caps: ConfirmationCaps {
                per_mailbox: options.mailbox_confirmations_per_day,
                per_flow: options.confirmations_per_day,
            },
            unfinished_rate: Rate::new("posts of unfinished answers", options.counts_per_minute),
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
            let queues =
                queues(&served.flow, zone, &|| (*self.client).clone(), &self.links, self.smtp.as_ref());
            Arc::new(KeepingFlow {
                served: served.clone(),
                queues,
                digests: self.digests,
                confirmation_caps: self.confirmation_caps,
            })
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
        self.tally
            .add(changes.map(|(place, measure, amount)| (flow.counter(place, measure, time::now()), amount)));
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
    flow: &Arc<Flow>,
    zone: Tz,
    client: &dyn Fn() -> Result<Client, String>,
    links: &Links,
    smtp: Option<&Smtp>,
) -> Vec<Arc<Queue>> {
    let queue = |medium: Medium, sender: Result<Sender, String>, in_clear| {
        if let Err(reason) = &sender {
            tracing::warn!(flow = flow.id, medium = medium.name(), "deliveries will wait: {reason}");
        }
        Arc::new(Queue {
            flow_id: flow.id.clone(),
            medium,
            sender,
            in_clear,
            links: links.clone(),
            queued: Default::default(),
        })
    };
    let Some(settings) = &flow.results else { return Vec::new() };
    let webhook = settings.webhook.iter().map(|webhook| {
        if webhook.secret.is_none() {
            tracing::info!(flow = flow.id, "the webhook is signed with a secret that the results page shows");
        }
        let sender = client().and_then(|client| Webhook::new(client, webhook));
        queue(Medium::Webhook, sender.map(|sender| Sender::Webhook(sender.into())), webhook.include_sensitive)
    });
    let mail = |medium, email: &Email| {
        let sender = Mail::new(smtp, email, flow, zone).map(|sender| Sender::Mail(sender.into()));
        queue(medium, sender, email.include_sensitive)
    };
    let email = settings.email.iter().map(|email| mail(Medium::Email, email));
    let confirmed = settings.email.iter().filter(|email| email.confirmation.is_some());
    webhook.chain(email).chain(confirmed.map(|email| mail(Medium::Confirmation, email))).collect()
}
