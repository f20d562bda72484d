//! The one error type: a code for programs, a place, and a plain sentence.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

/// The result of anything that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something was refused. Whatever it was asked of is unchanged.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Error {
    /// The kind of refusal.
    pub code: ErrorCode,
    /// What is wrong and, where that is known, what to do about it.
    pub message: String,
    /// The place in a flow, as in `steps[0].fields[1].type`, or the property of a schema.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

/// The kinds of [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// The flow file is broken.
    InvalidFlow,
    /// The flow needs the full build, and this is the lean one.
    NeedsFull,
    /// An input, option or argument is not what the flow or the call takes.
    InvalidInput,
    /// A request's schema has something that cannot be asked for.
    InvalidSchema,
    /// The snapshot is corrupt, or belongs to another version of the flow.
    InvalidSnapshot,
    /// The step cannot produce this task.
    InvalidTask,
    /// The model's text holds no result of the right shape.
    InvalidResult,
    /// The task was made from another version of the flow.
    FlowChanged,
    /// A reply is past the length limit.
    TooLong,
    /// A logged answer was valid once, but a bound of `now` has passed it.
    StaleAnswer,
    /// The conversation has not been started.
    NotStarted,
    /// The conversation is waiting for something else.
    Busy,
    /// The conversation is over.
    Finished,
}

impl Error {
    /// An error with no place.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), path: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(formatter, "{path}: ")?;
        }
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
