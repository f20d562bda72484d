//! Finding a field's choices among the words, in a time that does not depend on how many there are.

use std::collections::HashMap;

use crate::{
    flow::{Choice, Field},
    json::{self, Value},
    language::fold::fold,
    reading::text::{Class::*, Lexicon, Run, Shape, Word, extend_phrase},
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

/// The names of one field's choices.
#[derive(Debug, Default)]
pub struct Choices {
    /// The mere beginning of a name is here with no match.
    names: HashMap<String, Option<Match>>,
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
        let (mut words, mut uses) = (Vec::new(), HashMap::<_, usize>::new());
        for (index, choice) in listed.iter().enumerate() {
            let value = choice.value.as_str().filter(|value| *value != choice.label);
            let mut add = |name: &str| {
                cut_name(name, lexicon, &mut words);
                choices.add(&words, Match::Full(index));
            };
            choice.synonyms.iter().for_each(|synonym| add(synonym));
            value.into_iter().for_each(&mut add);
            without_note(&choice.label).into_iter().for_each(&mut add);
            add(&choice.label);
            choices.note_numbers(&words, listed.len());
            for word in words.iter().filter(|_| shortens) {
                *uses.entry(word.key.clone()).or_default() += 1;
            }
        }
        let shared = |word: &Word| {
            let common = uses.get(&word.key) > Some(&1) || label.iter().any(|named| named.key == word.key);
            common
                && !word.is_any(&[No, Not, Without, Qualifier])
                && !word.is_numeral()
                && !word.is_sign(b"+-#*")
        };
        for (index, choice) in listed.iter().enumerate().filter(|_| shortens) {
            cut_name(without_note(&choice.label).unwrap_or(&choice.label), lexicon, &mut words);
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
        let (mut name, mut longest) = (String::new(), None);
        for (at, word) in words.iter().enumerate().skip(start) {
            if at > start && is_separator(words, at) {
                continue;
            }
            extend_phrase(&mut name, word);
            let Some(found) = self.names.get(&name) else { break };
            let is_cut_short = inside_code(at + 1) || is_suffix(words, at + 1);
            longest = found.filter(|_| !is_cut_short).map(|found| (found, at + 1)).or(longest);
        }
        longest.filter(|_| !inside_code(start))
    }

    fn add(&mut self, words: &[Word], new: Match) {
        let mut name = String::new();
        for word in words {
            extend_phrase(&mut name, word);
            self.names.entry(name.clone()).or_default();
        }
        if let Some(found) = self.names.get_mut(&name) {
            *found = Some(match (*found, new) {
                (Some(old @ Match::Full(_)), Match::Short(_)) => old,
                (Some(old), _) if old != new => Match::Several,
                _ => new,
            });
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
        // A row of stars is a number too.
        self.has_numbers |= label.len() > 1 && label.iter().all(|word| matches!(word.shape, Shape::Sign(_)));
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
    *words = (0..words.len()).filter(|at| !is_separator(words, *at)).map(|at| words[at].clone()).collect();
}

/// Whether a word only parts the words of a name, and need not be typed.
fn is_separator(words: &[Word], at: usize) -> bool {
    (words.at(at).is_punctuation() || words.at(at).is_sign(b"_")) && !is_suffix(words, at)
}

/// Whether a word is the sign that ends "O-" or "C++".
fn is_suffix(words: &[Word], at: usize) -> bool {
    let (before, sign, after) = (words.before(at), words.at(at), words.at(at + 1));
    let is_short = before.shape == Shape::Letters && before.end - before.start <= 2;
    is_short && sign.glued && sign.is_sign(b"+-") && !(after.glued && after.is_alphanumeric())
}

/// A label without the price or the remark that it has in brackets or after a dash.
pub fn without_note(label: &str) -> Option<&str> {
    let note = ["(", "（", "[", " - ", " – ", " — ", "——", " · "]
        .iter()
        .filter_map(|mark| label.find(mark))
        .min()?;
    label.get(..note).map(str::trim).filter(|name| !name.is_empty())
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
