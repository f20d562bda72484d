//! A place in the flow file, and the ways to read what stands there.

use std::ops::RangeInclusive;

use super::refusal::{Refusal, Result, unknown};
use crate::json::Value;

/// A value within the flow file.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub value: &'a Value,
}

impl<'a> Node<'a> {
    pub fn new(value: &'a Value) -> Self {
        Self { value }
    }

    pub fn refuse(self, message: &str) -> Box<Refusal> {
        Refusal::new(self.value, message)
    }

    pub fn expected(self, what: &str) -> Box<Refusal> {
        self.refuse(&format!("must be {what}"))
    }

    /// The member `key`. A `null` counts as absent.
    pub fn get(self, key: &str) -> Option<Self> {
        self.value.get(key).filter(|value| !value.is_null()).map(Self::new)
    }

    pub fn require(self, key: &'static str) -> Result<Self> {
        self.get(key).ok_or_else(|| Refusal::missing(self.value, key))
    }

    pub fn require_items(self, key: &'static str) -> Result<()> {
        let list = self.require(key)?;
        list.items()?.next().map(drop).ok_or_else(|| list.refuse("is empty; add at least one"))
    }

    /// The member `key` as `read` reads it, if it is there.
    pub fn optional<T>(self, key: &str, read: impl FnOnce(Self) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn optional_text(self, key: &str) -> Result<Option<String>> {
        self.optional(key, |node| node.text().map(str::to_owned))
    }

    pub fn flag(self, key: &str, default: bool) -> Result<bool> {
        self.get(key)
            .map_or(Ok(default), |node| node.value.as_bool().ok_or_else(|| node.expected("true or false")))
    }

    pub fn count(self, key: &str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        self.optional(key, |node| {
            let whole =
                node.value.as_f64().filter(|&size| f64::from(size as u32) == size).map(|size| size as u32);
            whole.filter(|count| range.contains(count)).ok_or_else(|| {
                node.expected(&format!("a whole number from {} to {}", range.start(), range.end()))
            })
        })
    }

    /// The member `key`, which is one of the space-separated `words`, as the matching one of `meanings`.
    pub fn keyword<T: Copy>(self, key: &str, words: &str, meanings: &[T]) -> Result<Option<T>> {
        Ok(self.optional(key, |node| node.word(words))?.and_then(|index| meanings.get(index).copied()))
    }

    /// The index of this text among the space-separated `words`.
    pub fn word(self, words: &str) -> Result<usize> {
        self.among("value", self.text()?, &mut words.split(' '))
    }

    /// The index of `name`, which stands here, among the `known` names of its kind.
    pub fn among(self, kind: &str, name: &str, known: &mut dyn Iterator<Item = &str>) -> Result<usize> {
        let known: Vec<&str> = known.collect();
        known.iter().position(|known| *known == name).ok_or_else(|| self.refuse(&unknown(kind, name, &known)))
    }

    pub fn text(self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| self.expected("text in double quotes"))
    }

    /// Text that is not blank.
    pub fn filled_text(self) -> Result<&'a str> {
        Some(self.text()?)
            .filter(|text| !text.trim().is_empty())
            .ok_or_else(|| self.refuse("must not be empty"))
    }

    /// The member `key`, which is an id or a name.
    pub fn name(self, key: &'static str) -> Result<&'a str> {
        let node = self.require(key)?;
        let name = node.text()?;
        node.check_name(name).map(|()| name)
    }

    pub fn check_name(self, name: &str) -> Result<()> {
        let allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
        if !(1..=64).contains(&name.len()) || !name.bytes().all(allowed) {
            Err(self.refuse("a name is 1 to 64 letters (a to z), digits, _ or -"))
        } else if name == "__proto__" {
            Err(self.refuse("JavaScript reserves this name; choose another"))
        } else {
            Ok(())
        }
    }

    pub fn items(self) -> Result<Items<'a>> {
        Ok(self.value.as_array().ok_or_else(|| self.expected("a list"))?.iter().map(Self::new))
    }

    /// The items of the list `key`, which are none if it is absent.
    pub fn items_of(self, key: &str) -> Result<Items<'a>> {
        self.get(key).map_or(Ok([].iter().map(Self::new)), Self::items)
    }

    pub fn entries(self) -> Result<Entries<'a>> {
        Ok(Entries(Some(self.value.as_object().ok_or_else(|| self.expected("an object"))?.iter())))
    }

    /// The entries of the object `key`, which are none if it is absent.
    pub fn entries_of(self, key: &str) -> Result<Entries<'a>> {
        self.get(key).map_or(Ok(Entries(None)), Self::entries)
    }

    /// Refuses anything but an object with no other keys than the space-separated `keys`.
    pub fn only(self, keys: &str) -> Result<()> {
        self.entries()?.try_for_each(|(key, node)| node.among("key", key, &mut keys.split(' ')).map(drop))
    }
}

pub(super) type Items<'a> = std::iter::Map<std::slice::Iter<'a, Value>, fn(&'a Value) -> Node<'a>>;

pub(super) struct Entries<'a>(Option<serde_json::map::Iter<'a>>);

impl<'a> Iterator for Entries<'a> {
    type Item = (&'a str, Node<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        self.0.as_mut()?.next().map(|(key, value)| (key.as_str(), Node::new(value)))
    }
}
