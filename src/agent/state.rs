//! An agent's loop: from the model to its tools and questions, and back, until it has an answer.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{AssistantMessage, Call, ChatMessage, ModelRequest, Question, SchemaCheck, context};
use crate::{
    Said,
    flow::{ASK_USER, Agent, Tool},
    json::{self, Value},
    limits, task,
};

/// The most calls in one reply of a model. Each needs a result, even if that is only an error.
const CALLS_PER_REPLY: usize = 100;

/// The state of an agent step. This is stored, so renaming a field needs a new snapshot format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct AgentState {
    system: String,
    messages: Vec<ChatMessage>,
    /// How many of `messages` came before this activation. Starting over goes back to them.
    context: usize,
    turns: u32,
    questions: u32,
    retries: u32,
    /// The calls of the last reply that have no result yet, questions last. The first is under way.
    queue: Vec<Call>,
    /// The fingerprints of the tool calls of this attempt.
    made: Vec<String>,
    /// Whether the last reply has had its one question.
    has_asked: bool,
    pub waiting: Waiting,
    /// In a conversation, its last answer.
    pub answer: Option<Value>,
}

/// What an agent waits for.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Waiting {
    Model,
    /// A tool's reply. `key` is the same for the same call after starting over, and otherwise unique to the activation.
    Tool {
        tool: String,
        arguments: Value,
        key: String,
    },
    #[serde(rename = "user")]
    Visitor(Question),
    /// For its final answer to be published.
    Release {
        text: String,
        answer: Value,
    },
    /// In a conversation, the visitor's next message.
    Message,
}

/// Why an agent gave up.
pub(crate) enum AgentError {
    /// Its model gave no usable answer, for this reason.
    Model(String),
    /// Its model is out of reach for now. The state is unchanged, so the call can be made again.
    Unavailable(String),
    OutOfTurns,
    /// A reply held more calls than this.
    TooManyCalls(usize),
}

/// An agent's state, with what it takes to move it.
pub(crate) struct AgentLoop<'a> {
    pub agent: &'a Agent,
    pub tools: &'a [Tool],
    /// Whether a question could be answered.
    pub may_ask: bool,
    pub check_schema: SchemaCheck,
    pub state: &'a mut AgentState,
}

impl AgentState {
    pub fn new(system: String, history: &[Said]) -> Self {
        Self::activated(system, context::opening_chat(history), None)
    }

    /// Begins a conversation's next activation, with fresh budgets and the chat so far.
    pub fn go_on(&mut self, system: String, text: String) {
        let mut messages = std::mem::take(&mut self.messages);
        messages.push(ChatMessage::User { text });
        context::forget_oldest(&mut messages);
        *self = Self::activated(system, messages, self.answer.take());
    }

    fn activated(system: String, messages: Vec<ChatMessage>, answer: Option<Value>) -> Self {
        Self {
            system,
            context: messages.len(),
            messages,
            turns: 0,
            questions: 0,
            retries: 0,
            queue: Vec::new(),
            made: Vec::new(),
            has_asked: false,
            waiting: Waiting::Model,
            answer,
        }
    }

    /// The next call to the model.
    pub fn request(&self, step: &str, agent: &Agent, tools: &[Tool], may_ask: bool) -> ModelRequest {
        let offered = tools.iter().filter(|tool| agent.tools.contains(&tool.name)).map(context::tool_spec);
        ModelRequest {
            step: step.to_owned(),
            settings: agent.model.clone(),
            system: self.system.clone(),
            messages: self.messages.clone(),
            tools: offered.chain(may_ask.then(Question::tool)).collect(),
            schema: agent.output_schema.clone(),
        }
    }
}

