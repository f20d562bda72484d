//! What the tagger knows of a word before it sees the word's context, and what it makes of a field's label.
//!
//! A vocabulary is a text of lines, each a directive and its folded entries:
//!
//! - `clitics d' 's`: what is cut off a word.
//! - `field KIND …`: words of a label that show what its field names. The first line that matches decides. An
//!   entry matches the start of a word; `_` is a word's end, and `^` and `$` are the label's.
//! - `group NAME …`: words that behave alike, so that what is learned of one holds for the others.
//! - `names NAME …`: well-known names of one kind.
//!
//! An entry of several words joins them with `_`. Chinese characters need nothing between them.

use std::collections::HashMap;

use super::{
    NameField,
    tokens::{Shape, Token, tokenise},
};
use crate::language::{Everyday, Language};

/// No entry has more tokens than this.
const LONGEST_ENTRY: usize = 4;

/// A shorter word is one edit away from too many others to be taken for a slip.
const SHORTEST_SLIP: usize = 4;

/// One language's word groups, well-known names and label words.
#[derive(Debug)]
pub struct Vocabulary<'a> {
    language: &'static Language,
    clitics: Vec<&'a str>,
    field_kinds: Vec<(&'a str, Vec<&'a str>)>,
    groups: HashMap<&'a str, &'a str>,
    /// The keys of `groups` in the order of the file, so that a search of them has one result everywhere.
    grouped_words: Vec<&'a str>,
    names: HashMap<&'a str, &'a str>,
}

/// A token, with what the vocabulary says of it. An empty text stands for "nothing known".
#[derive(Debug, Clone)]
pub struct Word<'a> {
    /// The token.
    pub token: Token,
    /// Its capitals, as far as the rest of the reply lets them mean something.
    pub case: &'static str,
    /// What the list of everyday words says of it.
    pub familiarity: &'static str,
    /// Its group.
    pub group: &'a str,
    /// The group of the word that it may be a slip for.
    pub resembles: &'a str,
    /// The kind of well-known name that it is part of.
    pub known_name: &'a str,
    /// Whether that name began before it.
    pub continues_name: bool,
}

impl<'a> Vocabulary<'a> {
    /// Reads the lines of a vocabulary, and passes over any others.
    pub fn parse(language: &'static Language, text: &'a str) -> Self {
        let (mut clitics, mut field_kinds, mut grouped_words) = (Vec::new(), Vec::new(), Vec::new());
        let (mut groups, mut names) = (HashMap::new(), HashMap::new());
        for line in text.lines() {
            let mut entries = line.split_ascii_whitespace();
            let Some(directive) = entries.next() else { continue };
            let name = if directive == "clitics" { "" } else { entries.next().unwrap_or_default() };
            match directive {
                "clitics" => clitics.extend(entries),
                "field" => field_kinds.push((name, entries.collect())),
                "group" => {
                    grouped_words.extend(entries.clone());
                    groups.extend(entries.map(|entry| (entry, name)));
                }
                "names" => names.extend(entries.map(|entry| (entry, name))),
                _ => {}
            }
        }
        Self { language, clitics, field_kinds, groups, grouped_words, names }
    }

    /// Cuts a text into tokens.
    pub fn tokenise(&self, text: &str) -> Vec<Token> {
        tokenise(text, &self.clitics)
    }

