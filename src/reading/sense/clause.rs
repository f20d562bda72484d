//! The clauses of a reply. A negation reaches to the end of its own, and no further.

use crate::reading::text::{
    Class::{self, *},
    Run, Word,
};

/// What opens a clause, and belongs to it.
const JOINTS: &[Class] = &[Break, And, But];

/// Where the clause that starts at `start` ends.
pub fn clause_end(words: &[Word], start: usize) -> usize {
    words.part(start + 1, words.len()).find(JOINTS).map_or(words.len(), |distance| start + 1 + distance)
}

/// Whether every word from `start` on only joins or softens, is in one of `classes`, or passes `test`.
pub fn has_only(clause: &[Word], start: usize, classes: &[Class], test: &dyn Fn(usize) -> bool) -> bool {
    (start..clause.len()).all(|at| {
        let word = clause.at(at);
        word.is_any(&[Light, Polite, Break, And, But]) || word.is_any(classes) || test(at)
    })
}
