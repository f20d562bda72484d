//! A field's `enum`: its choices, listed in the flow or found by reference.

use std::sync::Arc;

use super::{FieldType, Reference, node::Node, refusal::Result, scope::Scope};
use crate::{
    json::{self, Map, Value},
    limits,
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
    Listed(Arc<[Choice]>),
    Ref(Reference),
}

/// Who wrote a list. A tool's or a site's may be empty, repeat itself or carry keys of its own.
#[derive(Clone, Copy, PartialEq)]
enum Author {
    Flow,
    Run,
}

impl Choices {
    pub fn parse(node: Node<'_>, kind: FieldType, scope: &mut Scope) -> Result<Self> {
        if node.value.is_object() {
            return Reference::parse_wrapped(node, scope).map(Self::Ref);
        }
        let choices = list(node, Some(kind), Author::Flow)?;
        if choices.is_empty() {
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
        list(Node::new(value), kind, Author::Run).map_err(|refusal| refusal.locate(value, path))
    }

    fn parse(node: Node<'_>, kind: Option<FieldType>, author: Author) -> Result<Self> {
        let detailed = node.value.is_object();
        if detailed && author == Author::Flow {
            node.only("value label synonyms")?;
        }
        let written = if detailed { node.require("value")? } else { node };
        let value = match kind {
            Some(kind) => kind.cast(written.value).filter(|value| !kind.is_half(value)),
            None => Some(written.value.clone()),
        };
        let value = value.ok_or_else(|| written.expected(kind.unwrap_or_default().expectation()))?;
        let label = node.optional("label", Node::filled_text)?;
        let mut synonyms = Vec::new();
        for synonym in node.items_of("synonyms")? {
            synonyms.push(synonym.filled_text()?.to_owned());
        }
        Ok(Self { value, label: label.unwrap_or(&json::text(written.value, "")).trim().to_owned(), synonyms })
    }
}

fn list(node: Node<'_>, kind: Option<FieldType>, author: Author) -> Result<Arc<[Choice]>> {
    let items = match node.value {
        Value::Null => return Ok(Vec::new().into()),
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
        let choice = Choice::parse(item, kind, author)?;
        if seen.insert(json::text(&choice.value, ""), Value::Null).is_none() {
            choices.push(choice);
        } else if author == Author::Flow {
            return Err(item.refuse(&format!("\"{}\" is listed twice; remove one", choice.label)));
        }
    }
    Ok(choices.into())
}
