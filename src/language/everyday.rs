//! Whether a word is an everyday one, by a language's `everyday.txt`. That is one of the tagger's features.
//!
//! The file is searched as it is, so nothing is built at start-up. Its lines are:
//!
//! 1. a comment;
//! 2. the endings, each `ending:replacement`, which lead from an inflected form to a stored word;
//! 3. the surnames, longest first, where a name is written without spaces;
//! 4. from there on, the words in order. A line begins with a whole word. Each later one is a digit, which
//!    counts the bytes that it shares with the word before, and then the rest of it. `?` follows a word that
//!    is also a name, and `!` a name that only looks like an inflected word.

use std::{cmp::Ordering, sync::OnceLock};

use super::Language;

/// The list beside the language's `mod.rs`.
macro_rules! everyday {
    () => {
        super::everyday::List::new(include_str!("everyday.txt"))
    };
}

/// What a language's list of everyday words says of a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Everyday {
    /// An everyday word, such as "pizza". A single Chinese character is one if few given names hold it.
    Word,
    /// An everyday word that is also a person's name, such as "mark".
    WordOrName,
    /// A name, a rare word or a slip. A rare word that is a usual name, such as "john", counts as a name.
    Unknown,
}

/// A visitor's wasm holds no list, and is given one only for a flow that asks for a name.
#[derive(Debug)]
pub(crate) struct List {
    embedded: Option<&'static str>,
    supplied: OnceLock<String>,
}

impl List {
    pub(super) const fn new(file: &'static str) -> Self {
        let is_supplied = cfg!(all(target_arch = "wasm32", not(feature = "full")));
        Self { embedded: if is_supplied { None } else { Some(file) }, supplied: OnceLock::new() }
    }

    /// Gives it its file, unless it has been given it before.
    #[cfg(target_arch = "wasm32")]
    pub fn supply(&self, file: String) {
        self.supplied.get_or_init(|| file);
    }

    fn parts(&self) -> Option<Parts<'_>> {
        let file = self.supplied.get().map(String::as_str).or(self.embedded)?;
        let mut lines = file.splitn(4, '\n').skip(1);
        Some(Parts { endings: lines.next()?, surnames: lines.next()?, words: lines.next()? })
    }
}

struct Parts<'a> {
    endings: &'a str,
    surnames: &'a str,
    words: &'a str,
}

impl Language {
    /// Looks up one run of letters, in lower case and without accents. Inflected forms are found too.
    /// `None` means that there is no list, or that the browser has not fetched it.
    pub fn everyday(&self, word: &str) -> Option<Everyday> {
        let Parts { endings, words, .. } = self.reader.as_ref()?.everyday_words.parts()?;
        let word = word.as_bytes();
        let inflects = |rule: &[u8]| {
            let mut halves = rule.split(|&byte| byte == b':');
            let stem = word.strip_suffix(halves.next()?).filter(|stem| stem.len() >= SHORTEST_STEM)?;
            let found = find(words.as_bytes(), &[stem, halves.next()?].concat())?;
            (found != Everyday::Unknown).then_some(Everyday::Word)
        };
        let inflected = || endings.as_bytes().split(u8::is_ascii_whitespace).find_map(inflects);
        Some(find(words.as_bytes(), word).or_else(inflected).unwrap_or(Everyday::Unknown))
    }

    /// The bytes of the longest surname that a text starts with. Only Chinese lists surnames.
    pub fn surname_length(&self, text: &str) -> Option<usize> {
        let mut surnames = self.reader.as_ref()?.everyday_words.parts()?.surnames.split_ascii_whitespace();
        surnames.find(|surname| text.starts_with(surname)).map(str::len)
    }
}

const SHORTEST_STEM: usize = 3;

/// Finds a stored word: by halving the lines, and then along the one that could hold it.
fn find(mut lines: &[u8], word: &[u8]) -> Option<Everyday> {
    let is_break = |byte: &u8| *byte == b'\n';
    let mut candidate: &[u8] = &[];
    while !lines.is_empty() {
        let start = lines[..lines.len() / 2].iter().rposition(is_break).map_or(0, |at| at + 1);
        let (before, rest) = lines.split_at(start);
        if letters(rest) > word {
            lines = before;
        } else {
            candidate = rest;
            lines = rest.iter().position(is_break).map_or(&[], |at| &rest[at + 1..]);
        }
    }
    find_in_line(candidate, word)
}

fn find_in_line(mut line: &[u8], word: &[u8]) -> Option<Everyday> {
    let mut stored = Vec::with_capacity(32);
    loop {
        let (added, rest) = line.split_at(letters(line).len());
        stored.extend_from_slice(added);
        let (kind, rest) = match rest {
            [b'?', rest @ ..] => (Everyday::WordOrName, rest),
            [b'!', rest @ ..] => (Everyday::Unknown, rest),
            _ => (Everyday::Word, rest),
        };
        match (stored.as_slice().cmp(word), rest) {
            (Ordering::Equal, _) if !word.is_empty() => return Some(kind),
            (Ordering::Less, [shared @ b'0'..=b'9', rest @ ..]) => {
                stored.truncate(usize::from(shared - b'0'));
                line = rest;
            }
            _ => return None,
        }
    }
}

/// The letters that a text starts with. Digits, marks and line breaks all come before `a`.
fn letters(text: &[u8]) -> &[u8] {
    &text[..text.iter().position(|&byte| byte < b'a').unwrap_or(text.len())]
}
