//! Deciding what a request means for a run that other requests, on any replica, may be changing too.
//!
//! A message counts only as the answer to the question that was open when it arrived. So a request that meets
//! a turn under way waits for it, or finishes it if its server has gone, and is then not applied.

use std::sync::Arc;
use std::time::Duration;

use askback::{Input, Message, RunState};
use tokio::sync::oneshot;
use tracing::Instrument;

use super::host::{Runs, unknown_run};
use super::record::{self, Mark, Opening, Outcome, Receipt, Record, Stage};
use super::request::{Action, Request};
use super::run::{Halt, Run, taken_away};
use crate::catalog::Served;
use crate::refusal::{Code, Refusal};
use crate::results::Source;
use crate::store::{Lookup, Row, RunKey};

/// The reply to a request.
pub struct Answer {
    pub outcome: Outcome,
    pub transcript: Vec<Message>,
}

impl Runs {
    /// Answers a request. The turn has a task of its own, since a caller who hangs up must not cut a tool off.
    pub async fn submit(
        self: &Arc<Self>,
        current: &Served,
        session_id: String,
        mut request: Request,
    ) -> Result<Answer, Refusal> {
        if let Action::Say { values: Some(values), .. } | Action::Press(Input::Change { values, .. }) =
            &mut request.action
        {
            self.files.disown_unknown(&current.flow.id, values).await?;
        }
        let (runs, current, working) = (self.clone(), current.clone(), self.working.subscribe());
        let (reply, replied) = oneshot::channel();
        let turn = async move {
            let key = RunKey { flow_id: current.flow.id.clone(), session_id };
            let answer =
                Submission::new(&runs, &current, &key, &request, &|| reply.is_closed()).answer().await;
            let _ = reply.send(answer);
            drop(working);
        };
        tokio::spawn(turn.in_current_span());
        replied.await.map_err(|cause| Refusal::internal("the turn broke off", cause))?
    }
}

