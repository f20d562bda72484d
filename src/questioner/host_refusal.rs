//! Asking again for an answer that passed the field's rules, and that the host then refused.

use super::{Cue, Dialogue, Next, Notice, SlotState, Stage, next::Wish};
use crate::{
    reading::FieldId,
    rules::{Rule, Violation},
};

impl Dialogue<'_> {
    /// Empties the field of this name and asks for it. With no field, the visitor is asked what to change.
    pub(super) fn ask_after_refusal(&mut self, name: Option<&str>, message: Option<String>) -> Next {
        let fields: Vec<FieldId> = self.progress.applicable(self.form).map(|(id, _)| id).collect();
        let named = name.and_then(|name| self.form.find(name)).filter(|id| fields.contains(id));
        let Some(id) = named.or(fields.first().copied()) else { return self.move_on(Wish::GoOn) };
        let notice = match message {
            Some(message) => {
                Some(Notice::Refused(id, Violation::new(&self.form.fields[id.0], Rule::Host, message.into())))
            }
            None => (*self.progress.slot(id) == SlotState::Skipped).then_some(Notice::Needed(id)),
        };
        self.progress.notices.extend(notice);
        if named.is_some() {
            self.set_slot(id, SlotState::Empty);
        } else if fields.len() > 1 {
            self.progress.stage = Stage::Changing;
            return Next::Ask(Cue::New);
        }
        self.move_on(Wish::Revise(id))
    }
}
