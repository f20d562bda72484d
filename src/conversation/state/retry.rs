//! Making a failed call again, after a fault that may pass.

use serde::{Deserialize, Serialize};

use super::{Activity, State, position::Position};
use crate::{conversation::Outcome, json::Map};

/// The state at a tool call whose passing fault a branch has taken over. If the flow then ends badly, a retry
/// returns here. It is dropped once the visitor is asked something, or another step acts.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FailedCall {
    position: Position,
    activity: Activity,
    /// It is part of the call's idempotency key.
    activations: u32,
    outcome: Outcome,
    outputs: Map,
    memory: Map,
}

impl State {
    pub fn is_retryable(&self) -> bool {
        let has_ended_badly =
            matches!(self.activity, Activity::Done(_)) && self.outcome != Outcome::Completed;
        self.interrupted.is_some() || (has_ended_badly && self.failed_call.is_some())
    }

    #[cfg(feature = "full")]
    pub fn note_failed_call(&mut self) {
        self.failed_call = Some(Box::new(FailedCall {
            position: self.position.clone(),
            activity: self.activity.clone(),
            activations: self.counts.activations,
            outcome: self.outcome,
            outputs: self.outputs.clone(),
            memory: self.memory.clone(),
        }));
    }

    /// Begins a turn that waits for the failed call again.
    #[cfg(feature = "full")]
    pub fn return_to_failed_call(&mut self) {
        self.begin_turn();
        self.redirect = None;
        if let Some(activity) = self.interrupted.take() {
            self.activity = activity;
            return;
        }
        let call = *self.failed_call.take().expect("a retry is admitted only after a failed call");
        (self.position, self.activity, self.outcome) = (call.position, call.activity, call.outcome);
        (self.outputs, self.memory, self.counts.activations) = (call.outputs, call.memory, call.activations);
    }
}
