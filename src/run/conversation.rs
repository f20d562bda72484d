//! A conversation: the checks on each input, and the effect that follows it.

use std::sync::Arc;

use chrono::NaiveDateTime;

use super::{
    Effect, Failure, FailureCode, Input, Setup, Usage, acting,
    inspection::Trace,
    state::{Activity, State},
    steps::Runner,
};
use crate::{
    Error, ErrorCode, Message, Result, Said,
    flow::Flow,
    json::{self, Map, Value},
    limits,
    moment::Clock,
    questioner::Form,
    task::Task,
};

/// One run of a flow. It does no I/O: see the crate's documentation for the loop that drives it.
#[derive(Debug, Clone)]
pub struct Conversation {
    pub(super) flow: Arc<Flow>,
    pub(super) state: State,
    /// What is prepared for [`State::questioner`].
    pub(super) form: Option<Arc<Form>>,
    model_calls_per_turn: u32,
    pub(super) trace: Trace,
}

impl Conversation {
    /// A conversation that has not started. It refuses an input that the flow does not declare.
    pub fn new(flow: Arc<Flow>, mut setup: Setup) -> Result<Self> {
        check_depth(&setup.inputs)?;
        check_depth(&setup.values)?;
        super::known::follow_fields(&flow, &mut setup.values);
        setup.inputs = flow.complete_inputs(setup.inputs)?;
        let state = State { setup, memory: flow.memory.clone(), ..State::default() };
        Ok(Self::from_parts(flow, state, None))
    }

    pub(super) fn from_parts(flow: Arc<Flow>, state: State, form: Option<Arc<Form>>) -> Self {
        Self {
            flow,
            state,
            form,
            model_calls_per_turn: limits::MODEL_CALLS_PER_TURN,
            trace: Trace::default(),
        }
    }

    /// Takes an input at the wall-clock time `now`, and runs until it has to wait. After an error, the
    /// conversation is unchanged.
    pub fn handle(&mut self, input: Input, now: NaiveDateTime) -> Result<Effect> {
        self.handle_at(input, now.into())
    }

    /// The same, for a host that knows when the clocks change.
    pub fn handle_at(&mut self, input: Input, clock: Clock) -> Result<Effect> {
        self.admit(&input)?;
        if matches!(
            input,
            Input::Reply { .. } | Input::Values { .. } | Input::Change { .. } | Input::Action { .. }
        ) {
            self.trace = Trace::default();
        }
        let (flow, known_secrets) = (Arc::clone(&self.flow), self.state.secrets.count());
        if let Input::Start { message: Some(text) } | Input::Reply { text } = &input {
            self.state.secrets.add_matches(&flow, text);
        }
        let limit = self.model_calls_per_turn;
        let mut runner = self.runner(&flow, clock);
        let result = match input {
            Input::Start { message } => Ok(runner.start(message)),
            input if matches!(runner.state.activity, Activity::Questioning) => {
                runner.answer_questioner(input)
            }
            input => runner.act(input),
        };
        runner.run(result);
        if runner.state.counts.turn_model_calls >= limit && runner.state.waits_for_model() {
            runner.run(Err((
                FailureCode::LimitExceeded,
                format!("one turn makes at most {limit} model calls"),
            )));
        }
        self.state.finish_messages(&flow, self.state.secrets.count() > known_secrets);
        self.effect().ok_or_else(not_started)
    }

    pub(super) fn runner<'a>(&'a mut self, flow: &'a Flow, clock: Clock) -> Runner<'a> {
        let mut runner = Runner {
            flow,
            state: &mut self.state,
            form: &mut self.form,
            trace: &mut self.trace,
            clock,
            reopened: None,
            is_following_log: false,
        };
        runner.set_clock(clock);
        runner
    }

    /// Sets how many model calls one turn may make, in place of [`limits::MODEL_CALLS_PER_TURN`]. It is not stored.
    pub fn limit_model_calls(&mut self, per_turn: u32) {
        self.model_calls_per_turn = per_turn;
    }

    /// What it waits for, once it has started.
    pub fn effect(&self) -> Option<Effect> {
        if matches!(self.state.activity, Activity::NotStarted) {
            return None;
        }
        if let Some(effect) = self.acting_effect() {
            return Some(effect);
        }
        Some(match self.task() {
            Some(task) => Effect::Task { task },
            None => Effect::Turn { turn: self.turn() },
        })
    }

