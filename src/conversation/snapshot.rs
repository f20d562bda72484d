//! Storing a conversation, and opening it again.

use std::sync::Arc;

use serde::Deserialize;

use super::{
    Conversation,
    runner::server_steps,
    state::{Activity, State},
};
use crate::{
    Error, ErrorCode, Result,
    flow::{Flow, StepKind},
    json::{self, Map, Value},
    limits,
    questioner::Form,
};

/// The format that is written. Every earlier one must still open, so a new one comes with a migration.
const FORMAT: u64 = 2;

impl Conversation {
    /// Its whole state, at any moment.
    pub fn snapshot(&self) -> Value {
        self.snapshot_by(|state| serde_json::to_value(state).unwrap_or_default())
    }

    /// The same, for a host that already has a serialiser, and would rather not carry a second.
    pub(crate) fn snapshot_by(&self, serialise: impl FnOnce(&State) -> Value) -> Value {
        let state = serialise(&self.state);
        let mut snapshot = Map::new();
        snapshot.insert("format".to_owned(), FORMAT.into());
        snapshot.insert("flowVersion".to_owned(), self.flow.version().into());
        if let Some(locale) = self.flow.chosen_locale() {
            snapshot.insert("locale".to_owned(), locale.into());
        }
        snapshot.insert("checksum".to_owned(), json::fingerprint(&state).into());
        snapshot.insert("state".to_owned(), state);
        snapshot.into()
    }

    /// Opens a snapshot that was taken with this very version of the flow. It goes on in its own language.
    pub fn restore(flow: Arc<Flow>, snapshot: &Value) -> Result<Self> {
        let refuse = |cause: &str| Error::new(ErrorCode::InvalidSnapshot, format!("the snapshot {cause}"));
        let corrupt = || refuse("is corrupt");
        let format =
            snapshot["format"].as_u64().filter(|_| !json::deeper_than(snapshot, limits::SNAPSHOT_DEPTH));
        match format {
            Some(1..=FORMAT) => {}
            Some(0) | None => return Err(corrupt()),
            Some(_) => return Err(refuse("was written by a later version of askback")),
        }
        if snapshot["flowVersion"].as_str() != Some(flow.version()) {
            return Err(refuse("belongs to another version of the flow"));
        }
        let flow = flow.in_locale(snapshot["locale"].as_str().unwrap_or_default());
        if snapshot["checksum"].as_str() != Some(&json::fingerprint(&snapshot["state"])) {
            return Err(corrupt());
        }
        let state = match format {
            Some(1) => &super::migration::from_format_1(&snapshot["state"], &flow).ok_or_else(corrupt)?,
            _ => &snapshot["state"],
        };
        let state = State::deserialize(state).map_err(|_| corrupt())?;
        if !fits(&state, &flow) {
            return Err(corrupt());
        }
        let mut form = None;
        if let Some(progress) = &state.questioner {
            let step = flow.questioner(&progress.step).ok_or_else(corrupt)?;
            let surroundings =
                if progress.status().is_none() { state.surroundings(&flow) } else { Default::default() };
            form =
                Some(Arc::new(Form::new(step, &flow, &progress.refs, surroundings).map_err(|_| corrupt())?));
        }
        Ok(Self::from_parts(flow, state, form))
    }
}

/// Whether the activity is one that the step at the position can have.
fn fits(state: &State, flow: &Flow) -> bool {
    let step = state.position.step(flow);
    match (&state.activity, step.map(|step| &step.kind)) {
        (Activity::Done(_) | Activity::Failed(_), _) | (Activity::NotStarted, Some(_)) => true,
        (Activity::Questioning, Some(StepKind::Questioner(_))) => {
            state.questioner.as_ref().map(|progress| &progress.step) == step.map(|step| &step.id)
        }
        (_, kind) => kind.is_some_and(|kind| server_steps::fits(state, kind)),
    }
}
