//! What a host does when it could not get a task's result.

use super::{Task, TaskKind};

impl Task {
    /// Whether the conversation goes on without this task's result, through [`crate::Input::TaskFailed`].
    /// Otherwise the host abandons the turn and reports the error, and the visitor's reply can be sent again.
    ///
    /// `code` is the error's code, if it is one of askback's.
    pub fn is_given_up(&self, code: Option<&str>, retryable: bool) -> bool {
        let is_models = matches!(code, None | Some("model_failed" | "invalid_result" | "invalid_task"));
        // The built-in wording of a question is better than a turn that has to be sent again.
        self.kind == TaskKind::Ask || (is_models && !retryable)
    }
}
