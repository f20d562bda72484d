//! The one reducer: it applies a reply's commands to the slots, whoever gave them.

mod requests;
mod values;

use self::values::Changes;
use super::{Departure, Dialogue, Next, Notice, Stage, next::Wish, rounds::Cost};
use crate::{
    flow::Field,
    reading::{Check, Command, FieldId},
};

/// Who gave some commands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sender {
    Reader(Coverage),
    /// A model, with how much of its values the reader finds too.
    Model(Coverage),
    /// A button or a picker.
    Picker,
}

/// How much of a reply the reader understood.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Coverage {
    Whole,
    Partial,
}

/// How the step stood when the reply came.
struct Before<'a> {
    stage: Stage,
    focus: Option<(FieldId, &'a Field)>,
    /// Whether the step itself insisted on one field.
    is_one_at_a_time: bool,
    missing: Vec<FieldId>,
    missing_halves: usize,
}

impl Before<'_> {
    /// Whether the question was one that a change of a value answers.
    fn invites_change(&self) -> bool {
        matches!(self.stage, Stage::Confirming | Stage::Changing | Stage::Revising(_) | Stage::AskingBack(..))
    }
}

impl<'a> Dialogue<'a> {
    /// Applies a reply's commands, charges for it, and moves on.
    pub(super) fn apply(&mut self, commands: Vec<Command>, sender: Sender) -> Next {
        let wish = self.reduce(commands, sender);
        self.choose_next(wish)
    }

    pub(super) fn reduce(&mut self, mut commands: Vec<Command>, sender: Sender) -> Wish {
        commands.retain(|command| self.has_meaning(command));
        let if_denied = std::mem::take(&mut self.progress.if_denied);
        if commands == [Command::Deny] && !if_denied.is_empty() {
            self.progress.stage =
                if self.form.fields.len() == 1 { Stage::FirstQuestion } else { Stage::Asking };
            commands = if_denied;
        }
        let before = self.before();
        let changes = self.change_slots(&commands, sender);
        let requests = self.perform_all(&commands, &before, &changes);
        let wish = requests.wish.unwrap_or(match before.stage {
            Stage::Revising(field) if !changes.accepted.contains(&field) => Wish::Revise(field),
            _ => Wish::GoOn,
        });

        let cost = self.cost(&before, &changes, requests.is_free, sender);
        self.progress.rounds.charge(cost, &self.form.step);
        let may_be_text = matches!(commands[..], [Command::SmallTalk | Command::Question(None)]);
        let has_failed = changes.changed.is_empty() && (cost == Cost::Round || may_be_text);
        if let Some((id, field)) = before.focus.filter(|_| has_failed) {
            self.count_attempt(id, requests.is_understood);
            self.offer_as_typed(id, field, &commands, sender);
        }
        self.report(&before, &changes, &wish, sender);
        match wish {
            Wish::End(_) | Wish::Leave(_) => wish,
            _ if !changes.amendments.is_empty() => Wish::Leave(Departure::Change(changes.amendments)),
            _ => wish,
        }
    }

