//! The answers of earlier steps, as a questioner or a result is told of them.

use std::sync::Arc;

use super::{Entry, State};
use crate::{
    flow::{Field, Flow, StepKind},
    questioner::{Earlier, Surroundings},
    reading::FieldId,
    rules,
};

impl Entry {
    /// Its step's fields, as they stood for it.
    pub fn fields(&self, flow: &Flow) -> Arc<[Field]> {
        let fields =
            flow.questioner(&self.visit.step).and_then(|step| step.resolve(&self.progress.refs).ok());
        fields.unwrap_or_default()
    }
}

impl State {
    /// What the questioner at the position knows of the conversation around it.
    pub fn surroundings(&self, flow: &Flow) -> Surroundings {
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
    pub fn answers_of(&self, flow: &Flow, index: usize) -> Vec<Earlier> {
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
    pub fn is_retried(&self, flow: &Flow, index: usize) -> bool {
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
