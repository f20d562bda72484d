//! Stands in for `server_steps` in the builds that load no flow with a `tool` or an `agent` step.

use super::{Runner, StepError, StepResult};
use crate::{
    conversation::{
        Conversation, Effect, Input, Turn,
        state::{Activity, State},
    },
    flow::{Flow, StepKind},
};

pub fn expects(_: &State, _: &Input) -> bool {
    false
}

pub fn fits(_: &Activity, _: &StepKind) -> bool {
    false
}

impl Runner<'_> {
    pub fn begin_server_step(&mut self, _: &StepKind) -> Result<StepResult, StepError> {
        unreachable!("this build loads no tool or agent step")
    }

    pub fn answer_server_step(&mut self, _: Input) -> Result<StepResult, StepError> {
        unreachable!("this build loads no tool or agent step")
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
    pub fn agent_waits_for_visitor(&self) -> bool {
        false
    }

    pub fn agent_awaits_approval(&self) -> bool {
        false
    }
}

impl Conversation {
    pub(crate) fn server_step_effect(&self) -> Option<Effect> {
        None
    }
}
