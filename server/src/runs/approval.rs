//! Keeping a repeated approval from releasing a run's next held answer, which nobody has read.
//!
//! A request with `to` or a new `Idempotency-Key` is known not to be a repeat. Any other approval but a run's first
//! counts only once the held answer has been read.

use askback::RunState;

use super::request::{Action, Request};
use super::run::Run;
use crate::refusal::Refusal;
use crate::secret;
use crate::store::KeptResponse;

impl Run<'_> {
    /// Notes that the backend has been given the held answer, if that will matter.
    pub(super) async fn note_reading(&self) -> Result<(), Refusal> {
        let Some(key_digest) = self.reading_key() else { return Ok(()) };
        let note = KeptResponse {
            conversation_id: self.record.id.clone(),
            key_digest,
            request_digest: String::new(),
            outcome: String::new(),
        };
        Ok(self.runs.store.keep_reply(&self.key, &note).await?)
    }

    /// Whether a request would release an answer unread, and may only repeat an earlier approval.
    pub(super) async fn is_approved_unread(&self, request: &Request) -> Result<bool, Refusal> {
        let is_bare =
            matches!(request.action, Action::Approve(true)) && request.to.is_none() && request.key.is_none();
        let Some(key) = self.reading_key().filter(|_| is_bare) else { return Ok(false) };
        Ok(self.runs.store.reply(&self.key, &key).await?.is_none())
    }

    /// The key of the note among the run's kept replies, while it holds an answer after an earlier approval.
    fn reading_key(&self) -> Option<String> {
        let is_held = self.conversation.state() == RunState::AwaitingApproval;
        let turn = self.turn().filter(|_| is_held && self.record.has_approval)?;
        Some(secret::digest(&["read", &self.record.id, &turn.id]))
    }
}
