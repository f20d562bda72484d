//! One entry of the journal: a questioner that has ended.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    position::{Position, Visit},
    undo::Undo,
};
use crate::{
    flow::{Field, Flow},
    json::{self, Map},
    language::fold::fold,
    limits,
    questioner::Progress,
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    pub visit: Visit,
    /// Without its inputs, its question and its notices, and with only the references that are not shared.
    pub progress: Progress,
    /// The fingerprint of the step's inputs.
    #[serde(default)]
    pub(super) inputs: Option<String>,
    /// For each reference whose value is the same as at an earlier visit, the index of the entry that holds it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    shared_refs: BTreeMap<String, usize>,
    pub output: Map,
    /// The wall-clock time at which it ended.
    pub ended_at: String,
    /// How far the conversation had got by then.
    #[serde(default)]
    pub reached: Reached,
    /// There is none once something has been done that cannot be done again. Its answers are then closed.
    pub(super) undo: Option<Undo>,
    /// Its step's fields, as they stood for it.
    #[serde(skip)]
    pub fields: Arc<[Field]>,
    /// The values of the references in their rules, without those that are too large for a model's task.
    #[serde(skip)]
    pub refs: Arc<Map>,
    /// The folded words of its labels.
    #[serde(skip)]
    label_words: Arc<[String]>,
    /// The folded words of its text values and chosen labels.
    #[serde(skip)]
    value_words: Arc<[String]>,
}

/// The length of a conversation at one time.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Reached {
    /// The messages in the transcript.
    pub messages: usize,
    /// The visitor's messages, refused ones too.
    pub replies: u32,
}

impl Entry {
    pub fn new(
        flow: &Flow,
        position: &Position,
        mut progress: Progress,
        output: Map,
        ended_at: String,
        reached: Reached,
    ) -> Self {
        let inputs = Some(json::fingerprint(&std::mem::take(&mut progress.inputs).into()));
        progress.question.clear();
        progress.notices.clear();
        Self {
            visit: position.visit(flow),
            progress,
            inputs,
            shared_refs: BTreeMap::new(),
            output,
            ended_at,
            reached,
            undo: Some(Undo::at(position)),
            fields: Arc::default(),
            refs: Arc::default(),
            label_words: Arc::default(),
            value_words: Arc::default(),
        }
    }

    /// Whether its answers can still be changed.
    pub fn is_open(&self) -> bool {
        self.undo.is_some()
    }

    /// Whether a folded reply has a word of one of its labels.
    pub fn has_label_in(&self, reply: &str) -> bool {
        self.label_words.iter().any(|word| reply.contains(word))
    }

    /// Whether a folded reply has a word of one of its values.
    pub fn has_value_in(&self, reply: &str) -> bool {
        self.value_words.iter().any(|word| reply.contains(word))
    }

    /// Drops the values of the references that are the same as at the step's `previous` visit.
    pub(super) fn share_refs_with(&mut self, previous: usize, entries: &[Self]) {
        self.progress.refs.retain(|reference, value| {
            let holder = entries[previous].shared_refs.get(reference).copied().unwrap_or(previous);
            let is_shared = entries[holder].progress.refs.get(reference) == Some(value);
            self.shared_refs.extend(is_shared.then(|| (reference.clone(), holder)));
            !is_shared
        });
    }

    /// Works out what is not stored. It gives `None` if the entry does not fit the flow and the `earlier` entries.
    pub(super) fn prepare(&mut self, flow: &Flow, earlier: &[Self]) -> Option<()> {
        let step = flow.questioner(&self.visit.step)?;
        if !self.is_open() && earlier.last().is_some_and(Self::is_open) {
            return None;
        }
        let fields = step.fields.iter().enumerate().map(|(place, field)| self.resolve(field, place, earlier));
        self.fields = if step.fields.iter().all(|field| field.references().next().is_none()) {
            Arc::clone(&step.fields)
        } else {
            fields.collect::<Option<_>>()?
        };
        let mut refs = self.progress.refs.clone();
        refs.retain(|_, value| json::size(value) <= limits::TASK_PART_BYTES);
        for (reference, holder) in &self.shared_refs {
            refs.extend(
                earlier.get(*holder)?.refs.get(reference).map(|value| (reference.clone(), value.clone())),
            );
        }
        self.refs = refs.into();
        self.label_words = self.fields.iter().flat_map(|field| words(&field.label)).collect();
        self.value_words = self.fields.iter().flat_map(|field| self.words_of_value(field)).collect();
        Some(())
    }

    /// A field with its references resolved. A long list of choices is shared with the visit that first had it.
    fn resolve(&self, field: &Field, place: usize, earlier: &[Self]) -> Option<Field> {
        let holder = |text: &str| self.shared_refs.get(text).and_then(|holder| earlier.get(*holder));
        let shared_choices = field.choices_ref().and_then(|choices| holder(choices.text()));
        let field = match shared_choices {
            Some(holder) => &field.with_choices_of(holder.fields.get(place)?),
            None => field,
        };
        let mut refs = Map::new();
        for reference in field.references().map(|reference| reference.text()) {
            let value = holder(reference).unwrap_or(self).progress.refs.get(reference);
            refs.extend(value.map(|value| (reference.to_owned(), value.clone())));
        }
        field.resolve(&refs).ok()
    }

    fn words_of_value(&self, field: &Field) -> Vec<String> {
        let values = self.output.get(&field.name).filter(|_| !field.sensitive).map_or(&[][..], json::items);
        let name = |value: &json::Value| match field.choices().iter().find(|choice| choice.value == *value) {
            Some(choice) => Some(words(&choice.label)),
            None => value.as_str().filter(|_| !field.kind.is_moment()).map(words),
        };
        values.iter().filter_map(name).flatten().collect()
    }
}

/// The first words of a text, folded. Those of under three bytes would be found in any reply.
fn words(text: &str) -> Vec<String> {
    const MOST: usize = 6;
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| word.len() >= 3).take(MOST).map(fold).collect()
}
