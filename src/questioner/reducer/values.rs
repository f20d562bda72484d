//! The commands that set and remove values.

use super::Sender;
use crate::{
    flow::{Field, FieldType},
    json::{Map, Value},
    moment::Moment,
    questioner::{Amendment, Dialogue, Notice, Origin, SlotState, Stage},
    reading::{Command, FieldId},
    rules::{self, StepRules},
};

/// What the values of one reply came to.
#[derive(Default)]
pub(in crate::questioner) struct Changes {
    /// The fields that got a valid value, be it the one that they had.
    pub accepted: Vec<FieldId>,
    /// The values that differ from before. A `null` is one that was removed.
    pub changed: Vec<(FieldId, Value)>,
    /// The whole values that some of them replace.
    pub replaced: Vec<(FieldId, Value)>,
    /// Those of them that belong to earlier steps.
    pub amendments: Vec<Amendment>,
}

impl Dialogue<'_> {
    /// Sets and removes values.
    pub(in crate::questioner) fn change_slots(&mut self, commands: &[Command], sender: Sender) -> Changes {
        let form = self.form;
        let before = self.progress.slots.clone();
        let mut changes = Changes::default();
        let mut proposed = Map::new();
        for command in commands {
            let (id, value) = match command {
                Command::Set(id, value) => (*id, self.with_offered_half(*id, value)),
                Command::Clear(id) => (*id, Value::Null),
                _ => continue,
            };
            let Some(field) = form.field(id) else { continue };
            if value.is_null() && !field.may_be_empty() {
                self.progress.notices.push(Notice::Needed(id));
                continue;
            }
            changes.accepted.push(id);
            if form.earlier(id).is_some() {
                changes.changed.push((id, value));
            } else if value.is_null() {
                self.set_slot(id, SlotState::Skipped);
            } else {
                proposed.insert(field.name.clone(), value);
            }
        }
        let for_earlier = std::mem::take(&mut changes.changed);
        self.refuse_skipped_times(&mut proposed, &mut changes);
        self.put(&proposed, if matches!(sender, Sender::Model(_)) { Origin::Model } else { Origin::Browser });
        self.amend(for_earlier, &mut changes);
        changes.accepted.iter().for_each(|id| self.note_answer(*id));
        changes.accepted.retain(|id| self.progress.violation(*id).is_none());
        for ((id, _), old) in form.own().zip(before) {
            let new = self.progress.slot(id).held();
            // A change may push another answer out of its bounds, and so empty it.
            let is_pushed_out = new.is_none() && old.state.value().is_some() && !changes.accepted.is_empty();
            if new != old.state.held() && (changes.accepted.contains(&id) || is_pushed_out) {
                changes.replaced.extend(old.state.value().map(|old| (id, old.clone())));
                changes.changed.push((id, new.unwrap_or_default()));
            }
        }
        changes
    }

    /// Takes out a time that the clocks skip on its day: a datetime's, or a time's whose step has one date.
    fn refuse_skipped_times(&mut self, proposed: &mut Map, changes: &mut Changes) {
        let form = self.form;
        let (values, _) = self.rules().apply(&self.progress.all_held(form), proposed);
        let moment_of =
            |field: &Field| values.get(&field.name).and_then(Moment::in_value).unwrap_or_default();
        let dates: Vec<&Field> = form.fields.iter().filter(|field| field.kind == FieldType::Date).collect();
        let day = if let [field] = dates[..] { moment_of(field).date } else { None };
        for (id, field) in form.own().filter(|(_, field)| field.kind.is_moment() && !field.has_enum()) {
            let Moment { date, time } = moment_of(field);
            let on = if field.kind == FieldType::Time { day } else { date };
            if !(Moment { date: on, time }).whole().is_some_and(|moment| self.clock.skips(moment)) {
                continue;
            }
            // The day is kept, and the time is asked for again.
            proposed.shift_remove(&field.name);
            changes.accepted.retain(|accepted| *accepted != id);
            let day_alone = date.map(|date| Moment { date: Some(date), time: None });
            self.set_slot(
                id,
                day_alone.map_or(SlotState::Empty, |day| SlotState::Partial(day, Origin::Browser)),
            );
            self.progress.notices.push(Notice::NoSuchTime(id));
        }
    }

    /// Puts values through the rules, and into their slots.
    pub(in crate::questioner) fn put(&mut self, proposed: &Map, origin: Origin) {
        let form = self.form;
        let held = self.progress.all_held(form);
        let (values, violations) = self.rules().apply(&held, proposed);
        for (id, field) in form.own().filter(|(_, field)| values.get(&field.name) != held.get(&field.name)) {
            let value = values.get(&field.name).cloned();
            self.set_slot(
                id,
                value.map_or(SlotState::Empty, |value| SlotState::holding(field, value, origin)),
            );
        }
        for violation in violations {
            self.progress
                .notices
                .extend(form.find(&violation.field).map(|id| Notice::Refused(id, violation)));
        }
    }

    /// Checks changes to earlier steps against those steps' rules, so that the run goes back only for valid ones.
    fn amend(&mut self, mut proposed: Vec<(FieldId, Value)>, changes: &mut Changes) {
        let form = self.form;
        while let Some(step) = proposed.first().and_then(|(id, _)| Some(&form.earlier(*id)?.step)) {
            let of_step = || form.all_earlier().filter(|(_, earlier)| earlier.step == *step);
            let given = |id: FieldId| proposed.iter().find(|(other, _)| *other == id).map(|(_, value)| value);
            let fields: Vec<Field> = of_step().map(|(_, earlier)| earlier.field.clone()).collect();
            let named =
                of_step().filter_map(|(id, earlier)| Some((earlier.field.name.clone(), given(id)?.clone())));
            let rules = StepRules { fields: &fields, now: self.clock.now };
            let (valid, violations) = rules.apply(&form.earlier_values(step), &named.collect());
            let mut values = Map::new();
            for (id, earlier) in of_step() {
                let Some(given) = given(id) else { continue };
                let name = &earlier.field.name;
                let value = valid.get(name).filter(|_| !given.is_null()).cloned().unwrap_or_default();
                match violations.iter().find(|violation| violation.field == *name) {
                    None if value == earlier.value => {}
                    _ if !earlier.is_open => self.progress.notices.push(Notice::Closed(id)),
                    Some(violation) => self.progress.notices.push(Notice::Refused(id, violation.clone())),
                    None => {
                        values.insert(name.clone(), value.clone());
                        changes.changed.push((id, value));
                        changes.replaced.push((id, earlier.value.clone()));
                    }
                }
            }
            proposed.retain(|(id, _)| form.earlier(*id).is_some_and(|earlier| earlier.step != *step));
            if !values.is_empty() {
                changes.amendments.push(Amendment { step: step.clone(), values });
            }
        }
    }

    /// "8 pm", to "Tomorrow at 08:00 or at 20:00?", is tomorrow's.
    pub(super) fn with_offered_half(&self, id: FieldId, value: &Value) -> Value {
        match (&self.progress.stage, self.form.field(id)) {
            (Stage::AskingBack(asked, offered), Some(field)) if *asked == id => {
                rules::join_halves(field, value.clone(), rules::shared_date(field, offered).as_ref())
            }
            _ => value.clone(),
        }
    }

    pub(in crate::questioner) fn set_slot(&mut self, id: FieldId, state: SlotState) {
        if let Some(slot) = self.progress.slots.get_mut(id.0) {
            (slot.state, slot.attempts) = (state, 0);
        }
    }

    pub(in crate::questioner) fn note_answer(&mut self, id: FieldId) {
        if let Some(slot) = self.progress.slots.get_mut(id.0) {
            slot.reply = Some(self.progress.replies);
        }
    }
}