    fn before(&self) -> Before<'a> {
        let (form, progress) = (self.form, &*self.progress);
        let focus = progress.focus(form);
        let is_alone = focus.is_some_and(|(_, field)| field.is_asked_alone() || field.question.is_some());
        let missing = progress.missing(form);
        Before {
            stage: progress.stage.clone(),
            focus,
            is_one_at_a_time: progress.asked(form).len() == 1 && (is_alone || !progress.has_model()),
            missing_halves: self.missing_halves(&missing),
            missing,
        }
    }

    /// `is_free` says that the reply makes a request that costs no round.
    fn cost(&self, before: &Before<'_>, changes: &Changes, is_free: bool, sender: Sender) -> Cost {
        // Only the fields that were missing count, so an answer that brings in further ones is progress too.
        let fills = self.missing_halves(&before.missing) < before.missing_halves;
        let may_change =
            before.invites_change() || !changes.amendments.is_empty() || self.form.step.max_rounds.is_none();
        match before.stage {
            Stage::Opening => Cost::Nothing,
            _ if fills && (before.is_one_at_a_time || before.invites_change() || is_free) => {
                Cost::FreeProgress
            }
            _ if fills => Cost::Progress,
            _ if may_change && !changes.changed.is_empty() => Cost::Correction,
            Stage::Revising(field) if changes.accepted.contains(&field) => Cost::Correction,
            _ if is_free => Cost::Free,
            // An edit in the summary itself is no failed attempt to agree.
            Stage::Confirming | Stage::Changing if sender == Sender::Picker => Cost::Free,
            _ => Cost::Round,
        }
    }

    /// Tells the visitor each answer that a typed reply changed. Its other values are repeated if the visitor
    /// may not expect them, and no summary is about to show them.
    fn report(&mut self, before: &Before<'_>, changes: &Changes, wish: &Wish, sender: Sender) {
        let Self { form, progress, .. } = self;
        let (mut changed, mut taken) = (Vec::new(), Vec::new());
        for (id, new) in changes.changed.iter().cloned() {
            match changes.replaced.iter().find(|(other, _)| *other == id) {
                Some((_, old)) if !old.is_null() => changed.push((id, old.clone(), new)),
                _ => taken.push((id, new)),
            }
        }
        // With no model, the question that follows would be the same one, as if nothing had been heard.
        let is_beside_the_point = !progress.has_model()
            && before.stage != Stage::FirstQuestion
            && before.focus.is_some_and(|(id, _)| !changes.accepted.contains(&id));
        let is_unexpected = match sender {
            // The next summary marks an edit, unless the edit leads away from it.
            Sender::Picker if progress.is_confirming() && !progress.missing(form).is_empty() => false,
            Sender::Picker => return,
            Sender::Reader(Coverage::Partial) | Sender::Model(Coverage::Partial) => true,
            _ => is_beside_the_point || !changed.is_empty() || !changes.amendments.is_empty(),
        };
        let is_summarised = *wish == Wish::GoOn
            && changes.amendments.is_empty()
            && form.step.confirm
            && progress.missing(form).is_empty();
        let changed = (!changed.is_empty()).then_some(Notice::Changed(changed));
        let taken = (is_unexpected && !is_summarised && !taken.is_empty()).then_some(Notice::Taken(taken));
        progress.notices.splice(..0, changed.into_iter().chain(taken));
    }

    /// Whether a command means anything here. An opening message only gives values and asks questions, and
    /// most replies to a step with no fields are simply its answer.
    pub(super) fn has_meaning(&self, command: &Command) -> bool {
        let Self { form, progress, .. } = self;
        match command {
            Command::Set(id, _) | Command::AskBack(id, _) if progress.stage == Stage::Opening => {
                form.earlier(*id).is_none()
            }
            Command::Question(Some(_)) | Command::Handoff if progress.stage == Stage::Opening => true,
            _ if progress.stage == Stage::Opening => false,
            Command::Stop => progress.is_stuck(form),
            Command::Send => progress.can_send(form),
            Command::Back if form.takes_any_reply() => form.surroundings.can_go_back,
            Command::Handoff if form.takes_any_reply() => form.has_handoff,
            Command::Set(..) | Command::Exit | Command::Check(Check::Exit) => true,
            _ => !form.takes_any_reply(),
        }
    }

    fn missing_halves(&self, fields: &[FieldId]) -> usize {
        fields.iter().map(|id| self.progress.slot(*id).missing_halves()).sum()
    }

    /// From the second failed attempt on, the visitor is told more than the first time.
    fn count_attempt(&mut self, id: FieldId, is_understood: bool) {
        let has = |is_it: fn(&Notice) -> bool| self.progress.notices.iter().any(is_it);
        let is_request =
            is_understood || has(|notice| matches!(notice, Notice::Needed(_) | Notice::Closed(_)));
        if is_request && !has(|notice| matches!(notice, Notice::Refused(..))) {
            return;
        }
        self.note_answer(id);
        let Some(slot) = self.progress.slots.get_mut(id.0) else { return };
        slot.attempts = slot.attempts.saturating_add(1);
        if slot.attempts > 1 {
            self.progress
                .notices
                .retain(|notice| !matches!(notice, Notice::NotUnderstood(_) | Notice::Help(_)));
            self.progress.notices.push(Notice::StillMissing(id));
        }
    }

    /// What looked like a greeting, a command or an everyday word may be the very text that the field wants.
    fn offer_as_typed(&mut self, id: FieldId, field: &Field, commands: &[Command], sender: Sender) {
        let text = self.progress.reply.as_ref().map_or("", |reply| &reply.text);
        let could_be_it =
            self.could_be_text(id, text) && !(field.is_name() && commands.contains(&Command::Skip));
        let is_declined = commands.iter().all(|command| command.changes().is_none());
        let is_last_word = match sender {
            Sender::Reader(_) => !self.may_relay() || field.is_name(),
            Sender::Model(_) => field.is_name(),
            Sender::Picker => false,
        };
        if could_be_it && is_declined && is_last_word {
            self.progress.notices.push(Notice::SendAgain(id));
        }
    }
}