impl AgentLoop<'_> {
    /// Takes the model's reply.
    pub fn replied(&mut self, message: AssistantMessage) -> Result<(), AgentError> {
        self.state.turns = self.state.turns.saturating_add(1);
        if message.calls.len() > CALLS_PER_REPLY {
            return Err(AgentError::TooManyCalls(CALLS_PER_REPLY));
        }
        if message.calls.is_empty() {
            return self.finish(message);
        }
        let (questions, ordinary): (Vec<_>, Vec<_>) =
            message.calls.iter().cloned().partition(|call| call.name == ASK_USER);
        self.state.queue = [ordinary, questions].concat();
        self.state.has_asked = false;
        self.state.messages.push(ChatMessage::Assistant { message });
        self.proceed()
    }

    /// Takes the result of the call under way: a tool's reply or the visitor's answer.
    pub fn returned(&mut self, result: Result<Value, Value>) -> Result<(), AgentError> {
        self.record(result);
        self.proceed()
    }

    fn record(&mut self, result: Result<Value, Value>) {
        if !self.state.queue.is_empty() {
            let call_id = self.state.queue.remove(0).id;
            let is_error = result.is_err();
            let (Ok(content) | Err(content)) = result;
            self.state.messages.push(ChatMessage::Tool { call_id, content: content.to_string(), is_error });
        }
    }

    /// Starts the next call that can be made, and else goes back to the model.
    fn proceed(&mut self) -> Result<(), AgentError> {
        while let Some(call) = self.state.queue.first().cloned() {
            match self.prepare(&call) {
                Ok(waiting) => {
                    self.state.waiting = waiting;
                    return Ok(());
                }
                Err(cause) => self.record(Err(json!({ "error": cause }))),
            }
        }
        if self.state.turns >= self.agent.max_turns {
            return Err(AgentError::OutOfTurns);
        }
        self.state.waiting = Waiting::Model;
        Ok(())
    }

    /// What a call has to wait for, or the tool error that tells the model what it did wrong.
    fn prepare(&mut self, call: &Call) -> Result<Waiting, String> {
        let invalid = |cause: String| format!("Invalid arguments: {cause}. Correct them and call again.");
        let state = &mut *self.state;
        if call.name == ASK_USER && self.may_ask {
            if state.questions >= self.agent.clarification.max_questions {
                return Err("You may ask no more questions. Go on with the task, and state your assumption."
                    .to_owned());
            }
            if state.has_asked {
                return Err("Only one question can be asked at a time, so this one was not asked.".to_owned());
            }
            let question = arguments(call).and_then(Question::read).map_err(invalid)?;
            state.questions += 1;
            state.has_asked = true;
            return Ok(Waiting::Visitor(question));
        }
        let tool =
            self.tools.iter().find(|tool| tool.name == call.name && self.agent.tools.contains(&tool.name));
        let tool = tool.ok_or("There is no such tool. Use only the tools on offer.")?;
        let arguments = arguments(call).map_err(invalid)?;
        (self.check_schema)(&context::tool_spec(tool).parameters, &arguments).map_err(invalid)?;
        let fingerprint = json::fingerprint(&json!([tool.name, arguments]));
        let key = format!("{fingerprint}.{}", state.made.iter().filter(|made| **made == fingerprint).count());
        state.made.push(fingerprint);
        Ok(Waiting::Tool { tool: tool.name.clone(), arguments, key })
    }

    fn finish(&mut self, message: AssistantMessage) -> Result<(), AgentError> {
        let text = task::without_thinking(&message.text);
        let answer = match &self.agent.output_schema {
            _ if text.is_empty() => Err("the model's answer is blank".to_owned()),
            None => Ok((text.to_owned(), Value::from(text))),
            Some(schema) => (parse(text)
                .ok()
                .or_else(|| parse(&Value::from(task::find_object(text)?).to_string()).ok()))
            .ok_or_else(|| "it is not JSON".to_owned())
            .and_then(|answer| (self.check_schema)(schema, &answer).map(|()| (answer.to_string(), answer)))
            .map_err(|cause| format!("the model's answer does not follow outputSchema: {cause}")),
        };
        match answer {
            Ok((text, answer)) => {
                if self.agent.conversation {
                    self.state.messages.push(ChatMessage::Assistant { message });
                }
                self.state.waiting = Waiting::Release { text, answer };
                Ok(())
            }
            Err(cause) => self.failed(AgentError::Model(cause)),
        }
    }

    /// Takes a failure of the model. It starts over if it has `retries` left, unless that would waste the visitor's
    /// answers, and what was done with them.
    pub fn failed(&mut self, error: AgentError) -> Result<(), AgentError> {
        let state = &mut *self.state;
        if state.questions > 0 || state.retries >= self.agent.retries {
            return Err(error);
        }
        state.retries += 1;
        state.turns = 0;
        state.messages.truncate(state.context);
        state.made.clear();
        state.waiting = Waiting::Model;
        Ok(())
    }
}

fn arguments(call: &Call) -> Result<Value, String> {
    let arguments = if call.arguments.trim().is_empty() { json!({}) } else { parse(&call.arguments)? };
    if arguments.is_object() { Ok(arguments) } else { Err("they are not a JSON object".to_owned()) }
}

/// JSON that is shallow enough to be stored in a snapshot.
fn parse(text: &str) -> Result<Value, String> {
    let value = serde_json::from_str(text).map_err(|error| format!("they are not JSON ({error})"))?;
    if json::deeper_than(&value, limits::JSON_DEPTH) {
        Err("they nest too deep".to_owned())
    } else {
        Ok(value)
    }
}
