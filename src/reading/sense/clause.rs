//! The clauses of a reply. A negation reaches to the end of its own, and no further.

use crate::reading::{
    filling::{Filled, Use},
    reply::Reply,
    text::{
        Class::{self, *},
        Word,
    },
};

/// A word that is no part of a value, with its place in the reply.
pub type Placed = (usize, Word);

#[derive(Default)]
pub struct Clause {
    /// Its free words, with the "and", "but" or comma that opens it.
    pub words: Vec<Placed>,
    /// The places of the first and the last word of its values.
    pub values: Option<(usize, usize)>,
}

impl Clause {
    pub fn all_of(reply: &Reply<'_>, filled: &Filled<'_>) -> Vec<Self> {
        let (mut clauses, mut clause) = (Vec::new(), Self::default());
        for (at, word) in reply.words.iter().enumerate() {
            match filled.use_of(at) {
                Use::Free if word.is_any(&[Break, And, But]) => {
                    clauses.push(std::mem::take(&mut clause));
                    clause.words.push((at, *word));
                }
                Use::Free => clause.words.push((at, *word)),
                Use::Value => clause.values = Some((clause.values.map_or(at, |(first, _)| first), at)),
                Use::Ignored => {}
            }
        }
        clauses.push(clause);
        clauses
    }

    /// The place of the first free word in any of `classes`.
    pub fn find(&self, classes: &[Class]) -> Option<usize> {
        self.words.iter().find(|(_, word)| word.is_any(classes)).map(|(at, _)| *at)
    }

    pub fn has(&self, classes: &[Class]) -> bool {
        self.find(classes).is_some()
    }

    /// Whether every free word passes `test` or only joins or softens.
    pub fn is_only(&self, test: &dyn Fn(usize, &Word) -> bool) -> bool {
        self.words.iter().all(|(at, word)| word.is_any(&[Polite, Break, And, But]) || test(*at, word))
    }
}
