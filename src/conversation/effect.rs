//! What goes into a conversation, and what comes out.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Turn;
#[cfg(feature = "full")]
use crate::agent::{AssistantMessage, ModelRequest};
use crate::{
    json::{Map, Value},
    task::Task,
};

/// Something that happened.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Input {
    /// The conversation begins.
    Start {
        /// The opening message.
        message: Option<String>,
    },
    /// The visitor typed a reply.
    Reply {
        /// What they typed.
        text: String,
    },
    /// The visitor answered with a button or a picker.
    Values {
        /// Values by field name.
        values: Map,
    },
    /// The visitor changed an answer with a button or a picker, in this step or an earlier one.
    Change {
        /// The `step` of the field's view.
        step: String,
        /// Values by field name.
        values: Map,
    },
    /// The visitor took one of the turn's actions.
    Action {
        /// Which.
        action: Action,
    },
    /// A task has its result. One of another shape is a failure.
    TaskDone {
        /// The result.
        result: Value,
        /// The tokens that it took.
        #[serde(default)]
        tokens: u64,
    },
    /// A task failed for good.
    TaskFailed,
    /// The host refuses an answer. The turn that it has yet to show gives way to one that asks for the answer again.
    HostRefused {
        /// Which answer, and why.
        refusal: HostRefusal,
    },
    /// The host answers the visitor's side question, in place of the message that says there is no answer.
    HostAnswered {
        /// The answer, as plain text.
        text: String,
    },
    /// An agent's model replied.
    #[cfg(feature = "full")]
    ModelReplied {
        /// The reply.
        message: AssistantMessage,
        /// The tokens that it took.
        #[serde(default)]
        tokens: u64,
    },
    /// An agent's call to its model failed for good.
    #[cfg(feature = "full")]
    ModelFailed,
    /// A tool replied. Any status but 2xx is a failure.
    #[cfg(feature = "full")]
    ToolReplied {
        /// The HTTP status.
        status: u16,
        /// The reply's JSON.
        #[serde(default)]
        body: Value,
    },
    /// A tool gave no usable reply.
    #[cfg(feature = "full")]
    ToolFailed {
        /// Why not. A model may be told, so it holds no address or secret.
        reason: String,
    },
    /// An agent's model, or a tool, gave no reply, but may give one later.
    #[cfg(feature = "full")]
    Unavailable {
        /// Why not. A model may be told, so it holds no address or secret.
        reason: String,
    },
    /// After a failure that is `retryable`, the failed call is to be made again.
    #[cfg(feature = "full")]
    Retry,
    /// A held answer was released or rejected.
    #[cfg(feature = "full")]
    Approval {
        /// Whether it was released.
        approved: bool,
    },
}

/// An answer that the host does not take.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HostRefusal {
    /// The id of its step.
    pub step: String,
    /// Which time that step ran, from 0.
    pub pass: usize,
    /// Its field. With none, the visitor chooses which of the step's answers to change.
    pub field: Option<String>,
    /// What the visitor is told. With none, the field is only asked for.
    pub message: Option<String>,
}

/// What a visitor may do in place of answering.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Leave the field in focus unanswered.
    Skip,
    /// Reopen the last answer.
    Back,
    /// Ask for a person.
    Handoff,
    /// Give up, after several misses in a row.
    Stop,
    /// Send the answers so far as they are, after several misses in a row.
    Send,
}

impl Action {
    /// The key of the built-in text that stands for it in the transcript.
    pub(super) fn message_key(self) -> &'static str {
        match self {
            Self::Skip => "skip",
            Self::Back => "back",
            Self::Handoff => "handoff",
            Self::Stop => "stop",
            Self::Send => "send",
        }
    }
}

/// What a conversation waits for.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Effect {
    /// Show this turn. Unless it is done, answer with what the visitor typed, picked, changed or pressed.
    Turn {
        /// The turn.
        turn: Turn,
    },
    /// Run this task, and answer with [`Input::TaskDone`] or [`Input::TaskFailed`].
    Task {
        /// The task.
        task: Task,
    },
    /// Call the model, and answer with [`Input::ModelReplied`], [`Input::ModelFailed`] or [`Input::Unavailable`].
    #[cfg(feature = "full")]
    Model {
        /// The call.
        request: ModelRequest,
    },
    /// Call this tool, and answer with [`Input::ToolReplied`], [`Input::ToolFailed`] or [`Input::Unavailable`].
    #[cfg(feature = "full")]
    Tool {
        /// The call.
        call: ToolCall,
    },
    /// Have an answer approved, and answer with [`Input::Approval`].
    #[cfg(feature = "full")]
    Approval {
        /// The held answer, which is not for the visitor yet.
        answer: Value,
        /// What the visitor may see meanwhile.
        turn: Turn,
    },
}

/// A call of one of the flow's tools.
#[cfg(feature = "full")]
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ToolCall {
    /// The id of the step that calls it.
    pub step: String,
    /// The tool's name.
    pub tool: String,
    /// The arguments.
    pub arguments: Value,
    /// Unique to the conversation, the step and the iteration, and the same whenever this call is repeated.
    pub idempotency_key: String,
}
