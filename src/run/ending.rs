//! Ending a conversation from outside.

use super::{Conversation, Failure, FailureCode, RunState, state::Activity};

impl Conversation {
    /// Ends a conversation that its host cannot keep any longer, if it is waiting for the user. The user is told
    /// to start a new one, and `cause` is the [`Failure`]'s message.
    pub fn end_as_too_long(&mut self, cause: String) {
        if self.state() != RunState::WaitingHuman {
            return;
        }
        let step = self.state.position.step(&self.flow).map(|step| step.id.clone()).unwrap_or_default();
        self.state.say(self.flow.messages.get("conversationTooLong"));
        self.state.activity =
            Activity::Failed(Failure { code: FailureCode::LimitExceeded, message: cause, step });
    }
}
