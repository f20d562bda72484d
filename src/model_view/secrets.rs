//! The values of sensitive fields that a conversation has met, and masking them wherever they turn up.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{
    flow::{Field, Flow, Format},
    json::{self, Value},
    reading,
    wording::MASK,
};

/// A shorter value, such as an age, is not looked for inside texts, where it would match by chance.
const SHORTEST: usize = 4;
/// The most words that one value with a pattern or a format is typed in. The longest IBAN has nine groups.
const LONGEST_IN_WORDS: usize = 9;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Secrets(Vec<Secret>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Secret {
    /// Its letters and digits, folded, so that it is found however it is spaced.
    letters: String,
    /// Whether it is one of the owner's choices. The user is still offered those in clear.
    is_choice: bool,
}

impl Secrets {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Notes a value of a sensitive field. A yes or a no cannot be told from any other.
    pub fn add_value(&mut self, field: &Field, value: &Value) {
        for item in json::items(value).iter().filter(|item| !item.is_boolean()) {
            self.add(&json::text(item, ""), field.has_enum());
            let choice = field.choices().iter().find(|choice| choice.value == *item);
            choice.into_iter().flat_map(|choice| choice.names()).for_each(|name| self.add(name, true));
        }
    }

    /// Notes the parts of what the user typed that have the pattern or format of any sensitive field.
    pub fn add_matches(&mut self, flow: &Flow, text: &str) {
        for (_, field) in super::sensitive_fields(flow).into_iter().filter(|(_, field)| field.is_shaped()) {
            self.add_matches_of(field, text);
        }
    }

    fn add_matches_of(&mut self, field: &Field, text: &str) {
        let words = words(text);
        let mut next = 0;
        while let Some(first) = words.get(next) {
            let runs = words[next..].iter().take(LONGEST_IN_WORDS).map(|last| &text[first.start..last.end]);
            let found = runs.enumerate().filter(|(_, run)| has_shape(field, run)).last();
            next += found.map_or(1, |(more, run)| {
                self.add(run, false);
                more + 1
            });
        }
    }

    fn add(&mut self, text: &str, is_choice: bool) {
        let secret = Secret { letters: letters(text).0, is_choice };
        if !secret.letters.is_empty() && !self.0.contains(&secret) {
            self.0.push(secret);
        }
    }

    /// A text as the transcript keeps it.
    pub fn mask_typed(&self, text: &str) -> String {
        mask(text, self.0.iter().filter(|secret| !secret.is_choice))
    }

    /// A text as a model may see it.
    pub fn mask_text(&self, text: &str) -> String {
        mask(text, self.0.iter())
    }

    /// Data with its texts as the transcript would keep them.
    pub fn mask_inside(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.mask_typed(text).into(),
            Value::Array(items) => items.iter().map(|item| self.mask_inside(item)).collect(),
            Value::Object(entries) => {
                entries.iter().map(|(key, item)| (key.clone(), self.mask_inside(item))).collect()
            }
            _ => value.clone(),
        }
    }

    /// Data as a model may see it. An item that is a secret and nothing more is masked, however short.
    pub fn mask(&self, value: &Value) -> Value {
        match value {
            _ if self.0.is_empty() => value.clone(),
            Value::Array(items) => items.iter().map(|item| self.mask(item)).collect(),
            Value::Object(entries) => {
                entries.iter().map(|(key, item)| (self.mask_text(key), self.mask(item))).collect()
            }
            Value::String(_) | Value::Number(_) => {
                let text = json::text(value, "");
                let whole = letters(&text).0;
                let is_secret = self.0.iter().any(|secret| secret.letters == whole);
                let masked = if is_secret { MASK.to_owned() } else { self.mask_text(&text) };
                if masked == text { value.clone() } else { masked.into() }
            }
            Value::Null | Value::Bool(_) => value.clone(),
        }
    }
}

fn mask<'a>(text: &str, secrets: impl Iterator<Item = &'a Secret>) -> String {
    let mut secrets = secrets.filter(|secret| secret.letters.len() >= SHORTEST).peekable();
    if secrets.peek().is_none() {
        return text.to_owned();
    }
    let (letters, places) = letters(text);
    let mut hidden = vec![false; text.len()];
    for secret in secrets {
        for (at, found) in letters.match_indices(&secret.letters) {
            let (start, end) = (places[at].start, places[at + found.len() - 1].end);
            // "Ruth" is not in "truth", but a number is a secret whatever it is joined to.
            let is_inside_word = text[..start].ends_with(|letter: char| letter.is_ascii_alphabetic())
                || text[end..].starts_with(|letter: char| letter.is_ascii_alphabetic());
            if !is_inside_word || found.contains(|letter: char| !letter.is_ascii_alphabetic()) {
                hidden[start..end].fill(true);
            }
        }
    }
    let mut masked = String::new();
    for (at, letter) in text.char_indices() {
        if !hidden[at] {
            masked.push(letter);
        } else if at == 0 || !hidden[at - 1] {
            masked.push_str(MASK);
        }
    }
    masked
}

/// A text's letters and digits, folded; and for each byte of them, its place in the text.
fn letters(text: &str) -> (String, Vec<Range<usize>>) {
    let (mut letters, mut places) = (String::new(), Vec::new());
    for (at, letter) in text.char_indices().filter(|(_, letter)| letter.is_alphanumeric()) {
        let place = at..at + letter.len_utf8();
        letters += &reading::fold(&text[place.clone()]);
        places.resize(letters.len(), place);
    }
    (letters, places)
}

/// The places of a text's runs of Latin letters and digits. Each other letter is a word by itself.
fn words(text: &str) -> Vec<Range<usize>> {
    let is_latin = |letter: char| letter <= 'ɏ' || ('０'..='ｚ').contains(&letter);
    let mut words: Vec<Range<usize>> = Vec::new();
    for (at, letter) in text.char_indices().filter(|(_, letter)| letter.is_alphanumeric() || *letter == '+') {
        let end = at + letter.len_utf8();
        match words.last_mut() {
            Some(word) if word.end == at && is_latin(letter) && text[..at].ends_with(is_latin) => {
                word.end = end
            }
            _ => words.push(at..end),
        }
    }
    words
}

/// Whether some words are a value of the field, as typed or without their spacing.
fn has_shape(field: &Field, run: &str) -> bool {
    let has_digit = run.contains(char::is_numeric);
    let compact = || letters(run).0.to_ascii_uppercase();
    match field.format {
        Some(Format::Iban) => resembles_iban(run),
        _ => field.fits_shape(run) || (has_digit && field.fits_shape(&compact())),
    }
}

/// One with a slip in it fails the checksum, but gives as much away.
fn resembles_iban(run: &str) -> bool {
    let compact = letters(run).0;
    let starts_as_one =
        matches!(compact.as_bytes(), [b'a'..=b'z', b'a'..=b'z', b'0'..=b'9', b'0'..=b'9', ..]);
    let last_word = run.rsplit(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
    let is_valid = || Format::Iban.matches(&compact.to_ascii_uppercase());
    starts_as_one
        && (15..=34).contains(&compact.len())
        && compact.bytes().filter(u8::is_ascii_digit).count() >= 10
        && (last_word.contains(char::is_numeric) || is_valid())
}
