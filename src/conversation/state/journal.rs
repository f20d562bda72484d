//! The journal: the questioners that have ended on the way to the present step, and how to go back to each.
//!
//! Going back takes the later entries out and undoes what the steps after them wrote. The conversation then goes
//! forward again, and each questioner that it meets starts from the answers that were kept for it.
//!
//! An entry holds only what changed at its step, so that a list's snapshot grows in proportion to its length.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::{
    Entry, State,
    position::Visit,
    undo::{SaidMessage, Undo},
};
use crate::{
    flow::Flow,
    json::{self, Map},
    questioner::Progress,
};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Journal {
    /// The oldest first.
    entries: Vec<Entry>,
    /// The questioners that the conversation has gone back past, and has not met again.
    kept: VecDeque<Kept>,
    /// The messages that it has gone back past.
    kept_messages: VecDeque<SaidMessage>,
    /// The indexes of each step's entries.
    #[serde(skip)]
    by_step: BTreeMap<String, Vec<usize>>,
}

/// How a questioner stood when the conversation went back past it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Kept {
    visit: Visit,
    pub progress: Progress,
    /// The fingerprint of the step's inputs. Format 2 has the inputs themselves, in `progress`.
    #[serde(default)]
    inputs: Option<String>,
    /// The visitor's changes to its answers.
    pub changes: Map,
}

impl Kept {
    pub fn had_inputs(&self, inputs: &Map) -> bool {
        match &self.inputs {
            Some(fingerprint) => *fingerprint == json::fingerprint(&inputs.clone().into()),
            None => self.progress.inputs == *inputs,
        }
    }
}

impl Journal {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn add(&mut self, flow: &Flow, mut entry: Entry) {
        if let Some(previous) = self.latest(&entry.visit.step) {
            entry.share_refs_with(previous, &self.entries);
        }
        self.push(flow, entry).expect("a step that has run can be prepared again");
    }

    /// Rebuilds what is not stored. It gives `None` if the entries are not this flow's.
    pub fn prepare(&mut self, flow: &Flow) -> Option<()> {
        std::mem::take(&mut self.entries).into_iter().try_for_each(|entry| self.push(flow, entry))
    }

    fn push(&mut self, flow: &Flow, mut entry: Entry) -> Option<()> {
        entry.prepare(flow, &self.entries)?;
        self.by_step.entry(entry.visit.step.clone()).or_default().push(self.entries.len());
        self.entries.push(entry);
        Some(())
    }

    /// Closes every answer so far, since a tool or an agent is about to act on them.
    #[cfg(feature = "full")]
    pub fn close(&mut self) {
        self.entries.iter_mut().rev().map_while(|entry| entry.undo.take()).for_each(drop);
    }

    /// The indexes of a step's entries.
    pub fn visits(&self, step: &str) -> &[usize] {
        self.by_step.get(step).map_or(&[], Vec::as_slice)
    }

    /// The index of a step's latest entry.
    pub fn latest(&self, step: &str) -> Option<usize> {
        self.visits(step).last().copied()
    }

    pub fn is_latest(&self, index: usize) -> bool {
        self.latest(&self.entries[index].visit.step) == Some(index)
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
        self.visits(&self.entries[index].visit.step).partition_point(|visit| *visit <= index)
    }

    /// The entry of this name. A bare id is the step's latest.
    pub fn find(&self, name: &str) -> Option<usize> {
        let Some((step, pass)) = name.split_once('.') else { return self.latest(name) };
        self.visits(step).get(pass.parse::<usize>().ok()?.checked_sub(1)?).copied()
    }

    /// The entries whose answers can still be changed, the latest first.
    pub fn open_entries(&self) -> impl Iterator<Item = (usize, &Entry)> {
        self.entries.iter().enumerate().rev().take_while(|(_, entry)| entry.is_open())
    }

    /// The latest entry that the visitor had a part in, if it is open.
    pub fn last_open_answer(&self) -> Option<usize> {
        self.open_entries().find(|(_, entry)| entry.progress.reply.is_some()).map(|(index, _)| index)
    }

    /// Whether the conversation has gone back from a review, or from beyond one.
    pub fn leads_to_review(&self, flow: &Flow) -> bool {
        self.kept.iter().rev().any(|kept| flow.questioner(&kept.visit.step).is_some_and(|step| step.review))
    }

    /// Keeps the answers of the step that the visitor is leaving.
    pub fn keep(&mut self, visit: Visit, mut progress: Progress) {
        let inputs = Some(json::fingerprint(&std::mem::take(&mut progress.inputs).into()));
        progress.refs.clear();
        self.kept.push_front(Kept { visit, progress, inputs, changes: Map::new() });
    }

    /// The questioners that the conversation has gone back past, the earliest first.
    pub fn kept(&self) -> impl Iterator<Item = &Progress> {
        self.kept.iter().map(|kept| &kept.progress)
    }

    /// The answers that were kept for a visit, which the conversation has now reached.
    pub fn take_kept(&mut self, visit: &Visit) -> Option<Kept> {
        self.kept.remove(self.kept.iter().position(|kept| kept.visit == *visit)?)
    }

    /// Notes what a `say` step has to say, and tells whether the visitor has yet to read it.
    pub fn note_message(&mut self, visit: Visit, text: &str) -> bool {
        let message = SaidMessage { visit, fingerprint: json::fingerprint(&text.into()) };
        let place = self.kept_messages.iter().position(|said| said.visit == message.visit);
        let before = place.and_then(|place| self.kept_messages.remove(place));
        let is_new = before.is_none_or(|before| before.fingerprint != message.fingerprint);
        if let Some(undo) = self.undo() {
            undo.messages.push(message);
        }
        is_new
    }

    /// Lets the `say` steps speak again whose message was withdrawn before the visitor read it.
    pub fn forget_message(&mut self, text: &str) {
        let fingerprint = json::fingerprint(&text.into());
        self.kept_messages.retain(|said| said.fingerprint != fingerprint);
    }

    /// Where a write is noted, unless no answer is open.
    pub(super) fn undo(&mut self) -> Option<&mut Undo> {
        self.entries.last_mut()?.undo.as_mut()
    }
}

impl State {
    /// Puts the conversation back at the step of the open entry `index`. `changes` has the visitor's changes, by
    /// entry.
    pub fn go_back_to(&mut self, index: usize, mut changes: BTreeMap<usize, Map>) {
        self.in_view = None;
        for Entry { visit, progress, inputs, undo, .. } in
            self.journal.entries.split_off(index).into_iter().rev()
        {
            let mut undo = undo.expect("the entries after an open one are open");
            let journal = &mut self.journal;
            let index =
                journal.by_step.get_mut(&visit.step).and_then(Vec::pop).expect("each entry is indexed");
            let changes = changes.remove(&index).unwrap_or_default();
            journal.kept.push_front(Kept { visit, progress, inputs, changes });
            undo.messages.drain(..).rev().for_each(|message| journal.kept_messages.push_front(message));
            self.apply(undo);
        }
    }
}
