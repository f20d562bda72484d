//! A place among the words, for the small parsers that read values.

use super::Grammar;
use crate::{
    language::DateOrder,
    reading::text::{Class, Lexicon, Run, Word},
};

/// All that the parsers need of a locale.
#[derive(Debug, Clone, Copy)]
pub struct Parsers {
    pub lexicon: &'static Lexicon,
    pub grammar: &'static dyn Grammar,
    pub date_order: DateOrder,
    pub decimal_mark: Option<char>,
}

impl Parsers {
    pub fn cursor(self, words: &[Word], at: usize) -> Cursor<'_> {
        Cursor { words, at, decimal_mark: self.decimal_mark, grammar: self.grammar }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Cursor<'a> {
    pub words: &'a [Word],
    /// The index of the next word.
    pub at: usize,
    pub decimal_mark: Option<char>,
    pub grammar: &'static dyn Grammar,
}

impl<'a> Cursor<'a> {
    /// The next word.
    pub fn peek(&self) -> &'a Word {
        self.words.at(self.at)
    }

    /// The word `distance` after the next one, or before it.
    pub fn look(&self, distance: isize) -> &'a Word {
        self.words.at(self.at.wrapping_add_signed(distance))
    }

    /// Steps over the next word.
    pub fn advance(&mut self) -> &'a Word {
        self.at += 1;
        self.look(-1)
    }

    /// Steps over the next word if it has a meaning of this kind, and gives that.
    pub fn eat<T>(&mut self, meaning: impl FnOnce(&Word) -> Option<T>) -> Option<T> {
        let meaning = meaning(self.peek())?;
        self.at += 1;
        Some(meaning)
    }

    /// Steps over the next word if it is in one of `classes`, and gives it.
    pub fn eat_word(&mut self, classes: &[Class]) -> Option<&'a Word> {
        self.peek().is_any(classes).then(|| self.advance())
    }

    /// Steps over the next word, and fails unless it is in `class`.
    pub fn expect(&mut self, class: Class) -> Option<()> {
        self.skip(class).then_some(())
    }

    /// Steps over the next word if `wanted` holds, and says whether it did.
    pub fn skip_if(&mut self, wanted: bool) -> bool {
        self.at += usize::from(wanted);
        wanted
    }

    /// Steps over the next word if it is in `class`, and says whether it did.
    pub fn skip(&mut self, class: Class) -> bool {
        self.skip_if(self.peek().is(class))
    }

    /// Whether one of `signs` comes next, with digits after it and no space on either side.
    pub fn joins_digits(&self, signs: &[u8]) -> bool {
        self.peek().is_sign(signs) && self.peek().glued && self.look(1).glued && self.look(1).is_digits()
    }

    /// Runs a parser, and moves only if it succeeds.
    pub fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let parsed = parse(self);
        if parsed.is_none() {
            self.at = start;
        }
        parsed
    }
}
