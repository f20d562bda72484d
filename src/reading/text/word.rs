//! A word: a run of the reply that the word lists know as one thing, or that they do not know.

use super::Class::{self, *};

/// One of a word's classes, with its number there.
pub type Sense = (Class, i32);

/// What a word is written with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Letters,
    /// The value stops growing at `u64::MAX`.
    Digits {
        value: u64,
        count: u32,
    },
    /// Characters of a script that puts no spaces between its words.
    Ideographs,
    Sign(char),
    /// What lies before the first word and after the last.
    Edge,
}

#[derive(Debug, Clone, Copy)]
pub struct Word {
    /// Where it starts in the text, in bytes.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
    pub shape: Shape,
    /// Whether it follows the previous word with no space.
    pub glued: bool,
    /// The same for its plural and its synonyms.
    pub key: u64,
    /// The same for its other inflections too: loose enough for an echo, too loose for a choice.
    pub root: u64,
    pub senses: &'static [Sense],
}

static EDGE: Word = Word { start: 0, end: 0, shape: Shape::Edge, glued: false, key: 0, root: 0, senses: &[] };

/// The word at `index`, or the edge, so that looking around needs no checks.
pub fn word_at(words: &[Word], index: usize) -> &Word {
    words.get(index).unwrap_or(&EDGE)
}

impl Word {
    /// Its number in `class`, if it is in that class.
    pub fn get(&self, class: Class) -> Option<i32> {
        self.senses.iter().find(|sense| sense.0 == class).map(|sense| sense.1)
    }

    pub fn is(&self, class: Class) -> bool {
        self.get(class).is_some()
    }

    pub fn is_any(&self, classes: &[Class]) -> bool {
        self.mask(classes) != 0
    }

    /// One bit for each of at most 32 classes, set if the word is in it.
    pub fn mask(&self, classes: &[Class]) -> u32 {
        let mut mask = 0;
        for (class, _) in self.senses {
            if let Some(place) = classes.iter().position(|listed| listed == class) {
                mask |= 1 << place;
            }
        }
        mask
    }

    /// The value and the number of its digits, if it has at most nine.
    pub fn digits(&self) -> Option<(u32, u32)> {
        match self.shape {
            Shape::Digits { value, count: count @ ..=9 } => Some((value as u32, count)),
            _ => None,
        }
    }

    pub fn is_digits(&self) -> bool {
        matches!(self.shape, Shape::Digits { .. })
    }

    pub fn is_numeral(&self) -> bool {
        self.is_digits() || self.is_any(&[Number, Scale])
    }

    /// Whether it is made of letters or digits, which run together into codes.
    pub fn is_alphanumeric(&self) -> bool {
        self.shape == Shape::Letters || self.is_digits()
    }

    /// Whether it is one of the ASCII `signs`.
    pub fn is_sign(&self, signs: &[u8]) -> bool {
        matches!(self.shape, Shape::Sign(sign) if signs.iter().any(|listed| char::from(*listed) == sign))
    }

    /// Whether it is a sign that means nothing by itself.
    pub fn is_punctuation(&self) -> bool {
        matches!(self.shape, Shape::Sign(_)) && self.is_any(&[Break, Light])
    }

    /// Whether it is a word whose meaning the word lists do not give.
    pub fn is_unknown(&self) -> bool {
        matches!(self.shape, Shape::Letters | Shape::Ideographs) && (self.senses.is_empty() || self.is(Term))
    }

    /// Whether it is grammar or politeness, and so names nothing.
    pub fn is_slight(&self) -> bool {
        self.is_any(&[Light, Polite, Break])
    }

    /// Whether it is a unit of measure or of time.
    pub fn is_unit(&self) -> bool {
        self.is(Duration) || [Money, Weight, Distance, Age].iter().any(|class| self.get(*class) == Some(1))
    }

    /// Whether a number before it would be counting it.
    pub fn is_countable(&self) -> bool {
        self.is_unknown() || self.is_unit() || self.is_any(&[Noun, Person, Seat, Counter])
    }
}
