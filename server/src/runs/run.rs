//! One run in memory, and the turn that takes it from one stored state to the next.

use std::time::Duration;

use askback::{Conversation, Effect, Input, RunState, Turn};
use chrono::NaiveDateTime;
use serde_json::json;

use super::Runs;
use super::record::{self, Mark, Outcome, Receipt, Record, Stage};
use crate::catalog::Served;
use crate::clock;
use crate::guards::Payer;
use crate::metrics::{METRICS, wire_name};
use crate::refusal::{Code, Refusal};
use crate::store::{Reply, RunKey, Write};

/// How long a run stays with a server that has gone silent. A live one renews it several times over.
const LEASE: Duration = Duration::from_secs(5);
const RENEWAL: Duration = Duration::from_secs(1);

pub struct Run<'a> {
    pub(super) runs: &'a Runs,
    pub(super) payer: &'a Payer,
    pub(super) key: RunKey,
    /// The stamp of the row as this server last saw it.
    pub(super) stamp: String,
    pub(super) record: Record,
    /// The version of the flow that the run began with.
    pub(super) served: Served,
    pub conversation: Conversation,
}

/// Why a turn was not finished.
pub enum Halt {
    /// Another request wrote the run first. This one has done nothing, and may look again.
    Raced,
    Refused(Refusal),
}

impl<E: Into<Refusal>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Refused(error.into())
    }
}

impl Run<'_> {
    /// The turn at which the run waits for a person, or has ended.
    pub(super) fn turn(&self) -> Option<Turn> {
        match self.conversation.effect()? {
            Effect::Turn { turn } | Effect::Approval { turn, .. } => Some(turn),
            _ => None,
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        matches!(self.conversation.state(), RunState::Completed | RunState::Failed)
    }

    pub(super) fn outcome(&self, receipt: Receipt) -> Outcome {
        Outcome {
            receipt,
            status: self.conversation.state().into(),
            turn: json!(self.turn()),
            usage: self.conversation.usage(),
            said: self.conversation.transcript().len(),
        }
    }

    pub(super) fn handle(&mut self, input: Input) -> askback::Result<()> {
        self.conversation.handle(input, self.now()).map(drop)
    }

    fn now(&self) -> NaiveDateTime {
        clock::now(self.served.zone.or_else(|| self.record.time_zone.as_deref()?.parse().ok()))
    }

    /// Performs effects until the run needs a person.
    ///
    /// Until it calls a tool, a turn leaves the stored conversation alone: after a refusal or a crash, the
    /// question is simply still open. From then on there is no way back, so every step is committed before
    /// the next, and whoever comes next finishes the turn.
    pub(super) async fn work(&mut self) -> Result<(), Halt> {
        let mut leased = false;
        while let Some(effect @ (Effect::Task { .. } | Effect::Model { .. } | Effect::Tool { .. })) =
            self.conversation.effect()
        {
            self.record.unanswered |= matches!(effect, Effect::Tool { .. });
            let step = async {
                if self.record.unanswered || !leased {
                    self.write(self.record.unanswered, LEASE, &[]).await?;
                    leased = true;
                }
                let input = tokio::select! {
                    input = self.runs.effects.perform(&self.served.flow, &effect, self.payer) => input?,
                    () = self.keep_lease() => return Err(Halt::Raced),
                };
                Ok(self.handle(input)?)
            };
            match step.await {
                Ok(()) => {}
                Err(Halt::Raced) if leased => return Err(taken_away().into()),
                Err(halt) => {
                    // If this fails too, the lease runs out by itself.
                    let _ = self.runs.store.renew(&self.key, &self.stamp, Duration::ZERO).await;
                    return Err(halt);
                }
            }
        }
        Ok(())
    }

    /// Commits the turn, with the reply for each request that may be repeated.
    pub(super) async fn finish(&mut self, replies: &[(&Mark, Receipt)]) -> Result<(), Halt> {
        let mut kept = Vec::new();
        for (mark, receipt) in replies {
            kept.extend(self.reply(mark, *receipt)?);
        }
        self.record.turns += 1;
        self.record.unanswered = false;
        self.write(true, Duration::ZERO, &kept).await?;
        if self.has_ended() {
            self.report_end();
        }
        Ok(())
    }

    /// Commits a turn whose caller has hung up, so that its retry is not read as the next answer.
    pub(super) async fn leave_unanswered(&mut self) -> Result<(), Halt> {
        self.record.unanswered = true;
        self.write(true, Duration::ZERO, &[]).await
    }

    pub(super) fn reply(&self, mark: &Mark, receipt: Receipt) -> Result<Option<Reply>, Refusal> {
        let Some(key_digest) = mark.key.clone() else { return Ok(None) };
        let outcome = record::encode(&self.outcome(receipt))?;
        Ok(Some(Reply { key_digest, request_digest: mark.content.clone(), outcome }))
    }

    async fn write(
        &mut self,
        with_conversation: bool,
        lease: Duration,
        replies: &[Reply],
    ) -> Result<(), Halt> {
        if with_conversation {
            self.record.stage = Stage::Started(self.conversation.snapshot());
        }
        let is_new = matches!(self.record.stage, Stage::Created(_));
        let state = (with_conversation || is_new).then(|| wire_name(&self.conversation.state()));
        let write = Write { state: state.as_deref(), record: &record::encode(&self.record)?, lease, replies };
        self.payer.wrote(write.record.len());
        self.stamp = self.runs.store.swap(&self.key, &self.stamp, write).await?.ok_or(Halt::Raced)?;
        Ok(())
    }

    /// Ends only when the run is no longer this server's. A store that is briefly away does not end it.
    async fn keep_lease(&self) {
        loop {
            tokio::time::sleep(RENEWAL).await;
            if let Ok(false) = self.runs.store.renew(&self.key, &self.stamp, LEASE).await {
                return;
            }
        }
    }

    fn report_end(&self) {
        let flow = &self.served.flow.id;
        let status = self.conversation.status().map_or("none".to_owned(), |status| status.to_string());
        METRICS.run_ended(flow, &wire_name(&self.conversation.state()), &status);
        if let Some(failure) = self.conversation.failure() {
            tracing::warn!(
                flow,
                run = self.record.id,
                step = failure.step,
                code = wire_name(&failure.code),
                "a run failed"
            );
        }
    }
}

pub fn taken_away() -> Refusal {
    Refusal::retry(
        Code::Busy,
        "the run was erased, or taken over by another server, during the turn",
        RENEWAL,
    )
}
