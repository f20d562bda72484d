//! A look inside a conversation, for a flow's authors and operators.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Conversation, Failure, Usage,
    state::{Activity, State},
};
use crate::{
    json::{Map, Value},
    questioner::{Form, Origin},
    reading::{Objection, Reason},
    rules::Rule,
    task::{DroppedValue, TaskOutput},
};

/// Where a conversation, or one of its steps, stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum RunState {
    /// It has not started, or waits for a model or a tool.
    Running,
    /// A question is open.
    WaitingHuman,
    /// An answer is held.
    AwaitingApproval,
    /// It is over.
    Completed,
    /// It failed.
    Failed,
}

/// A step that has run, or is running.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct StepRecord {
    /// Its id.
    pub id: String,
    /// Where it stands.
    pub state: RunState,
}

/// What is not in a turn. It may hold unpublished answers, so it is not for visitors.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    /// The conversation's id.
    pub id: String,
    /// Where the conversation stands.
    pub state: RunState,
    /// The id of the running step.
    pub step: Option<String>,
    /// The steps so far.
    pub steps: Vec<StepRecord>,
    /// The fields of the current or last questioner.
    pub values: Vec<InspectedValue>,
    /// Why its last reply was not settled in place.
    pub unsettled: Option<Reason>,
    /// The reader's vetoes behind that.
    pub vetoes: Vec<Objection>,
    /// Whether the last reply was refused, and the question put again for free.
    pub refused: bool,
    /// How many more replies it reads.
    pub rounds_left: Option<u32>,
    /// Its STATUS, once it has ended.
    pub status: Option<u16>,
    /// The questioner before this one, if this one began in this turn.
    pub ended: Option<EndedQuestioner>,
    /// The model's values that were not believed in this turn.
    pub dropped: Vec<DroppedValue>,
    /// The latest output of each step, by id.
    pub outputs: Map,
    /// The memory.
    pub memory: Map,
    /// The model calls and tokens so far.
    pub usage: Usage,
    /// Why the conversation failed.
    pub failure: Option<Failure>,
}

/// A questioner that has given way to another.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct EndedQuestioner {
    /// Its step's id.
    pub step: String,
    /// Its fields.
    pub values: Vec<InspectedValue>,
    /// Why its last reply was not settled in place.
    pub unsettled: Option<Reason>,
    /// The reader's vetoes behind that.
    pub vetoes: Vec<Objection>,
}

/// What happened in this turn that the state no longer shows. It is not stored.
#[derive(Debug, Clone, Default)]
pub(super) struct Trace {
    ended: Option<EndedQuestioner>,
    dropped: Vec<DroppedValue>,
}

impl Trace {
    /// Notes the questioner that is giving way to another, if it is the first to in this turn.
    pub fn note_ended(&mut self, state: &State, form: Option<&Form>) {
        if self.ended.is_none() {
            self.ended = EndedQuestioner::of(state, form);
        }
    }

    /// Notes what grounding took out of a task's result: on a preview server, and then here.
    pub fn note_dropped(&mut self, result: Option<&Value>, grounded: Option<&TaskOutput>) {
        let on_server = result.and_then(|result| Vec::<DroppedValue>::deserialize(&result["dropped"]).ok());
        self.dropped.extend(on_server.into_iter().flatten());
        self.dropped.extend(grounded.into_iter().flat_map(|output| output.dropped.clone()));
    }
}

impl EndedQuestioner {
    fn of(state: &State, form: Option<&Form>) -> Option<Self> {
        let progress = state.questioner.as_ref()?;
        Some(Self {
            step: progress.step.clone(),
            values: inspected_values(state, form)?,
            unsettled: progress.reply.as_ref().and_then(|reply| reply.unsettled),
            vetoes: progress.reply.as_ref().map(|reply| reply.objections.clone()).unwrap_or_default(),
        })
    }
}

/// A field's value, and where it came from.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct InspectedValue {
    /// The field's name.
    pub name: String,
    /// Its value, half a datetime, or `null`.
    pub value: Value,
    /// Who found it.
    pub origin: Option<Origin>,
    /// The rule that the last reply's value for it broke.
    pub broke: Option<Rule>,
}

impl Conversation {
    /// Where the conversation stands.
    pub fn state(&self) -> RunState {
        let relaying = self.state.questioner.as_ref().is_some_and(|progress| progress.relay.is_some());
        match &self.state.activity {
            Activity::Done(_) => RunState::Completed,
            Activity::Failed(_) => RunState::Failed,
            Activity::Questioning if !relaying => RunState::WaitingHuman,
            _ if self.state.agent_waits_for_visitor() => RunState::WaitingHuman,
            _ if self.state.agent_awaits_approval() => RunState::AwaitingApproval,
            _ => RunState::Running,
        }
    }

    /// The steps that have run or are running, in the order of the flow.
    pub fn steps(&self) -> Vec<StepRecord> {
        let active = self.active_steps();
        let record = |id: &String| {
            let finished = self.state.outputs.contains_key(id).then_some(RunState::Completed);
            Some(StepRecord {
                id: id.clone(),
                state: if active.contains(id) { self.state() } else { finished? },
            })
        };
        self.flow.steps().iter().filter_map(|step| record(&step.id)).collect()
    }

    /// The current or last questioner's STATUS, once it has ended.
    pub fn status(&self) -> Option<u16> {
        Some(self.state.questioner.as_ref()?.status()?.code())
    }

    /// Everything that a flow's author would want to know after an input.
    pub fn inspect(&self) -> Inspection {
        let progress = self.state.questioner.as_ref();
        let reply = progress.and_then(|progress| progress.reply.as_ref());
        let open = self.form.as_deref().zip(progress).filter(|_| self.status().is_none());
        Inspection {
            id: self.state.setup.id.clone(),
            state: self.state(),
            step: self.active_steps().pop(),
            steps: self.steps(),
            ended: self.trace.ended.clone(),
            dropped: self.trace.dropped.clone(),
            values: inspected_values(&self.state, self.form.as_deref()).unwrap_or_default(),
            unsettled: reply.and_then(|reply| reply.unsettled),
            vetoes: reply.map(|reply| reply.objections.clone()).unwrap_or_default(),
            // The apology for a passing fault is left out of the history too, but it refuses nothing.
            refused: self.state.interrupted.is_none()
                && self.state.transcript.last().is_some_and(|message| message.refused),
            rounds_left: open.and_then(|(form, progress)| progress.rounds.left(&form.step)),
            status: self.status(),
            outputs: self.state.outputs.clone(),
            memory: self.state.memory.clone(),
            usage: self.state.usage,
            failure: self.failure().cloned(),
        }
    }

    /// The ids of the running step and of those that hold it, outermost first.
    fn active_steps(&self) -> Vec<String> {
        if matches!(self.state.activity, Activity::NotStarted | Activity::Done(_)) {
            return Vec::new();
        }
        self.state.position.path(&self.flow).iter().map(|step| step.id.clone()).collect()
    }
}

fn inspected_values(state: &State, form: Option<&Form>) -> Option<Vec<InspectedValue>> {
    let (form, progress) = (form?, state.questioner.as_ref()?);
    let values = if progress.status().is_some() { state.questioner_output() } else { progress.held(form) };
    let inspect = |(id, field): (_, &crate::flow::Field)| {
        let value = values.get(&field.name).cloned().unwrap_or_default();
        let (origin, broke) =
            (progress.origin(id, &value), progress.violation(id).map(|violation| violation.rule));
        InspectedValue { name: field.name.clone(), value, origin, broke }
    };
    Some(form.own().map(inspect).collect())
}
