//! Keeping sensitive values out of the transcript, and telling the model view what they are.

use super::State;
use crate::{Message, Role, flow::Flow, model_view::ModelView, wording::MASK};

impl State {
    /// What a model may see of the conversation.
    pub fn model_view<'a>(&'a self, flow: &'a Flow) -> ModelView<'a> {
        ModelView { flow, transcript: &self.transcript, secrets: &self.secrets }
    }

    /// Whether the questioner's last reply answers a sensitive field, or holds a value for one.
    pub fn has_sensitive_reply(&self) -> bool {
        self.questioner
            .as_ref()
            .and_then(|progress| progress.reply.as_ref())
            .is_some_and(|reply| reply.is_sensitive)
    }

    pub fn mask_last_reply(&mut self) {
        if let Some(reply) = self.transcript.iter_mut().rfind(|message| message.role == Role::User) {
            MASK.clone_into(&mut reply.text);
        }
    }

    /// Says something that, if it is private, the history holds only as a mask.
    pub fn say_privately_if(&mut self, is_private: bool, text: &str) {
        self.publish(Message {
            accepted: is_private.then(|| MASK.to_owned()),
            ..Message::new(Role::Assistant, text)
        });
    }

    /// Masks this turn's messages, and finds their links. After a new secret, the older ones are masked too.
    pub fn finish_messages(&mut self, flow: &Flow, has_new_secrets: bool) {
        let turn_start = self.transcript.len().saturating_sub(self.counts.turn_messages as usize + 1);
        for index in if has_new_secrets { 0 } else { turn_start }..self.transcript.len() {
            let message = &self.transcript[index];
            let text = self.secrets.mask_typed(&message.text);
            if index >= turn_start || text != message.text {
                let is_flows = message.role == Role::Assistant && !message.markdown;
                let links = if is_flows { self.owners_links(flow, &text) } else { Vec::new() };
                let message = &mut self.transcript[index];
                (message.text, message.links) = (text, links);
            }
        }
    }
}
