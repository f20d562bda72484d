//! The steps that run only on a server: `tool` and `agent`.

mod agent;
mod tool;

use self::tool::ToolResult;
use super::{Runner, StepError, StepResult};
use crate::{
    agent::Waiting,
    conversation::{
        Conversation, Effect, FailureCode, Input, ToolCall,
        state::{Activity, State, bump},
    },
    flow::StepKind,
    json::Value,
    limits,
};

/// Whether one of these steps waits for this kind of input.
pub fn expects(state: &State, input: &Input) -> bool {
    let waiting = state.agent_waiting();
    let waits_for_tool =
        matches!(state.activity, Activity::Calling(_)) || matches!(waiting, Some(Waiting::Tool { .. }));
    let waits_for_model = state.agent_waits_for_model();
    match input {
        Input::Reply { .. } | Input::Values { .. } | Input::Change { .. } | Input::Action { .. } => {
            state.agent_waits_for_visitor()
        }
        Input::ToolReplied { .. } | Input::ToolFailed { .. } => waits_for_tool,
        Input::ModelReplied { .. } | Input::ModelFailed => waits_for_model,
        Input::Unavailable { .. } => waits_for_tool || waits_for_model,
        Input::Approval { .. } => state.agent_awaits_approval(),
        Input::Retry => state.is_retryable(),
        _ => false,
    }
}

/// Whether a stored activity is one that this step can have.
pub fn fits(activity: &Activity, kind: &StepKind) -> bool {
    matches!(
        (activity, kind),
        (Activity::Calling(_), StepKind::Tool(_))
            | (Activity::Listening | Activity::Agent(_), StepKind::Agent(_))
    )
}

impl Runner<'_> {
    pub fn begin_server_step(&mut self, kind: &StepKind) -> Result<StepResult, StepError> {
        match kind {
            StepKind::Tool(tool) => self.begin_tool(tool),
            StepKind::Agent(agent) => self.begin_agent(agent),
            _ => unreachable!("only tools and agents run on the server alone"),
        }
    }

    /// Takes an input that [`expects`] has let through.
    pub fn answer_server_step(&mut self, input: Input) -> Result<StepResult, StepError> {
        if input == Input::Retry {
            self.state.return_to_failed_call();
            return Ok(StepResult::Waiting);
        }
        match self.state.position.step(self.flow).map(|step| &step.kind) {
            Some(StepKind::Tool(step)) => self.end_tool(step, ToolResult::new(input)),
            Some(StepKind::Agent(agent)) => self.move_agent(agent, input),
            _ => unreachable!("no tool or agent waits for {input:?}"),
        }
    }

    /// Keeps what the step waits for, so that a retry can make the same call again.
    fn interrupt(&mut self) {
        self.state.interrupted = Some(self.state.activity.clone());
    }

    fn count_tool_call(&mut self) -> Result<(), StepError> {
        if bump(&mut self.state.counts.turn_tool_calls) > limits::TOOL_CALLS_PER_TURN {
            let limit = limits::TOOL_CALLS_PER_TURN;
            return Err((FailureCode::LimitExceeded, format!("one turn makes at most {limit} tool calls")));
        }
        Ok(())
    }
}

impl Conversation {
    /// The visitor whom tools may trust: the one that the conversation was set up with.
    pub fn user_id(&self) -> Option<&str> {
        self.state.setup.user_id.as_deref()
    }

    /// Whether it has failed in a way that [`Input::Retry`] may mend.
    pub fn is_retryable(&self) -> bool {
        self.state.is_retryable()
    }

    /// Whether the text of the model's reply that it waits for may be shown to the visitor as it is written.
    pub fn may_stream(&self) -> bool {
        let kind = self.state.position.step(&self.flow).map(|step| &step.kind);
        matches!(kind, Some(StepKind::Agent(agent)) if agent::talks_to_visitor(agent))
    }

    /// What a tool or agent step waits for, unless that is the visitor.
    pub(crate) fn server_step_effect(&self) -> Option<Effect> {
        let state = &self.state;
        let step = state.position.step(&self.flow)?;
        let activation = format!("{}.{}.{}", state.setup.id, step.id, state.counts.activations);
        let call = |tool: &str, arguments: Value, idempotency_key| Effect::Tool {
            call: ToolCall { step: step.id.clone(), tool: tool.to_owned(), arguments, idempotency_key },
        };
        Some(match (&step.kind, &state.activity) {
            (StepKind::Tool(tool), Activity::Calling(arguments)) => {
                call(&tool.tool, arguments.clone().into(), activation)
            }
            (StepKind::Agent(agent), Activity::Agent(active)) => match &active.waiting {
                Waiting::Model => {
                    let may_ask = agent::may_ask(agent, state.setup.channel);
                    Effect::Model { request: active.request(&step.id, agent, &self.flow.tools, may_ask) }
                }
                Waiting::Tool { tool, arguments, key } => {
                    call(tool, arguments.clone(), format!("{activation}.{key}"))
                }
                Waiting::Release { answer, .. } => {
                    Effect::Approval { answer: answer.clone(), turn: self.turn() }
                }
                Waiting::Visitor(_) | Waiting::Message => return None,
            },
            _ => return None,
        })
    }
}
