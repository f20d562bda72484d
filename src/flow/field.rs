//! A field: one value that a questioner collects, and its rules.

use std::sync::Arc;

use chrono::NaiveDateTime;
use schemars::JsonSchema;

use super::{
    Bindings, Choice, FieldType, Format, Pattern, Reference,
    bound::{Bound, End},
    choice::{Choices, List},
    control::When,
    node::Node,
    refusal::Result,
    scope::Scope,
    step::parse_template,
};
use crate::{
    json::{Map, Value},
    limits,
    template::Template,
};

/// One value to collect.
#[derive(Debug, Clone, Default, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Field {
    /// The key of the value in the output.
    #[schemars(pattern(r"^[A-Za-z0-9_-]{1,64}$"))]
    pub name: String,
    /// What the user sees it called.
    #[schemars(length(min = 1))]
    pub label: String,
    /// What it means, for the model.
    pub description: Option<String>,
    /// Whether it is asked for. An optional field is filled only when it is mentioned.
    #[schemars(default, extend("default" = true))]
    pub required: bool,
    /// The value if the step ends without one.
    pub default: Option<Value>,
    /// What the user is told about an invalid value, instead of the built-in reason.
    pub invalid_message: Option<String>,
    /// The type of the value.
    #[serde(rename = "type", default)]
    pub kind: FieldType,
    /// The choices.
    #[serde(rename = "enum")]
    listed: Option<Choices>,
    /// Whether it is asked alone and only a listed choice is accepted, with no model.
    #[serde(default)]
    pub restricted: bool,
    /// Whether the value is a list of choices.
    #[serde(default)]
    pub multiple: bool,
    /// The lowest number or earliest moment.
    min: Option<Bound>,
    /// The highest number or latest moment.
    max: Option<Bound>,
    /// The fewest characters.
    pub min_length: Option<u32>,
    /// The most characters.
    pub max_length: Option<u32>,
    /// A regular expression for the whole value.
    #[schemars(with = "Option<String>")]
    pub pattern: Option<Pattern>,
    /// A well-known shape.
    pub format: Option<Format>,
    /// Which way an incomplete date is resolved.
    #[serde(default)]
    pub prefer: Prefer,
    /// How to ask for it, in Jinja over the step's `inputs`.
    #[schemars(with = "Option<String>")]
    pub question: Option<Template>,
    /// The answer to "why do you need that?".
    pub help: Option<String>,
    /// Whether it is asked alone, and the reply is its value, exactly.
    #[serde(default)]
    pub verbatim: bool,
    /// Whether the visitor may skip it.
    #[serde(default)]
    pub skippable: bool,
    /// Whether it is asked alone, kept from models, and masked.
    #[serde(default)]
    pub sensitive: bool,
    /// What must hold for it to be asked.
    when: Option<When>,
}

/// Which "March 8", and which century, is meant.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Prefer {
    /// The next one; today counts.
    #[default]
    Future,
    /// The last one; today counts.
    Past,
}

impl Field {
    /// A required field that takes one of these choices, and nothing else.
    pub fn choosing(choices: Arc<[Choice]>) -> Self {
        Self {
            listed: Some(Choices::Listed(List { choices, notes: Arc::default() })),
            required: true,
            restricted: true,
            ..Self::default()
        }
    }

    /// The choices, which are none for a field with no `enum`.
    pub fn choices(&self) -> &[Choice] {
        match &self.listed {
            Some(Choices::Listed(list)) => &list.choices,
            _ => &[],
        }
    }

    /// What is shown beside the label of one of its choices, such as a price.
    pub fn note(&self, choice: &Choice) -> Option<&str> {
        let Some(Choices::Listed(list)) = &self.listed else { return None };
        list.notes.get(&crate::json::text(&choice.value, ""))?.as_str()
    }

    /// Whether its `when` holds, given the step's values. A field with no value counts as `null`. A
    /// condition on a reference holds until the field is resolved.
    pub fn applies(&self, values: &Map) -> bool {
        match &self.when {
            Some(When::Field(name, test)) => test.holds(values.get(name).unwrap_or(&Value::Null)),
            Some(When::Settled(holds)) => *holds,
            Some(When::Ref(_)) | None => true,
        }
    }

