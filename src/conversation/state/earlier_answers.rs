//! The answers of earlier steps, as a questioner or a result is told of them.
//!
//! A review sees all of them. Any other step sees the latest ones and those that the reply mentions, so that the
//! cost of a reply does not grow with the conversation.

use std::sync::Arc;

use super::State;
use crate::{
    Result,
    flow::Flow,
    language::fold::fold,
    questioner::{Earlier, Form, Progress, Surroundings},
    reading::FieldId,
    rules,
};

/// How many of the latest entries of the journal a step always sees.
const LATEST: usize = 20;
/// How many older entries a reply can bring into view by mentioning them.
const MENTIONED: usize = 40;

impl State {
    /// Prepares a questioner. One that has ended is told of no other step.
    pub fn form_for(&self, flow: &Flow, progress: &Progress) -> Result<Form> {
        let step = flow.questioner(&progress.step).expect("the progress is that of one of the flow's steps");
        let surroundings =
            if progress.status().is_none() { self.surroundings(flow) } else { Surroundings::default() };
        let mut form = Form::new(step, flow, &progress.refs, surroundings)?;
        (form.is_status_read, form.is_taken_over) =
            (self.position.is_status_read(flow), self.position.is_taken_over(flow));
        Ok(form)
    }

    /// What the questioner at the position knows of the conversation around it.
    fn surroundings(&self, flow: &Flow) -> Surroundings {
        let in_view = self.in_view.clone().unwrap_or_else(|| self.relevant_entries(flow).collect());
        Surroundings {
            earlier: in_view.into_iter().flat_map(|index| self.answers_of(flow, index)).collect(),
            can_go_back: self.journal.last_open_answer().is_some(),
        }
    }

    /// The indexes of the entries that a step other than a review sees while it reads `reply`, the oldest first.
    pub fn entries_for(&self, flow: &Flow, reply: &str) -> Vec<usize> {
        let mut indexes: Vec<usize> = self.relevant_entries(flow).rev().take(LATEST).collect();
        if let Some(&oldest) = indexes.get(LATEST - 1).filter(|_| !reply.is_empty()) {
            for index in self.mentioned_entries(flow, reply, oldest) {
                indexes.insert(indexes.partition_point(|later| *later > index), index);
            }
        }
        indexes.reverse();
        indexes
    }

    /// The entries before `end` that a reply may be about.
    fn mentioned_entries(&self, flow: &Flow, reply: &str, end: usize) -> Vec<usize> {
        let reply = fold(reply);
        let numbers: Vec<usize> =
            reply.split(|letter: char| !letter.is_ascii_digit()).filter_map(|run| run.parse().ok()).collect();
        let (mut named, mut by_value, mut by_label) = (Vec::new(), Vec::new(), Vec::new());
        for (index, entry) in self.journal.entries()[..end].iter().enumerate() {
            if entry.has_value_in(&reply) {
                by_value.push(index);
            }
            if entry.has_label_in(&reply) {
                let is_named = self.journal.is_latest(index) || numbers.contains(&self.journal.pass(index));
                if is_named { &mut named } else { &mut by_label }.push(index);
            }
        }
        // A pass that is named in words, as in "the second child", is one of the first.
        let mut mentioned = Vec::new();
        for index in named.into_iter().chain(by_value.into_iter().take(MENTIONED / 2)).chain(by_label) {
            if mentioned.len() < MENTIONED && self.is_relevant(flow, index) && !mentioned.contains(&index) {
                mentioned.push(index);
            }
        }
        mentioned
    }

    fn relevant_entries(&self, flow: &Flow) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.journal.entries().len()).filter(move |index| self.is_relevant(flow, *index))
    }

    /// A closed answer is only there to be recognised, and its step's latest is enough for that.
    fn is_relevant(&self, flow: &Flow, index: usize) -> bool {
        self.journal.is_latest(index)
            || (self.journal.entries()[index].is_open() && !self.is_retried(flow, index))
    }

    /// The answers of one entry of the journal, without the fields whose `when` did not hold.
    pub fn answers_of(&self, flow: &Flow, index: usize) -> Vec<Earlier> {
        let entry = &self.journal.entries()[index];
        let (step, pass) = (self.journal.name(index), self.journal.pass(index));
        let is_one_of_several = (pass > 1 || !self.journal.is_latest(index))
            && !flow.outline().attempts.contains(&entry.visit.step);
        let applicable = rules::applicable(&entry.fields, &entry.output);
        let mut answers = Vec::new();
        for (id, field) in entry.fields.iter().enumerate().filter(|(id, _)| applicable[*id]) {
            let value = entry.output.get(&field.name).cloned().unwrap_or_default();
            answers.push(Earlier {
                step: step.clone(),
                pass: is_one_of_several.then_some(pass),
                refs: Arc::clone(&entry.refs),
                field: field.clone(),
                origin: entry.progress.origin(FieldId(id), &value),
                value,
                is_open: entry.is_open(),
            });
        }
        answers
    }

    /// Whether a later pass has taken the place of an entry's answers.
    pub fn is_retried(&self, flow: &Flow, index: usize) -> bool {
        !self.journal.is_latest(index)
            && flow.outline().attempts.contains(&self.journal.entries()[index].visit.step)
    }
}
