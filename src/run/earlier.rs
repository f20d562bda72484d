//! The answers of earlier steps: what a questioner is told of them, and going back to change them.

use std::sync::Arc;

use super::{
    journal::Entry,
    state::State,
    steps::{Runner, StepError, StepResult},
};
use crate::{
    flow::{Field, Flow, Reference, Step, StepKind},
    json::{Map, Value},
    limits,
    questioner::{Amendment, Departure, Earlier, Revisit, Surroundings},
    reading::FieldId,
    rules, wording,
};

impl Entry {
    /// Its step's fields, as they stood for it.
    pub(super) fn fields(&self, flow: &Flow) -> Arc<[Field]> {
        let fields =
            flow.questioner(&self.visit.step).and_then(|step| step.resolve(&self.progress.refs).ok());
        fields.unwrap_or_default()
    }
}

impl State {
    /// What the questioner at the position knows of the run around it.
    pub(super) fn surroundings(&self, flow: &Flow) -> Surroundings {
        // A closed answer is only there to be recognised, and its step's latest is enough for that.
        let matters = |index: &usize| {
            self.is_latest(*index)
                || (self.journal.entries[*index].is_open() && !self.is_retried(flow, *index))
        };
        let indexes = (0..self.journal.entries.len()).filter(matters);
        Surroundings {
            earlier: indexes.flat_map(|index| self.answers_of(flow, index)).collect(),
            can_go_back: self.journal.last_open_answer().is_some(),
        }
    }

    /// The answers of one entry of the journal, without the fields whose `when` did not hold.
    pub(super) fn answers_of(&self, flow: &Flow, index: usize) -> Vec<Earlier> {
        let entry = &self.journal.entries[index];
        let (fields, step) = (entry.fields(flow), self.journal.name(index));
        let (pass, refs) = (self.journal.pass(index), Arc::new(entry.progress.refs.clone()));
        let is_one_of_several = (pass > 1 || !self.is_latest(index)) && !is_attempt(flow, &entry.visit.step);
        let mut answers = Vec::new();
        for ((id, field), applies) in fields.iter().enumerate().zip(rules::applicable(&fields, &entry.output))
        {
            let value = entry.output.get(&field.name).cloned().unwrap_or_default();
            answers.extend(applies.then(|| Earlier {
                step: step.clone(),
                pass: is_one_of_several.then_some(pass),
                refs: Arc::clone(&refs),
                field: field.clone(),
                origin: entry.progress.origin(FieldId(id), &value),
                value,
                is_open: entry.is_open(),
            }));
        }
        answers
    }

    /// Whether a later pass has taken the place of an entry's answers.
    pub(super) fn is_retried(&self, flow: &Flow, index: usize) -> bool {
        !self.is_latest(index) && is_attempt(flow, &self.journal.entries[index].visit.step)
    }

    fn is_latest(&self, index: usize) -> bool {
        let (entry, later) = (&self.journal.entries[index], &self.journal.entries[index + 1..]);
        later.iter().all(|other| other.visit.step != entry.visit.step)
    }
}

/// Whether a step is in a repeat that tries until something holds, and collects nothing.
fn is_attempt(flow: &Flow, step: &str) -> bool {
    let around = flow.steps().into_iter().rev().find_map(|outer| match &outer.kind {
        StepKind::Repeat(repeat) if outer.nested().iter().any(|inner| inner.id == step) => Some(repeat),
        _ => None,
    });
    around.is_some_and(|repeat| repeat.until.is_some() && repeat.outputs.is_none())
}

impl Runner<'_> {
    /// Keeps a message of the user's for the steps that recall, if the flow has any.
    pub(super) fn keep_for_recall(&mut self, text: String) {
        let recalls = |step: &&Step| matches!(&step.kind, StepKind::Questioner(step) if step.recall);
        if self.flow.steps().iter().any(recalls) {
            let recallable = &mut self.state.recallable;
            recallable.push(text);
            recallable.drain(..recallable.len().saturating_sub(limits::TASK_HISTORY));
        }
    }

    /// The value of a reference to a field as a summary shows it, or else the value itself.
    pub(super) fn display(&self, reference: &Reference) -> Value {
        let (value, (step, name)) = (self.state.lookup(reference), reference.head());
        let entry = self.state.journal.entries.iter().rfind(|entry| entry.visit.step == step);
        let fields = entry.map(|entry| entry.fields(self.flow)).unwrap_or_default();
        match fields.iter().find(|field| field.name == name) {
            Some(field) if !value.is_null() => wording::display(&self.flow.messages, field, &value).into(),
            _ => value,
        }
    }

    /// Leaves the waiting questioner for an earlier one.
    pub(super) fn go_back(&mut self, departure: Departure) -> Result<StepResult, StepError> {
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
