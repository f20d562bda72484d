//! A field's `enum`: its choices, listed in the flow or found by reference.

use std::sync::Arc;

use super::{FieldType, Reference, node::Node, refusal::Result, scope::Scope, step::refuse_template};
use crate::{
    json::{self, Map, Value},
    limits,
    template::{Style, Template},
};

/// One of a field's choices.
#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    /// What is output.
    pub value: Value,
    /// What the user sees.
    pub label: String,
    /// Other names for it.
    pub synonyms: Vec<String>,
}

/// Where a field's choices come from.
#[derive(Debug, Clone)]
pub(super) enum Choices {
    Listed(List),
    Ref(Reference, Rows),
}

#[derive(Debug, Clone, Default)]
pub(super) struct List {
    pub choices: Arc<[Choice]>,
    /// The notes, by the text of each choice's value.
    pub notes: Arc<Map>,
}

/// How the rows of a referenced list become choices.
#[derive(Debug, Clone, Default)]
pub(super) struct Rows {
    value: Option<String>,
    pub label: Option<Template>,
    pub note: Option<Template>,
}

impl Rows {
    pub fn list(&self, rows: &Value, kind: FieldType, path: &str) -> crate::Result<List> {
        list(Node::new(rows), Some(kind), Author::Run(self)).map_err(|refusal| refusal.locate(rows, path))
    }
}

/// Who wrote a list. A tool's or a site's may be empty, repeat itself or carry keys of its own.
#[derive(Clone, Copy)]
enum Author<'a> {
    Flow,
    Run(&'a Rows),
}

impl Choices {
    pub fn parse(node: Node<'_>, kind: FieldType, scope: &mut Scope) -> Result<Self> {
        if node.value.is_object() {
            node.only("ref value label note")?;
            let template = |node: Node<'_>| {
                Template::parse_open(node.filled_text()?)
                    .map_err(|fault| refuse_template(node, fault, &Map::new()))
            };
            let rows = Rows {
                value: node.optional_text("value")?,
                label: node.optional("label", template)?,
                note: node.optional("note", template)?,
            };
            return Ok(Self::Ref(Reference::parse(node.require("ref")?, scope)?, rows));
        }
        let choices = list(node, Some(kind), Author::Flow)?;
        if choices.choices.is_empty() {
            return Err(node.refuse("lists no choice; add one, or remove \"enum\""));
        }
        Ok(Self::Listed(choices))
    }
}

impl Choice {
    /// Every text that names it: its label, its synonyms, and its value if that is text.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.label).chain(&self.synonyms).map(String::as_str).chain(self.value.as_str())
    }

    /// Reads a list of choices that was given at run time, in any form that `enum` takes. Errors name
    /// it `path`. With no `kind`, the values stay as they are.
    pub fn list(value: &Value, kind: Option<FieldType>, path: &str) -> crate::Result<Arc<[Self]>> {
        let list = list(Node::new(value), kind, Author::Run(&Rows::default()));
        Ok(list.map_err(|refusal| refusal.locate(value, path))?.choices)
    }

    fn parse(node: Node<'_>, kind: Option<FieldType>, author: Author<'_>) -> Result<(Self, Option<String>)> {
        let detailed = node.value.is_object();
        if detailed && matches!(author, Author::Flow) {
            node.only("value label synonyms note")?;
        }
        let rows = if let Author::Run(rows) = author { Some(rows) } else { None };
        let key = rows.and_then(|rows| rows.value.as_deref());
        let written = match key {
            _ if !detailed => node,
            Some(key) => node.get(key).ok_or_else(|| node.refuse(&format!("has no \"{key}\"")))?,
            None => node.require("value")?,
        };
        let render = |template: &Template| {
            let row = node.value.as_object().cloned().unwrap_or_default();
            template.render(&row, Style::Text(", ")).map_err(|cause| node.refuse(&cause))
        };
        let note = match rows {
            Some(rows) => rows.note.as_ref().map(render).transpose()?,
            None => node.optional_text("note")?,
        };
        let value = match kind {
            Some(kind) => kind.cast(written.value).filter(|value| !kind.is_half(value)),
            None => Some(written.value.clone()),
        };
        let value = value.ok_or_else(|| written.expected(kind.unwrap_or_default().expectation()))?;
        let label = match rows.and_then(|rows| rows.label.as_ref()) {
            Some(template) => Some(render(template)?).filter(|label| !label.trim().is_empty()),
            None => node.optional("label", Node::filled_text)?.map(str::to_owned),
        };
        let mut synonyms = Vec::new();
        for synonym in node.items_of("synonyms")? {
            synonyms.push(synonym.filled_text()?.to_owned());
        }
        let label = label.unwrap_or_else(|| json::text(written.value, "")).trim().to_owned();
        Ok((Self { value, label, synonyms }, note))
    }
}

fn list(node: Node<'_>, kind: Option<FieldType>, author: Author<'_>) -> Result<List> {
    let items = match node.value {
        Value::Null => return Ok(List::default()),
        Value::String(text) => {
            let parts = text.split([',', '，']).filter(|part| !part.trim().is_empty()).collect();
            return list(Node::new(&parts), kind, author).map_err(|refusal| refusal.moved(node.value));
        }
        Value::Array(_) => node.items()?,
        _ => return Err(node.expected("a list, or one text with commas")),
    };
    if items.len() > limits::CHOICES {
        return Err(node.refuse(&format!("a field has at most {} choices", limits::CHOICES)));
    }
    let mut seen = Map::new();
    let mut choices = Vec::new();
    for item in items {
        let (choice, note) = Choice::parse(item, kind, author)?;
        let key = json::text(&choice.value, "");
        if !seen.contains_key(&key) {
            seen.insert(key, note.into());
            choices.push(choice);
        } else if matches!(author, Author::Flow) {
            return Err(item.refuse(&format!("\"{}\" is listed twice; remove one", choice.label)));
        }
    }
    Ok(List { choices: choices.into(), notes: seen.into() })
}
