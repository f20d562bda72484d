//! The one reducer: it applies a reply's commands to the slots, whoever gave them.

mod requests;
mod values;

use super::{Departure, Dialogue, Next, Notice, Stage, next::Wish, rounds::Cost};
use crate::{
    flow::Field,
    reading::{Command, FieldId},
    rules,
};

/// Where commands come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Reader(Reading),
    Model,
    /// A button or a picker.
    Picker,
}

/// How much of a reply the reader understood.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    Whole,
    Partial,
}

impl Dialogue<'_> {
    /// Applies a reply's commands, charges for it, and moves on.
    pub(super) fn apply(&mut self, commands: Vec<Command>, source: Source) -> Next {
        let wish = self.reduce(commands, source);
        self.choose_next(wish)
    }

    pub(super) fn reduce(&mut self, mut commands: Vec<Command>, source: Source) -> Wish {
        commands.retain(|command| self.has_meaning(command));
        let stage = self.progress.stage.clone();
        let focus = self.progress.focus(self.form);
        let missing_before = self.missing_halves();
        let one_at_a_time = self.progress.asked(self.form).len() == 1
            && (!self.progress.has_model()
                || focus.is_some_and(|(_, field)| field.is_asked_alone() || field.question.is_some()));

        let changes = self.change_slots(&commands, source);
        let is_refused = self.progress.notices.iter().any(|notice| matches!(notice, Notice::Refused(..)));
        let is_untouched = changes.changed.is_empty() && self.progress.notices.is_empty();
        let mut wish = match stage {
            Stage::Revising(field) if !changes.accepted.contains(&field) => Wish::Revise(field),
            _ => Wish::GoOn,
        };
        // Whether the reply is more than a failed attempt at an answer.
        let (mut is_free, mut is_understood) = (false, false);
        for command in commands.iter().filter(|command| command.changes().is_none()) {
            let done = self.perform(command, focus, is_untouched);
            (is_free, is_understood) = (is_free || done.is_free, is_understood || done.is_understood);
            wish = done.wish.unwrap_or(wish);
        }

        is_understood |= self
            .progress
            .notices
            .iter()
            .any(|notice| matches!(notice, Notice::Needed(_) | Notice::Closed(_)));
        let is_change = !changes.changed.is_empty();
        let is_invited =
            matches!(stage, Stage::Confirming | Stage::Changing | Stage::Revising(_) | Stage::AskingBack(..));
        let fills = self.missing_halves_among(&missing_before)
            < missing_before.iter().map(|(_, halves)| halves).sum();
        let cost = match stage {
            Stage::Opening => Cost::Nothing,
            _ if fills && (one_at_a_time || is_invited || is_free) => Cost::FreeProgress,
            _ if fills => Cost::Progress,
            _ if is_change && (is_invited || !changes.amendments.is_empty()) => Cost::Correction,
            _ if is_change && !self.form.step.max_rounds_set => Cost::Correction,
            Stage::Revising(field) if changes.accepted.contains(&field) => Cost::Correction,
            _ if is_free => Cost::Free,
            // An edit in the summary itself is no failed attempt to agree.
            Stage::Confirming | Stage::Changing if source == Source::Picker => Cost::Free,
            _ => Cost::Round,
        };
        self.progress.rounds.charge(cost, &self.form.step);
        let is_small_talk = commands == [Command::SmallTalk];
        if let Some((id, field)) = focus.filter(|_| (cost == Cost::Round || is_small_talk) && !is_change) {
            if is_refused || !is_understood {
                self.count_attempt(id);
            }
            self.offer_as_typed(id, field, &commands, source);
        }
        // With no model, the question that follows would be the same one, as if nothing had been heard.
        let is_beside_the_point = !self.progress.has_model()
            && focus.is_some_and(|(id, _)| !changes.accepted.contains(&id))
            && stage != Stage::FirstQuestion;
        let is_summarised = wish == Wish::GoOn
            && changes.amendments.is_empty()
            && self.form.step.confirm
            && self.progress.missing(self.form).is_empty();
        let is_correction = changes.corrects && !is_invited;
        let is_surprising = source == Source::Reader(Reading::Partial)
            || (source != Source::Picker && (is_correction || is_beside_the_point));
        // The user is told what was taken, unless the summary is about to show it.
        if is_change && is_surprising && !is_summarised {
            self.progress.notices.insert(0, Notice::Taken(changes.changed));
        }
        match wish {
            Wish::End(_) | Wish::Leave(_) => wish,
            _ if !changes.amendments.is_empty() => Wish::Leave(Departure::Change(changes.amendments)),
            _ => wish,
        }
    }

    /// Whether a command means anything here. An opening message only gives values and asks questions, and
    /// most replies to a step with no fields are simply its answer.
    fn has_meaning(&self, command: &Command) -> bool {
        let Self { form, progress, .. } = self;
        match command {
            Command::Set(id, _) | Command::AskBack(id, _) if progress.stage == Stage::Opening => {
                form.earlier(*id).is_none()
            }
            Command::Question(Some(_)) | Command::Handoff if progress.stage == Stage::Opening => true,
            _ if progress.stage == Stage::Opening => false,
            Command::Back if form.takes_any_reply() => form.surroundings.can_go_back,
            Command::Handoff if form.takes_any_reply() => form.has_handoff,
            Command::Set(..) | Command::Exit => true,
            _ => !form.takes_any_reply(),
        }
    }

    fn missing_halves(&self) -> Vec<(FieldId, usize)> {
        let halves = |id| (id, self.progress.slot(id).missing_halves());
        self.progress.missing(self.form).into_iter().map(halves).collect()
    }

    /// What is still missing of the fields that were. An answer that brings in further fields is progress too.
    fn missing_halves_among(&self, fields: &[(FieldId, usize)]) -> usize {
        fields.iter().map(|(id, _)| self.progress.slot(*id).missing_halves()).sum()
    }

    /// From the second failed attempt on, the user is told more than the first time.
    fn count_attempt(&mut self, id: FieldId) {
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
    fn offer_as_typed(&mut self, id: FieldId, field: &Field, commands: &[Command], source: Source) {
        let text = self.progress.reply.as_ref().map_or("", |reply| &reply.text);
        let could_be_it = field.takes_any_text()
            || (field.is_name()
                && self.form.reader.could_be_name(text)
                && !commands.contains(&Command::Skip));
        let is_declined = commands.iter().all(|command| command.changes().is_none());
        let is_alone = !self.may_relay() && matches!(source, Source::Reader(_));
        if could_be_it && is_declined && is_alone && rules::normalise(field, &text.into()).is_ok() {
            self.progress.notices.push(Notice::SendAgain(id));
        }
    }
}
