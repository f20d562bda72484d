//! The `agent` step: what its loop means for the conversation, and for the visitor.

use super::tool::ToolResult;
use crate::{
    Message, Role,
    agent::{AgentError, AgentLoop, AgentState, Question, Waiting, is_handoff, is_quit, system_prompt},
    conversation::{
        Action, Channel, FailureCode, Input, Outcome, PromptKind, Suggestion, Turn,
        runner::{Runner, StepError, StepResult},
        state::{Activity, State, bump},
    },
    flow::{Agent, Flow, Messages, Publish, StepKind},
    json::{self, Map},
    wording,
};

/// Whether what an agent's model writes is for the visitor, at once and as it is.
pub fn talks_to_visitor(agent: &Agent) -> bool {
    agent.publish == Publish::Channel && agent.output_schema.is_none()
}

/// Whether `ask_user` is offered: only where a question would reach a visitor who can answer it.
pub fn may_ask(agent: &Agent, channel: Channel) -> bool {
    agent.clarification.enabled
        && talks_to_visitor(agent)
        && matches!(channel, Channel::Webchat | Channel::Api | Channel::Console)
}

impl Runner<'_> {
    pub fn begin_agent(&mut self, agent: &Agent) -> Result<StepResult, StepError> {
        if !self.state.setup.has_model {
            return Err((
                FailureCode::ModelFailed,
                "an agent step needs a model, and none is configured".to_owned(),
            ));
        }
        self.state.journal.close();
        self.state.failed_call = None;
        // With nothing to work on, a model call would only be spent on a greeting, for every page that is opened.
        if self.state.counts.replies == 0
            && self.resolve(&agent.inputs)?.is_empty()
            && agent.publish != Publish::Silent
        {
            if self.state.counts.turn_messages == 0 {
                self.state.say(self.flow.messages.get("askOpen"));
            }
            bump(&mut self.state.counts.questions);
            self.state.activity = Activity::Listening;
        } else {
            let active =
                AgentState::new(self.system_prompt(agent)?, &self.state.model_view(self.flow).history());
            self.state.activity = Activity::Agent(Box::new(active));
        }
        Ok(StepResult::Waiting)
    }

    pub fn move_agent(&mut self, agent: &Agent, input: Input) -> Result<StepResult, StepError> {
        match input {
            Input::Reply { text } => self.hear_visitor(agent, text),
            // An agent has no fields, so a picked value stands for its own text.
            Input::Values { values } => {
                self.hear_visitor(agent, json::text(&values.into_values().collect(), ", "))
            }
            // Only a hand-over is ever open.
            Input::Action { action } => {
                self.state.hear(self.flow.messages.get(action.message_key()));
                Ok(self.leave_agent(Outcome::Handoff))
            }
            Input::ModelReplied { message, tokens } => {
                self.state.spend(tokens);
                if !message.calls.is_empty() && talks_to_visitor(agent) {
                    self.state.say_markdown(crate::task::without_thinking(&message.text));
                }
                self.advance(agent, |agent| agent.replied(message))
            }
            Input::ModelFailed => {
                self.lose_model(agent, AgentError::Model("the model call failed".to_owned()))
            }
            Input::Unavailable { reason } if matches!(self.state.agent_waiting(), Some(Waiting::Model)) => {
                self.lose_model(agent, AgentError::Unavailable(reason))
            }
            Input::Approval { approved } => {
                self.state.begin_turn();
                if approved {
                    Ok(self.release(agent))
                } else {
                    Err((FailureCode::Rejected, "the answer was rejected".to_owned()))
                }
            }
            input => {
                let result = ToolResult::new(input);
                if let Some(Waiting::Tool { tool, .. }) = self.state.agent_waiting().cloned() {
                    self.note_effect(&tool, &result);
                }
                let result = result.for_model();
                let view = self.state.model_view(self.flow);
                let result = result.map(|reply| view.data(&reply)).map_err(|error| view.data(&error));
                self.advance(agent, |agent| agent.returned(result))
            }
        }
    }

    fn system_prompt(&self, agent: &Agent) -> Result<String, StepError> {
        let inputs = self.state.model_view(self.flow).inputs(&agent.inputs, &self.resolve(&agent.inputs)?);
        Ok(system_prompt(agent, inputs, &self.state.now))
    }

    fn lose_model(&mut self, agent: &Agent, error: AgentError) -> Result<StepResult, StepError> {
        self.state.spend(0);
        self.advance(agent, |agent| agent.failed(error))
    }

    /// Takes the visitor's first message, their answer to a question, or their next message in a conversation.
    fn hear_visitor(&mut self, agent: &Agent, text: String) -> Result<StepResult, StepError> {
        let question = self.state.agent_question().cloned();
        let picked = question.as_ref().and_then(|question| question.picked(&text, &self.flow.locale));
        let last_said = self.state.transcript.last().map_or("", |message| &message.text);
        if agent.allow_exit
            && picked.is_none()
            && is_quit(&text, last_said, &self.flow.locale, self.clock.now)
        {
            self.state.hear(&text);
            return Ok(self.leave_agent(Outcome::Exited));
        }
        if self.flow.handoff.is_some() && picked.is_none() && is_handoff(&text, &self.flow.locale, self.clock)
        {
            self.state.hear(&text);
            return Ok(self.leave_agent(Outcome::Handoff));
        }
        if let Some(question) = &question {
            return self.hear_answer(agent, question, &text, picked);
        }
        if text.trim().is_empty() {
            return Ok(StepResult::Waiting);
        }
        if matches!(self.state.activity, Activity::Listening) {
            return Ok(self.start(Some(text)));
        }
        self.state.hear(&text);
        // A new activation gives its tool calls new idempotency keys.
        bump(&mut self.state.counts.activations);
        let (system, seen) = (self.system_prompt(agent)?, self.state.model_view(self.flow).text(&text));
        self.keep_for_recall(text);
        if let Activity::Agent(active) = &mut self.state.activity {
            active.go_on(system, seen);
        }
        Ok(StepResult::Waiting)
    }

    /// Takes a reply to the agent's question. If it is no answer, the question is put again.
    fn hear_answer(
        &mut self,
        agent: &Agent,
        question: &Question,
        text: &str,
        picked: Option<&str>,
    ) -> Result<StepResult, StepError> {
        self.state.hear(text);
        let Some(result) = question.result(&self.state.model_view(self.flow).text(text), picked) else {
            self.state.refuse(&refusal(&self.flow.messages, question));
            if let Some(again) = self.state.transcript.last_mut() {
                again.markdown = true;
            }
            return Ok(StepResult::Waiting);
        };
        if let Some(picked) = picked {
            self.state.accept(picked.to_owned());
        } else {
            self.keep_for_recall(text.to_owned());
        }
        self.advance(agent, |agent| agent.returned(Ok(result)))
    }

    /// Moves the agent's loop, and does what its new wait calls for.
    fn advance(
        &mut self,
        agent: &Agent,
        step: impl FnOnce(&mut AgentLoop<'_>) -> Result<(), AgentError>,
    ) -> Result<StepResult, StepError> {
        let may_ask = may_ask(agent, self.state.setup.channel);
        let Activity::Agent(state) = &mut self.state.activity else { unreachable!("no agent is running") };
        match step(&mut AgentLoop {
            agent,
            tools: &self.flow.tools,
            may_ask,
            check_schema: self.check_schema,
            state,
        })
        .map(|()| state.waiting.clone())
        {
            Err(error) => return Err(self.agent_failure(agent, error)),
            Ok(Waiting::Model | Waiting::Message) => {}
            Ok(Waiting::Tool { .. }) => self.count_tool_call()?,
            Ok(Waiting::Visitor(question)) => {
                bump(&mut self.state.counts.questions);
                // Models often write their question beside the call that asks it.
                if !self.state.turn_messages().last().is_some_and(|said| said.text.ends_with(&question.text))
                {
                    self.state.say_markdown(&question.text);
                }
            }
            Ok(Waiting::Release { .. }) if agent.publish == Publish::Approval => {
                bump(&mut self.state.counts.questions);
                if self.state.setup.channel == Channel::Webchat {
                    self.state.say(self.flow.messages.get("held"));
                }
            }
            Ok(Waiting::Release { .. }) => return Ok(self.release(agent)),
        }
        Ok(StepResult::Waiting)
    }

    fn agent_failure(&mut self, agent: &Agent, error: AgentError) -> StepError {
        match error {
            AgentError::Model(cause) => (FailureCode::ModelFailed, cause),
            AgentError::Unavailable(cause) => {
                self.interrupt();
                (FailureCode::ModelFailed, cause)
            }
            AgentError::OutOfTurns => (
                FailureCode::MaxTurns,
                format!("the agent used all of its {} turns (maxTurns)", agent.max_turns),
            ),
            AgentError::TooManyCalls(limit) => {
                (FailureCode::LimitExceeded, format!("one reply of the model holds at most {limit} calls"))
            }
        }
    }

    /// Publishes the answer, unless the agent is silent. That ends the step, unless it is a conversation.
    fn release(&mut self, agent: &Agent) -> StepResult {
        let Activity::Agent(active) = &mut self.state.activity else { unreachable!("no agent is running") };
        let Waiting::Release { text, answer } = std::mem::replace(&mut active.waiting, Waiting::Message)
        else {
            unreachable!("the agent has no answer to publish");
        };
        active.answer = Some(answer.clone());
        if agent.publish != Publish::Silent {
            self.state
                .publish(Message { markdown: answer.is_string(), ..Message::new(Role::Assistant, &text) });
        }
        if agent.conversation {
            // That request has had its answer, and the visitor's next message is another.
            self.state.has_acted = false;
            bump(&mut self.state.counts.questions);
            return StepResult::Waiting;
        }
        let mut output = Map::from_iter([("answer".to_owned(), answer)]);
        output.extend(agent.allow_exit.then(|| ("STATUS".to_owned(), 0.into())));
        StepResult::Finished(output)
    }

    fn leave_agent(&mut self, outcome: Outcome) -> StepResult {
        let answer = self.state.agent().and_then(|active| active.answer.clone());
        let output =
            Map::from_iter([("answer".to_owned(), answer.into()), ("STATUS".to_owned(), 100.into())]);
        self.stop_step(outcome, output)
    }
}

