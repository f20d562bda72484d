//! A flow's languages, and the texts that it has in each.
//!
//! A flow is parsed once for each of its locales, so the checked types hold plain texts in one language.

use super::{
    keys::{self, Keys},
    node::Node,
    problem::{ProblemKind as Kind, Result},
};
use crate::{language::Locale, limits};

/// Reads a flow's `locale` or `locales`. There is at least one.
pub(super) fn parse(flow: &Keys<'_, keys::Flow>) -> Result<Vec<Locale>> {
    let (one, several) = (flow.locale(), flow.locales());
    if !several.is_given() {
        return Ok(vec![one.optional(parse_locale)?.unwrap_or_default()]);
    }
    if one.is_given() {
        return Err(one.refuse(Kind::LocaleAndLocales, &[]));
    }
    several.require_items()?;
    let mut locales: Vec<Locale> = Vec::new();
    for node in &several.items()? {
        let locale = parse_locale(node)?;
        if locales.iter().any(|other| other.tag().eq_ignore_ascii_case(locale.tag())) {
            return Err(node.refuse(Kind::ListedTwice, &[]));
        }
        if locales.len() == limits::LOCALES {
            return Err(several.exceeds(Kind::TooManyLocales, limits::LOCALES));
        }
        locales.push(locale);
    }
    Ok(locales)
}

fn parse_locale(node: &Node<'_>) -> Result<Locale> {
    Locale::parse(node.text()?).ok_or_else(|| node.refuse(Kind::ExpectedLocale, &[]))
}

/// The index of the locale with the language and the region of `tag`, else with its language, else 0.
pub(super) fn nearest(locales: &[Locale], tag: &str) -> usize {
    let mut subtags = tag.trim().split(['-', '_', '.']);
    let language = subtags.next().unwrap_or_default();
    let region = subtags.find(|subtag| subtag.len() == 2).unwrap_or_default();
    let distance = |locale: &Locale| match locale.region() {
        _ if locale.tag().eq_ignore_ascii_case(tag) => 0,
        _ if !locale.code().eq_ignore_ascii_case(language) => 4,
        Some(own) if own.eq_ignore_ascii_case(region) => 1,
        None => 2,
        Some(_) => 3,
    };
    (0..locales.len()).min_by_key(|&index| distance(&locales[index])).unwrap_or_default()
}

/// Reads the texts that a visitor sees or types, in one of the flow's locales.
#[derive(Clone, Copy)]
pub(super) struct Texts<'a> {
    pub locale: &'a Locale,
    /// The flow's `locales`, which are none if it has no such key.
    pub listed: &'a [Locale],
}

impl<'a> Texts<'a> {
    /// What stands at `node` for this locale: its own entry or its language's, if there is one for each.
    pub fn pick<'b>(self, node: &'b Node<'b>) -> Result<Node<'b>> {
        if !node.value().is_object() {
            return Ok(*node);
        }
        if self.listed.is_empty() {
            return Err(node.refuse(Kind::NeedsLocales, &[]));
        }
        let mut known = Vec::new();
        for name in self.listed.iter().flat_map(Self::names) {
            if !known.contains(&name) {
                known.push(name);
            }
        }
        let entries = node.entries()?;
        for (name, entry) in &entries {
            entry.among(Kind::UnknownLocale, name, &known)?;
        }
        let entry = |name| entries.iter().find(|(key, entry)| *key == name && entry.is_given());
        let [tag, language] = Self::names(self.locale);
        let found = entry(tag).or_else(|| entry(language));
        found.map(|(_, entry)| *entry).ok_or_else(|| node.refuse(Kind::MissingTranslation, &[language]))
    }

    pub fn optional(self, node: &Node<'_>) -> Result<Option<String>> {
        self.pick(node)?.optional_text()
    }

    /// A text that is not blank.
    pub fn filled(self, node: &Node<'_>) -> Result<String> {
        self.pick(node)?.filled_text().map(str::to_owned)
    }

    /// A list of texts, which is empty if none is given.
    pub fn list(self, node: &Node<'_>) -> Result<Vec<String>> {
        let mut texts = Vec::new();
        for item in &self.pick(node)?.items()? {
            texts.push(self.filled(item)?);
        }
        Ok(texts)
    }

    fn names(locale: &'a Locale) -> [&'a str; 2] {
        [locale.tag(), locale.code()]
    }
}