struct Submission<'a> {
    runs: &'a Runs,
    /// The flow as it is served now.
    current: &'a Served,
    key: &'a RunKey,
    request: &'a Request,
    mark: Mark,
    /// How many turns had been finished when the request arrived.
    arrived_at: Option<u64>,
    has_hung_up: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Submission<'a> {
    fn new(
        runs: &'a Runs,
        current: &'a Served,
        key: &'a RunKey,
        request: &'a Request,
        has_hung_up: &'a (dyn Fn() -> bool + Sync),
    ) -> Self {
        Self { runs, current, key, request, mark: request.mark(), arrived_at: None, has_hung_up }
    }

    async fn answer(mut self) -> Result<Answer, Refusal> {
        let mut pause = Duration::from_millis(10);
        loop {
            match self.look().await {
                Ok(answer) => return Ok(answer),
                Err(Halt::Refused(refusal)) => {
                    // If this fails too, the run goes with the retention.
                    if refusal.code != Code::StoreUnavailable {
                        let _ = self.discard_unstarted().await;
                    }
                    return Err(refusal);
                }
                Err(Halt::Raced) if (self.has_hung_up)() => return Err(taken_away()),
                Err(Halt::Raced) => tokio::time::sleep(pause).await,
            }
            pause = (pause * 2).min(Duration::from_millis(250));
        }
    }

    async fn look(&mut self) -> Result<Answer, Halt> {
        let row = match self.row().await? {
            Some(row) => row,
            None => self.create().await?,
        };
        let leased = row.leased;
        let mut run = Run::open(self.runs, self.current, row, &self.request.payer).await?;
        if run.record.webchat && self.request.opening.is_some() {
            let message = "this session_id is a webchat run's, which only its token can answer";
            return Err(Refusal::new(Code::WrongChannel, message).into());
        }
        let arrived_at = *self.arrived_at.get_or_insert(run.record.turns);
        // After the row, so that a reply which is committed in between makes the stamp stale.
        if let Some(outcome) = self.kept_outcome().await? {
            // A reply that was committed since the row was read has messages that this run lacks.
            let is_stale = self.row().await?.is_some_and(|row| row.stamp != run.stamp);
            return if is_stale { Err(Halt::Raced) } else { Ok(answer(&run, outcome)) };
        }
        if self.request.input().is_some() {
            self.request.payer.admit_write()?;
        }
        let is_repeat = run.record.request.as_ref() == Some(&self.mark);
        if leased {
            Err(Halt::Raced)
        } else if run.record.unanswered {
            self.recover(run, is_repeat).await
        } else if run.record.turns != arrived_at {
            self.leave(&run, if is_repeat { Receipt::Taken } else { Receipt::Overtaken }).await
        } else if run.is_approved_unread(self.request).await? {
            self.leave(&run, Receipt::Overtaken).await
        } else if let Some(receipt) = self.apply(&mut run)? {
            self.leave(&run, receipt).await
        } else {
            run.record.request = Some(self.mark.clone());
            run.work(&self.request.watcher).await?;
            self.commit(run, Receipt::Taken).await
        }
    }

    async fn create(&mut self) -> Result<Row, Halt> {
        // Another request began the run, and was refused.
        if self.request.is_tokenless {
            return Err(taken_away().into());
        }
        // A run that has been erased while the request waited is not to come back.
        let is_new = self.arrived_at.is_none()
            && self.request.to.is_none()
            && matches!(self.request.action, Action::Say { .. });
        let opening = self.request.opening.clone().filter(|_| is_new).ok_or_else(unknown_run)?;
        self.arrived_at = Some(0);
        let record = Record::new(&self.current.flow, opening, false);
        self.runs.create(self.current, self.key, &record, None, &self.request.payer).await?;
        Ok(self.row().await?.ok_or_else(unknown_run)?)
    }

    /// Erases the run that was made for a refused opening, unless it has started all the same.
    async fn discard_unstarted(&self) -> Result<(), Refusal> {
        if !self.request.is_tokenless && self.request.opening.is_none() {
            return Ok(());
        }
        let Some(row) = self.row().await?.filter(|row| !row.leased) else { return Ok(()) };
        let Record { stage, turns, webchat, .. } = record::decode(&row.record)?;
        if matches!(stage, Stage::Created(_)) && turns == 0 && webchat == self.request.is_tokenless {
            self.runs.store.erase_unchanged(self.key, &row.stamp).await?;
        }
        Ok(())
    }

    async fn row(&self) -> sqlx::Result<Option<Row>> {
        self.runs.store.find(&self.key.flow_id, Lookup::Session(&self.key.session_id)).await
    }

    async fn kept_outcome(&self) -> Result<Option<Outcome>, Refusal> {
        let Some(key) = &self.mark.key else { return Ok(None) };
        match self.runs.store.reply(self.key, key).await? {
            Some(reply) if reply.request_digest != self.mark.content => Err(Refusal::new(
                Code::IdempotencyConflict,
                "this Idempotency-Key was used for another request",
            )),
            reply => reply.map(|reply| record::decode(&reply.outcome)).transpose(),
        }
    }

    /// Gives the request to the conversation, or says why there is nothing to give.
    fn apply(&self, run: &mut Run<'a>) -> Result<Option<Receipt>, Refusal> {
        let open = run.turn().map(|turn| turn.id);
        if self.request.to.is_some() && open.is_some() && self.request.to != open {
            return Ok(Some(Receipt::Overtaken));
        }
        let is_held = run.conversation.state() == RunState::AwaitingApproval;
        let input = match &self.request.action {
            Action::Approve(_) if !is_held => {
                return Err(Refusal::new(Code::NotAwaitingApproval, "the run holds no answer for approval"));
            }
            Action::Say { .. } | Action::Press(_) if is_held => return Ok(Some(Receipt::Ignored)),
            // An earlier retry has done the work.
            Action::Press(Input::Retry)
                if open.is_some()
                    && run.conversation.failure().is_none()
                    && !run.conversation.is_retryable() =>
            {
                return Ok(Some(Receipt::Ignored));
            }
            Action::Say { message, values }
                if open.is_none() || (run.has_ended() && self.request.opening.is_some()) =>
            {
                self.prepare(run, values.clone().unwrap_or_default())?;
                Input::Start { message: message.clone() }
            }
            _ => match self.request.input() {
                Some(input) => input,
                None => return Ok(Some(Receipt::Taken)),
            },
        };
        if let Some(zone) = self.request.zone {
            run.record.time_zone = Some(zone.name().to_owned());
        }
        run.handle(input)?;
        Ok(None)
    }

    /// Puts a conversation that is ready to start in the run's place, on the flow as it is now.
    fn prepare(&self, run: &mut Run<'a>, mut values: askback::json::Map) -> Result<(), Refusal> {
        let opening = match (&self.request.opening, &run.record.stage) {
            (Some(opening), _) => {
                let record = Record::new(&self.current.flow, opening.clone(), false);
                run.record = Record { turns: run.record.turns, ..record };
                run.served = self.current.clone();
                opening.clone()
            }
            (None, Stage::Created(opening)) => {
                // What the site's backend gave stands over what the browser gives.
                values.extend(opening.values.clone());
                Opening { values, ..opening.clone() }
            }
            (None, Stage::Started(_)) => {
                return Err(Refusal::internal("the run cannot go on", "it waits for no turn"));
            }
        };
        if run.served.flow.results.is_some() {
            // Before the first question, so that no visitor is turned away with their answers given.
            self.request.payer.admit_result()?;
            run.record.source = self.request.source.clone().and_then(Source::cleaned);
        }
        run.served.flow = run.served.flow.in_locale(self.request.locale.as_deref().unwrap_or_default());
        Ok(run.begin(opening)?)
    }

    /// Finishes a turn that never got its reply.
    async fn recover(&mut self, mut run: Run<'a>, is_repeat: bool) -> Result<Answer, Halt> {
        // An approver reads the held answer elsewhere, and `to` proves that the caller has seen the turn.
        let has_seen_it = !is_repeat
            && run.turn().is_some_and(|turn| match &self.request.to {
                Some(to) => *to == turn.id,
                None => turn.held && matches!(self.request.action, Action::Approve(_)),
            });
        run.work(&self.request.watcher).await?;
        if !has_seen_it {
            return self.commit(run, if is_repeat { Receipt::Taken } else { Receipt::Ignored }).await;
        }
        let first = run.record.request.clone();
        run.finish(&Vec::from_iter(first.iter().map(|mark| (mark, Receipt::Taken)))).await?;
        self.arrived_at = Some(run.record.turns);
        Err(Halt::Raced)
    }

    async fn commit(&self, mut run: Run<'a>, receipt: Receipt) -> Result<Answer, Halt> {
        if run.served.flow.has_file_field() {
            self.runs.files.assign(&self.key.flow_id, &run.record.id, &run.conversation.files()).await?;
        }
        if (self.has_hung_up)() {
            run.leave_unanswered().await?;
        } else {
            let first = run.record.request.clone();
            let mut replies = Vec::from_iter(first.iter().map(|mark| (mark, Receipt::Taken)));
            replies.extend(self.request.input().map(|_| (&self.mark, receipt)));
            run.finish(&replies).await?;
        }
        Ok(answer(&run, run.outcome(self.receipt(receipt))))
    }

    /// Answers a request that changes nothing. Its repeat must not be taken for an answer to a later question.
    async fn leave(&self, run: &Run<'a>, receipt: Receipt) -> Result<Answer, Halt> {
        if self.request.input().is_some()
            && let Some(reply) = run.reply(&self.mark, receipt)?
        {
            self.runs.store.keep_reply(self.key, &reply).await?;
            self.request.payer.wrote(reply.bytes());
        }
        Ok(answer(run, run.outcome(self.receipt(receipt))))
    }

    /// A request that says nothing has nothing to lose.
    fn receipt(&self, receipt: Receipt) -> Receipt {
        if self.request.input().is_some() { receipt } else { Receipt::Taken }
    }
}

fn answer(run: &Run, outcome: Outcome) -> Answer {
    Answer { transcript: run.conversation.transcript().iter().take(outcome.said).cloned().collect(), outcome }
}
