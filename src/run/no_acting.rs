//! Stands in for `acting` in the builds that load no flow with a `tool` or an `agent` step.

use super::{
    Conversation, Effect, Input, Turn,
    state::State,
    steps::{Runner, StepError, StepResult},
};
use crate::flow::{Flow, StepKind};

pub(super) fn expects(_: &State, _: &Input) -> bool {
    false
}

pub(super) fn fits(_: &State, _: &StepKind) -> bool {
    false
}

impl Runner<'_> {
    pub fn begin_acting(&mut self, _: &StepKind) -> Result<StepResult, StepError> {
        Ok(StepResult::Waiting)
    }

    pub fn act(&mut self, _: Input) -> Result<StepResult, StepError> {
        Ok(StepResult::Waiting)
    }
}

impl State {
    pub fn agent_waits_for_model(&self) -> bool {
        false
    }

    pub fn show_agent(&self, _: &Flow, _: &mut Turn) {}
}

#[cfg(feature = "jinja")]
impl State {
    pub fn agent_waits_for_user(&self) -> bool {
        false
    }

    pub fn agent_awaits_approval(&self) -> bool {
        false
    }
}

impl Conversation {
    pub(super) fn acting_effect(&self) -> Option<Effect> {
        None
    }
}
