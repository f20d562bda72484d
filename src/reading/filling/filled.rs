//! The values taken so far, and the words that are left.

use crate::{
    json::Value,
    moment::Moment,
    reading::{
        Reason,
        found::Found,
        reply::{Reply, Target},
        text::{
            Class::{self, *},
            Word,
        },
    },
};

pub struct Filled<'a> {
    pub reply: &'a Reply<'a>,
    /// A `multiple` field is here once for each of its choices.
    pub values: Vec<(&'a Target<'a>, Found)>,
    /// The reply's words, each in its place. Those of a value have become `Taken`.
    pub rest: Vec<Word>,
}

impl<'a> Filled<'a> {
    pub fn new(reply: &'a Reply<'a>) -> Self {
        Self { reply, values: Vec::new(), rest: reply.words.clone() }
    }

    #[inline(never)]
    pub fn value_of(&self, target: &Target<'_>) -> Option<Found> {
        self.values.iter().find(|(filled, _)| filled.index == target.index).map(|(_, value)| *value)
    }

    pub fn has(&self, target: &Target<'_>) -> bool {
        self.value_of(target).is_some()
    }

    /// Whether a field is asked for and still has no value.
    pub fn awaits(&self, target: &Target<'_>) -> bool {
        target.asked && !self.has(target)
    }

    /// Marks words as those of a value.
    pub fn take(&mut self, start: usize, end: usize) {
        self.reclass(start, end, &[(Taken, 0)]);
    }

    /// Marks words that looked like a value and mean nothing, as an article does.
    pub fn ignore(&mut self, start: usize, end: usize) {
        self.reclass(start, end, &[(Light, 0)]);
    }

    /// Marks words that are no value, but that a negation could be about: "not now".
    pub fn pass_over(&mut self, start: usize, end: usize) {
        self.reclass(start, end, &[(Filler, 0)]);
    }

    fn reclass(&mut self, start: usize, end: usize, senses: &'static [(Class, i32)]) {
        for word in self.rest.get_mut(start..end).unwrap_or_default() {
            (word.root, word.senses) = (0, senses);
        }
    }

    /// Gives a field a value. A second one must be the same, the other half, or one more for a list.
    pub fn put(&mut self, target: &'a Target<'a>, value: Found) -> Result<(), Reason> {
        let is_list = target.field.multiple;
        // Whether a list is to be added to or replaced is for a model to say.
        if is_list && !target.asked && target.known.is_some() {
            return Err(Reason::Ambiguous);
        }
        let held = self
            .values
            .iter_mut()
            .find(|(filled, held)| filled.index == target.index && (!is_list || *held == value));
        match (held, value) {
            (None, Found::EveryChoice) => {
                (0..target.field.choices().len())
                    .for_each(|index| self.values.push((target, Found::Choice(index))));
            }
            (None, _) => self.values.push((target, value)),
            (Some((_, Found::Moment(old))), Found::Moment(new)) if agree(*old, new) => {
                *old = Moment { date: old.date.or(new.date), time: old.time.or(new.time) };
            }
            // "2 and 2" may be four.
            (Some((_, held)), _) if *held == value && !matches!(value, Found::Number(_)) => {}
            _ => return Err(Reason::Ambiguous),
        }
        Ok(())
    }

    /// The values as JSON, by field index.
    pub fn output(&self) -> Vec<(usize, Value)> {
        let mut output: Vec<(usize, Value)> = Vec::new();
        for (target, found) in &self.values {
            let value = found.value(self.reply, target);
            match output.iter_mut().find(|(index, _)| *index == target.index) {
                Some((_, Value::Array(items))) => items.push(value),
                _ => output.push((target.index, target.wrap(value))),
            }
        }
        output
    }
}

fn agree(one: Moment, other: Moment) -> bool {
    one.date.or(other.date) == other.date.or(one.date) && one.time.or(other.time) == other.time.or(one.time)
}
