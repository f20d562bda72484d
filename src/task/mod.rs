//! Model tasks: what the core asks of a model, and what it believes of the result.
//!
//! A browser sends tasks, never prompts. Whoever holds the flow turns a task into a prompt.

#[cfg(feature = "full")]
mod admission;
mod grounding;
#[cfg(feature = "full")]
mod output;
#[cfg(feature = "full")]
mod prompt;
mod result;
#[cfg(feature = "full")]
mod room;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::grounding::ground;
pub use self::result::TaskResult;
#[cfg(feature = "full")]
pub(crate) use self::room::has_room_for;
#[cfg(feature = "full")]
pub use self::{
    admission::vet,
    output::{find_object, parse_result, without_thinking},
    prompt::{Prompt, PromptMessage, PromptRole, prompt_for},
};
use crate::{
    Said,
    flow::{Flow, Mode},
    json::{self, Map},
    limits,
    questioner::{Form, Progress, Relay, Stage},
    reading::{Hint, HintKind},
};

/// What a model is asked to do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TaskKind {
    /// Find the fields' values in a reply.
    #[default]
    Extract,
    /// Check the values that it found.
    Reflect,
    /// Word a question.
    Ask,
}

/// A piece of work for a model, with its context.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    /// What to do.
    pub kind: TaskKind,
    /// The id of the questioner step.
    pub step: String,
    /// The version of the flow that the conversation runs.
    pub flow_version: String,
    /// The conversation's locale, if the flow has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locale: Option<String>,
    /// The wall-clock time, `YYYY-MM-DD HH:MM:SS`. There is none in `speed` mode.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub now: Option<String>,
    /// The reply to read. An `ask` task has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
    /// The recent conversation before that reply.
    #[serde(default)]
    pub history: Vec<Said>,
    /// The step's inputs.
    #[serde(default)]
    pub inputs: Map,
    /// The values of the references in the fields' rules.
    #[serde(default)]
    pub refs: Map,
    /// The values so far. Half a datetime is here as a date or a time.
    #[serde(default)]
    pub values: Map,
    /// The names of the fields that are being asked for.
    #[serde(default)]
    pub asked: Vec<String>,
    /// Whether the reply answers a summary.
    #[serde(default)]
    pub confirming: bool,
    /// What the reader recognised in the reply.
    #[serde(default)]
    pub hints: Vec<Hint>,
    /// For `reflect`, the values to check.
    #[serde(default)]
    pub proposed: Map,
    /// For `reflect`, the words that they were taken from.
    #[serde(default)]
    pub quotes: Map,
}

/// The room for earlier messages. They are the least needed part, and the model's reading of them is paid.
const HISTORY_BYTES: usize = 16 * 1024;
/// The room for each of the five parts that hold JSON values. With the reply and the history, that stays
/// within [`limits::REQUEST_BYTES`].
const PART_BYTES: usize = 24 * 1024;
/// The longest hint, in bytes.
const HINT_BYTES: usize = 200;

impl Task {
    /// The task that a step waits for, if any. `history` ends with the reply, if there is one to read.
    pub(crate) fn new(
        flow: &Flow,
        form: &Form,
        progress: &Progress,
        mut history: Vec<Said>,
        now: &str,
    ) -> Option<Self> {
        let (kind, hints, proposal) = match progress.relay.as_ref()? {
            Relay::Extract(hints) => (TaskKind::Extract, hints.as_slice(), None),
            Relay::Reflect(proposal) => (TaskKind::Reflect, proposal.hints.as_slice(), Some(proposal)),
            Relay::Ask => (TaskKind::Ask, &[][..], None),
        };
        let reply = progress.reply.as_ref().map(|reply| reply.text.clone()).filter(|_| kind != TaskKind::Ask);
        if let Some(last) = history
            .iter()
            .rposition(|said| said.role == crate::Role::User && Some(&said.text) == reply.as_ref())
        {
            history.remove(last);
        }
        let effect = form.step.mode == Mode::Effect;
        let is_sent = |hint: &&Hint| (effect || hint.kind != HintKind::Moment) && is_short(hint);
        let asked = if progress.stage == Stage::Opening { Vec::new() } else { progress.asked(form) };
        Some(Self {
            kind,
            step: progress.step.clone(),
            flow_version: flow.version().to_owned(),
            locale: flow.chosen_locale().map(str::to_owned),
            now: effect.then(|| now.to_owned()),
            reply,
            history: recent(history),
            inputs: fitted(&progress.inputs),
            refs: fitted(&progress.refs),
            values: fitted(&progress.held(form)),
            asked: asked.into_iter().filter_map(|id| Some(form.field(id)?.name.clone())).collect(),
            confirming: progress.is_confirming(),
            hints: hints.iter().filter(is_sent).cloned().collect(),
            proposed: proposal.map(|proposal| fitted(&proposal.values)).unwrap_or_default(),
            quotes: proposal.map(|proposal| fitted(&proposal.quotes)).unwrap_or_default(),
        })
    }
}

#[cfg(feature = "full")]
impl Task {
    /// Whether it is no larger than [`Self::new`] makes one. The rest would be prompt tokens for a script.
    fn is_within_room(&self) -> bool {
        recent(self.history.clone()).len() == self.history.len()
            && self.hints.len() <= limits::HINTS
            && self.hints.iter().all(is_short)
            && [&self.inputs, &self.refs, &self.values, &self.proposed, &self.quotes]
                .iter()
                .all(|part| fitted(part).len() == part.len())
    }
}

fn is_short(hint: &Hint) -> bool {
    json::text_size(&hint.text) + json::size(&hint.value) <= HINT_BYTES
}

/// The latest messages that fit.
fn recent(mut history: Vec<Said>) -> Vec<Said> {
    let mut bytes = 0;
    let fits = |said: &&Said| {
        bytes += json::text_size(&said.text);
        bytes <= HISTORY_BYTES
    };
    let kept = history.iter().rev().take(limits::TASK_HISTORY).take_while(fits).count();
    history.split_off(history.len() - kept)
}

/// The entries that fit. The core checks every result against the whole of them, whatever the model saw.
fn fitted(values: &Map) -> Map {
    let mut room = PART_BYTES;
    let mut fitted = Map::new();
    for (name, value) in values {
        if let Some(left) = room.checked_sub(json::text_size(name) + json::size(value) + 2) {
            room = left;
            fitted.insert(name.clone(), value.clone());
        }
    }
    fitted
}
