//! Keeping sensitive values out of the transcript, and telling the model view what they are.

use super::State;
use crate::{Message, Role, flow::Flow, model_view::ModelView, wording::MASK};

impl State {
    /// What a model may see of the conversation.
    pub fn model_view<'a>(&'a self, flow: &'a Flow) -> ModelView<'a> {
        ModelView {
            flow,
            transcript: &self.transcript,
            step_start: self.step_start,
            recallable: &self.recallable,
            secrets: &self.secrets,
        }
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

    /// Masks this turn's messages, and finds their links. The older messages are searched only for the secrets
    /// that are new since there were `known_secrets`.
    pub fn finish_messages(&mut self, flow: &Flow, known_secrets: usize) {
        let turn_start = self.transcript.len().saturating_sub(self.counts.turn_messages as usize + 1);
        let new_secrets = self.secrets.since(known_secrets);
        for index in if new_secrets.is_empty() { turn_start } else { 0 }..self.transcript.len() {
            let message = &self.transcript[index];
            let secrets = if index < turn_start { &new_secrets } else { &self.secrets };
            let text = match message.role {
                Role::User => secrets.mask_text(&message.text),
                Role::Assistant => secrets.mask_except_choices(&message.text),
            };
            if index >= turn_start || text != message.text {
                let is_flows = message.role == Role::Assistant && !message.markdown;
                let links = if is_flows { self.owners_links(flow, &text) } else { Vec::new() };
                let message = &mut self.transcript[index];
                (message.text, message.links) = (text, links);
            }
        }
    }
}