    /// Looks up the tokens of a reply.
    pub fn look_up(&self, tokens: Vec<Token>) -> Vec<Word<'a>> {
        let groups = longest_matches(&tokens, |entry| self.groups.get(entry).copied());
        let names = longest_matches(&tokens, |entry| self.names.get(entry).copied());
        let familiarities = self.familiarities(&tokens);
        let cases = cases(&tokens);
        let words = tokens.into_iter().enumerate().map(|(at, token)| {
            let group = groups[at].map_or("", |(group, _)| group);
            let (known_name, continues_name) = names[at].unwrap_or_default();
            let may_be_slip = familiarities[at] == "rare" && group.is_empty() && known_name.is_empty();
            let resembles = if may_be_slip { self.resembled_group(&token.word) } else { "" };
            let (case, familiarity) = (cases[at], familiarities[at]);
            Word { token, case, familiarity, group, resembles, known_name, continues_name }
        });
        words.collect()
    }

    /// What a field names, such as `person` or `origin`. Its label says so, or else its description or `question`.
    pub fn kind_of(&self, field: &NameField<'_>, question: &str) -> &'a str {
        if field.is_person {
            return "person";
        }
        let kind_in = |text: &str| {
            let text = format!("^{}_$", joined(&self.tokenise(text)));
            let starts_word = |at: usize| !text[..at].ends_with(|letter: char| letter.is_ascii_alphabetic());
            let matches = |entry: &&str| text.match_indices(entry).any(|(at, _)| starts_word(at));
            self.field_kinds.iter().find(|(_, entries)| entries.iter().any(matches)).map(|(kind, _)| *kind)
        };
        [field.label, field.description, question].into_iter().find_map(kind_in).unwrap_or("other")
    }

    /// Whether a word is in a group.
    pub fn group_of(&self, word: &str) -> Option<&'a str> {
        self.groups.get(word).copied()
    }

    fn resembled_group(&self, word: &str) -> &'a str {
        let is_near = |known: &&&str| {
            known.len().abs_diff(word.len()) <= 1
                && known.as_bytes().first() == word.as_bytes().first()
                && strsim::osa_distance(known, word) == 1
        };
        let known = (word.len() >= SHORTEST_SLIP).then(|| self.grouped_words.iter().find(is_near)).flatten();
        known.and_then(|known| self.group_of(known)).unwrap_or_default()
    }

    fn familiarities(&self, tokens: &[Token]) -> Vec<&'static str> {
        let everyday = |word: &str| self.language.everyday(word).unwrap_or(Everyday::Unknown);
        let compounds = longest_matches(tokens, |entry| {
            let is_compound = entry.chars().count() > 1 && !entry.contains(|letter: char| letter.is_ascii());
            is_compound.then(|| everyday(entry)).filter(|found| *found != Everyday::Unknown)
        });
        let of_token = |(token, compound): (&Token, Option<(Everyday, bool)>)| match token.shape {
            Shape::Number | Shape::Address | Shape::Sign => "",
            Shape::Ideograph => {
                let is_surname = self.language.surname_length(&token.word).is_some();
                match (compound, is_surname, everyday(&token.word)) {
                    (Some((Everyday::Word, false)), false, _) => "opens",
                    (Some((_, false)), true, _) => "surname-opens",
                    (Some((Everyday::Word, true)), ..) => "inside",
                    (Some(_), ..) => "in-either",
                    (None, true, _) => "surname",
                    (None, _, Everyday::Word) => "word",
                    (None, _, Everyday::WordOrName) => "either",
                    (None, _, Everyday::Unknown) => "rare",
                }
            }
            _ if token.word.len() == 1 => "letter",
            _ => {
                let parts = token.word.split(['-', '\'']).filter(|part| part.len() > 2);
                let mut found: Vec<Everyday> = parts.map(everyday).collect();
                if found.is_empty() {
                    found.push(everyday(&token.word));
                }
                if found.contains(&Everyday::Unknown) {
                    "rare"
                } else if found.contains(&Everyday::Word) {
                    "word"
                } else {
                    "either"
                }
            }
        };
        tokens.iter().zip(compounds).map(of_token).collect()
    }
}

/// Tokens as an entry spells them.
pub fn joined(tokens: &[Token]) -> String {
    let mut text = String::new();
    for (at, token) in tokens.iter().enumerate() {
        if at > 0 && (token.shape != Shape::Ideograph || tokens[at - 1].shape != Shape::Ideograph) {
            text.push('_');
        }
        text.push_str(&token.word);
    }
    text
}

/// For each token, what `find` says of the longest entry that covers it, and whether that began earlier.
fn longest_matches<T: Copy>(tokens: &[Token], find: impl Fn(&str) -> Option<T>) -> Vec<Option<(T, bool)>> {
    let mut matches = Vec::with_capacity(tokens.len());
    while matches.len() < tokens.len() {
        let rest = &tokens[matches.len()..];
        let mut lengths = (1..=rest.len().min(LONGEST_ENTRY)).rev();
        match lengths.find_map(|length| Some((length, find(&joined(&rest[..length]))?))) {
            Some((length, found)) => matches.extend((0..length).map(|at| Some((found, at > 0)))),
            None => matches.push(None),
        }
    }
    matches
}

/// A capital says little at the start of a sentence, and its absence says little in a reply that has none.
fn cases(tokens: &[Token]) -> Vec<&'static str> {
    let opens = |at: usize| at == 0 || [".", "!", "?", ";"].contains(&tokens[at - 1].word.as_str());
    let is_pronoun = |token: &Token| token.word == "i" || token.word.starts_with("i'");
    let has = |shape: Shape| tokens.iter().any(|token| token.shape == shape && token.word.len() > 1);
    let is_shouted = !has(Shape::Lower) && !has(Shape::Capitalised);
    let marks_names = tokens.iter().enumerate().any(|(at, token)| {
        matches!(token.shape, Shape::Capitalised | Shape::Upper) && !opens(at) && !is_pronoun(token)
    });
    let case = |(at, token): (usize, &Token)| match token.shape {
        Shape::Ideograph => "han",
        Shape::Number => "number",
        Shape::Address => "address",
        Shape::Sign => "sign",
        Shape::Upper if is_shouted => "flat",
        Shape::Upper => "upper",
        Shape::Capitalised if opens(at) => "opening",
        Shape::Capitalised if !is_pronoun(token) => "capital",
        _ if marks_names => "lower",
        _ => "flat",
    };
    tokens.iter().enumerate().map(case).collect()
}
