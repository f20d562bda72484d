//! A conversation: an [`Input`] goes in, and the [`Effect`] that it then waits for comes out.
//!
//! `state` is all that is stored, `runner` moves it through the flow's steps, and `turn` shows it to the visitor.
//! The files beside them hold the methods of [`Conversation`], by topic.

mod answer_log;
mod effect;
mod files;
#[cfg(feature = "full")]
mod harmless;
mod host;
#[cfg_attr(not(feature = "jinja"), path = "no_inspection.rs")]
mod inspection;
#[cfg(feature = "full")]
mod mail;
mod migration;
mod page_snapshot;
#[cfg(feature = "full")]
mod replay;
#[cfg(feature = "full")]
mod result;
mod runner;
mod snapshot;
mod state;
mod turn;

use std::sync::Arc;

#[cfg(feature = "jinja")]
pub use self::inspection::{EndedQuestioner, InspectedValue, Inspection, RunState, StepRecord};
pub use self::{
    answer_log::{AnswerLog, EndedStep},
    effect::{Action, Effect, HostRefusal, Input},
    host::StepAnswers,
    state::{Channel, Failure, FailureCode, LaterAnswers, Remark, Setup, Usage},
    turn::{
        Calendar, FieldView, FlowProgress, Outcome, PromptKind, Refused, Suggestion, Summary, Turn,
        TurnError, TurnState, screen,
    },
};
#[cfg(feature = "full")]
pub use self::{
    effect::ToolCall,
    mail::ConfirmationMail,
    result::{Collected, Disclosure},
    state::known_values,
};
use self::{
    inspection::Trace,
    runner::{Runner, StepResult, server_steps},
    state::{Activity, State},
};
use crate::{
    Error, ErrorCode, Message, Result, Said,
    flow::Flow,
    json::{self, Map, Value},
    limits,
    moment::Clock,
    questioner::{Form, Progress},
    task::Task,
};

/// One visitor's way through a flow. It does no I/O: see the crate's documentation for the loop that drives it.
#[derive(Debug, Clone)]
pub struct Conversation {
    flow: Arc<Flow>,
    state: State,
    /// What is prepared for [`State::questioner`].
    form: Option<Arc<Form>>,
    model_calls_per_turn: u32,
    #[cfg(feature = "full")]
    check_schema: crate::agent::SchemaCheck,
    trace: Trace,
    /// After an answer log, the texts that the flow can have said on its way.
    #[cfg(feature = "full")]
    own_texts: std::collections::BTreeSet<String>,
}

impl Conversation {
    /// A conversation that has not started. It refuses an input that the flow does not declare.
    pub fn new(flow: Arc<Flow>, mut setup: Setup) -> Result<Self> {
        check_depth(&setup.inputs)?;
        check_depth(&setup.values)?;
        state::follow_fields(&flow, &mut setup.values);
        setup.inputs = flow.complete_inputs(setup.inputs)?;
        let state = State::new(&flow, setup);
        Ok(Self::from_parts(flow, state, None))
    }

    fn from_parts(flow: Arc<Flow>, state: State, form: Option<Arc<Form>>) -> Self {
        Self {
            flow,
            state,
            form,
            model_calls_per_turn: limits::MODEL_CALLS_PER_TURN,
            #[cfg(feature = "full")]
            check_schema: crate::agent::check_required_keys,
            trace: Trace::default(),
            #[cfg(feature = "full")]
            own_texts: std::collections::BTreeSet::new(),
        }
    }

    /// Takes an input, and runs until it has to wait. After an error, the conversation is unchanged.
    ///
    /// `now` is the wall-clock time, or a [`Clock`] if the host knows when the clocks change.
    pub fn handle(&mut self, input: Input, now: impl Into<Clock>) -> Result<Effect> {
        self.admit(&input)?;
        if matches!(
            input,
            Input::Reply { .. } | Input::Values { .. } | Input::Change { .. } | Input::Action { .. }
        ) {
            self.trace = Trace::default();
        }
        let (flow, known_secrets) = (Arc::clone(&self.flow), self.state.secrets.count());
        if let Input::Start { message: Some(text) } | Input::Reply { text } = &input {
            // The opening message is the first questioner's to read.
            let first = || flow.steps().into_iter().find_map(|step| flow.questioner(&step.id));
            let open = match input {
                Input::Start { .. } => first().map(|step| &step.fields),
                _ => self.form.as_ref().map(|form| &form.fields),
            };
            self.state.secrets.add_matches(&flow, text, open.map_or(&[], |fields| fields));
        }
        let limit = self.model_calls_per_turn;
        if let Input::HostAnswered { text } = &input {
            let place = self.unanswered_message().expect("the answer was admitted");
            self.state.reword(place, text);
        }
        let mut runner = self.runner(&flow, now.into());
        let result = match input {
            Input::Start { message } => Ok(runner.start(message)),
            Input::HostRefused { refusal } => Ok(runner.go_back_to_refused(refusal)),
            Input::HostAnswered { .. } => Ok(StepResult::Waiting),
            input if matches!(runner.state.activity, Activity::Questioning) => {
                runner.answer_questioner(input)
            }
            input => runner.answer_server_step(input),
        };
        runner.run(result);
        if runner.state.counts.turn_model_calls >= limit && runner.state.waits_for_model() {
            runner.run(Err((
                FailureCode::LimitExceeded,
                format!("one turn makes at most {limit} model calls"),
            )));
        }
        self.state.finish_messages(&flow, known_secrets);
        self.effect().ok_or_else(not_started)
    }

