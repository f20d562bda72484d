//! YAML as JSON values, in bounded time and memory.
//!
//! The library's own tree copies every alias with no limit, so the tree is built here from its events.

use std::collections::BTreeMap;

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::{Remark, phrase};
use crate::json::{self, Map, Value};
use crate::limits;

/// How much anchors and aliases may copy in all.
const COPIED_BYTES: usize = 8 * 1024 * 1024;

/// Reads every document of a YAML stream.
pub fn parse(text: &str) -> phrase::Result<Vec<Value>> {
    let mut tree = Tree::default();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            let line = error.marker().line();
            Remark::InvalidYaml.with([error.info().to_string(), line.to_string()])
        })?;
        tree.take(event).map_err(|cause| cause.with([span.start.line()]))?;
    }
    Ok(tree.documents)
}

#[derive(Default)]
struct Tree {
    documents: Vec<Value>,
    /// The lists and mappings that have begun and not ended, each with its anchor (0 for none).
    open: Vec<(Open, usize)>,
    anchors: BTreeMap<usize, Value>,
    copied: usize,
}

enum Open {
    List(Vec<Value>),
    Mapping { entries: Map, key: Option<String> },
}

impl Tree {
    fn take(&mut self, event: Event) -> Result<(), Remark> {
        match event {
            Event::SequenceStart(anchor, _) => self.begin(Open::List(Vec::new()), anchor),
            Event::MappingStart(anchor, _) => {
                self.begin(Open::Mapping { entries: Map::new(), key: None }, anchor)
            }
            Event::SequenceEnd | Event::MappingEnd => match self.open.pop() {
                Some((Open::List(items), anchor)) => self.add(items.into(), anchor),
                Some((Open::Mapping { entries, .. }, anchor)) => self.add(entries.into(), anchor),
                None => Ok(()),
            },
            Event::Scalar(text, style, anchor, tag) => {
                let is_key = matches!(self.open.last(), Some((Open::Mapping { key: None, .. }, _)));
                let is_text =
                    is_key || style != ScalarStyle::Plain || tag.is_some_and(|tag| tag.suffix == "str");
                self.add(if is_text { text.into() } else { plain(&text) }, anchor)
            }
            Event::Alias(anchor) => {
                let value = self.anchors.get(&anchor).ok_or(Remark::AliasLoop)?.clone();
                if json::deeper_than(&value, limits::JSON_DEPTH - self.open.len()) {
                    return Err(Remark::YamlTooDeep);
                }
                self.count(&value)?;
                self.add(value, 0)
            }
            _ => Ok(()),
        }
    }

    fn begin(&mut self, open: Open, anchor: usize) -> Result<(), Remark> {
        self.open.push((open, anchor));
        if self.open.len() > limits::JSON_DEPTH { Err(Remark::YamlTooDeep) } else { Ok(()) }
    }

    fn count(&mut self, copy: &Value) -> Result<(), Remark> {
        self.copied += json::size(copy);
        if self.copied > COPIED_BYTES { Err(Remark::AliasesTooLarge) } else { Ok(()) }
    }

    fn add(&mut self, value: Value, anchor: usize) -> Result<(), Remark> {
        if anchor != 0 {
            self.count(&value)?;
            self.anchors.insert(anchor, value.clone());
        }
        match self.open.last_mut() {
            None => self.documents.push(value),
            Some((Open::List(items), _)) => items.push(value),
            Some((Open::Mapping { entries, key }, _)) => match key.take() {
                None => *key = Some(json::text(&value, ",")),
                Some(key) if key == "<<" => merge(entries, value),
                Some(key) => drop(entries.insert(key, value)),
            },
        }
        Ok(())
    }
}

/// Applies a merge key, whose entries give way to the mapping's own.
fn merge(entries: &mut Map, merged: Value) {
    match merged {
        Value::Array(mappings) => mappings.into_iter().for_each(|mapping| merge(entries, mapping)),
        Value::Object(others) => {
            for (key, value) in others {
                entries.entry(key).or_insert(value);
            }
        }
        _ => {}
    }
}

/// An unquoted scalar. Only what JSON calls a number is one, so `NO` and the postcode `01234` stay text.
fn plain(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        _ => text.parse().map_or_else(|_| text.into(), Value::Number),
    }
}
