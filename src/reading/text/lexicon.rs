//! A language's word lists, indexed, and the cutting of a text into their words.
//!
//! A line of a list is `Class PAYLOAD, Class: entry entry …`. With `PAYLOAD+` it counts up from entry to
//! entry. In an entry, `_` is a space and `=` joins synonyms.

use std::{collections::HashMap, ops::Range, sync::OnceLock};

use smol_str::{SmolStr, ToSmolStr, format_smolstr};

use super::{
    Class::{self, *},
    Sense, Senses,
    tokens::tokenize,
    word::{Run, Shape, Word, extend_phrase},
};
use crate::{
    language::{COMMON_WORDS, LANGUAGES, Language},
    reading::ablation,
};

/// The classes whose words are listed only in the singular.
const INFLECTED: &[Class] = &[
    Noun, Term, Person, Seat, Duration, Money, Weight, Distance, Item, Activity, Filler, Human, NameWord,
    Describes, Proper,
];

/// An ending is not taken from a word that would be left shorter than this.
const SHORTEST_STEM: usize = 3;

#[derive(Debug)]
pub struct Lexicon {
    pub language: &'static Language,
    /// From a phrase to its entry. Each beginning of a phrase has one too, with no senses.
    phrases: HashMap<String, Entry>,
}

#[derive(Debug)]
struct Entry {
    key: SmolStr,
    senses: Senses,
}

/// Some bytes of a text whose meaning is already known, so that their single words do not count.
pub struct Block {
    pub bytes: Range<usize>,
    pub senses: &'static Senses,
}

impl Block {
    fn merge(&self, tokens: &mut Vec<Word>) {
        let first = tokens.partition_point(|token| token.end <= self.bytes.start);
        let end = tokens.partition_point(|token| token.start < self.bytes.end);
        let Some(token) = tokens.get(first).filter(|_| first < end) else { return };
        // No listed phrase and no other word has this key.
        let key = format_smolstr!("@{first}");
        let is_kept = token.shape == Shape::Ideographs || end == first + 1 && !token.is_digits();
        let shape = if is_kept { token.shape } else { Shape::Letters };
        let word = Word { end: tokens[end - 1].end, shape, key, senses: self.senses, ..token.clone() };
        tokens.splice(first..end, [word]);
    }
}

