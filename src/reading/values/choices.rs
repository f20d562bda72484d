//! Finding a field's choices among the words, in a time that does not depend on how many there are.

use crate::{
    flow::{Choice, Field},
    json::{self, Value},
    reading::text::{Class::*, Lexicon, Run, Shape, Table, Word, fold, mix},
};

/// In a longer list, a part of a label is too likely to mean something else.
const MOST_SHORTENED: usize = 200;

/// What a run of words is to a list of choices.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Match {
    /// A label, a value or a synonym.
    Full(usize),
    /// A label without the words that it shares with others: "Lyon" for "Lyon office".
    Short(usize),
    /// A name of more than one choice.
    Several,
}

impl Match {
    /// The table's value for the mere beginning of a name.
    const BEGINNING: u32 = 0;

    fn pack(self) -> u32 {
        match self {
            Self::Several => 1,
            Self::Full(index) => 2 + 2 * index as u32,
            Self::Short(index) => 3 + 2 * index as u32,
        }
    }

    fn unpack(packed: u32) -> Option<Self> {
        let Some(named) = packed.checked_sub(2) else { return (packed == 1).then_some(Self::Several) };
        Some(if named % 2 == 0 { Self::Full(named as usize / 2) } else { Self::Short(named as usize / 2) })
    }
}

/// The names of one field's choices.
#[derive(Debug, Default)]
pub struct Choices {
    names: Table,
    /// Whether a label has a small number, which a bare "2" could be meant as.
    pub has_numbers: bool,
    /// The same for an ordinal.
    pub has_ordinals: bool,
}

impl Choices {
    /// Indexes the choices of a field whose label has the words `label`.
    pub fn new(field: &Field, label: &[Word], lexicon: &'static Lexicon) -> Self {
        let mut choices = Self::default();
        let listed = field.choices();
        let shortens = listed.len() <= MOST_SHORTENED;
        let (mut words, mut uses) = (Vec::new(), Table::default());
        for (index, choice) in listed.iter().enumerate() {
            let value = choice.value.as_str().filter(|value| *value != choice.label);
            let mut add = |name: &str| {
                cut_name(name, lexicon, &mut words);
                choices.add(&words, Match::Full(index));
            };
            choice.synonyms.iter().for_each(|synonym| add(synonym));
            value.into_iter().for_each(&mut add);
            add(&choice.label);
            choices.note_numbers(&words, listed.len());
            for word in words.iter().filter(|_| shortens) {
                uses.set(word.key, uses.get(word.key).unwrap_or(0) + 1);
            }
        }
        let shared = |word: &Word| {
            let common = uses.get(word.key) > Some(1) || label.iter().any(|named| named.key == word.key);
            common && !word.is_any(&[No, Not, Without, Qualifier]) && !word.is_numeral()
        };
        for (index, choice) in listed.iter().enumerate().filter(|_| shortens) {
            cut_name(&choice.label, lexicon, &mut words);
            choices.add_short(&words, index, &shared);
        }
        choices
    }

    /// The longest name that starts at `start`, and where it ends. It never stops inside a code.
    pub fn find(&self, words: &[Word], start: usize) -> Option<(Match, usize)> {
        let inside_code = |at: usize| {
            let (before, word) = (words.before(at), words.at(at));
            word.glued
                && word.is_alphanumeric()
                && before.is_alphanumeric()
                && word.is_digits() != before.is_digits()
        };
        let (mut name, mut longest) = (0, None);
        for (at, word) in words.iter().enumerate().skip(start) {
            if at > start && word.is_punctuation() {
                continue;
            }
            name = mix(name, word.key);
            let Some(packed) = self.names.get(name) else { break };
            longest = Match::unpack(packed)
                .filter(|_| !inside_code(at + 1))
                .map(|found| (found, at + 1))
                .or(longest);
        }
        longest.filter(|_| !inside_code(start))
    }

    fn add(&mut self, words: &[Word], new: Match) {
        let mut name = 0;
        for word in words {
            name = mix(name, word.key);
            if self.names.get(name).is_none() {
                self.names.set(name, Match::BEGINNING);
            }
        }
        let kept = match (self.names.get(name).and_then(Match::unpack), new) {
            (Some(old @ Match::Full(_)), Match::Short(_)) => old,
            (Some(old), _) if old != new => Match::Several,
            _ => new,
        };
        if !words.is_empty() {
            self.names.set(name, kept.pack());
        }
    }

    fn add_short(&mut self, words: &[Word], index: usize, shared: &dyn Fn(&Word) -> bool) {
        let first = words.iter().position(|word| !shared(word)).unwrap_or(0);
        let last = words.iter().rposition(|word| !shared(word)).unwrap_or(words.len());
        let rest = words.get(first..=last).unwrap_or_default();
        let names = |word: &Word| {
            word.is_countable() || word.is_numeral() || word.is_any(&[Ordinal, Period, Weekday])
        };
        if rest.len() < words.len() && rest.iter().any(names) {
            self.add(rest, Match::Short(index));
        }
    }

    fn note_numbers(&mut self, label: &[Word], count: usize) {
        for (at, word) in label.iter().enumerate() {
            // The 三 of 三亚 is no number.
            let in_name = word.shape == Shape::Ideographs && label.at(at + 1).is_unknown();
            let number = word.small_number().filter(|_| !in_name);
            self.has_numbers |=
                !word.is(Article) && number.is_some_and(|number| number as usize <= count.max(9));
            self.has_ordinals |= word.is(Ordinal) || (word.is(Nth) && word.glued);
        }
    }
}

fn cut_name(name: &str, lexicon: &'static Lexicon, words: &mut Vec<Word>) {
    lexicon.cut(name, usize::MAX, words);
    words.retain(|word| !word.is_punctuation());
}

/// The choice that is written exactly so: by its label first, then by its value or a synonym.
pub fn exactly(text: &str, choices: &[Choice]) -> Option<usize> {
    let otherwise = |choice: &Choice| {
        choice.value.as_str() == Some(text) || choice.synonyms.iter().any(|name| name == text)
    };
    choices.iter().position(|choice| choice.label.trim() == text).or_else(|| only(choices, &otherwise))
}

/// Of choices that differ only in punctuation, plurals or synonyms, the one that is spelt so.
pub fn spelt(text: &str, choices: &[Choice]) -> Option<usize> {
    let folded = fold(text);
    exactly(text, choices).or_else(|| only(choices, &|choice| fold(&choice.label) == folded))
}

/// The index of the choice that passes `test`, if just one does.
pub fn only(choices: &[Choice], test: &dyn Fn(&Choice) -> bool) -> Option<usize> {
    let first = choices.iter().position(test)?;
    (choices.iter().rposition(test) == Some(first)).then_some(first)
}

/// The number that a value is, or that it spells in digits.
pub fn number_in(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| json::decimal(value.as_str()?))
}
