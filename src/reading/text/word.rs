//! A word: a run of the reply that the word lists know as one thing, or that they do not know.

use smol_str::SmolStr;

use super::{
    Class::{self, *},
    Senses, Span,
};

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

#[derive(Debug, Clone)]
pub struct Word {
    /// Where it starts in the text, in bytes.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
    pub shape: Shape,
    /// Whether it follows the previous word with no space.
    pub glued: bool,
    /// Its folded spelling, which its plural and its synonyms share.
    pub key: SmolStr,
    /// The spelling that its other inflections share too: loose enough for an echo, too loose for a choice.
    pub root: SmolStr,
    pub senses: &'static Senses,
}

/// Classes that count only within a pattern of their own. Elsewhere such a word is as unknown as any other.
const OCCASIONAL: &[Class] = &[
    Term,
    Skip,
    Indifferent,
    Back,
    Human,
    Anyone,
    Talk,
    Help,
    Pause,
    Remove,
    Unavailable,
    Unreal,
    Moves,
    NameLead,
    Describes,
    Birth,
    Dwells,
    OutOf,
    Rating,
    Limit,
    Calendar,
    Magnitude,
    Companion,
    Several,
    Excess,
    Extreme,
    Particle,
    Extension,
    More,
    Enough,
];

static EDGE: Word = Word {
    start: 0,
    end: 0,
    shape: Shape::Edge,
    glued: false,
    key: SmolStr::new_static(""),
    root: SmolStr::new_static(""),
    senses: &Senses::NONE,
};

/// Adds a word's key to the text by which a phrase is looked up.
pub fn extend_phrase(phrase: &mut String, word: &Word) {
    phrase.extend((!phrase.is_empty()).then_some(' '));
    phrase.push_str(&word.key);
}

/// Words in a row. Past either end lies the edge, so that looking around needs no checks.
pub trait Run {
    fn at(&self, index: usize) -> &Word;
    fn before(&self, index: usize) -> &Word;
    /// The words from `start` up to `end`, or none if those are the wrong way round.
    fn part(&self, start: usize, end: usize) -> &[Word];
    fn of(&self, span: Span) -> &[Word];
    /// The index of the first word in any of `classes`.
    fn find(&self, classes: &[Class]) -> Option<usize>;
    fn has(&self, classes: &[Class]) -> bool;
    /// Whether every word is in one of `classes`.
    fn is_only(&self, classes: &[Class]) -> bool;
    /// The first index from `index` on whose word is in none of `classes`.
    fn skip(&self, index: usize, classes: &[Class]) -> usize;
    /// The same, going back: where the words of `classes` before `index` begin.
    fn skip_back(&self, index: usize, classes: &[Class]) -> usize;
}

impl Run for [Word] {
    fn at(&self, index: usize) -> &Word {
        self.get(index).unwrap_or(&EDGE)
    }

    fn before(&self, index: usize) -> &Word {
        self.get(index.wrapping_sub(1)).unwrap_or(&EDGE)
    }

    fn part(&self, start: usize, end: usize) -> &[Word] {
        self.get(start..end).unwrap_or_default()
    }

    fn of(&self, span: Span) -> &[Word] {
        self.part(span.start, span.end)
    }

    fn find(&self, classes: &[Class]) -> Option<usize> {
        self.iter().position(|word| word.is_any(classes))
    }

    fn has(&self, classes: &[Class]) -> bool {
        self.iter().any(|word| word.is_any(classes))
    }

    fn is_only(&self, classes: &[Class]) -> bool {
        self.skip(0, classes) == self.len()
    }

    fn skip(&self, mut index: usize, classes: &[Class]) -> usize {
        while self.at(index).is_any(classes) {
            index += 1;
        }
        index
    }

    fn skip_back(&self, mut index: usize, classes: &[Class]) -> usize {
        while self.before(index).is_any(classes) {
            index -= 1;
        }
        index
    }
}

impl Word {
    pub fn is(&self, class: Class) -> bool {
        self.senses.has(class)
    }

    pub fn is_any(&self, classes: &[Class]) -> bool {
        classes.iter().any(|class| self.senses.has(*class))
    }

    /// The value and the number of its digits, if it has at most nine.
    pub fn digits(&self) -> Option<(u32, u32)> {
        match self.shape {
            Shape::Digits { value, count: count @ ..=9 } => Some((value as u32, count)),
            _ => None,
        }
    }

    /// The number that it is by itself.
    pub fn small_number(&self) -> Option<u32> {
        self.digits().map(|(value, _)| value).or(self.number())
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
        matches!(self.shape, Shape::Sign(_)) && self.is_any(&[Break, Neutral])
    }

    /// Whether it is a word whose meaning the word lists do not give.
    pub fn is_unknown(&self) -> bool {
        matches!(self.shape, Shape::Letters | Shape::Ideographs)
            && (self.is(Term) || self.senses.iter().all(|sense| OCCASIONAL.contains(&sense.class())))
    }

    /// Whether it is grammar or politeness, and so names nothing.
    pub fn is_slight(&self) -> bool {
        self.is_any(&[Neutral, Polite, Break])
    }

    /// Whether it ends a clause, or opens another.
    pub fn is_joint(&self) -> bool {
        self.is_any(&[Break, And, But, Because])
    }

    /// Whether it is a unit of measure or of time.
    pub fn is_unit(&self) -> bool {
        self.is_any(&[Duration, Unit])
    }

    /// Whether it is a unit of money.
    pub fn is_currency(&self) -> bool {
        self.is(Money) && self.is(Unit)
    }

    /// Whether a number before it would be counting it.
    pub fn is_countable(&self) -> bool {
        self.is_unknown() || self.is_unit() || self.is_any(&[Noun, Person, Seat, Counter, Rating])
    }
}
