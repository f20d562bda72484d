//! Going back to an earlier step, to change or to give again one of its answers.

use super::{Runner, StepError, StepResult};
use crate::{
    json::Map,
    questioner::{Amendment, Departure, Revisit},
};

impl Runner<'_> {
    /// Leaves the waiting questioner for an earlier one.
    pub fn go_back(&mut self, departure: Departure) -> Result<StepResult, StepError> {
        let journal = &self.state.journal;
        let find = |step: &str| journal.find(step).filter(|index| journal.entries[*index].is_open());
        let (mut changes, mut reopened) = (Vec::<(usize, Map)>::new(), None);
        let target = match departure {
            Departure::Change(amendments) => {
                let by_entry = |Amendment { step, values }| Some((find(&step)?, values));
                changes.extend(amendments.into_iter().filter_map(by_entry));
                changes.iter().map(|(index, _)| *index).min()
            }
            Departure::Reopen { step, field } => {
                reopened = Some(Revisit::Reopen(Some(field)));
                find(&step)
            }
            Departure::Back | Departure::Handoff => {
                reopened = Some(Revisit::Reopen(None));
                journal.last_open_answer()
            }
        };
        let (Some(target), Some(progress)) = (target, self.state.questioner.clone()) else {
            return Ok(StepResult::Waiting);
        };
        self.state.journal.keep(self.state.position.visit(self.flow), progress);
        self.state.go_back_to(target, &changes);
        self.reopened = reopened;
        Ok(StepResult::Moved)
    }
}
