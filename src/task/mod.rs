//! Model tasks: what the core asks of a model, and what it believes of the result.
//!
//! A browser sends tasks, never prompts. Whoever holds the flow turns a task into a prompt.

#[cfg(feature = "full")]
mod admission;
pub(crate) mod earlier;
mod failure;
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

pub(crate) use self::grounding::Grounding;
pub use self::result::{DropReason, DroppedValue, ModelIntent, TaskOutput};
#[cfg(feature = "full")]
pub(crate) use self::room::has_room_for;
#[cfg(feature = "full")]
pub use self::{
    admission::vet_output,
    output::{find_object, parse_output, without_thinking},
    prompt::{Prompt, PromptMessage, PromptRole, prompt_for},
};
use crate::{
    Said,
    flow::Mode,
    json::{self, Map},
    limits,
    model_view::ModelView,
    questioner::{Form, Progress, Relay, Stage},
    reading::{Hint, HintKind},
    wording::MASK,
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
    /// The step's recent exchanges before that reply.
    #[serde(default)]
    pub history: Vec<Said>,
    /// The step's inputs.
    #[serde(default)]
    pub inputs: Map,
    /// The values of the references in the fields' rules.
    #[serde(default)]
    pub refs: Map,
    /// The values so far. Half a datetime is here as a date or a time, and an earlier step's answer as `STEP.NAME`.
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
/// The longest hint, in bytes.
const HINT_BYTES: usize = 200;

impl Task {
    /// The task that a step waits for, if any.
    pub(crate) fn new(view: ModelView<'_>, form: &Form, progress: &Progress, now: &str) -> Option<Self> {
        let (kind, hints, proposal) = match progress.relay.as_ref()? {
            Relay::Extract(hints) => (TaskKind::Extract, hints.as_slice(), None),
            Relay::Reflect(proposal) => (TaskKind::Reflect, proposal.hints.as_slice(), Some(proposal)),
            Relay::Ask => (TaskKind::Ask, &[][..], None),
        };
        let reply =
            progress.reply.as_ref().filter(|_| kind != TaskKind::Ask).map(|reply| view.text(&reply.text));
        let mut history = view.step_history(form);
        if let Some(last) = history
            .iter()
            .rposition(|said| said.role == crate::Role::User && Some(&said.text) == reply.as_ref())
        {
            history.remove(last);
        }
        let effect = form.step.mode == Mode::Effect;
        // A hint may be a piece of what has been masked.
        let is_sent = |hint: &&Hint| {
            let is_in_view =
                reply.as_ref().is_none_or(|reply| !reply.contains(MASK) || reply.contains(&hint.text));
            (effect || hint.kind != HintKind::Moment) && is_short(hint) && is_in_view
        };
        let hints = hints.iter().filter(is_sent).cloned().collect();
        let mut values = view.values(&form.fields, progress.held(form));
        let mut refs = view.refs(form.step.fields.iter(), &progress.refs);
        for (_, answer, field) in earlier::answers(form).into_iter().filter(|_| kind == TaskKind::Extract) {
            let written = view.flow.questioner(answer.step.split('.').next().unwrap_or_default())?;
            refs.extend(
                view.refs(written.fields.iter().filter(|one| one.name == answer.field.name), &answer.refs),
            );
            values.insert(field.name, view.earlier_answer(&answer.field, &answer.value));
        }
        let asked = if progress.stage == Stage::Opening { Vec::new() } else { progress.asked(form) };
        Some(Self {
            kind,
            step: progress.step.clone(),
            flow_version: view.flow.version().to_owned(),
            locale: view.flow.chosen_locale().map(str::to_owned),
            now: effect.then(|| now.to_owned()),
            reply,
            history: recent(history),
            inputs: fitted(&view.inputs(&form.step.inputs, &progress.inputs)),
            refs: fitted(&refs),
            values: fitted(&values),
            asked: asked.into_iter().filter_map(|id| Some(form.field(id)?.name.clone())).collect(),
            confirming: progress.is_confirming(),
            hints,
            proposed: proposal.map(|proposal| fitted(&proposal.values)).unwrap_or_default(),
            quotes: proposal.map(|proposal| fitted(&proposal.quotes)).unwrap_or_default(),
        })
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
    let mut room = limits::TASK_PART_BYTES;
    let mut fitted = Map::new();
    for (name, value) in values {
        if let Some(left) = room.checked_sub(json::text_size(name) + json::size(value) + 2) {
            room = left;
            fitted.insert(name.clone(), value.clone());
        }
    }
    fitted
}
