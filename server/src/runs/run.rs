//! One run in memory, and the turn that takes it from one stored state to the next.

use std::time::Duration;

use askback::{Conversation, Effect, Input, RunState, Turn};
use chrono_tz::Tz;
use serde_json::json;

use super::host::{Runs, unknown_run};
use super::lists::Lists;
use super::record::{self, Mark, Opening, Outcome, Receipt, Record, Stage};
use crate::catalog::Served;
use crate::clock;
use crate::guards::Payer;
use crate::metrics::{METRICS, wire_name};
use crate::progress::Watcher;
use crate::refusal::{Code, Refusal};
use crate::results::Circumstances;
use crate::store::{KeptResponse, Lookup, Row, RunKey, Write};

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
    /// The long lists, as the store has them.
    lists: Lists,
    /// The size of the record and the lists.
    bytes: usize,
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

impl Runs {
    /// A run's conversation, as it was last committed.
    pub async fn read(
        &self,
        current: &Served,
        session_id: &str,
        payer: &Payer,
    ) -> Result<Conversation, Refusal> {
        loop {
            let row = self.store.find(&current.flow.id, Lookup::Session(session_id)).await?;
            match Run::open(self, current, row.ok_or_else(unknown_run)?, payer).await {
                Ok(run) => return run.note_reading().await.map(|()| run.conversation),
                Err(Halt::Refused(refusal)) => return Err(refusal),
                Err(Halt::Raced) => {}
            }
        }
    }
}

impl<'a> Run<'a> {
    pub(super) async fn open(
        runs: &'a Runs,
        current: &Served,
        row: Row,
        payer: &'a Payer,
    ) -> Result<Self, Halt> {
        let record: Record = record::decode(&row.record)?;
        let served = runs.versions.of_run(current, &record.flow_version).await?;
        let key = RunKey { flow_id: current.flow.id.clone(), session_id: row.session_id };
        let mut lists = Lists::default();
        if record.has_lists {
            lists = Lists::from_pages(runs.store.pages(&key, &row.stamp).await?.ok_or(Halt::Raced)?);
        }
        let conversation = match &record.stage {
            Stage::Created(opening) => runs.begin(&served, &record.id, opening)?,
            Stage::Started(rest) => {
                Conversation::restore(served.flow.clone(), &lists.put_back(rest.clone())?)?
            }
        };
        let bytes = row.record.len() + lists.bytes();
        Ok(Self { runs, payer, key, stamp: row.stamp, record, lists, bytes, served, conversation })
    }

    /// Puts a conversation that is ready to start in place of the one that the run has.
    pub(super) fn begin(&mut self, opening: Opening) -> askback::Result<()> {
        let opening = opening.known_to(&self.served.flow);
        self.conversation = self.runs.begin(&self.served, &self.record.id, &opening)?;
        self.record.stage = Stage::Created(opening);
        self.bytes = 0;
        Ok(())
    }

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
        self.conversation.limit_model_calls(self.runs.effects.model_calls_per_turn);
        self.conversation.check_schemas_with(crate::tools::schema::check);
        self.record.has_approval |= matches!(input, Input::Approval { .. });
        self.conversation.handle(input, clock::of(self.zone())).map(drop)
    }

    fn zone(&self) -> Option<Tz> {
        self.served.zone.or_else(|| self.record.time_zone.as_deref()?.parse().ok())
    }

    /// Performs effects until the run needs a person.
    ///
    /// Until it calls a tool, a turn leaves the stored conversation alone: after a refusal or a crash, the
    /// question is simply still open. From then on there is no way back, so every step is committed before
    /// the next, and whoever comes next finishes the turn.
    pub(super) async fn work(&mut self, watcher: &Watcher) -> Result<(), Halt> {
        let (mut leased, mut shown) = (false, 0);
        while let Some(effect @ (Effect::Task { .. } | Effect::Model { .. } | Effect::Tool { .. })) =
            self.conversation.effect()
        {
            self.record.unanswered |= matches!(effect, Effect::Tool { .. });
            let step = async {
                if self.record.unanswered || !leased {
                    self.write(self.record.unanswered, LEASE, &[]).await?;
                    leased = true;
                }
                let messages = self.conversation.turn_messages();
                watcher.messages(messages.get(shown..).unwrap_or_default());
                shown = messages.len();
                let mut effect = effect;
                if let Effect::Tool { call } = &mut effect {
                    self.runs.files.links.add_to(&self.served.flow.id, &mut call.arguments);
                }
                let input = tokio::select! {
                    input = self.runs.effects.perform(&self.conversation, &effect, self.payer, watcher) => input?,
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
        // After the turn, so that the message which finds the run too large still gets its answer.
        if self.bytes > self.runs.max_bytes {
            self.conversation.end_as_too_long(format!(
                "the run has grown past {} bytes; see --max-run-bytes",
                self.runs.max_bytes
            ));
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

    pub(super) fn reply(&self, mark: &Mark, receipt: Receipt) -> Result<Option<KeptResponse>, Refusal> {
        let Some(key_digest) = mark.key.clone() else { return Ok(None) };
        let outcome = record::encode(&self.outcome(receipt))?;
        Ok(Some(KeptResponse {
            conversation_id: self.record.id.clone(),
            key_digest,
            request_digest: mark.content.clone(),
            outcome,
        }))
    }

    async fn write(
        &mut self,
        with_conversation: bool,
        lease: Duration,
        replies: &[KeptResponse],
    ) -> Result<(), Halt> {
        let (mut lists, mut run_turn) = (None, None);
        if with_conversation {
            let circumstances = Circumstances {
                conversation_id: self.record.id.clone(),
                zone: Some(self.zone().unwrap_or(Tz::UTC)),
                source: self.record.source.clone(),
                transcript: None,
            };
            run_turn = self.runs.results.run_turn(
                &self.conversation,
                circumstances,
                &mut self.record.counted,
                self.payer,
            );
            let mut snapshot = self.conversation.snapshot();
            lists = Some(Lists::take_from(&mut snapshot));
            self.record.stage = Stage::Started(snapshot);
        } else if matches!(self.record.stage, Stage::Created(_)) {
            // The session's last run may have left some.
            lists = Some(Lists::default());
        }
        self.record.has_lists = !lists.as_ref().unwrap_or(&self.lists).is_empty();
        let state = lists.is_some().then(|| wire_name(&self.conversation.state()));
        let changes = lists.as_mut().map(|lists| lists.changes_from(&self.lists)).unwrap_or_default();
        let result = run_turn.as_ref().and_then(|turn| turn.change.as_ref());
        let record = record::encode(&self.record)?;
        let write = Write {
            conversation_id: &self.record.id,
            state: state.as_deref(),
            record: &record,
            lists: &changes,
            lease,
            replies,
            result,
        };
        let written = write.bytes();
        self.stamp = self.runs.store.swap(&self.key, &self.stamp, write).await?.ok_or(Halt::Raced)?;
        self.payer.wrote(written);
        if let Some(turn) = run_turn {
            turn.committed(self.payer);
        }
        if let Some(lists) = lists {
            self.lists = lists;
        }
        self.bytes = record.len() + self.lists.bytes();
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
