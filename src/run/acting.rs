//! Running the steps that act on the world: `tool` and `agent`.

use serde_json::json;

use super::{
    Channel, Conversation, Effect, FailureCode, Input, ToolCall,
    state::{Activity, State, bump},
    steps::{Runner, StepError, StepResult},
};
use crate::{
    Message, Role,
    agent::{Loop, Question, Session, Waiting},
    flow::{Agent, Flow, Messages, Publish, StepKind, ToolStep},
    history,
    json::{self, Map, Value},
    limits, wording,
};

/// Whether an activity of these steps waits for this kind of input.
pub(super) fn expects(activity: &Activity, input: &Input) -> bool {
    let waiting = if let Activity::Agent(session) = activity { Some(&session.waiting) } else { None };
    match input {
        Input::Reply { .. } | Input::Values { .. } => {
            matches!(activity, Activity::Listening) || matches!(waiting, Some(Waiting::User(_)))
        }
        Input::ToolReplied { .. } | Input::ToolFailed { .. } => {
            matches!(activity, Activity::Calling(_)) || matches!(waiting, Some(Waiting::Tool { .. }))
        }
        Input::ModelReplied { .. } | Input::ModelFailed => matches!(waiting, Some(Waiting::Model)),
        Input::Approval { .. } => matches!(waiting, Some(Waiting::Release { .. })),
        _ => false,
    }
}

/// The words in which an agent's question is put again.
pub(super) fn refusal(messages: &Messages, question: &Question) -> String {
    if question.restricted {
        format!("{}\n{}", question.text, wording::unlisted(messages, &question.choices()))
    } else {
        question.text.clone()
    }
}

/// What came of a tool call.
struct ToolReply {
    status: Option<u16>,
    body: Value,
    fault: Option<String>,
}

impl ToolReply {
    fn new(input: Input) -> Self {
        let failed = |status, fault: String| Self { status, body: Value::Null, fault: Some(fault) };
        match input {
            Input::ToolReplied { status, body } if json::deeper_than(&body, limits::JSON_DEPTH) => {
                failed(Some(status), format!("its reply nests more than {} levels deep", limits::JSON_DEPTH))
            }
            Input::ToolReplied { status, body } => {
                let fault =
                    (!(200..300).contains(&status)).then(|| format!("it answered with HTTP status {status}"));
                Self { status: Some(status), body, fault }
            }
            Input::ToolFailed { reason } => failed(None, reason),
            _ => failed(None, "it did not answer".to_owned()),
        }
    }
}