    fn runner<'a>(&'a mut self, flow: &'a Flow, clock: Clock) -> Runner<'a> {
        let mut runner = Runner {
            flow,
            state: &mut self.state,
            form: &mut self.form,
            trace: &mut self.trace,
            clock,
            #[cfg(feature = "full")]
            check_schema: self.check_schema,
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

    /// Sets the JSON Schema validator for an agent's tool arguments and structured answers. It is not stored.
    /// Without one, only [their required keys](crate::agent::check_required_keys) are checked.
    #[cfg(feature = "full")]
    pub fn check_schemas_with(&mut self, check: crate::agent::SchemaCheck) {
        self.check_schema = check;
    }

    /// What it waits for, once it has started.
    pub fn effect(&self) -> Option<Effect> {
        if matches!(self.state.activity, Activity::NotStarted) {
            return None;
        }
        if let Some(effect) = self.server_step_effect() {
            return Some(effect);
        }
        Some(match self.task() {
            Some(task) => Effect::Task { task },
            None => Effect::Turn { turn: self.turn() },
        })
    }

    /// Its id, which is `sys.conversation_id`.
    pub fn id(&self) -> &str {
        &self.state.setup.id
    }

    /// The flow that it runs.
    pub fn flow(&self) -> &Arc<Flow> {
        &self.flow
    }

    /// The messages so far, as the visitor saw them.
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

    /// Ends a conversation that its host cannot keep any longer, if it is waiting for the visitor. The visitor is
    /// told to start a new one, and `cause` is the [`Failure`]'s message.
    #[cfg(feature = "full")]
    pub fn end_as_too_long(&mut self, cause: String) {
        if self.state() != RunState::WaitingHuman {
            return;
        }
        let step = self.state.position.step(&self.flow).map(|step| step.id.clone()).unwrap_or_default();
        self.state.say(self.flow.messages.get("conversationTooLong"));
        self.state.activity =
            Activity::Failed(Failure { code: FailureCode::LimitExceeded, message: cause, step });
    }

    fn task(&self) -> Option<Task> {
        self.state.task(&self.flow, self.form.as_deref()?)
    }

    /// Refuses an input that the conversation is not waiting for, or that is past a limit.
    fn admit(&self, input: &Input) -> Result<()> {
        let relaying = self.state.questioner.as_ref().is_some_and(|progress| progress.relay.is_some());
        let expected = match (&self.state.activity, input) {
            (_, Input::HostRefused { .. } | Input::HostAnswered { .. }) => {
                return self.admit_from_host(input);
            }
            (Activity::Done(_) | Activity::Failed(_), _) if server_steps::expects(&self.state, input) => true,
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
            _ => server_steps::expects(&self.state, input),
        };
        if !expected {
            return Err(Error::new(ErrorCode::Busy, "the conversation is waiting for something else"));
        }
        match input {
            Input::Start { message: Some(text) } | Input::Reply { text } => self.admit_text(text),
            Input::Values { values } => self.admit_values(None, values),
            Input::Change { step, values } => self.admit_values(Some(step), values),
            Input::Action { action } if self.open_questioner().is_none() => {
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
        values.values().try_for_each(|value| self.admit_text(&json::text(value, "")))?;
        match (self.open_questioner(), step) {
            (Some((form, _)), _) => self.state.check_picked(&self.flow, form, step, values),
            (None, Some(_)) => {
                Err(Error::new(ErrorCode::InvalidInput, "the answers from before an agent are closed"))
            }
            (None, None) => Ok(()),
        }
    }

    /// A page posts all its answers at the end. If there is no room for one, it is refused now, and not then.
    fn admit_text(&self, text: &str) -> Result<()> {
        limits::check_reply(text)?;
        if self.flow.results.is_some() && !self.flow.runs_on_server() && !self.state.has_room_for(text) {
            return Err(Error::new(ErrorCode::TooLong, "a conversation holds at most 4 MiB of text"));
        }
        Ok(())
    }

    /// The step that waits, if that is a questioner.
    fn open_questioner(&self) -> Option<(&Form, &Progress)> {
        let is_open = matches!(self.state.activity, Activity::Questioning);
        self.form.as_deref().zip(self.state.questioner.as_ref()).filter(|_| is_open)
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

fn check_depth(values: &Map) -> Result<()> {
    if values.values().any(|value: &Value| json::deeper_than(value, limits::JSON_DEPTH)) {
        return Err(Error::new(
            ErrorCode::InvalidInput,
            format!("a value nests at most {} levels deep", limits::JSON_DEPTH),
        ));
    }
    Ok(())
}
