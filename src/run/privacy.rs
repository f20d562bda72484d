//! Keeping sensitive values out of the transcript, and telling the model view what they are.

use super::{state::State, steps::Runner};
use crate::{Message, Role, flow::Flow, model_view::ModelView, wording::MASK};

impl State {
    /// What a model may see of the conversation.
    pub(super) fn model_view<'a>(&'a self, flow: &'a Flow) -> ModelView<'a> {
        ModelView { flow, transcript: &self.transcript, secrets: &self.secrets }
    }

    /// Whether the questioner's last reply answers a sensitive field, or holds a value for one.
    pub(super) fn has_sensitive_reply(&self) -> bool {
        self.questioner
            .as_ref()
            .and_then(|progress| progress.reply.as_ref())
            .is_some_and(|reply| reply.is_sensitive)
    }

    pub(super) fn mask_last_reply(&mut self) {
        if let Some(reply) = self.transcript.iter_mut().rfind(|message| message.role == Role::User) {
            MASK.clone_into(&mut reply.text);
        }
    }

    /// Says something that, if it is private, the history holds only as a mask.
    pub(super) fn say_privately_if(&mut self, is_private: bool, text: &str) {
        self.publish(Message {
            accepted: is_private.then(|| MASK.to_owned()),
            ..Message::new(Role::Assistant, text)
        });
    }

    /// Masks this turn's messages, and finds their links. After a new secret, the older ones are masked too.
    pub(super) fn finish_messages(&mut self, flow: &Flow, has_new_secrets: bool) {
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

impl Runner<'_> {
    /// Notes the values that the questioner's sensitive fields hold.
    pub(super) fn note_secrets(&mut self) {
        let (Some(form), Some(progress)) = (self.form.as_deref(), &self.state.questioner) else { return };
        for (id, field) in form.own().filter(|(_, field)| field.sensitive) {
            if let Some(value) = progress.slot(id).value() {
                self.state.secrets.add_value(field, value);
                // A date is typed in other words than its normal form.
                let typed =
                    progress.reply.as_ref().filter(|reply| reply.is_sensitive && field.kind.is_moment());
                if let Some(reply) = typed.filter(|reply| reply.text.contains(char::is_numeric)) {
                    self.state.secrets.add_value(field, &reply.text.as_str().into());
                }
            }
        }
    }
}