impl Runner<'_> {
    pub fn begin_tool(&mut self, step: &ToolStep) -> Result<StepResult, StepError> {
        self.count_tool_call()?;
        self.state.activity = Activity::Calling(self.resolve(&step.inputs));
        Ok(StepResult::Waiting)
    }

    pub fn begin_agent(&mut self, agent: &Agent) -> Result<StepResult, StepError> {
        if !self.state.setup.has_model {
            return Err((
                FailureCode::ModelFailed,
                "an agent step needs a model, and none is configured".to_owned(),
            ));
        }
        let inputs = self.resolve(&agent.inputs);
        // With nothing to work on, a model call would only be spent on a greeting, for every page that is opened.
        if self.state.counts.replies == 0 && inputs.is_empty() && agent.publish != Publish::Silent {
            if self.state.counts.turn_messages == 0 {
                self.state.say(self.flow.messages.get("askOpen"));
            }
            bump(&mut self.state.counts.questions);
            self.state.activity = Activity::Listening;
            return Ok(StepResult::Waiting);
        }
        let session = Session::new(agent, &history::history(&self.state.transcript), inputs, &self.state.now);
        self.state.activity = Activity::Agent(Box::new(session));
        Ok(StepResult::Waiting)
    }

    /// Takes an input that [`expects`] has let through.
    pub fn act(&mut self, input: Input) -> Result<StepResult, StepError> {
        match (self.state.position.step(self.flow).map(|step| &step.kind), &self.state.activity) {
            (Some(StepKind::Tool(step)), _) => self.end_tool(step, ToolReply::new(input)),
            (_, Activity::Listening) => Ok(self.listen(typed(input))),
            (Some(StepKind::Agent(agent)), _) => self.answer_agent(agent, input),
            _ => Ok(StepResult::Waiting),
        }
    }

    fn end_tool(&mut self, step: &ToolStep, reply: ToolReply) -> Result<StepResult, StepError> {
        if let Some(fault) = reply.fault.as_ref().filter(|_| !self.state.position.is_before_branch(self.flow))
        {
            return Err((FailureCode::ToolFailed, format!("the tool \"{}\" failed: {fault}", step.tool)));
        }
        let mut output = match reply.body {
            Value::Object(entries) => entries,
            other => Map::from_iter([("BODY".to_owned(), other)]),
        };
        output.insert("OK".to_owned(), reply.fault.is_none().into());
        output.insert("HTTP_STATUS".to_owned(), reply.status.into());
        Ok(StepResult::Finished(output))
    }

    fn listen(&mut self, text: String) -> StepResult {
        if text.trim().is_empty() {
            return StepResult::Waiting;
        }
        self.start(Some(text))
    }

    fn answer_agent(&mut self, agent: &Agent, input: Input) -> Result<StepResult, StepError> {
        match input {
            Input::ModelReplied { message, tokens } => {
                self.state.spend(tokens);
                self.turn_agent(agent, |agent| agent.replied(Some(message)))
            }
            Input::ModelFailed => {
                self.state.spend(0);
                self.turn_agent(agent, |agent| agent.replied(None))
            }
            Input::Reply { .. } | Input::Values { .. } => match self.hear_answer(&typed(input)) {
                Some(answer) => {
                    self.turn_agent(agent, |agent| agent.returned(Ok(json!({ "answer": answer }))))
                }
                None => Ok(StepResult::Waiting),
            },
            Input::Approval { approved } => {
                self.state.begin_turn();
                if approved {
                    Ok(self.release(true))
                } else {
                    Err((FailureCode::Rejected, "the answer was rejected".to_owned()))
                }
            }
            input => {
                let result = match ToolReply::new(input) {
                    ToolReply { fault: Some(fault), body, .. } => {
                        Err(json!({ "error": format!("The tool failed: {fault}."), "reply": body }))
                    }
                    ToolReply { body, .. } => Ok(body),
                };
                self.turn_agent(agent, |agent| agent.returned(result))
            }
        }
    }

    /// Records a reply to the agent's question. If that is no answer, the question is put again.
    fn hear_answer(&mut self, text: &str) -> Option<String> {
        let question = self.state.agent_question()?.clone();
        self.state.hear(text);
        let answer = question.accept(text, &self.flow.locale);
        match &answer {
            Some(choice) if question.restricted => self.state.accept(choice.clone()),
            Some(_) => {}
            None => self.state.refuse(&refusal(&self.flow.messages, &question)),
        }
        answer
    }

    /// Moves the agent's loop, and does what its new wait calls for.
    fn turn_agent(
        &mut self,
        agent: &Agent,
        turn: impl FnOnce(&mut Loop<'_>) -> Result<(), StepError>,
    ) -> Result<StepResult, StepError> {
        let may_ask = may_ask(agent, self.state.setup.channel);
        let Activity::Agent(session) = &mut self.state.activity else { return Ok(StepResult::Waiting) };
        turn(&mut Loop { agent, tools: &self.flow.tools, may_ask, session })?;
        match (session.waiting.clone(), agent.publish) {
            (Waiting::Model, _) => {}
            (Waiting::Tool { .. }, _) => self.count_tool_call()?,
            (Waiting::User(question), _) => {
                bump(&mut self.state.counts.questions);
                self.state.say(&question.text);
            }
            (Waiting::Release { .. }, Publish::Approval) => {
                bump(&mut self.state.counts.questions);
                if self.state.setup.channel == Channel::Webchat {
                    self.state.say(self.flow.messages.get("held"));
                }
            }
            (Waiting::Release { .. }, publish) => return Ok(self.release(publish == Publish::Channel)),
        }
        Ok(StepResult::Waiting)
    }

    fn release(&mut self, publish: bool) -> StepResult {
        let Some(Waiting::Release { text, answer }) = self.state.agent_waiting().cloned() else {
            return StepResult::Waiting;
        };
        if publish {
            self.state
                .publish(Message { markdown: answer.is_string(), ..Message::new(Role::Assistant, &text) });
        }
        StepResult::Finished(Map::from_iter([("answer".to_owned(), answer)]))
    }

    fn count_tool_call(&mut self) -> Result<(), StepError> {
        if bump(&mut self.state.counts.turn_tool_calls) > limits::TOOL_CALLS_PER_TURN {
            let limit = limits::TOOL_CALLS_PER_TURN;
            return Err((FailureCode::LimitExceeded, format!("one turn makes at most {limit} tool calls")));
        }
        Ok(())
    }
}

/// A reply's text. An agent's question has no fields, so a picked value stands for its own text.
fn typed(input: Input) -> String {
    match input {
        Input::Reply { text } => text,
        Input::Values { values } => json::text(&values.into_values().collect(), ", "),
        _ => String::new(),
    }
}

/// Whether `ask_user` is offered: only where a question would reach a user who can answer it.
fn may_ask(agent: &Agent, channel: Channel) -> bool {
    agent.clarification.enabled
        && agent.publish == Publish::Channel
        && agent.output_schema.is_none()
        && matches!(channel, Channel::Webchat | Channel::Api | Channel::Console)
}

impl State {
    pub fn agent_waiting(&self) -> Option<&Waiting> {
        if let Activity::Agent(session) = &self.activity { Some(&session.waiting) } else { None }
    }

    pub fn agent_question(&self) -> Option<&Question> {
        if let Some(Waiting::User(question)) = self.agent_waiting() { Some(question) } else { None }
    }
}

impl Conversation {
    /// What a tool or agent step waits for, unless that is the user.
    pub(super) fn acting_effect(&self) -> Option<Effect> {
        let (flow, state): (&Flow, _) = (&self.flow, &self.state);
        let step = state.position.step(flow)?;
        let activation = format!("{}.{}.{}", state.setup.id, step.id, state.counts.activations);
        let call = |tool: &str, arguments: Value, idempotency_key| Effect::Tool {
            call: ToolCall { step: step.id.clone(), tool: tool.to_owned(), arguments, idempotency_key },
        };
        Some(match (&step.kind, &state.activity) {
            (StepKind::Tool(tool), Activity::Calling(arguments)) => {
                call(&tool.tool, arguments.clone().into(), activation)
            }
            (StepKind::Agent(agent), Activity::Agent(session)) => match &session.waiting {
                Waiting::Model => Effect::Model {
                    request: session.request(
                        &step.id,
                        agent,
                        &flow.tools,
                        may_ask(agent, state.setup.channel),
                    ),
                },
                Waiting::Tool { tool, arguments, key } => {
                    call(tool, arguments.clone(), format!("{activation}.{key}"))
                }
                Waiting::Release { answer, .. } => {
                    Effect::Approval { answer: answer.clone(), turn: self.turn() }
                }
                Waiting::User(_) => return None,
            },
            _ => return None,
        })
    }
}
