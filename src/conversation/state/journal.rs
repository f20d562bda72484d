//! The journal: the questioners that have ended on the way to the present step, and how to go back to each.
//!
//! Going back takes the later entries out and undoes what the steps after them wrote. The conversation then goes
//! forward again, and each questioner that it meets starts from the answers that were kept for it.

use serde::{Deserialize, Serialize};

use super::{
    State,
    position::{Position, Visit},
};
use crate::{
    flow::Flow,
    json::{self, Map, Value},
    questioner::Progress,
};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Journal {
    /// The oldest first.
    pub entries: Vec<Entry>,
    /// The questioners that the conversation has gone back past, and has not met again.
    kept: Vec<Kept>,
    /// The messages that it has gone back past.
    kept_messages: Vec<SaidMessage>,
}

/// A questioner that has ended.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    pub visit: Visit,
    pub progress: Progress,
    pub output: Map,
    /// The wall-clock time at which it ended.
    pub ended_at: String,
    /// There is none once something has been done that cannot be done again. Its answers are then closed.
    undo: Option<Undo>,
}

/// What it takes to put the conversation back at an entry's step, from the next entry's.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Undo {
    position: Position,
    /// The outputs that have been written since, as they were before. `null` stands for none.
    outputs: Map,
    /// The same for the memory.
    memory: Map,
    messages: Vec<SaidMessage>,
}

/// How a questioner stood when the conversation went back past it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Kept {
    visit: Visit,
    pub progress: Progress,
    /// The visitor's changes to its answers.
    pub changes: Map,
}

/// What a `say` step said.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct SaidMessage {
    visit: Visit,
    fingerprint: String,
}

impl Entry {
    /// Whether its answers can still be changed.
    pub fn is_open(&self) -> bool {
        self.undo.is_some()
    }
}

impl Journal {
    pub fn add(
        &mut self,
        visit: Visit,
        progress: Progress,
        output: Map,
        ended_at: String,
        position: Position,
    ) {
        let undo = Undo { position, outputs: Map::new(), memory: Map::new(), messages: Vec::new() };
        self.entries.push(Entry { visit, progress, output, ended_at, undo: Some(undo) });
    }

    /// Closes every answer so far, since a tool or an agent is about to act on them.
    #[cfg(feature = "full")]
    pub fn close(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.undo = None);
    }

    /// What a turn calls an entry's step: its id, and in a repeat which time it is, as in `child.2`.
    pub fn name(&self, index: usize) -> String {
        let visit = &self.entries[index].visit;
        if visit.items.is_empty() {
            visit.step.clone()
        } else {
            format!("{}.{}", visit.step, self.pass(index))
        }
    }

    /// Which time an entry's step ran, from 1.
    pub fn pass(&self, index: usize) -> usize {
        let step = &self.entries[index].visit.step;
        self.entries[..=index].iter().filter(|entry| entry.visit.step == *step).count()
    }

    /// The entry of this name. A bare id is the step's latest.
    pub fn find(&self, name: &str) -> Option<usize> {
        (0..self.entries.len())
            .rfind(|&index| self.entries[index].visit.step == name || self.name(index) == name)
    }

    /// The latest entry that the visitor had a part in, if it is open.
    pub fn last_open_answer(&self) -> Option<usize> {
        self.entries.iter().rposition(|entry| entry.is_open() && entry.progress.reply.is_some())
    }

    /// Whether the conversation has gone back from a review, or from beyond one.
    pub fn leads_to_review(&self, flow: &Flow) -> bool {
        self.kept.iter().any(|kept| flow.questioner(&kept.visit.step).is_some_and(|step| step.review))
    }

    /// Keeps the answers of the step that the visitor is leaving.
    pub fn keep(&mut self, visit: Visit, progress: Progress) {
        self.kept.insert(0, Kept { visit, progress, changes: Map::new() });
    }

    /// The answers that were kept for a visit, which the conversation has now reached.
    pub fn take_kept(&mut self, visit: &Visit) -> Option<Kept> {
        let index = self.kept.iter().position(|kept| kept.visit == *visit)?;
        Some(self.kept.remove(index))
    }

    /// Notes what a `say` step has to say, and tells whether the visitor has yet to read it.
    pub fn note_message(&mut self, visit: Visit, text: &str) -> bool {
        let fingerprint = json::fingerprint(&text.into());
        let before = self.kept_messages.iter().position(|said| said.visit == visit);
        let is_new = before.is_none_or(|index| self.kept_messages.remove(index).fingerprint != fingerprint);
        if let Some(undo) = self.undo() {
            undo.messages.push(SaidMessage { visit, fingerprint });
        }
        is_new
    }

    fn undo(&mut self) -> Option<&mut Undo> {
        self.entries.last_mut()?.undo.as_mut()
    }
}

impl State {
    /// Records a step's output.
    pub fn write_output(&mut self, step: &str, output: Map) {
        let before = self.outputs.insert(step.to_owned(), output.into());
        if let Some(undo) = self.journal.undo() {
            undo.outputs.entry(step).or_insert(before.unwrap_or_default());
        }
    }

    pub fn write_memory(&mut self, name: String, value: Value) {
        let before = self.memory.insert(name.clone(), value);
        if let Some(undo) = self.journal.undo() {
            undo.memory.entry(name).or_insert(before.unwrap_or_default());
        }
    }

    /// Puts the conversation back at the step of the open entry `index`. `changes` has the visitor's changes, by entry.
    pub fn go_back_to(&mut self, index: usize, changes: &[(usize, Map)]) {
        while self.journal.entries.len() > index
            && let Some(Entry { visit, progress, undo: Some(undo), .. }) = self.journal.entries.pop()
        {
            for (step, output) in undo.outputs {
                match output {
                    Value::Null => self.outputs.shift_remove(&step),
                    output => self.outputs.insert(step, output),
                };
            }
            self.memory.extend(undo.memory);
            self.position = undo.position;
            let journal = &mut self.journal;
            let changes = changes.iter().find(|(changed, _)| *changed == journal.entries.len());
            let changes = changes.map(|(_, values)| values.clone()).unwrap_or_default();
            journal.kept.insert(0, Kept { visit, progress, changes });
            journal.kept_messages.splice(..0, undo.messages);
        }
    }
}
