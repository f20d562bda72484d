//! A field's `enum`: its choices, listed in the flow or found by reference.

use std::sync::Arc;

use super::{
    FieldType, Reference,
    keys::{self, Object},
    locales::Texts,
    node::Node,
    problem::{ProblemKind as Kind, Result},
    scope::Scope,
    templates,
};
use crate::{
    json::{self, Map, Value},
    limits,
    template::{Style, Template},
};

/// One of a field's choices. Its note, if it has one, is given by [`super::Field::note`].
#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    /// What is output.
    pub value: Value,
    /// What the visitor sees.
    pub label: String,
    /// Other names for it.
    pub synonyms: Vec<String>,
}

/// Where a field's choices come from.
#[derive(Debug, Clone)]
pub(super) enum Choices {
    Listed(List),
    Ref(Reference, Arc<Rows>),
}

#[derive(Debug, Clone, Default)]
pub(super) struct List {
    pub choices: Arc<[Choice]>,
    /// Each choice's note or `null`, by the text of its value.
    pub notes: Arc<Map>,
}

/// How the rows of a referenced list become choices.
#[derive(Debug, Default)]
pub(super) struct Rows {
    /// The key that holds the value.
    value: Option<String>,
    pub label: Option<Template>,
    pub note: Option<Template>,
}

/// Who wrote a list. A tool's or a site's may be empty, repeat itself or carry keys of its own.
#[derive(Clone, Copy)]
enum Author<'a> {
    Flow(Texts<'a>),
    Run(&'a Rows),
}

/// What a choice says beside its value.
#[derive(Default)]
struct Wording {
    label: Option<String>,
    synonyms: Vec<String>,
    note: Option<String>,
}

impl Choices {
    pub fn parse(node: &Node<'_>, kind: FieldType, scope: &mut Scope<'_>) -> Result<Self> {
        if node.value().is_object() {
            let keys = keys::Rows::read(node)?;
            let rows = Rows {
                value: keys.value().optional_text()?,
                label: templates::over_row(&keys.label(), scope.texts)?,
                note: templates::over_row(&keys.note(), scope.texts)?,
            };
            return Ok(Self::Ref(Reference::parse(&keys.reference(), scope)?, rows.into()));
        }
        let list = List::parse(node, Some(kind), Author::Flow(scope.texts))?;
        if list.choices.is_empty() { Err(node.refuse(Kind::NoChoices, &[])) } else { Ok(Self::Listed(list)) }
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
        Ok(List::parse(&Node::root(value, path), kind, Author::Run(&Rows::default()))?.choices)
    }
}

impl Rows {
    /// The choices in `rows`. Errors name it `path`.
    pub fn list(&self, rows: &Value, kind: FieldType, path: &str) -> Result<List> {
        List::parse(&Node::root(rows, path), Some(kind), Author::Run(self))
    }

    fn wording(&self, row: &Node<'_>) -> Result<Wording> {
        let Value::Object(values) = row.value() else { return Ok(Wording::default()) };
        let render = |template: &Option<Template>| {
            let Some(template) = template else { return Ok(None) };
            match template.render(values, Style::Text(", ")) {
                Ok(text) => Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty())),
                Err(cause) => Err(row.refuse(Kind::InvalidTemplate, &[&cause])),
            }
        };
        let keys = keys::Choice::view(row);
        let mut wording =
            Wording { label: render(&self.label)?, note: render(&self.note)?, ..Wording::default() };
        if self.label.is_none() {
            wording.label = keys.label().optional(|label| label.filled_text().map(str::to_owned))?;
        }
        for synonym in &keys.synonyms().items()? {
            wording.synonyms.push(synonym.filled_text()?.to_owned());
        }
        Ok(wording)
    }
}

impl Wording {
    fn parse(choice: &Node<'_>, texts: Texts<'_>) -> Result<Self> {
        if !choice.value().is_object() {
            return Ok(Self::default());
        }
        let keys = keys::Choice::read(choice)?;
        Ok(Self {
            label: keys.label().optional(|label| texts.filled(label))?,
            synonyms: texts.list(&keys.synonyms())?,
            note: keys.note().optional(|note| texts.filled(note))?,
        })
    }
}

impl List {
    fn parse(node: &Node<'_>, kind: Option<FieldType>, author: Author<'_>) -> Result<Self> {
        let parts: Vec<Value>;
        let items = match node.value() {
            Value::String(text) => {
                parts =
                    text.split([',', '，']).filter(|part| !part.trim().is_empty()).map(Value::from).collect();
                parts.iter().map(|part| node.derived(part)).collect()
            }
            Value::Null | Value::Array(_) => node.items()?,
            _ => return Err(node.refuse(Kind::ExpectedChoices, &[])),
        };
        if items.len() > limits::CHOICES {
            return Err(node.exceeds(Kind::TooManyChoices, limits::CHOICES));
        }
        let (mut choices, mut notes) = (Vec::new(), Map::new());
        for item in &items {
            let (choice, note) = parse_choice(item, kind, author)?;
            let key = json::text(&choice.value, "");
            if !notes.contains_key(&key) {
                notes.insert(key, note.into());
                choices.push(choice);
            } else if matches!(author, Author::Flow(_)) {
                return Err(item.refuse(Kind::ChoiceListedTwice, &[&choice.label]));
            }
        }
        Ok(Self { choices: choices.into(), notes: notes.into() })
    }
}

/// Reads a choice, and its note.
fn parse_choice(
    item: &Node<'_>,
    kind: Option<FieldType>,
    author: Author<'_>,
) -> Result<(Choice, Option<String>)> {
    let Wording { label, synonyms, note } = match author {
        Author::Flow(texts) => Wording::parse(item, texts)?,
        Author::Run(rows) => rows.wording(item)?,
    };
    let is_object = item.value().is_object();
    let written = match author {
        _ if !is_object => *item,
        Author::Run(Rows { value: Some(key), .. }) => item.member(key),
        _ => keys::Choice::view(item).value(),
    };
    let value = match kind {
        Some(kind) => kind.cast(written.value()).filter(|value| !kind.is_half(value)),
        None => (written.is_given() || !is_object).then(|| written.value().clone()),
    };
    let value = value.ok_or_else(|| written.expected(kind.unwrap_or_default().expected(), &[]))?;
    let label = label.unwrap_or_else(|| json::text(written.value(), "")).trim().to_owned();
    Ok((Choice { value, label, synonyms }, note))
}
