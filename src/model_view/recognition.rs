//! Recognising a sensitive value by its shape, before its field has been answered.

use std::ops::Range;

use super::secrets::letters;
use crate::flow::{Field, Format};

/// The most words that one value with a pattern or a format is typed in. The longest IBAN has nine groups.
const LONGEST_IN_WORDS: usize = 9;

/// The longest parts of a text that have the field's `pattern` or `format`.
pub(super) fn matches<'a>(field: &Field, text: &'a str) -> Vec<&'a str> {
    let words = words(text);
    let (mut found, mut next) = (Vec::new(), 0);
    while let Some(first) = words.get(next) {
        let spans = words[next..].iter().take(LONGEST_IN_WORDS).map(|last| &text[first.start..last.end]);
        let longest = spans.enumerate().filter(|(_, span)| has_shape(field, span)).last();
        found.extend(longest.map(|(_, span)| span));
        next += longest.map_or(1, |(more, _)| more + 1);
    }
    found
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
pub(super) fn has_shape(field: &Field, span: &str) -> bool {
    let compact = || letters(span).0.to_ascii_uppercase();
    match field.format {
        Some(Format::Iban) => resembles_iban(span),
        Some(Format::Phone) => field.fits_shape(span) && is_only_a_phone_number(span),
        _ => field.fits_shape(span) || (is_spaced_code(span) && field.fits_shape(&compact())),
    }
}

/// Whether words may be one code that is typed in groups. "At 1930" is not the code AT1930.
fn is_spaced_code(span: &str) -> bool {
    let starts_with_word =
        span.split_once(' ').is_some_and(|(first, _)| first.chars().all(char::is_lowercase));
    let digits = span.chars().filter(|letter| letter.is_numeric()).count();
    digits > if starts_with_word { 4 } else { 0 } && !has_date_or_time(span)
}

/// Dates, amounts and order numbers have the digits of a phone number too, but fewer of them.
fn is_only_a_phone_number(span: &str) -> bool {
    span.starts_with('+')
        || (span.bytes().filter(u8::is_ascii_digit).count() >= 10 && !has_date_or_time(span))
}

fn has_date_or_time(span: &str) -> bool {
    let is_date = |word: &str| {
        let lengths: Vec<usize> = word.split(['-', '/', '.']).map(str::len).collect();
        matches!(lengths[..], [4, 1..=2, 1..=2] | [1..=2, 1..=2, 2 | 4])
    };
    span.contains(':') || span.split(' ').any(is_date)
}

/// One with a slip in it fails the checksum, but gives as much away.
pub(super) fn resembles_iban(span: &str) -> bool {
    let compact = letters(span).0;
    let starts_as_one =
        matches!(compact.as_bytes(), [b'a'..=b'z', b'a'..=b'z', b'0'..=b'9', b'0'..=b'9', ..]);
    let last_word = span.rsplit(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
    let is_valid = || Format::Iban.matches(&compact.to_ascii_uppercase());
    starts_as_one
        && (15..=34).contains(&compact.len())
        && compact.bytes().filter(u8::is_ascii_digit).count() >= 10
        && (last_word.contains(char::is_numeric) || is_valid())
}
