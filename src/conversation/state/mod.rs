//! The whole state of a conversation. It is stored under these names, so a new member needs a default, and any other
//! change a new snapshot format.

mod earlier_answers;
mod entry;
mod journal;
mod later_answers;
mod links;
mod masking;
mod output;
mod picks;
mod position;
mod retry;
mod setup;
mod undo;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[cfg(feature = "full")]
pub use self::setup::known_values;
pub use self::{
    entry::{Entry, Reached},
    journal::Kept,
    later_answers::LaterAnswers,
    setup::{Channel, Setup, follow_fields},
};
use self::{journal::Journal, position::Position, retry::FailedCall};
use super::Outcome;
use crate::{
    Message, Role,
    flow::{Flow, Reference, Step},
    history,
    json::{Map, Value},
    limits,
    model_view::{self, Secrets},
    questioner::Progress,
};

/// What a conversation has asked of models.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    /// Model calls, for tasks and for agents.
    pub turns: u32,
    /// Their tokens.
    pub tokens: u64,
}

/// Why a conversation failed. The message is for the flow's owner, not for visitors.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    /// The kind of failure.
    pub code: FailureCode,
    /// The cause.
    pub message: String,
    /// The id of the step that failed.
    pub step: String,
}

/// The kinds of [`Failure`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FailureCode {
    /// One turn ran too many steps, model calls or tool calls, or built too large a value.
    LimitExceeded,
    /// A template could not be rendered.
    TemplateFailed,
    /// A referenced value is not what the step needs.
    InvalidValue,
    /// A tool step failed, and no branch asks how it went.
    ToolFailed,
    /// An agent has no model, or its model failed.
    ModelFailed,
    /// An agent used all its turns.
    MaxTurns,
    /// An agent's answer was not approved.
    Rejected,
}

/// A reply that said more than the values taken from it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Remark {
    /// The id of the step that it was given to.
    pub step: String,
    /// The reply as it was typed, with sensitive values masked.
    pub text: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub setup: Setup,
    /// The time of the last input, in normal form.
    pub now: String,
    pub memory: Map,
    /// The latest output of each step that has run, by id.
    pub outputs: Map,
    /// The opening message.
    pub query: Option<String>,
    pub position: Position,
    pub activity: Activity,
    /// After a failure that may pass, the activity that a retry goes on with.
    pub interrupted: Option<Activity>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed_call: Option<Box<FailedCall>>,
    /// Whether a tool with an effect has succeeded. A visitor who is then told only of a failure would ask again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_acted: bool,
    /// The current questioner, or else the last.
    pub questioner: Option<Progress>,
    /// The indexes of the journal's entries that it sees. With none, it sees all.
    #[serde(default)]
    pub in_view: Option<Vec<usize>>,
    /// The index of its first message in the transcript.
    #[serde(default)]
    pub step_start: usize,
    /// When the open answers were last checked against the time.
    #[serde(default)]
    pub checked_at: String,
    #[serde(default)]
    pub journal: Journal,
    /// How the flow would end if it ended now, or has ended.
    pub outcome: Outcome,
    /// Whether the visitor ended it by sending what they had given.
    #[serde(default)]
    pub is_sent: bool,
    /// The address of the `end` step's `redirect`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub redirect: Option<String>,
    pub transcript: Vec<Message>,
    /// The size of the transcript's texts.
    #[serde(skip)]
    text_bytes: usize,
    #[serde(default)]
    pub remarks: Vec<Remark>,
    /// After an answer log, its later answers, which have yet to be checked.
    #[serde(skip)]
    pub posted_later: Vec<LaterAnswers>,
    /// The visitor's latest messages that may hold values for a later step.
    #[serde(default)]
    pub recallable: Vec<String>,
    #[serde(default)]
    pub secrets: Secrets,
    pub usage: Usage,
    pub counts: Counts,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Counts {
    /// The questions so far, which gives each turn its id.
    pub questions: u32,
    /// The visitor's messages so far.
    pub replies: u32,
    /// The steps begun so far, which tells the iterations of one step apart.
    pub activations: u32,
    /// The messages, steps and tool calls of this turn.
    pub turn_messages: u32,
    pub turn_steps: u32,
    pub turn_tool_calls: u32,
    /// Those of its messages that are a questioner's notices on the reply.
    #[serde(default)]
    pub turn_notices: u32,
    /// The model calls of this turn. A turn that another request resumes counts them anew.
    #[serde(skip)]
    pub turn_model_calls: u32,
}

/// What the step at the position is doing.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    #[default]
    NotStarted,
    /// See [`State::questioner`].
    Questioning,
    /// A tool step waits for the reply to these arguments.
    #[cfg(feature = "full")]
    Calling(Map),
    /// An agent step waits for the visitor to say what they want.
    #[cfg(feature = "full")]
    Listening,
    #[cfg(feature = "full")]
    Agent(Box<crate::agent::AgentState>),
    /// The flow is over, with this output.
    Done(Map),
    Failed(Failure),
}

