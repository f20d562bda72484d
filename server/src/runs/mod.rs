//! Runs that pause and resume: the core's conversations, kept in the store between turns.

mod record;
mod request;
mod run;
mod submission;
mod webchat;

use std::sync::Arc;

use askback::{Conversation, RunState};
use tokio::sync::{oneshot, watch};
use tracing::Instrument;

pub use self::record::{Opening, Outcome, Receipt, Status};
use self::record::{Record, Stage};
pub use self::request::{Action, Request};
use self::run::Run;
pub use self::submission::Answer;
use self::submission::Submission;
use crate::catalog::Served;
use crate::effects::Effects;
use crate::guards::Payer;
use crate::metrics::wire_name;
use crate::refusal::{Code, Refusal};
use crate::store::{Lookup, Row, RunKey, Store};
use crate::versions::Versions;

pub struct Runs {
    store: Store,
    effects: Arc<Effects>,
    versions: Arc<Versions>,
    /// Each turn under way holds a receiver.
    working: watch::Sender<()>,
}

impl Runs {
    pub fn new(store: Store, effects: Arc<Effects>, versions: Arc<Versions>) -> Self {
        Self { store, effects, versions, working: watch::Sender::new(()) }
    }

    /// Answers a request. The turn has a task of its own, since a caller who hangs up must not cut a tool off.
    pub async fn submit(
        self: &Arc<Self>,
        current: &Served,
        session_id: String,
        request: Request,
    ) -> Result<Answer, Refusal> {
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

    /// Waits until no turn is under way.
    pub async fn idle(&self) {
        self.working.closed().await;
    }

    /// A run's conversation, as it was last committed.
    pub async fn read(
        &self,
        current: &Served,
        session_id: &str,
        payer: &Payer,
    ) -> Result<Conversation, Refusal> {
        let row = self.store.find(&current.flow.id, Lookup::Session(session_id)).await?;
        Ok(self.open(current, row.ok_or_else(unknown_run)?, payer).await?.conversation)
    }

    async fn create(
        &self,
        current: &Served,
        key: &RunKey,
        record: &Record,
        token_digest: Option<&str>,
        opening_digest: Option<&str>,
    ) -> Result<(), Refusal> {
        // Inputs that the flow refuses must leave no run behind.
        self.conversation(current, record)?;
        let state = wire_name(&RunState::Running);
        Ok(self.store.create(key, token_digest, opening_digest, &state, &record::encode(record)?).await?)
    }

    async fn open<'a>(&'a self, current: &Served, row: Row, payer: &'a Payer) -> Result<Run<'a>, Refusal> {
        let record: Record = record::decode(&row.record)?;
        let served = self.versions.of_run(current, &record.flow_version).await?;
        let conversation = self.conversation(&served, &record)?;
        let key = RunKey { flow_id: current.flow.id.clone(), session_id: row.session_id };
        Ok(Run { runs: self, payer, key, stamp: row.stamp, record, served, conversation })
    }

    fn conversation(&self, served: &Served, record: &Record) -> askback::Result<Conversation> {
        let flow = served.flow.clone();
        match &record.stage {
            Stage::Created(opening) => {
                Conversation::new(flow, opening.setup(&record.id, self.effects.has_model()))
            }
            Stage::Started(snapshot) => Conversation::restore(flow, snapshot),
        }
    }
}

pub fn unknown_run() -> Refusal {
    Refusal::new(Code::UnknownRun, "there is no such run; it may have been erased, or have expired")
}
