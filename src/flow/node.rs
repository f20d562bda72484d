//! A place in the flow file: a JSON value and its path, which every refusal names.

use std::ops::RangeInclusive;

use crate::{Error, ErrorCode, Result, json::Value};

/// A value, and where it stands.
pub(super) struct Node<'a> {
    pub value: &'a Value,
    pub path: String,
}

impl<'a> Node<'a> {
    pub fn new(value: &'a Value, path: &str) -> Self {
        Self { value, path: path.to_owned() }
    }

    pub fn refuse(&self, message: &str) -> Error {
        refusal(&self.path, message)
    }

    /// The member `key`. A `null` counts as absent.
    pub fn get(&self, key: &str) -> Option<Self> {
        self.value.get(key).filter(|value| !value.is_null()).map(|value| self.member(key, value))
    }

    pub fn require(&self, key: &str) -> Result<Self> {
        self.get(key)
            .ok_or_else(|| self.member(key, self.value).refuse(&format!("is missing; add \"{key}\"")))
    }

    pub fn require_items(&self, key: &str) -> Result<()> {
        let list = self.require(key)?;
        if list.items()?.is_empty() { Err(list.refuse("is empty; add at least one")) } else { Ok(()) }
    }

    /// The member `key` as `read` reads it, if it is there.
    pub fn optional<T>(&self, key: &str, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        self.get(key).as_ref().map(read).transpose()
    }

    pub fn optional_text(&self, key: &str) -> Result<Option<String>> {
        self.optional(key, |node| node.text().map(str::to_owned))
    }

    pub fn flag(&self, key: &str, default: bool) -> Result<bool> {
        self.get(key)
            .map_or(Ok(default), |node| node.value.as_bool().ok_or_else(|| node.expected("true or false")))
    }

    pub fn count(&self, key: &str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        self.optional(key, |node| {
            let whole =
                node.value.as_f64().filter(|&size| f64::from(size as u32) == size).map(|size| size as u32);
            whole.filter(|count| range.contains(count)).ok_or_else(|| {
                node.expected(&format!("a whole number from {} to {}", range.start(), range.end()))
            })
        })
    }

    /// The member `key`, which is one of the space-separated `words`, as the matching one of `meanings`.
    pub fn keyword<T: Copy>(&self, key: &str, words: &str, meanings: &[T]) -> Result<Option<T>> {
        Ok(self.optional(key, |node| node.word(words))?.and_then(|index| meanings.get(index).copied()))
    }

    /// The index of this text among the space-separated `words`.
    pub fn word(&self, words: &str) -> Result<usize> {
        let word = self.text()?;
        let known: Vec<&str> = words.split(' ').collect();
        known
            .iter()
            .position(|known| *known == word)
            .ok_or_else(|| self.refuse(&unknown("value", word, &known)))
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| self.expected("text in double quotes"))
    }

    /// Text that is not blank.
    pub fn filled_text(&self) -> Result<&'a str> {
        Some(self.text()?)
            .filter(|text| !text.trim().is_empty())
            .ok_or_else(|| self.refuse("must not be empty"))
    }

    /// An id or a name.
    pub fn name(&self) -> Result<&'a str> {
        let name = self.text()?;
        self.check_name(name).map(|()| name)
    }

    pub fn check_name(&self, name: &str) -> Result<()> {
        let allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
        if !(1..=64).contains(&name.len()) || !name.bytes().all(allowed) {
            Err(self.refuse("a name is 1 to 64 letters (a to z), digits, _ or -"))
        } else if name == "__proto__" {
            Err(self.refuse("JavaScript reserves this name; choose another"))
        } else {
            Ok(())
        }
    }

    pub fn items(&self) -> Result<Vec<Self>> {
        let items = self.value.as_array().ok_or_else(|| self.expected("a list"))?;
        let item = |(index, value)| Self { value, path: format!("{}[{index}]", self.path) };
        Ok(items.iter().enumerate().map(item).collect())
    }

    /// The items of the list `key`, which are none if it is absent.
    pub fn items_of(&self, key: &str) -> Result<Vec<Self>> {
        Ok(self.optional(key, Self::items)?.unwrap_or_default())
    }

    pub fn entries(&self) -> Result<Vec<(&'a str, Self)>> {
        let entries = self.value.as_object().ok_or_else(|| self.expected("an object"))?;
        Ok(entries.iter().map(|(key, value)| (key.as_str(), self.member(key, value))).collect())
    }

    /// The entries of the object `key`, which are none if it is absent.
    pub fn entries_of(&self, key: &str) -> Result<Vec<(&'a str, Self)>> {
        Ok(self.optional(key, Self::entries)?.unwrap_or_default())
    }

    /// Refuses anything but an object with no other keys than the space-separated `keys`.
    pub fn only(&self, keys: &str) -> Result<()> {
        let known: Vec<&str> = keys.split(' ').collect();
        match self.entries()?.iter().find(|(key, _)| !known.contains(key)) {
            Some((key, node)) => Err(node.refuse(&unknown("key", key, &known))),
            None => Ok(()),
        }
    }

    pub fn expected(&self, what: &str) -> Error {
        self.refuse(&format!("must be {what}"))
    }

    fn member(&self, key: &str, value: &'a Value) -> Self {
        Self {
            value,
            path: if self.path.is_empty() { key.to_owned() } else { format!("{}.{key}", self.path) },
        }
    }
}

pub(super) fn refusal(path: &str, message: &str) -> Error {
    Error { path: (!path.is_empty()).then(|| path.to_owned()), ..Error::new(ErrorCode::InvalidFlow, message) }
}

/// Says that `word` is no known `what`, and offers the nearest of `known`, or else all of them.
pub(crate) fn unknown(what: &str, word: &str, known: &[&str]) -> String {
    let word: String = word.chars().take(64).collect();
    let nearest =
        known.iter().map(|known| (distance(&word, known), known)).min_by_key(|(distance, _)| *distance);
    let mend = match nearest {
        Some((distance, nearest)) if distance <= 2 && distance < word.len() => {
            format!("did you mean \"{nearest}\"?")
        }
        Some(_) => format!("use one of: {}", known.join(", ")),
        None => "there is none here, so add it first".to_owned(),
    };
    format!("unknown {what} \"{word}\"; {mend}")
}

/// The edit distance, ignoring case.
fn distance(left: &str, right: &str) -> usize {
    let mut row: Vec<usize> = (0..=right.len()).collect();
    for left in left.bytes() {
        let mut diagonal = row[0];
        row[0] += 1;
        for (index, right) in right.bytes().enumerate() {
            let replaced = diagonal + usize::from(!left.eq_ignore_ascii_case(&right));
            diagonal = row[index + 1];
            row[index + 1] = replaced.min(diagonal + 1).min(row[index] + 1);
        }
    }
    row[right.len()]
}
