//! The values taken so far, and the words that they account for.

use crate::{
    json::{self, Value},
    moment::Moment,
    reading::{
        Reason,
        reply::{Reply, Target, moment_in},
    },
};

/// What became of a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// It has still to be accounted for.
    Free,
    Value,
    /// It looked like a value and is none, as an article is.
    Ignored,
}

pub struct Filled<'a> {
    pub values: Vec<(Target<'a>, Value)>,
    uses: Vec<Use>,
    last_measures: u32,
}

impl<'a> Filled<'a> {
    pub fn new(words: usize) -> Self {
        Self { values: Vec::new(), uses: vec![Use::Free; words], last_measures: 0 }
    }

    pub fn value_of(&self, field: usize) -> Option<&Value> {
        self.values.iter().find(|(target, _)| target.index == field).map(|(_, value)| value)
    }

    pub fn use_of(&self, at: usize) -> Use {
        self.uses.get(at).copied().unwrap_or(Use::Ignored)
    }

    pub fn mark(&mut self, start: usize, end: usize, used: Use) {
        self.uses.get_mut(start..end).unwrap_or_default().fill(used);
    }

    /// What the field that was last given a value holds.
    pub fn last_measures(&self) -> u32 {
        self.last_measures
    }

    /// Gives a field a value. A second one must be the same, the other half, or one more for a list.
    pub fn put(&mut self, reply: &Reply<'_>, target: Target<'a>, value: Value) -> Result<(), Reason> {
        self.last_measures = target.profile.measures;
        let Some((_, held)) = self.values.iter_mut().find(|(filled, _)| filled.index == target.index) else {
            // Whether the list is to be added to or replaced is for a model to say.
            if target.field.multiple && !target.asked && reply.known(&target).is_some() {
                return Err(Reason::Ambiguous);
            }
            let listed = target.field.multiple && !value.is_array();
            self.values.push((target, if listed { Value::Array(vec![value]) } else { value }));
            return Ok(());
        };
        let (old, new) = (moment_in(held), moment_in(&value));
        match held {
            Value::Array(_) if value.is_array() => return Err(Reason::Ambiguous),
            Value::Array(items) if !items.iter().any(|item| json::same(item, &value)) => items.push(value),
            Value::Array(_) => {}
            _ if json::same(held, &value) => {}
            _ if old.date.xor(new.date).is_some() && old.time.xor(new.time).is_some() => {
                *held = Moment { date: old.date.or(new.date), time: old.time.or(new.time) }.text().into();
            }
            _ => return Err(Reason::Ambiguous),
        }
        Ok(())
    }
}
