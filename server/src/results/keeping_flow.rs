//! A flow that has `results`, and what is written to the store for each of its conversations.

use std::sync::Arc;
use std::time::Duration;

use askback::{ConfirmationMail, Conversation, Disclosure};
use chrono_tz::Tz;

use super::confirmation::ConfirmationCaps;
use super::days;
use super::delivery::Medium;
use super::funnel::{FunnelPlace, Measure};
use super::queue::Queue;
use super::record::{Circumstances, ResultOutcome, ResultRecord};
use crate::catalog::Served;
use crate::guards::Payer;
use crate::secret;
use crate::store::{Counter, DigestRule, NewDelivery, NewResult, time};

/// A flow that has `results`, as it is served now.
pub struct KeepingFlow {
    pub served: Served,
    pub(super) queues: Vec<Arc<Queue>>,
    pub(super) digests: Digests,
    pub(super) confirmation_caps: ConfirmationCaps,
}

/// When a flow's mails give way to a digest.
#[derive(Clone, Copy)]
pub struct Digests {
    pub period: Duration,
    /// How many results of one period get a mail of their own.
    pub single_mails: u32,
}

/// A result that has no place in its conversation's history yet.
#[derive(Clone)]
pub struct Draft {
    pub clear: ResultRecord,
    /// With no sensitive value anywhere.
    masked: ResultRecord,
    /// The subject that the flow words for its owner's mail.
    subject: Option<String>,
    confirmation: Option<Result<ConfirmationMail, String>>,
}

/// The result that a new one takes the place of.
pub struct Replaced<'a> {
    pub record: &'a ResultRecord,
    pub kept_at: i64,
}

impl Draft {
    /// The result of a conversation that has ended in a way that gives one.
    pub fn finished(conversation: &Conversation, circumstances: Circumstances) -> Option<Self> {
        let record = |disclosure| {
            Some(ResultRecord::new(
                conversation.flow(),
                conversation.result(disclosure)?,
                circumstances.clone(),
            ))
        };
        let (clear, masked) = (record(Disclosure::Clear)?, record(Disclosure::Masked)?);
        // The mail still goes out, under the built-in subject.
        let warn =
            |_: &String| tracing::warn!(flow = clear.flow, "the template of the mail's subject failed");
        let subject = conversation.owners_subject().and_then(|subject| subject.inspect_err(warn).ok());
        let subject = subject.filter(|subject| !subject.is_empty());
        Some(Self { clear, masked, subject, confirmation: conversation.confirmation_mail() })
    }

    /// The answers so far, if the flow keeps those and there are any.
    pub fn unfinished(conversation: &Conversation, circumstances: Circumstances) -> Option<Self> {
        let record = ResultRecord::new(conversation.flow(), conversation.unfinished_result()?, circumstances);
        Some(Self { clear: record.clone(), masked: record, subject: None, confirmation: None })
    }
}

impl KeepingFlow {
    /// The zone of its days.
    pub fn zone(&self) -> Tz {
        self.served.zone.unwrap_or(Tz::UTC)
    }

    pub fn keeps_unfinished(&self) -> bool {
        self.served.flow.results.as_ref().is_some_and(|results| results.partial)
    }

    pub fn media(&self) -> impl Iterator<Item = Medium> {
        self.queues.iter().map(|queue| queue.medium)
    }

    /// Tells the outbox that a delivery has been queued, so that it need not wait for its next look.
    pub fn wake_outbox(&self) {
        self.queues.iter().for_each(|queue| queue.queued.notify_one());
    }

    /// What to store for unfinished answers, or for a conversation's first result.
    pub fn first_result(&self, draft: Draft, sent_at: i64, payer: &Payer) -> NewResult {
        let number = i64::from(draft.clear.outcome != ResultOutcome::Unfinished);
        self.numbered_result(draft, number, None, sent_at, payer)
    }

    /// What to store for a conversation's result with this number.
    pub fn numbered_result(
        &self,
        draft: Draft,
        number: i64,
        replaced: Option<Replaced<'_>>,
        sent_at: i64,
        payer: &Payer,
    ) -> NewResult {
        let Draft { mut clear, mut masked, subject, confirmation } = draft;
        // Replicas' clocks differ, and the newer result must be listed first.
        let kept_at = replaced.as_ref().map_or(0, |replaced| replaced.kept_at + 1).max(time::now());
        for record in [&mut clear, &mut masked] {
            if number > 1 {
                // Two replicas that keep the same number at once get the same id, so only one succeeds.
                record.id = secret::digest(&["result", &record.conversation_id, &number.to_string()])[..32]
                    .to_owned();
            }
            record.replaces = replaced.as_ref().map(|replaced| replaced.record.id.clone());
            record.at = days::rfc3339(kept_at);
        }
        let count = |outcome, at, amount| {
            Some((self.counter(FunnelPlace::default(), Measure::of(outcome)?, at), amount))
        };
        let taken_back = replaced.and_then(|replaced| count(replaced.record.outcome, replaced.kept_at, -1));
        let mut counts: Vec<_> = count(clear.outcome, kept_at, 1).into_iter().chain(taken_back).collect();
        // Every transaction writes counts in one order, so that no two can deadlock.
        counts.sort();
        let (record, masked_record) = (clear.encode(), masked.encode());
        let delivery = |medium: Medium| match medium {
            Medium::Webhook => Some(NewDelivery { medium: medium.name(), ..NewDelivery::default() }),
            Medium::Email => Some(self.owners_mail(subject.clone(), kept_at)),
            Medium::Confirmation => {
                let mail = confirmation.clone()?;
                Some(self.confirmation_caps.delivery(&clear.flow, mail, payer.take_confirmation()))
            }
        };
        let deliveries = self.media().filter(|_| number > 0).filter_map(delivery).collect();
        NewResult {
            deliveries,
            flow_id: clear.flow,
            id: clear.id,
            conversation_id: clear.conversation_id,
            number,
            outcome: clear.outcome.name(),
            kept_at,
            sent_at,
            masked_record: (masked_record != record).then_some(masked_record),
            record,
            counts,
        }
    }

    fn owners_mail(&self, subject: Option<String>, kept_at: i64) -> NewDelivery {
        let Digests { period, single_mails } = self.digests;
        let period = time::millis(period).max(1);
        let start = kept_at - kept_at % period;
        let digest = DigestRule { period: start..start + period, single_mails };
        NewDelivery {
            medium: Medium::Email.name(),
            wording: subject,
            digest: Some(digest),
            ..NewDelivery::default()
        }
    }

    pub(super) fn counter(
        &self,
        FunnelPlace { step, field }: FunnelPlace,
        measure: Measure,
        at: i64,
    ) -> Counter {
        let (flow_id, day) = (self.served.flow.id.clone(), days::day_of(at, self.zone()));
        Counter { flow_id, day, step_id: step, field, measure: measure.name() }
    }
}
