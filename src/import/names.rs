//! Names and labels that a flow accepts, made from names that it may not.

use std::collections::BTreeMap;

use super::{Phrase, Remark};
use crate::json::Value;
use crate::reading::fold;

/// `name` without accents, and with each run of other characters than ASCII letters, digits, `_` and `-` as one `joint`.
pub fn identifier(name: &str, joint: &str, fallback: &str) -> String {
    let plain = |letter: char| if letter.is_ascii() { letter.into() } else { fold(&letter.to_string()) };
    let name: String = name.chars().map(plain).collect();
    let allowed = |letter: char| letter.is_ascii_alphanumeric() || letter == '_' || letter == '-';
    let words: Vec<&str> = name.split(|letter| !allowed(letter)).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { fallback.to_owned() } else { words.join(joint).chars().take(60).collect() }
}

/// `checkInDate` or `check_in_date` as `check in date`. Acronyms keep their capitals.
pub fn label(name: &str) -> String {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in name.chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if "_-.[]".contains(letter) { ' ' } else { letter });
        previous = letter;
    }
    let word = |word: &str| {
        if word.chars().any(char::is_lowercase) { word.to_ascii_lowercase() } else { word.to_owned() }
    };
    spaced.split_whitespace().map(word).collect::<Vec<_>>().join(" ")
}

/// The start of an identifier, which leaves room for an ending.
pub fn shortened(identifier: &str) -> &str {
    identifier.get(..48).unwrap_or(identifier)
}

/// The label of the field that counts the items of a list.
pub fn count_label(list: &str) -> String {
    if is_chinese(list) { format!("{list}数量") } else { format!("number of {list}") }
}

/// A label for a choice that is written as code, such as `junior_suite`, `juniorSuite` or `junior-suite`.
/// Codes that people know as they are, such as `en-US`, `iPhone` or `A-1`, have none.
pub fn choice_label(value: &str) -> Option<String> {
    let is_word = |word: &str| word.len() >= 2 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_snake =
        value.contains('_') && value.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let is_kebab = value.split('-').all(is_word) && value.split('-').any(|word| word.len() > 2);
    let is_camel =
        value.get(..2).is_some_and(is_word) && value.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_pascal = value.bytes().all(|byte| byte.is_ascii_alphabetic())
        && label(value).split(' ').all(|word| word.len() > 2 && is_word(word));
    Some(label(value)).filter(|label| label.contains(' ') && (is_snake || is_kebab || is_camel || is_pascal))
}

/// Gives each field whose label another has too the one that `other` makes of its index and its name.
pub fn relabel_twins(fields: &mut [Value], other: impl Fn(usize, &str) -> String) {
    let labels: Vec<String> =
        fields.iter().map(|field| fold(field["label"].as_str().unwrap_or_default())).collect();
    for (index, field) in fields.iter_mut().enumerate() {
        let label = other(index, field["name"].as_str().unwrap_or_default());
        if !label.trim().is_empty() && labels.iter().filter(|label| **label == labels[index]).count() > 1 {
            field["label"] = label.into();
        }
    }
}

/// A name with only its letters and digits, in lower case, so that `first_name` is `firstName`.
pub fn squeezed(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a text has Chinese characters, and no Japanese kana.
pub fn is_chinese(text: &str) -> bool {
    text.contains(|letter| matches!(letter, '\u{4e00}'..='\u{9fff}'))
        && !text.contains(|letter| matches!(letter, '\u{3040}'..='\u{30ff}'))
}

/// The first few names, for a message.
pub fn some(names: &[String]) -> Phrase {
    const SHOWN: usize = 20;
    match names.split_at_checked(SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => {
            Remark::AndMore.with([shown.join(", "), rest.len().to_string()])
        }
        _ => names.join(", ").into(),
    }
}

/// The names in use, each with the last number that was tried after it.
#[derive(Default)]
pub struct Taken(BTreeMap<String, u32>);

impl Taken {
    /// Starts with names that nothing may have.
    pub fn but(reserved: &[&str]) -> Self {
        Self(reserved.iter().map(|name| ((*name).to_owned(), 1)).collect())
    }

    /// Takes `name`, or else the first of `name_2`, `name_3`… that is free.
    pub fn claim(&mut self, name: &str) -> String {
        let mut claimed = name.to_owned();
        while self.0.contains_key(&claimed) {
            let count = self.0.entry(name.to_owned()).or_default();
            *count += 1;
            claimed = format!("{name}_{count}");
        }
        self.0.insert(claimed.clone(), 1);
        claimed
    }
}
