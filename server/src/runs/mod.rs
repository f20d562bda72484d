//! Runs that pause and resume: the core's conversations, kept in the store between turns.

mod record;
mod request;
mod run;
mod submission;
mod webchat;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use askback::flow::Flow;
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
use crate::metrics::wire_name;
use crate::refusal::{Code, Refusal};
use crate::store::{Lookup, Row, RunKey, Store};

pub struct Runs {
    store: Store,
    effects: Arc<Effects>,
    /// The other versions of flows that runs have needed, by id and version.
    versions: Mutex<HashMap<(String, String), Served>>,
    /// Each turn under way holds a receiver.
    working: watch::Sender<()>,
}

impl Runs {
    pub fn new(store: Store, effects: Arc<Effects>) -> Self {
        Self { store, effects, versions: Mutex::default(), working: watch::Sender::new(()) }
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
    pub async fn read(&self, current: &Served, session_id: &str) -> Result<Conversation, Refusal> {
        let row = self.store.find(&current.flow.id, Lookup::Session(session_id)).await?;
        Ok(self.open(current, row.ok_or_else(unknown_run)?).await?.conversation)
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

    async fn open(&self, current: &Served, row: Row) -> Result<Run<'_>, Refusal> {
        let record: Record = record::decode(&row.record)?;
        let served = self.version(current, &record.flow_version).await?;
        let conversation = self.conversation(&served, &record)?;
        let key = RunKey { flow_id: current.flow.id.clone(), session_id: row.session_id };
        Ok(Run { runs: self, key, stamp: row.stamp, record, served, conversation })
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

    /// A version of a flow: the one that is served, an earlier one, or a later one that another replica has.
    async fn version(&self, current: &Served, version: &str) -> Result<Served, Refusal> {
        if current.flow.version() == version {
            return Ok(current.clone());
        }
        let versions = || self.versions.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (current.flow.id.clone(), version.to_owned());
        if let Some(served) = versions().get(&key) {
            return Ok(served.clone());
        }
        let source = self.store.flow(&key.0, version).await?.unwrap_or_default();
        let served = Flow::from_json(&source)
            .and_then(|flow| Served::new(flow.with_version(key.1.clone())))
            .map_err(|cause| Refusal::internal("the run's version of the flow cannot be read", cause))?;
        versions().insert(key, served.clone());
        Ok(served)
    }
}

pub fn unknown_run() -> Refusal {
    Refusal::new(Code::UnknownRun, "there is no such run; it may have been erased, or have expired")
}