    /// The flow that it runs.
    pub fn flow(&self) -> &Arc<Flow> {
        &self.flow
    }

    /// The messages so far, as the user saw them.
    pub fn transcript(&self) -> &[Message] {
        &self.state.transcript
    }

    /// What the flow has said so far in this turn.
    pub fn turn_messages(&self) -> &[Message] {
        self.state.turn_messages()
    }

    /// The messages so far, without refused answers and sensitive values.
    pub fn history(&self) -> Vec<Said> {
        self.state.model_view(&self.flow).history()
    }

    /// The model calls and tokens so far.
    pub fn usage(&self) -> Usage {
        self.state.usage
    }

    /// Why it failed, if it did.
    pub fn failure(&self) -> Option<&Failure> {
        if let Activity::Failed(failure) = &self.state.activity { Some(failure) } else { None }
    }

    fn task(&self) -> Option<Task> {
        self.state.task(&self.flow, self.form.as_deref()?)
    }

    /// Refuses an input that the conversation is not waiting for, or that is past a limit.
    fn admit(&self, input: &Input) -> Result<()> {
        let relaying = self.state.questioner.as_ref().is_some_and(|progress| progress.relay.is_some());
        let expected = match (&self.state.activity, input) {
            (Activity::Failed(_), _) if acting::expects(&self.state, input) => true,
            (Activity::Done(_) | Activity::Failed(_), _) => {
                return Err(Error::new(ErrorCode::Finished, "the conversation is over"));
            }
            (Activity::NotStarted, Input::Start { .. }) => true,
            (Activity::NotStarted, _) => return Err(not_started()),
            (Activity::Questioning, Input::TaskDone { .. } | Input::TaskFailed) => relaying,
            (
                Activity::Questioning,
                Input::Reply { .. } | Input::Values { .. } | Input::Change { .. } | Input::Action { .. },
            ) => !relaying,
            _ => acting::expects(&self.state, input),
        };
        if !expected {
            return Err(Error::new(ErrorCode::Busy, "the conversation is waiting for something else"));
        }
        match input {
            Input::Start { message: Some(text) } | Input::Reply { text } => limits::check_reply(text),
            Input::Values { values } => self.admit_values(None, values),
            Input::Change { step, values } => self.admit_values(Some(step), values),
            Input::Action { action } if self.questioner_form().is_none() => {
                let is_open = self.turn().actions.contains(action);
                is_open
                    .then_some(())
                    .ok_or_else(|| Error::new(ErrorCode::InvalidInput, "that action is not open"))
            }
            _ => Ok(()),
        }
    }

    fn admit_values(&self, step: Option<&str>, values: &Map) -> Result<()> {
        check_depth(values)?;
        values.values().try_for_each(|value| limits::check_reply(&json::text(value, "")))?;
        match (self.questioner_form(), step) {
            (Some(form), _) => self.state.picked_fields(form, step, values).map(drop),
            (None, Some(_)) => {
                Err(Error::new(ErrorCode::InvalidInput, "the answers from before an agent are closed"))
            }
            (None, None) => Ok(()),
        }
    }

    /// The form of the step that waits, if that is a questioner.
    fn questioner_form(&self) -> Option<&Form> {
        self.form.as_deref().filter(|_| matches!(self.state.activity, Activity::Questioning))
    }
}

impl State {
    fn waits_for_model(&self) -> bool {
        match &self.activity {
            Activity::Questioning => {
                self.questioner.as_ref().is_some_and(|progress| progress.relay.is_some())
            }
            _ => self.agent_waits_for_model(),
        }
    }
}

fn not_started() -> Error {
    Error::new(ErrorCode::NotStarted, "the conversation has not started; start it first")
}

pub(super) fn check_depth(values: &Map) -> Result<()> {
    if values.values().any(|value: &Value| json::deeper_than(value, limits::JSON_DEPTH)) {
        return Err(Error::new(
            ErrorCode::InvalidInput,
            format!("a value nests at most {} levels deep", limits::JSON_DEPTH),
        ));
    }
    Ok(())
}
