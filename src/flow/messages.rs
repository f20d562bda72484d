//! The built-in texts of a flow's language, with the flow's replacements.

use super::{
    locales::Texts,
    node::Node,
    problem::{ProblemKind as Kind, Result},
};
use crate::{
    json::{Map, Value},
    language::Locale,
};

/// Texts by key. `{name}` in one marks a place for a value.
#[derive(Debug, Clone)]
pub struct Messages {
    built_in: Option<&'static Map>,
    replaced: Map,
}

impl Messages {
    /// The built-in texts of a language.
    pub fn new(locale: &Locale) -> Self {
        let mark = locale.decimal_mark().filter(|mark| Some(*mark) != locale.language().decimal_mark);
        let mut replaced = Map::new();
        if let Some(mark) = mark {
            replaced.insert("decimalMark".to_owned(), mark.to_string().into());
        }
        Self { built_in: locale.language().texts.messages(), replaced }
    }

    pub(super) fn parse(node: &Node<'_>, texts: Texts<'_>) -> Result<Self> {
        let mut messages = Self::new(texts.locale);
        // A build that holds no language is given only the one that the conversation is in.
        if messages.built_in.is_none() {
            return Ok(messages);
        }
        for (key, node) in &node.entries()? {
            node.among(Kind::UnknownMessage, key, &messages.keys())?;
            let node = texts.pick(node)?;
            for place in places(node.text()?) {
                node.among(Kind::UnknownPlaceholder, place, &places(messages.get(key)))?;
            }
            messages.replaced.insert((*key).to_owned(), node.value().clone());
        }
        Ok(messages)
    }

    /// Every key.
    pub fn keys(&self) -> Vec<&'static str> {
        self.built_in.map_or_else(Vec::new, |texts| texts.keys().map(String::as_str).collect())
    }

    /// Whether the flow has its own text for a key.
    pub(crate) fn is_replaced(&self, key: &str) -> bool {
        self.replaced.contains_key(key)
    }

    /// The text of a key.
    pub fn get(&self, key: &str) -> &str {
        self.replaced.get(key).or_else(|| self.built_in?.get(key)).and_then(Value::as_str).unwrap_or_default()
    }

    /// The text of a key with its places filled. It is one pass, so a value is never searched for places.
    pub fn fill(&self, key: &str, values: &[(&str, &str)]) -> String {
        let mut parts = self.get(key).split('{');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let filled = part
                .split_once('}')
                .and_then(|(place, rest)| Some((values.iter().find(|(name, _)| *name == place)?.1, rest)));
            let (value, rest) = filled.unwrap_or(("{", part));
            text.push_str(value);
            text.push_str(rest);
        }
        text
    }
}

fn places(text: &str) -> Vec<&str> {
    text.split('{').skip(1).filter_map(|part| Some(part.split_once('}')?.0)).collect()
}
