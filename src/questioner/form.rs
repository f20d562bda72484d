//! A questioner step, prepared for one run of it.

use std::sync::Arc;

use super::{Origin, lists::List};
use crate::{
    Result,
    flow::{FaqEntry, Field, Flow, Questioner},
    json::{Map, Value},
    language::Locale,
    reading::{Command, FieldId, Reader, fold},
};

/// The step's settings, its fields with their references resolved, and a reader for them. It is not
/// stored: a restored conversation prepares it again.
///
/// A [`FieldId`] counts through the step's own fields, and then through the earlier answers.
#[derive(Debug)]
pub(crate) struct Form {
    pub step: Arc<Questioner>,
    /// Its own fields.
    pub fields: Arc<[Field]>,
    pub surroundings: Surroundings,
    pub faq: Vec<FaqEntry>,
    /// Whether the flow has somebody to hand over to.
    pub has_handoff: bool,
    /// Whether a branch right after the step reads its `STATUS`.
    pub is_status_read: bool,
    /// Whether such a branch asks in any way how the step went, and so handles a bad ending.
    pub is_taken_over: bool,
    /// Whether the flow keeps results, so that an unfinished one can be sent.
    pub keeps_results: bool,
    /// The folded labels of the actions `stop` and `send`, which a visitor may type.
    pub(super) ways_out: [(String, Command); 2],
    /// The folded labels of the other buttons. They stand in for the words that a language without a reader lacks.
    pub(super) buttons: Vec<(String, Command)>,
    /// The flow's lists, whose items are the passes of a `repeat`.
    pub(super) lists: Vec<List>,
    pub locale: Locale,
    pub reader: Reader,
}

/// What a step knows of the run around it.
#[derive(Debug, Default)]
pub(crate) struct Surroundings {
    /// The fields of the questioners that have ended, the latest answer last.
    pub earlier: Vec<Earlier>,
    /// Whether an earlier step can be reopened.
    pub can_go_back: bool,
}

/// A field of an earlier step.
#[derive(Debug, Clone)]
pub(crate) struct Earlier {
    /// The run's name for the pass through that step.
    pub step: String,
    /// Which pass it is, from 1, if the step has had several.
    pub pass: Option<usize>,
    /// The values of the references in that step's rules.
    pub refs: Arc<Map>,
    /// The field, with its references resolved.
    pub field: Field,
    /// Its value, or `null`.
    pub value: Value,
    /// Who found the value.
    pub origin: Option<Origin>,
    /// Whether it can still be changed.
    pub is_open: bool,
}

impl Earlier {
    /// The values of some answers, by name.
    pub(super) fn values<'a>(answers: impl Iterator<Item = &'a Self>) -> Map {
        let given = answers.filter(|earlier| !earlier.value.is_null());
        given.map(|earlier| (earlier.field.name.clone(), earlier.value.clone())).collect()
    }

    /// Whether the visitor gave it.
    pub(super) fn was_answered(&self) -> bool {
        matches!(self.origin, Some(Origin::Browser | Origin::Model))
    }

    /// Its field, under a label that tells it from the other passes.
    pub fn numbered_field(&self) -> Field {
        let mut field = self.field.clone();
        field.label.extend(self.pass.map(|pass| format!(" ({pass})")));
        field
    }
}

impl Form {
    pub fn new(
        step: &Arc<Questioner>,
        flow: &Flow,
        refs: &Map,
        mut surroundings: Surroundings,
    ) -> Result<Self> {
        let fields = step.resolve(refs)?;
        let earlier = surroundings.earlier.iter().map(|earlier| &earlier.field);
        let all = fields.iter().chain(earlier).cloned().collect();
        // While a list's second item is asked for, the first needs its number too.
        for earlier in &mut surroundings.earlier {
            let is_asked_again = fields.iter().any(|field| field.label == earlier.field.label);
            let pass = earlier.step.split_once('.').and_then(|(_, pass)| pass.parse().ok());
            earlier.pass = earlier.pass.or(pass.filter(|_| is_asked_again && earlier.is_open));
        }
        // The reader has the plain labels, since a number in one would be taken for a value.
        surroundings.earlier.iter_mut().for_each(|earlier| earlier.field = earlier.numbered_field());
        Ok(Self {
            step: Arc::clone(step),
            fields,
            surroundings,
            faq: flow.faq.clone(),
            has_handoff: flow.handoff.is_some(),
            is_status_read: false,
            is_taken_over: false,
            keeps_results: flow.results.is_some(),
            ways_out: [("stop", Command::Stop), ("send", Command::Send)]
                .map(|(key, command)| (fold(flow.messages.get(key)), command)),
            buttons: if flow.locale.language().reader.is_some() { Vec::new() } else { buttons(flow) },
            lists: List::all_in(flow),
            locale: flow.locale.clone(),
            reader: Reader::new(&flow.locale, all).with_faq(&flow.faq),
        })
    }

    /// Its own fields.
    pub fn own(&self) -> impl Iterator<Item = (FieldId, &Field)> {
        self.fields.iter().enumerate().map(|(index, field)| (FieldId(index), field))
    }

    /// The earlier steps' fields.
    pub fn all_earlier(&self) -> impl DoubleEndedIterator<Item = (FieldId, &Earlier)> {
        let first = self.fields.len();
        let earlier = self.surroundings.earlier.iter().enumerate();
        earlier.map(move |(index, earlier)| (FieldId(first + index), earlier))
    }

    /// A field of this step or of an earlier one.
    pub fn field(&self, id: FieldId) -> Option<&Field> {
        self.fields.get(id.0).or_else(|| Some(&self.earlier(id)?.field))
    }

    pub fn earlier(&self, id: FieldId) -> Option<&Earlier> {
        self.surroundings.earlier.get(id.0.checked_sub(self.fields.len())?)
    }

    /// A name for a row of the summary that stays the same when the step is run again.
    pub(super) fn row_key(&self, id: FieldId) -> Option<String> {
        let step = self.earlier(id).map_or("", |earlier| &earlier.step);
        Some(format!("{step}.{}", self.field(id)?.name))
    }

    /// Its own field of this name.
    pub fn find(&self, name: &str) -> Option<FieldId> {
        self.own().find(|(_, field)| field.name == name).map(|(id, _)| id)
    }

    /// The values of one earlier step, by name.
    pub fn earlier_values(&self, step: &str) -> Map {
        Earlier::values(self.surroundings.earlier.iter().filter(|earlier| earlier.step == step))
    }

    /// Whether it has no fields, so that any reply is its answer.
    pub fn takes_any_reply(&self) -> bool {
        self.fields.is_empty() && !self.step.review
    }
}

fn buttons(flow: &Flow) -> Vec<(String, Command)> {
    use Command::{Back, Confirm, Deny, Handoff, Skip};
    [
        ("skip", Skip),
        ("back", Back),
        ("handoff", Handoff),
        ("confirm", Confirm),
        ("yes", Confirm),
        ("deny", Deny),
        ("no", Deny),
    ]
    .map(|(key, command)| (fold(flow.messages.get(key)), command))
    .into()
}