    /// The name of the field that its `when` tests.
    pub fn depends_on(&self) -> Option<&str> {
        if let Some(When::Field(name, _)) = &self.when { Some(name) } else { None }
    }

    /// Its question, and the templates over its rows.
    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        let rows = if let Some(Choices::Ref(_, rows)) = &self.listed { Some(rows) } else { None };
        self.question.iter().chain(rows.into_iter().flat_map(|rows| rows.label.iter().chain(&rows.note)))
    }

    /// Whether it has an `enum`, even an empty one.
    pub fn has_enum(&self) -> bool {
        self.listed.is_some()
    }

    /// Whether it has a `pattern`, or a `format` by which its value can be told from other text.
    pub fn is_shaped(&self) -> bool {
        self.pattern.is_some() || self.format.is_some_and(|format| format != Format::Name)
    }

    /// Whether any text could be its value, so that only a model can find it in a reply.
    pub fn is_free_text(&self) -> bool {
        self.kind == FieldType::String && !self.has_enum() && !self.is_shaped()
    }

    /// Its `min` and `max` as they stand, given the other fields' values and the time.
    pub fn bounds(&self, values: &Map, now: Option<NaiveDateTime>) -> (Option<Value>, Option<Value>) {
        let value = |bound: &Option<Bound>, end| bound.as_ref()?.value(end, self.kind, values, now);
        (value(&self.min, End::Min), value(&self.max, End::Max))
    }

    /// The reference that gives its choices, until it is resolved.
    pub fn choices_ref(&self) -> Option<&Reference> {
        if let Some(Choices::Ref(reference, _)) = &self.listed { Some(reference) } else { None }
    }

    /// The references in its rules, until they are resolved.
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        let bounds = [&self.min, &self.max].into_iter();
        let bounds = bounds
            .filter_map(|bound| if let Some(Bound::Ref(reference)) = bound { Some(reference) } else { None });
        let when =
            if let Some(When::Ref(condition)) = &self.when { Some(&condition.reference) } else { None };
        bounds.chain(self.choices_ref()).chain(when)
    }

    /// This field with its references replaced by their values in `refs`. A `null` bound is no bound.
    pub fn resolve(&self, refs: &Map) -> crate::Result<Self> {
        let found = |reference: &Reference| refs.get(reference.text()).unwrap_or(&Value::Null);
        let mut field = self.clone();
        if let Some(Choices::Ref(reference, rows)) = &self.listed {
            field.listed = Some(Choices::Listed(rows.list(found(reference), self.kind, reference.text())?));
        }
        if let Some(When::Ref(condition)) = &self.when {
            field.when = Some(When::Settled(condition.holds(found(&condition.reference))));
        }
        for bound in [&mut field.min, &mut field.max] {
            let Some(Bound::Ref(reference)) = bound else { continue };
            *bound = match found(reference) {
                Value::Null => None,
                value => Some(Bound::Value(Bound::fixed(value, self.kind).ok_or_else(|| {
                    Node::new(value).expected(self.kind.expectation()).locate(value, reference.text())
                })?)),
            };
        }
        Ok(field)
    }

    pub(super) fn parse(node: Node<'_>, inputs: &Bindings, scope: &mut Scope) -> Result<Self> {
        node.only(
            "name label description required default invalidMessage type enum restricted multiple \
             min max minLength maxLength pattern format prefer question help verbatim skippable sensitive when",
        )?;
        let kind = node.keyword("type", FieldType::WORDS, &FieldType::ALL)?.unwrap_or_default();
        let lengths = 0..=limits::REPLY_CHARS as u32;
        let field = Self {
            name: node.name("name")?.to_owned(),
            label: node.require("label")?.filled_text()?.to_owned(),
            description: node.optional_text("description")?,
            required: node.flag("required", true)?,
            default: node.get("default").map(|default| default.value.clone()),
            invalid_message: node.optional_text("invalidMessage")?,
            kind,
            listed: node.optional("enum", |node| Choices::parse(node, kind, scope))?,
            restricted: node.flag("restricted", false)?,
            multiple: node.flag("multiple", false)?,
            min: node.optional("min", |node| Bound::parse(node, kind, scope))?,
            max: node.optional("max", |node| Bound::parse(node, kind, scope))?,
            min_length: node.count("minLength", lengths.clone())?,
            max_length: node.count("maxLength", lengths)?,
            pattern: node.optional("pattern", |node| {
                Pattern::new(node.text()?)
                    .map_err(|cause| node.refuse(&format!("is no valid pattern: {cause}")))
            })?,
            format: node.keyword(
                "format",
                "email phone url uuid name iban",
                &[Format::Email, Format::Phone, Format::Url, Format::Uuid, Format::Name, Format::Iban],
            )?,
            prefer: node
                .keyword("prefer", "future past", &[Prefer::Future, Prefer::Past])?
                .unwrap_or_default(),
            question: parse_template(node, "question", inputs)?,
            help: node.optional_text("help")?,
            verbatim: node.flag("verbatim", false)?,
            skippable: node.flag("skippable", false)?,
            sensitive: node.flag("sensitive", false)?,
            when: node.optional("when", |node| When::parse(node, scope))?,
        };
        field.check_combination(node)?;
        Ok(field)
    }

    /// Refuses keys that do not go together.
    fn check_combination(&self, node: Node<'_>) -> Result<()> {
        let (min, max) = self.bounds(&Map::new(), None);
        let crossed = min
            .zip(max)
            .is_some_and(|(min, max)| crate::json::order(&min, &max).is_some_and(|order| order.is_gt()));
        let crossed_lengths = self.min_length.zip(self.max_length).is_some_and(|(min, max)| min > max);
        let faults = [
            (
                self.name == "STATUS" || self.name == "USER_RESPONSE",
                "name",
                "is one of the step's own outputs; choose another",
            ),
            (self.restricted && !self.has_enum(), "restricted", "needs an \"enum\""),
            (self.multiple && !self.has_enum(), "multiple", "needs an \"enum\""),
            (
                self.kind != FieldType::String,
                "minLength maxLength pattern format",
                "is only for the type \"string\"",
            ),
            (
                self.verbatim && (self.kind != FieldType::String || self.has_enum()),
                "verbatim",
                "is only for text with no \"enum\"",
            ),
            (crossed, "max", "must not be below \"min\""),
            (crossed_lengths, "maxLength", "must not be below \"minLength\""),
        ];
        for (_, keys, message) in faults.iter().filter(|(faulty, ..)| *faulty) {
            if let Some(node) = keys.split(' ').find_map(|key| node.get(key)) {
                return Err(node.refuse(message));
            }
        }
        Ok(())
    }

    /// Refuses a `{ "field" }` bound that names no other field of a comparable type.
    pub(super) fn check_links(&self, node: Node<'_>, fields: &[Self]) -> Result<()> {
        let family = |kind: FieldType| (kind.is_number(), kind.is_moment(), kind == FieldType::Time);
        let comparable = |other: &&Self| {
            other.name != self.name && family(other.kind) == family(self.kind) && !other.multiple
        };
        for link in ["min", "max"].into_iter().filter_map(|key| node.get(key)?.get("field")) {
            let names = &mut fields.iter().filter(comparable).map(|other| other.name.as_str());
            link.among("comparable field", link.text()?, names)?;
        }
        let Some(link) = node.get("when").and_then(|when| when.get("field")) else { return Ok(()) };
        link.among("field", link.text()?, &mut fields.iter().map(|field| field.name.as_str()))?;
        let tested = |field: &&Self| fields.iter().find(|other| field.depends_on() == Some(&other.name));
        if std::iter::successors(tested(&self), tested)
            .take(fields.len())
            .any(|field| field.name == self.name)
        {
            return Err(link.refuse("these conditions form a circle; remove one"));
        }
        Ok(())
    }
}
