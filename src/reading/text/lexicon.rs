//! A language's word lists, indexed, and the cutting of a text into their words.
//!
//! A line of a list is `Class NUMBER, Class NUMBER: entry entry …`, and a number left out is 0. With
//! `NUMBER+` it grows by one with each entry. In an entry, `_` is a space and `=` joins synonyms.

use std::sync::OnceLock;

use super::{
    Class::{self, *},
    fold::{fold_into, rewrite},
    table::{Table, hash, mix},
    tokens::tokenize,
    word::{Run, Sense, Shape, Word},
};
use crate::language::{COMMON_WORDS, LANGUAGES, Language};

/// The classes whose words are listed only in the singular.
const INFLECTED: &[Class] =
    &[Noun, Term, Person, Seat, Duration, Money, Weight, Distance, Item, Errand, Filler];

/// An ending is not taken from a word that would be left shorter than this.
const SHORTEST_STEM: usize = 3;

#[derive(Debug)]
pub struct Lexicon {
    pub language: &'static Language,
    /// From a phrase's hash to its entry. Each beginning of a phrase has one too, with no senses.
    phrases: Table,
    entries: Vec<Entry>,
}

#[derive(Debug, Default)]
struct Entry {
    key: u64,
    senses: Vec<Sense>,
}

impl Lexicon {
    /// The lexicon of a language, which is indexed at its first use.
    pub fn of(language: &'static Language) -> &'static Self {
        static LEXICONS: [OnceLock<Lexicon>; LANGUAGES.len()] = [const { OnceLock::new() }; LANGUAGES.len()];
        let [first, ..] = &LEXICONS;
        let found = LEXICONS.iter().zip(LANGUAGES).find(|(_, listed)| listed.code == language.code);
        found.map_or(first, |(lexicon, _)| lexicon).get_or_init(|| Self::index(language))
    }

    /// All the words of a text.
    pub fn words(&'static self, text: &str) -> Vec<Word> {
        let mut words = Vec::with_capacity(16);
        self.cut(text, usize::MAX, &mut words);
        words
    }

    /// Replaces `words` with the words in the first `limit` tokens of a text, taking the longest listed
    /// phrase at each place. Says whether that was all of the text.
    pub fn cut(&'static self, text: &str, limit: usize, words: &mut Vec<Word>) -> bool {
        let whole = tokenize(text, limit, words);
        let mut spelling = String::new();
        let (mut read, mut written) = (0, 0);
        while let Some(mut word) = words.get(read).copied() {
            word.root = word.key;
            if let Some((last, entry)) = self.longest_phrase(words, read) {
                word.end = words.at(last).end;
                entry.describe(&mut word);
                read = last;
            } else if word.shape == Shape::Letters {
                spelling.clear();
                fold_into(text.get(word.start..word.end).unwrap_or_default(), &mut spelling);
                self.inflected(&spelling, &mut word);
            }
            if let Some(slot) = words.get_mut(written) {
                *slot = word;
            }
            (read, written) = (read + 1, written + 1);
        }
        words.truncate(written);
        whole
    }

    fn entry(&self, phrase: u64) -> Option<&Entry> {
        self.entries.get(self.phrases.get(phrase)? as usize)
    }

    /// The longest phrase that starts at `first`, with the place of its last token.
    fn longest_phrase(&self, tokens: &[Word], first: usize) -> Option<(usize, &Entry)> {
        let (mut phrase, mut longest) = (0, None);
        for place in first..tokens.len() {
            phrase = mix(phrase, tokens.at(place).key);
            let Some(entry) = self.entry(phrase) else { break };
            if !entry.senses.is_empty() {
                longest = Some((place, entry));
            }
        }
        longest
    }

    /// Describes a word that is not listed as it is spelt.
    fn inflected(&'static self, spelling: &str, word: &mut Word) {
        word.key = stem(spelling, self.language.plurals);
        word.root = stem(spelling, self.language.endings);
        let singular = self.entry(mix(0, word.key));
        if let Some(entry) =
            singular.filter(|entry| entry.senses.iter().any(|sense| INFLECTED.contains(&sense.0)))
        {
            entry.describe(word);
        }
    }

    fn index(language: &'static Language) -> Self {
        let mut lexicon = Self { language, phrases: Table::default(), entries: Vec::new() };
        let mut tokens = Vec::new();
        for line in COMMON_WORDS.split('\n').chain(language.texts.words().split('\n')) {
            let Some((mut senses, step, entries)) = parse_line(line) else { continue };
            for synonyms in entries.split(' ').filter(|entry| !entry.is_empty()) {
                lexicon.add_synonyms(synonyms, &senses, &mut tokens);
                for sense in &mut senses {
                    sense.1 += step;
                }
            }
        }
        lexicon
    }

    fn add_synonyms(&mut self, synonyms: &str, senses: &[Sense], tokens: &mut Vec<Word>) {
        // "two" has the key of "2", so that either finds the choice "Gate 2".
        let number = senses.iter().find(|sense| sense.0 == Number);
        let mut shared = number.map(|sense| hash(&sense.1.unsigned_abs().to_string()));
        for spelling in synonyms.split('=') {
            let spaced = rewrite(spelling, &|letter| Some(if letter == '_' { ' ' } else { letter }));
            let key = self.add(&spaced, senses, shared, tokens);
            shared = Some(key);
            // People leave out apostrophes and hyphens.
            let joined =
                rewrite(&spaced, &|letter| Some(letter).filter(|letter| !matches!(letter, '\'' | '-')));
            if joined.len() < spaced.len() && !joined.is_empty() {
                self.add(&joined, senses, shared, tokens);
            }
        }
    }

    /// Gives a phrase more senses, and `key` if there is one. Returns the key that it then has.
    fn add(&mut self, spelling: &str, senses: &[Sense], key: Option<u64>, tokens: &mut Vec<Word>) -> u64 {
        tokenize(spelling, usize::MAX, tokens);
        let (mut phrase, mut place) = (0, 0);
        for token in tokens.iter() {
            phrase = mix(phrase, token.key);
            place = self.phrases.get(phrase).unwrap_or_else(|| {
                let place = self.entries.len() as u32;
                self.phrases.set(phrase, place);
                self.entries.push(Entry { key: phrase, senses: Vec::new() });
                place
            });
        }
        let Some(entry) = self.entries.get_mut(place as usize) else { return phrase };
        senses.iter().for_each(|sense| entry.senses.push(*sense));
        entry.key = key.unwrap_or(entry.key);
        entry.key
    }
}

impl Entry {
    fn describe(&'static self, word: &mut Word) {
        (word.key, word.root, word.senses) = (self.key, self.key, &self.senses);
    }
}

/// The hash of a word without the first of `endings` that it has.
fn stem(spelling: &str, endings: &[&str]) -> u64 {
    let stem = endings
        .iter()
        .find_map(|ending| spelling.strip_suffix(ending).filter(|stem| stem.len() >= SHORTEST_STEM));
    hash(stem.unwrap_or(spelling))
}

/// A line's senses, what their numbers grow by, and its entries. `None` for any other line.
fn parse_line(line: &str) -> Option<(Vec<Sense>, i32, &str)> {
    let (head, entries) = line.split_once(':')?;
    let counting = head.strip_suffix('+');
    let mut senses = Vec::new();
    for sense in counting.unwrap_or(head).split(',') {
        let sense = sense.trim_ascii();
        let (name, number) = sense.split_once(' ').unwrap_or((sense, "0"));
        senses.push((Class::named(name)?, crate::json::decimal(number)? as i32));
    }
    Some((senses, counting.is_some().into(), entries.trim_ascii()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_every_list_is_understood() {
        for list in LANGUAGES.iter().map(|language| language.texts.words()).chain([COMMON_WORDS]) {
            for line in list.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
                assert!(parse_line(line).is_some(), "{line}");
            }
        }
    }
}
