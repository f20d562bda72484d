//! The `tool` step, and what comes of any tool call.

use serde_json::json;

use crate::{
    conversation::{
        FailureCode, Input,
        runner::{Runner, StepError, StepResult},
        state::Activity,
    },
    flow::ToolStep,
    json::{self, Map, Value},
    limits,
};

/// What came of a tool call.
pub struct ToolResult {
    status: Option<u16>,
    body: Value,
    /// Why it failed, if it did.
    cause: Option<String>,
    /// Whether the same call may do better later.
    is_retryable: bool,
}

impl ToolResult {
    pub fn new(input: Input) -> Self {
        let failed =
            |status, cause| Self { status, body: Value::Null, cause: Some(cause), is_retryable: false };
        match input {
            Input::ToolReplied { status, body } if json::deeper_than(&body, limits::JSON_DEPTH) => {
                failed(Some(status), format!("its reply nests more than {} levels deep", limits::JSON_DEPTH))
            }
            Input::ToolReplied { status, body } => Self {
                status: Some(status),
                body,
                cause: (!(200..300).contains(&status))
                    .then(|| format!("it answered with HTTP status {status}")),
                is_retryable: matches!(status, 408 | 425 | 429 | 500 | 502..),
            },
            Input::ToolFailed { reason } => failed(None, reason),
            Input::Unavailable { reason } => Self { is_retryable: true, ..failed(None, reason) },
            other => unreachable!("a tool call was answered with {other:?}"),
        }
    }

    /// What an agent's model is told: the reply, or an error with the reply.
    pub fn for_model(self) -> Result<Value, Value> {
        match self.cause {
            Some(cause) => Err(json!({ "error": format!("The tool failed: {cause}."), "reply": self.body })),
            None => Ok(self.body),
        }
    }
}

impl Runner<'_> {
    pub fn begin_tool(&mut self, step: &ToolStep) -> Result<StepResult, StepError> {
        self.count_tool_call()?;
        if self.has_effect(&step.tool) {
            self.state.journal.close();
            self.state.failed_call = None;
        }
        self.state.activity = Activity::Calling(self.resolve(&step.inputs)?);
        Ok(StepResult::Waiting)
    }

    fn has_effect(&self, name: &str) -> bool {
        !self.flow.tools.iter().any(|tool| tool.name == name && tool.read_only)
    }

    /// Remembers that a call has changed something, if it has.
    pub(super) fn note_effect(&mut self, tool: &str, result: &ToolResult) {
        self.state.has_acted |= result.cause.is_none() && self.has_effect(tool);
    }

    pub fn end_tool(&mut self, step: &ToolStep, result: ToolResult) -> Result<StepResult, StepError> {
        self.note_effect(&step.tool, &result);
        if let Some(cause) = result.cause.as_ref().filter(|_| !self.state.position.is_taken_over(self.flow)) {
            if result.is_retryable {
                self.interrupt();
            }
            return Err((FailureCode::ToolFailed, format!("the tool \"{}\" failed: {cause}", step.tool)));
        }
        if result.is_retryable {
            self.state.note_failed_call();
        }
        let mut output = match result.body {
            Value::Object(entries) => entries,
            other => Map::from_iter([("BODY".to_owned(), other)]),
        };
        output.insert("OK".to_owned(), result.cause.is_none().into());
        output.insert("HTTP_STATUS".to_owned(), result.status.into());
        Ok(StepResult::Finished(output))
    }
}
