//! Going back to an earlier step: because the visitor wants to change an answer, the host has refused one, or time
//! has overtaken one.

use std::collections::BTreeMap;

use chrono::{NaiveDateTime, TimeDelta};

use super::{Runner, StepResult};
use crate::{
    conversation::{HostRefusal, state::Activity},
    flow::Field,
    json::Map,
    moment::Moment,
    questioner::{Amendment, Departure, Revisit},
    rules::StepRules,
};

/// How long an answer stays good after a bound of `now` has passed it. Without that, "as soon as possible" could
/// never be confirmed.
const GRACE: TimeDelta = TimeDelta::minutes(15);
/// How often the earlier answers are checked against the time.
const CHECK_INTERVAL: TimeDelta = TimeDelta::minutes(1);

impl Runner<'_> {
    /// Leaves the waiting questioner for an earlier one.
    pub fn go_back(&mut self, departure: Departure) -> StepResult {
        let journal = &self.state.journal;
        let mut changes = BTreeMap::new();
        let target = match departure {
            Departure::Change(amendments) => {
                let by_entry = |Amendment { step, values }| Some((journal.find(&step)?, values));
                changes.extend(amendments.into_iter().filter_map(by_entry));
                changes.keys().next().copied()
            }
            Departure::Reopen { step, field } => {
                self.reopened = Some(Revisit::Reopen(Some(field)));
                journal.find(&step)
            }
            _ => {
                self.reopened = Some(Revisit::Reopen(None));
                journal.last_open_answer()
            }
        };
        let target = target.expect("a questioner goes back only to an open answer");
        let progress = self.dialogue().progress.clone();
        self.state.journal.keep(self.state.position.visit(self.flow), progress);
        self.state.go_back_to(target, changes);
        StepResult::Moved
    }

    /// Goes to the step whose answer the host has refused, and withdraws all that was said after that answer.
    pub fn go_back_to_refused(
        &mut self,
        HostRefusal { step, pass, field, message }: HostRefusal,
    ) -> StepResult {
        let state = &mut *self.state;
        let entry = state.journal.visits(&step).get(pass).copied();
        let said = entry.map_or(state.step_start, |index| state.journal.entries()[index].reached.messages);
        let withdrawn = state.withdraw_messages(said);
        if let Some(progress) =
            state.questioner.clone().filter(|_| matches!(state.activity, Activity::Questioning))
        {
            state.journal.keep(state.position.visit(self.flow), progress);
        }
        if let Some(index) = entry {
            state.go_back_to(index, BTreeMap::new());
        }
        withdrawn.iter().for_each(|message| state.journal.forget_message(&message.text));
        self.reopened = Some(Revisit::Refused { field, message });
        StepResult::Moved
    }

    /// The earliest time that still counts as now.
    pub fn lenient_now(&self) -> NaiveDateTime {
        self.clock.now.checked_sub_signed(GRACE).unwrap_or(self.clock.now)
    }

    /// The time at which these values pass their rules: now, or else within the grace. With none, they are stale.
    pub fn time_that_fits(&self, fields: &[Field], values: &Map) -> Option<NaiveDateTime> {
        [self.clock.now, self.lenient_now()].into_iter().find(|&now| {
            let rules = StepRules { fields, now };
            !rules.has_moving_bound() || rules.apply(&Map::new(), values).1.is_empty()
        })
    }

    /// The first open entry of the journal with an answer that time has overtaken.
    pub fn first_stale_entry(&mut self) -> Option<usize> {
        let checked_at = Moment::parse(&self.state.checked_at).and_then(Moment::whole);
        if checked_at.is_some_and(|checked_at| (self.clock.now - checked_at).abs() < CHECK_INTERVAL) {
            return None;
        }
        self.state.checked_at.clone_from(&self.state.now);
        let open =
            self.state.journal.open_entries().filter(|(index, _)| !self.state.is_retried(self.flow, *index));
        let stale = open.filter(|(_, entry)| self.time_that_fits(&entry.fields, &entry.output).is_none());
        stale.last().map(|(index, _)| index)
    }
}