/// Adds one to a count. A restored count may be anything, so it never overflows.
pub fn bump(count: &mut u32) -> u32 {
    *count = count.saturating_add(1);
    *count
}

impl State {
    pub fn new(flow: &Flow, setup: Setup) -> Self {
        Self { setup, memory: flow.memory.clone(), ..Self::default() }
    }

    /// Rebuilds what is not stored. It gives `None` if the state is not one that this flow can have.
    pub fn prepare(&mut self, flow: &Flow) -> Option<()> {
        self.journal.prepare(flow)?;
        self.text_bytes = self.transcript.iter().map(|message| message.text.len()).sum();
        let is_open = self.questioner.as_ref().is_some_and(|progress| progress.status().is_none());
        let is_known = |index: &usize| !is_open || *index < self.journal.entries().len();
        let has_output = |step: &&Step| self.outputs.get(&step.id).is_some_and(Value::is_object);
        let outer_steps = self.position.depth().checked_sub(1)?;
        let path = self.position.path(flow);
        let is_sound =
            path.get(..outer_steps)?.iter().all(has_output) && self.in_view.iter().flatten().all(is_known);
        is_sound.then_some(())
    }

    /// Whether the transcript can take another text.
    pub fn has_room_for(&self, text: &str) -> bool {
        self.text_bytes + text.len() <= limits::TRANSCRIPT_BYTES
    }

    /// The value that a reference names.
    pub fn lookup(&self, reference: &Reference) -> Value {
        let system: Value;
        reference.follow(match reference.head() {
            ("inputs", name) => self.setup.inputs.get(name),
            ("memory", name) => self.memory.get(name),
            ("sys", name) => {
                system = self.system(name);
                Some(&system)
            }
            (step, name) => self.outputs.get(step).and_then(|output| output.get(name)),
        })
    }

    fn system(&self, name: &str) -> Value {
        match name {
            "query" => self.query.clone().into(),
            "conversation_history" => {
                model_view::history(&self.transcript, &self.secrets).into_iter().map(Value::from).collect()
            }
            "current_time" => self.now.clone().into(),
            "user_id" => self.setup.user_id.clone().into(),
            "conversation_id" => self.setup.id.clone().into(),
            "dialogue_count" => self.counts.replies.into(),
            _ => Value::Null,
        }
    }

    pub fn begin_turn(&mut self) {
        let Counts { questions, replies, activations, .. } = self.counts;
        self.counts = Counts { questions, replies, activations, ..Counts::default() };
    }

    /// What the flow has said in this turn.
    pub fn turn_messages(&self) -> &[Message] {
        &self.transcript[self.transcript.len().saturating_sub(self.counts.turn_messages as usize)..]
    }

    /// Records the visitor's message, which begins a turn.
    pub fn hear(&mut self, text: &str) {
        self.begin_turn();
        bump(&mut self.counts.replies);
        self.text_bytes += text.len();
        self.transcript.push(Message::new(Role::User, text));
    }

    /// Records that the visitor's last message picked this choice of a restricted question.
    pub fn accept(&mut self, choice: String) {
        if let Some(answer) = self.transcript.last_mut() {
            answer.accepted = Some(choice);
        }
    }

    pub fn say(&mut self, text: &str) {
        self.publish(Message::new(Role::Assistant, text));
    }

    pub fn publish(&mut self, message: Message) {
        if !message.text.trim().is_empty() {
            self.text_bytes += message.text.len();
            self.transcript.push(message);
            bump(&mut self.counts.turn_messages);
        }
    }

    /// Gives one of this turn's messages another text.
    pub fn reword(&mut self, place: usize, text: &str) {
        let before = std::mem::replace(&mut self.transcript[place].text, text.to_owned());
        self.text_bytes = self.text_bytes.saturating_sub(before.len()) + text.len();
    }

    /// Takes back those of this turn's messages that come after the transcript's first `kept`.
    pub fn withdraw_messages(&mut self, kept: usize) -> Vec<Message> {
        let turn_start = self.transcript.len() - self.turn_messages().len();
        let withdrawn = self.transcript.split_off(kept.clamp(turn_start, self.transcript.len()));
        self.counts.turn_messages -= withdrawn.len() as u32;
        self.counts.turn_notices = self.counts.turn_notices.min(self.counts.turn_messages);
        self.text_bytes =
            self.text_bytes.saturating_sub(withdrawn.iter().map(|message| message.text.len()).sum());
        withdrawn
    }

    /// Refuses the visitor's last message, and puts the open question again in these words.
    pub fn refuse(&mut self, question: &str) {
        history::refuse(&mut self.transcript, question);
        bump(&mut self.counts.turn_messages);
    }

    pub fn spend(&mut self, tokens: u64) {
        bump(&mut self.usage.turns);
        bump(&mut self.counts.turn_model_calls);
        self.usage.tokens = self.usage.tokens.saturating_add(tokens).min(limits::INTEGER.unsigned_abs());
    }
}
