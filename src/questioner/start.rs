//! Beginning a step: for the first time, or again after an earlier answer has changed.

use super::{
    Dialogue, Next, Notice, Origin, Progress, SlotState, Status,
    next::Wish,
    reducer::{Coverage, Sender},
    slot::Slot,
};
use crate::{
    json::{self, Map},
    reading::{Analysis, Command},
};

/// What a step begins with.
#[derive(Default)]
pub(crate) struct Start<'a> {
    /// The values that the site knows.
    pub known: Option<&'a Map>,
    /// The opening message, if it is this step's to read.
    pub opening: Option<&'a str>,
    /// For a step that recalls, what the visitor said before, the oldest first. None of it may be sensitive.
    pub recalled: &'a [String],
    /// How the step stood when the run last left it, and why the run is back.
    pub before: Option<(&'a Progress, Revisit)>,
}

/// Why a step runs again.
#[derive(Debug, Clone, Default)]
pub(crate) enum Revisit {
    /// An earlier answer has changed. It keeps what still passes its rules, and asks for the rest.
    #[default]
    Keep,
    /// The visitor changed these of its answers. A `null` removes one.
    Change(Map),
    /// The visitor wants to give this field's answer again, or else its last.
    Reopen(Option<String>),
    /// The host has refused this field's answer, or with no field the step's answers together.
    Refused { field: Option<String>, message: Option<String> },
}

impl Dialogue<'_> {
    pub fn begin(&mut self, start: Start<'_>) -> Next {
        self.progress.slots = vec![Slot::default(); self.form.fields.len()];
        if let Some((before, revisit)) = start.before {
            return self.begin_again(before, revisit);
        }
        if let Some(known) = start.known {
            self.put(known, Origin::Known);
        }
        let unsettled = start.recalled.iter().filter(|text| !self.recall(text)).last();
        // The visitor did not give these as answers to this step, so there is nothing to explain.
        self.progress.notices.clear();
        if self.fails_for_lack_of_choices() {
            return self.end(Status::OutOfRounds);
        }
        match (start.opening.filter(|_| !self.form.fields.is_empty()), unsettled) {
            (Some(message), _) => self.reply(message),
            // The model has the other messages in its history.
            (None, Some(text)) if self.may_relay() && !self.progress.missing(self.form).is_empty() => {
                self.receive(text);
                self.extract(self.analyse(text).hints())
            }
            _ => self.choose_next(Wish::GoOn),
        }
    }

    /// Ends the step with answers that were given elsewhere. Those that break a rule are among the notices.
    #[cfg(feature = "full")]
    pub fn end_with(&mut self, values: &Map, status: Status, reply: Option<&str>) {
        self.progress.slots = vec![Slot::default(); self.form.fields.len()];
        reply.into_iter().for_each(|text| self.receive(text));
        self.put(values, Origin::Browser);
        self.progress.stage = super::Stage::Ended(status);
    }

    /// Takes this step's values from an earlier message. Says whether that leaves nothing for a model.
    fn recall(&mut self, text: &str) -> bool {
        let analysis = self.analyse(text);
        let certain =
            analysis.certain().filter(|commands| !commands.iter().any(|one| self.is_for_constraints(one)));
        let is_settled = certain.is_some();
        let alone =
            |analysis: &Analysis| if self.may_relay() { Vec::new() } else { analysis.without_model() };
        let mut commands = certain.unwrap_or_else(|| alone(&analysis));
        commands.retain(|command| matches!(command, Command::Set(id, _) if self.form.earlier(*id).is_none()));
        self.change_slots(&commands, Sender::Reader(Coverage::Whole));
        is_settled
    }

    /// Whether a field has no choices, and the flow has a branch that deals with that.
    fn fails_for_lack_of_choices(&self) -> bool {
        self.form.is_taken_over && self.progress.field_without_choices(self.form).is_some()
    }

    fn begin_again(&mut self, before: &Progress, revisit: Revisit) -> Next {
        let mut values = before.all_held(self.form);
        if let Revisit::Change(changes) = &revisit {
            // The changes go through the rules against the old values, so that they win over those.
            self.progress.slots.clone_from(&before.slots);
            self.progress.slots.resize(self.form.fields.len(), Slot::default());
            self.put(changes, Origin::Browser);
            let removed = |name: &String| changes.get(name).is_some_and(json::is_empty);
            values =
                self.progress.all_held(self.form).into_iter().filter(|(name, _)| !removed(name)).collect();
            self.progress.slots.fill(Slot::default());
        }
        self.put(&values, Origin::Browser);
        for ((id, field), slot) in self.form.own().zip(&mut self.progress.slots) {
            let is_removed = !values.contains_key(&field.name) && before.slot(id).value().is_some();
            let was_refused = self
                .progress
                .notices
                .iter()
                .any(|notice| matches!(notice, Notice::Refused(other, _) if *other == id));
            slot.reply = before.slots.get(id.0).and_then(|slot| slot.reply);
            if slot.state.held() == before.slot(id).held() {
                slot.state = before.slot(id).clone();
            } else if is_removed && field.may_be_empty() && !was_refused {
                slot.state = SlotState::Skipped;
            }
        }
        self.progress.replies = before.replies;
        self.progress.summarised.clone_from(&before.summarised);
        self.progress.reply.clone_from(&before.reply);
        if self.fails_for_lack_of_choices() {
            return self.end(Status::OutOfRounds);
        }
        let is_as_it_was = self.form.own().all(|(id, _)| self.progress.slot(id) == before.slot(id))
            && !self.form.step.review;
        let last_field = || self.progress.applicable(self.form).last().map(|(id, _)| id);
        let wish = match (revisit, before.status()) {
            (Revisit::Refused { field, message }, _) => {
                return self.ask_after_refusal(field.as_deref(), message);
            }
            (Revisit::Reopen(name), _) => {
                let named = name.and_then(|name| self.form.find(&name));
                named
                    .or(self.progress.previous_answer(self.form))
                    .or_else(last_field)
                    .map_or(Wish::GoOn, Wish::Revise)
            }
            // A condition on an earlier step may have brought in another field.
            (_, Some(Status::Filled | Status::Confirmed)) if !self.progress.missing(self.form).is_empty() => {
                Wish::GoOn
            }
            (_, Some(status)) if is_as_it_was => Wish::End(status),
            _ => Wish::GoOn,
        };
        self.choose_next(wish)
    }
}
