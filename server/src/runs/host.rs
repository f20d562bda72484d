//! What all runs share.

use std::sync::Arc;

use askback::{Conversation, RunState};
use tokio::sync::watch;

use super::record::{self, Opening, Record, Stage};
use crate::catalog::Served;
use crate::effects::Effects;
use crate::files::Files;
use crate::guards::Payer;
use crate::metrics::wire_name;
use crate::refusal::{Code, Refusal};
use crate::results::Results;
use crate::store::{RunKey, Store};
use crate::versions::Versions;

pub struct Runs {
    pub(super) store: Store,
    pub(super) effects: Arc<Effects>,
    pub(super) versions: Arc<Versions>,
    pub(super) results: Arc<Results>,
    pub(super) files: Arc<Files>,
    /// The stored size past which a run ends.
    pub(super) max_bytes: usize,
    /// Each turn under way holds a receiver.
    pub(super) working: watch::Sender<()>,
}

impl Runs {
    pub fn new(
        store: Store,
        effects: Arc<Effects>,
        versions: Arc<Versions>,
        results: Arc<Results>,
        files: Arc<Files>,
        max_bytes: usize,
    ) -> Self {
        Self { store, effects, versions, results, files, max_bytes, working: watch::Sender::new(()) }
    }

    /// Waits until no turn is under way.
    pub async fn idle(&self) {
        self.working.closed().await;
    }

    /// Stores a run that has not started. `digests` are those of a webchat run's token and opening.
    pub(super) async fn create(
        &self,
        current: &Served,
        key: &RunKey,
        record: &Record,
        digests: Option<(&str, &str)>,
        payer: &Payer,
    ) -> Result<(), Refusal> {
        payer.admit_write()?;
        if let Stage::Created(opening) = &record.stage {
            // Inputs that the flow refuses must not reach the store.
            self.begin(current, &record.id, opening)?;
        }
        let (state, text) = (wire_name(&RunState::Running), record::encode(record)?);
        let (token_digest, opening_digest) = digests.unzip();
        self.store.create(key, token_digest, opening_digest, &state, &text).await?;
        payer.wrote(text.len());
        Ok(())
    }

    /// A conversation that is ready to start.
    pub(super) fn begin(
        &self,
        served: &Served,
        id: &str,
        opening: &Opening,
    ) -> askback::Result<Conversation> {
        Conversation::new(served.flow.clone(), opening.setup(id, self.effects.has_model()))
    }
}

pub fn unknown_run() -> Refusal {
    Refusal::new(Code::UnknownRun, "there is no such run; it may have been erased, or have expired")
}