impl Lexicon {
    /// The lexicon of a language, which is indexed at its first use.
    pub fn of(language: &'static Language) -> &'static Self {
        static LISTED: [OnceLock<Lexicon>; LANGUAGES.len()] = [const { OnceLock::new() }; LANGUAGES.len()];
        static OTHER: OnceLock<Lexicon> = OnceLock::new();
        let found = LISTED.iter().zip(LANGUAGES).find(|(_, listed)| listed.code == language.code);
        found.map_or(&OTHER, |(lexicon, _)| lexicon).get_or_init(|| Self::index(language))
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
        self.cut_around(text, &[], limit, words)
    }

    /// As [`Self::cut`], but each of the `blocks` of the text's bytes is one word, with the given senses.
    pub fn cut_around(
        &'static self,
        text: &str,
        blocks: &[Block],
        limit: usize,
        words: &mut Vec<Word>,
    ) -> bool {
        let whole = tokenize(text, limit, words);
        blocks.iter().for_each(|block| block.merge(words));
        let (mut read, mut written) = (0, 0);
        while let Some(mut word) = words.get(read).cloned() {
            word.root = word.key.clone();
            if let Some((last, entry)) = self.longest_phrase(words, read) {
                word.end = words.at(last).end;
                entry.describe(&mut word);
                read = last;
            } else if word.shape == Shape::Letters && word.senses.is_empty() {
                self.inflected(&mut word);
            }
            if let Some(slot) = words.get_mut(written) {
                *slot = word;
            }
            (read, written) = (read + 1, written + 1);
        }
        words.truncate(written);
        whole
    }

    /// The longest phrase that starts at `first`, with the place of its last token.
    fn longest_phrase(&self, tokens: &[Word], first: usize) -> Option<(usize, &Entry)> {
        let (mut phrase, mut longest) = (String::new(), None);
        for place in first..tokens.len() {
            extend_phrase(&mut phrase, tokens.at(place));
            let Some(entry) = self.phrases.get(&phrase) else { break };
            if !entry.senses.is_empty() {
                longest = Some((place, entry));
            }
        }
        longest
    }

    /// Describes a word that is not listed as it is spelt.
    fn inflected(&'static self, word: &mut Word) {
        let spelling = &word.key.clone();
        let (plurals, endings) =
            self.language.reader.as_ref().map(|reader| (reader.plurals, reader.endings)).unwrap_or_default();
        let singular = stem(spelling, plurals);
        // The hyphen keeps the stem of "note" apart from the listed word "not".
        word.key = format_smolstr!("{singular}-");
        word.root = format_smolstr!("{}-", stem(spelling, endings));
        let singular = self.phrases.get(singular);
        if let Some(entry) =
            singular.filter(|entry| entry.senses.iter().any(|sense| INFLECTED.contains(&sense.class())))
        {
            entry.describe(word);
        } else if let Some(entry) = self.drawn_out(spelling).or_else(|| self.drawled(spelling)) {
            entry.describe(word);
        }
    }

    /// The entry of "hmmm" or "ouiii".
    fn drawn_out(&self, spelling: &str) -> Option<&Entry> {
        let letters = spelling.as_bytes();
        letters.windows(3).find(|run| run[0] == run[1] && run[1] == run[2])?;
        [2, 1].into_iter().find_map(|most| {
            let runs = letters.chunk_by(|one, other| one == other).flat_map(|run| run.iter().take(most));
            let short: String = runs.map(|letter| char::from(*letter)).collect();
            self.phrases.get(&short).filter(|entry| !entry.senses.is_empty())
        })
    }

    /// The entry of "heyy". Names too end in a double letter, so only a polite word is looked for.
    fn drawled(&self, spelling: &str) -> Option<&Entry> {
        let last = spelling.chars().last()?;
        let short = &spelling[..spelling.trim_end_matches(last).len() + last.len_utf8()];
        let is_polite = |entry: &&Entry| entry.senses.iter().any(|sense| sense.class() == Polite);
        self.phrases.get(short).filter(|_| short.len() >= SHORTEST_STEM).filter(is_polite)
    }

    fn index(language: &'static Language) -> Self {
        let mut lexicon = Self { language, phrases: HashMap::new() };
        let mut tokens = Vec::new();
        for line in COMMON_WORDS.split('\n').chain(language.texts.words().split('\n')) {
            let Some((head, entries)) = line.split_once(": ").filter(|_| !line.starts_with('#')) else {
                continue;
            };
            let mut senses = None;
            for (step, synonyms) in (0..).zip(entries.split_ascii_whitespace()) {
                if step == 0 || head.ends_with('+') {
                    senses = parse_senses(head, step);
                }
                lexicon.add_synonyms(synonyms, senses.as_deref().unwrap_or_default(), &mut tokens);
            }
        }
        lexicon
    }

    fn add_synonyms(&mut self, synonyms: &str, senses: &[Sense], tokens: &mut Vec<Word>) {
        // "two" has the key of "2", so that either finds the choice "Gate 2".
        let number = senses
            .iter()
            .find_map(|sense| if let Sense::Number(number) = sense { Some(number) } else { None });
        let mut shared = number.map(|number| number.to_smolstr());
        for spelling in synonyms.split('=') {
            let spaced = spelling.replace('_', " ");
            let key = self.add(&spaced, senses, shared.as_ref(), tokens);
            shared = Some(key);
            // People leave out apostrophes and hyphens.
            let joined: String = spaced.chars().filter(|letter| !matches!(letter, '\'' | '-')).collect();
            if joined.len() < spaced.len() && joined.contains(|letter: char| letter.is_ascii_alphabetic()) {
                self.add(&joined, senses, shared.as_ref(), tokens);
            }
        }
    }

    /// Gives a phrase more senses, and `key` if there is one. Returns the key that it then has.
    fn add(
        &mut self,
        spelling: &str,
        senses: &[Sense],
        key: Option<&SmolStr>,
        tokens: &mut Vec<Word>,
    ) -> SmolStr {
        tokenize(spelling, usize::MAX, tokens);
        let mut phrase = String::new();
        for token in tokens.iter() {
            extend_phrase(&mut phrase, token);
            self.phrases
                .entry(phrase.clone())
                .or_insert(Entry { key: phrase.as_str().into(), senses: Senses::NONE });
        }
        let Some(entry) = self.phrases.get_mut(&phrase) else { return phrase.into() };
        senses.iter().for_each(|sense| entry.senses.add(*sense));
        entry.key = key.unwrap_or(&entry.key).clone();
        entry.key.clone()
    }
}

impl Entry {
    fn describe(&'static self, word: &mut Word) {
        (word.key, word.root, word.senses) = (self.key.clone(), self.key.clone(), &self.senses);
    }
}

/// A word without the first of `endings` that it has.
fn stem<'a>(spelling: &'a str, endings: &[&str]) -> &'a str {
    let stem = endings
        .iter()
        .find_map(|ending| spelling.strip_suffix(ending).filter(|stem| stem.len() >= SHORTEST_STEM));
    stem.unwrap_or(spelling)
}

/// The senses that the head of a line gives its entry at `step`.
fn parse_senses(head: &str, step: u32) -> Option<Vec<Sense>> {
    let sense = |text: &str| {
        let (name, payload) = text.split_once(' ').unwrap_or((text, ""));
        Sense::parse(name, payload.strip_suffix('+').filter(|rest| !rest.is_empty()).unwrap_or(payload), step)
    };
    let mut senses: Vec<Sense> = head.split(", ").map(sense).collect::<Option<_>>()?;
    senses.retain(|sense| !ablation::is_off("Class", sense.class()));
    Some(senses)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_every_list_is_understood() {
        for list in LANGUAGES.iter().map(|language| language.texts.words()).chain([COMMON_WORDS]) {
            for line in list.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
                assert!(
                    line.split_once(": ").and_then(|(head, _)| parse_senses(head, 0)).is_some(),
                    "{line}"
                );
            }
        }
    }
}
