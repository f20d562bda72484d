//! A conversation's answers, step by step; and running a flow over answers that were given elsewhere.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Conversation, Outcome, state::Activity};
use crate::json::Map;

/// All that a flow which runs in the browser needs to reach the same end again.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AnswerLog {
    /// The flow's inputs.
    #[serde(default)]
    pub inputs: Map,
    /// The opening message.
    pub opening: Option<String>,
    /// Each questioner and review that ended, in order.
    pub steps: Vec<EndedStep>,
    /// Whether the last of them ended because the visitor asked for a person.
    #[serde(default)]
    pub handoff: bool,
}

/// A questioner or a review that has ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EndedStep {
    /// Its id.
    pub step: String,
    /// Its fields' values, `STATUS` and `USER_RESPONSE`.
    pub output: Map,
    /// The wall-clock time at which it ended, `YYYY-MM-DD HH:MM:SS`.
    pub at: String,
}

impl Conversation {
    /// Its answers so far, for [`Self::from_answer_log`].
    pub fn answer_log(&self) -> AnswerLog {
        let state = &self.state;
        let ended = |entry: &super::state::Entry| EndedStep {
            step: entry.visit.step.clone(),
            output: entry.output.clone(),
            at: entry.ended_at.clone(),
        };
        AnswerLog {
            inputs: state.setup.inputs.clone(),
            opening: state.query.clone(),
            steps: state.journal.entries.iter().map(ended).collect(),
            handoff: self.outcome() == Some(Outcome::Handoff),
        }
    }

    /// The flow's output, once it is done.
    pub fn output(&self) -> Option<&Map> {
        if let Activity::Done(output) = &self.state.activity { Some(output) } else { None }
    }
}
