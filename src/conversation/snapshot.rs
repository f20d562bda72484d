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
    flow::Flow,
    json::{self, Map, Value},
    limits,
};

/// The format that is written. Every earlier one must still open, so a new one comes with a migration.
///
/// Format 3 leaves out of the journal what format 2 repeated at each entry, and reads both.
const FORMAT: u64 = 3;

impl Conversation {
    /// Its whole state, at any moment.
    pub fn snapshot(&self) -> Value {
        self.snapshot_of(&self.state)
    }

    pub(super) fn snapshot_of(&self, state: &State) -> Value {
        let state = serde_json::to_value(state).expect("the state is plain data");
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
        let mut state = State::deserialize(state).map_err(|_| corrupt())?;
        if state.prepare(&flow).is_none() || !fits(&state, &flow) {
            return Err(corrupt());
        }
        let form = state.questioner.as_ref().map(|progress| state.form_for(&flow, progress)).transpose();
        Ok(Self::from_parts(flow, state, form.map_err(|_| corrupt())?.map(Arc::new)))
    }
}

/// Whether the activity is one that the step at the position can have.
fn fits(state: &State, flow: &Flow) -> bool {
    let (step, progress) = (state.position.step(flow), state.questioner.as_ref());
    let is_server_activity = |activity| step.is_some_and(|step| server_steps::fits(activity, &step.kind));
    let progress_fits = progress.is_none_or(|progress| flow.questioner(&progress.step).is_some());
    let activity_fits = match &state.activity {
        Activity::Done(_) | Activity::Failed(_) => true,
        Activity::NotStarted => step.is_some(),
        Activity::Questioning => progress
            .zip(step)
            .is_some_and(|(progress, step)| progress.step == step.id && progress.status().is_none()),
        #[cfg(feature = "full")]
        activity => is_server_activity(activity),
    };
    progress_fits && activity_fits && state.interrupted.as_ref().is_none_or(is_server_activity)
}