/// The words in which an agent's question is put again.
fn refusal(messages: &Messages, question: &Question) -> String {
    if question.restricted {
        format!("{}\n{}", question.text, wording::unlisted(messages, &question.choices()))
    } else {
        question.text.clone()
    }
}

impl State {
    fn agent(&self) -> Option<&AgentState> {
        if let Activity::Agent(active) = &self.activity { Some(active) } else { None }
    }

    pub fn agent_waiting(&self) -> Option<&Waiting> {
        self.agent().map(|active| &active.waiting)
    }

    pub fn agent_waits_for_model(&self) -> bool {
        matches!(self.agent_waiting(), Some(Waiting::Model))
    }

    pub fn agent_awaits_approval(&self) -> bool {
        matches!(self.agent_waiting(), Some(Waiting::Release { .. }))
    }

    pub fn agent_waits_for_visitor(&self) -> bool {
        matches!(self.activity, Activity::Listening)
            || matches!(self.agent_waiting(), Some(Waiting::Visitor(_) | Waiting::Message))
    }

    fn agent_question(&self) -> Option<&Question> {
        if let Some(Waiting::Visitor(question)) = self.agent_waiting() { Some(question) } else { None }
    }

    fn say_markdown(&mut self, text: &str) {
        self.publish(Message { markdown: true, ..Message::new(Role::Assistant, text) });
    }

    /// Shows in a turn what an agent step waits for.
    pub(in crate::conversation) fn show_agent(&self, flow: &Flow, turn: &mut Turn) {
        let kind = self.position.step(flow).map(|step| &step.kind);
        let (Activity::Listening | Activity::Agent(_), Some(StepKind::Agent(agent))) = (&self.activity, kind)
        else {
            return;
        };
        turn.held = !self.agent_waits_for_visitor();
        turn.can_exit = agent.allow_exit && !turn.held;
        turn.actions.extend((flow.handoff.is_some() && !turn.held).then_some(Action::Handoff));
        turn.prompt = (!turn.held).then_some(PromptKind::Open);
        if let Some(question) = self.agent_question() {
            turn.prompt = Some(PromptKind::AgentQuestion);
            turn.suggestions =
                question.choices().iter().map(|choice| Suggestion::new(choice, None)).collect();
            turn.refusal = question.restricted.then(|| refusal(&flow.messages, question));
        }
    }
}
