//! A JSON Schema with its references and compositions resolved, one level deep.

use std::cell::Cell;

use super::{Remark, items, names, phrase::Result};
use crate::json::Value;

/// How many schemas one import looks at. References can make a small file stand for billions.
const VISITS: usize = 20_000;
/// How many references and compositions may lead to one schema. A cycle of them ends here.
const HOPS: usize = 16;

/// The keyword for a question that need not end in a question mark.
const QUESTION: &str = "x-question";

/// What one schema says, with what it takes from others merged in.
#[derive(Clone, Default)]
pub struct Schema<'a> {
    layers: Vec<&'a Value>,
    /// Schemas that give it a title and a description where it has none, and no rule.
    wording: Vec<&'a Value>,
    /// The alternatives of a `oneOf` or `anyOf` that has several besides `null`.
    pub alternatives: Vec<&'a Value>,
    /// Whether `null` is allowed, which is how strict tools mark a parameter as optional.
    pub nullable: bool,
}

impl<'a> Schema<'a> {
    /// A keyword's value. The outermost wins, so a description beside a `$ref` replaces its target's.
    pub fn get(&self, keyword: &str) -> Option<&'a Value> {
        self.all(keyword).next()
    }

    /// Every value that a keyword has.
    pub fn all(&self, keyword: &str) -> impl Iterator<Item = &'a Value> {
        self.layers.iter().filter_map(move |layer| layer.get(keyword)).filter(|value| !value.is_null())
    }

    /// The text of a keyword, unless it is blank.
    pub fn text(&self, keyword: &str) -> Option<&'a str> {
        let wording = self.wording.iter().filter(|_| matches!(keyword, "title" | "description" | QUESTION));
        self.layers.iter().chain(wording).find_map(|layer| super::text_at(layer, keyword))
    }

    /// The title of a property of this name, unless that is a question or only names the property's type.
    pub fn title(&self, name: &str) -> Option<&'a str> {
        let names_type = |title: &str| {
            let types = self.all("$ref").filter_map(|reference| reference.as_str()?.rsplit('/').next());
            let title = names::squeezed(title);
            title != names::squeezed(name) && types.map(names::squeezed).any(|name| name == title)
        };
        self.text("title").filter(|title| !is_question(title) && !names_type(title))
    }

    /// How to ask for it: by its title or its description, if that is a question.
    pub fn question(&self) -> Option<&'a str> {
        let asking = |keyword| self.text(keyword).filter(|text| is_question(text));
        self.text(QUESTION).or_else(|| asking("title")).or_else(|| asking("description"))
    }

    /// The only value that it allows. A `true` or a `false` does not count: that is the visitor's consent.
    pub fn constant(&self) -> Option<&'a Value> {
        let is_null = self.get("type").is_some_and(|name| name == "null");
        self.get("const").filter(|value| !value.is_boolean()).or(is_null.then_some(&Value::Null))
    }

    /// This schema of an item, which falls back on its array's title and description.
    pub fn worded_as(&self, array: &Self) -> Self {
        Self { wording: [&array.layers[..], &array.wording].concat(), ..self.clone() }
    }

    /// This alternative, with the keywords that stand beside the alternatives of `union`.
    pub fn within(self, union: &Self) -> Self {
        Self { layers: [&union.layers[..], &self.layers].concat(), ..self }
    }

    /// The schemas that apply, the outermost first.
    pub fn layers(&self) -> impl Iterator<Item = &'a Value> {
        self.layers.iter().copied()
    }

    /// The types other than `null`, in lower case.
    pub fn types(&self) -> Vec<String> {
        let names = self.get("type").into_iter().flat_map(one_or_many).filter_map(Value::as_str);
        names.map(str::to_ascii_lowercase).filter(|name| name != "null").collect()
    }

    /// The properties, in their order. One that several layers have comes once for each.
    pub fn properties(&self) -> impl Iterator<Item = (&'a String, &'a Value)> {
        self.all("properties").filter_map(Value::as_object).flatten()
    }

    /// Whether a property is required.
    pub fn requires(&self, name: &str) -> bool {
        self.all("required").flat_map(items).any(|required| required == name)
    }
}

/// Follows `$ref`s inside one document. It fetches nothing.
pub struct Resolver<'a> {
    root: &'a Value,
    visits: Cell<usize>,
}

impl<'a> Resolver<'a> {
    /// A resolver for references from `root`, which is `#`.
    pub fn new(root: &'a Value) -> Self {
        Self { root, visits: Cell::new(0) }
    }

    /// Merges the schemas that all apply to one value, or says why they cannot be read.
    pub fn resolve(&self, schemas: &[&'a Value]) -> Result<Schema<'a>> {
        let mut merged = Schema::default();
        schemas.iter().try_for_each(|schema| self.merge(schema, &mut merged, 0))?;
        Ok(merged)
    }

    /// Whether so much was looked at that nothing more will be.
    pub fn is_spent(&self) -> bool {
        self.visits.get() >= VISITS
    }

    fn merge(&self, schema: &'a Value, merged: &mut Schema<'a>, hops: usize) -> Result<()> {
        if hops > HOPS {
            return Err(Remark::ReferenceLoop.into());
        }
        if self.is_spent() {
            return Err(Remark::TooManySchemas.with([VISITS]));
        }
        self.visits.set(self.visits.get() + 1);
        merged.layers.push(schema);
        merged.nullable |= schema["nullable"] == true
            || one_or_many(&schema["type"]).iter().any(|name| name == "null")
            || items(&schema["enum"]).contains(&Value::Null);

        if let Some(reference) = schema["$ref"].as_str() {
            self.merge(self.target(reference)?, merged, hops + 1)?;
        }
        items(&schema["allOf"]).iter().try_for_each(|part| self.merge(part, merged, hops + 1))?;
        for keyword in ["oneOf", "anyOf"] {
            let (nulls, others): (Vec<_>, Vec<_>) =
                items(&schema[keyword]).iter().partition(|other| other["type"] == "null");
            merged.nullable |= !nulls.is_empty();
            match others.as_slice() {
                [only] if only.get("const").is_none() => self.merge(only, merged, hops + 1)?,
                _ => merged.alternatives.extend(others),
            }
        }
        Ok(())
    }

    fn target(&self, reference: &str) -> Result<&'a Value> {
        let Some(pointer) = reference.strip_prefix('#') else {
            return Err(Remark::OtherFile.with([reference]));
        };
        (self.root.pointer(&percent_decoded(pointer))).ok_or_else(|| Remark::MissingTarget.with([reference]))
    }
}

/// Whether a text has a sentence that ends in a question mark.
fn is_question(text: &str) -> bool {
    text.contains('？') || text.split_whitespace().any(|word| word.ends_with('?'))
}

fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// A `$ref` is a URI, so generators write `Page«Pet»` or `{id}` in it with escapes.
fn percent_decoded(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        let (code, rest) = piece.split_at_checked(2).unwrap_or(("", piece));
        match u8::from_str_radix(code, 16) {
            Ok(byte) => bytes.extend([byte].iter().chain(rest.as_bytes())),
            Err(_) => bytes.extend(b"%".iter().chain(piece.as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
