//! A place in the flow file, and the ways to read what stands there.

use std::ops::RangeInclusive;

use super::{
    keys::Keyword,
    problem::{Problem, ProblemKind as Kind, Result},
};
use crate::json::Value;

/// A place in the flow file, which may be empty.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    value: Option<&'a Value>,
    place: Place<'a>,
}

#[derive(Clone, Copy)]
enum Place<'a> {
    /// The outermost value, with its name in paths.
    Root(&'a str),
    Member(&'a Node<'a>, &'a str),
    Item(&'a Node<'a>, usize),
}

impl<'a> Node<'a> {
    pub fn root(value: &'a Value, name: &'a str) -> Self {
        Self { value: Some(value), place: Place::Root(name) }
    }

    pub fn member(&'a self, key: &'a str) -> Self {
        Self { value: self.value().get(key), place: Place::Member(self, key) }
    }

    /// A value that was derived from this one, and is reported at its place.
    pub fn derived(&self, value: &'a Value) -> Self {
        Self { value: Some(value), ..*self }
    }

    /// What stands here, or `null`.
    pub fn value(&self) -> &'a Value {
        self.value.unwrap_or(&Value::Null)
    }

    /// Whether anything is written here, even `null`.
    pub fn is_written(&self) -> bool {
        self.value.is_some()
    }

    /// Whether anything but `null` is written here.
    pub fn is_given(&self) -> bool {
        !self.value().is_null()
    }

    /// The way here, as in `steps[0].fields[1].type`.
    pub fn path(&self) -> String {
        match self.place {
            Place::Root(name) => name.to_owned(),
            Place::Member(Node { place: Place::Root(""), .. }, key) => key.to_owned(),
            Place::Member(parent, key) => format!("{}.{key}", parent.path()),
            Place::Item(parent, index) => format!("{}[{index}]", parent.path()),
        }
    }

    pub fn refuse(&self, kind: Kind, args: &[&str]) -> Box<Problem> {
        Problem::new(kind, &self.path(), args)
    }

    /// Refuses what is past a limit.
    pub fn exceeds(&self, kind: Kind, limit: usize) -> Box<Problem> {
        self.refuse(kind, &[&limit.to_string()])
    }

    /// Refuses a value of the wrong type, or the lack of one.
    pub fn expected(&self, kind: Kind, args: &[&str]) -> Box<Problem> {
        match self.place {
            Place::Member(_, key) if !self.is_given() => self.refuse(Kind::Missing, &[key]),
            _ => self.refuse(kind, args),
        }
    }

    /// The value as `read` reads it, if one is given.
    pub fn optional<T>(&self, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        if self.is_given() { read(self).map(Some) } else { Ok(None) }
    }

    pub fn flag(&self, default: bool) -> Result<bool> {
        match self.value() {
            Value::Null => Ok(default),
            value => value.as_bool().ok_or_else(|| self.refuse(Kind::ExpectedBoolean, &[])),
        }
    }

    pub fn count(&self, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        self.optional(|node| {
            let whole = node.value().as_f64().filter(|&size| f64::from(size as u32) == size);
            whole.map(|size| size as u32).filter(|count| range.contains(count)).ok_or_else(|| {
                node.refuse(
                    Kind::ExpectedIntegerWithin,
                    &[&range.start().to_string(), &range.end().to_string()],
                )
            })
        })
    }

    pub fn keyword<T: Keyword>(&self) -> Result<T> {
        Ok(T::MEANINGS[self.among(Kind::UnknownValue, self.text()?, T::WORDS)?])
    }

    pub fn keyword_or_default<T: Keyword + Default>(&self) -> Result<T> {
        if self.is_given() { self.keyword() } else { Ok(T::default()) }
    }

    /// The index of `name`, which stands here, among the `known` names.
    pub fn among(&self, unknown: Kind, name: &str, known: &[&str]) -> Result<usize> {
        let index = known.iter().position(|known| *known == name);
        index.ok_or_else(|| Problem::unknown(unknown, &self.path(), &[name], known))
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value().as_str().ok_or_else(|| self.expected(Kind::ExpectedString, &[]))
    }

    pub fn optional_text(&self) -> Result<Option<String>> {
        self.optional(|node| node.text().map(str::to_owned))
    }

    /// Text that is not blank.
    pub fn filled_text(&self) -> Result<&'a str> {
        let text = self.text()?;
        if text.trim().is_empty() { Err(self.refuse(Kind::Blank, &[])) } else { Ok(text) }
    }

    /// An id or a name.
    pub fn name(&self) -> Result<&'a str> {
        let name = self.text()?;
        self.check_name(name).map(|()| name)
    }

    pub fn check_name(&self, name: &str) -> Result<()> {
        if !is_name(name) {
            Err(self.refuse(Kind::InvalidName, &[]))
        } else if name == "__proto__" {
            Err(self.refuse(Kind::ReservedName, &[]))
        } else {
            Ok(())
        }
    }

    /// An address that the server calls.
    pub fn url(&self) -> Result<&'a str> {
        let is_url = |url: &&str| ["http://", "https://", "${"].iter().any(|start| url.starts_with(start));
        self.value().as_str().filter(is_url).ok_or_else(|| self.expected(Kind::ExpectedUrl, &[]))
    }

    pub fn require_list(&self) -> Result<&'a [Value]> {
        self.value().as_array().map(Vec::as_slice).ok_or_else(|| self.expected(Kind::ExpectedList, &[]))
    }

    pub fn require_items(&self) -> Result<()> {
        if self.require_list()?.is_empty() { Err(self.refuse(Kind::EmptyList, &[])) } else { Ok(()) }
    }

    /// The items of a list, which are none if no list is given.
    pub fn items(&'a self) -> Result<Vec<Self>> {
        let items = if self.is_given() { self.require_list()? } else { &[] };
        let item = |(index, value)| Self { value: Some(value), place: Place::Item(self, index) };
        Ok(items.iter().enumerate().map(item).collect())
    }

    pub fn require_object(&self) -> Result<()> {
        if self.value().is_object() { Ok(()) } else { Err(self.expected(Kind::ExpectedObject, &[])) }
    }

    /// The entries of an object, which are none if no object is given.
    pub fn entries(&'a self) -> Result<Vec<(&'a str, Self)>> {
        let Some(object) = self.value().as_object() else {
            return if self.is_given() {
                Err(self.refuse(Kind::ExpectedObject, &[]))
            } else {
                Ok(Vec::new())
            };
        };
        Ok(object.keys().map(|key| (key.as_str(), self.member(key))).collect())
    }

    /// Refuses anything but an object with no other keys than these.
    pub fn only(&self, keys: &[&str]) -> Result<()> {
        self.require_object()?;
        self.entries()?.iter().try_for_each(|(key, node)| node.among(Kind::UnknownKey, key, keys).map(drop))
    }
}

pub(super) fn is_name(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}
