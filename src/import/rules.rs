//! One property's JSON Schema keywords as a field's type and rules.

use std::collections::BTreeSet;

use serde_json::json;

use super::draft::Proposal;
use super::schema::{Resolver, Schema};
use super::shape::Leaf;
use super::{Phrase, Remark, items, names, pattern, phrase::Result};
use crate::flow::Pattern;
use crate::json::{self, Value};
use crate::limits;

/// Keywords that restrict a value in a way that no field rule does.
const UNCHECKED: [&str; 5] = ["multipleOf", "not", "if", "contains", "contentEncoding"];

const NUMERIC: [&str; 6] =
    ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength"];

/// The loader refuses a list of choices past its limit, and one more than that is enough to make it.
const LISTED: usize = limits::CHOICES + 1;

/// The rules of a property, or why no field can hold it.
pub fn of<'a>(name: &str, schema: &Schema<'a>, resolver: &Resolver<'a>) -> Result<Rules> {
    let (mut rules, name) = (Rules::default(), names::squeezed(name));
    rules.propose("description", schema.text("description"));
    for keyword in NUMERIC {
        if schema.all(keyword).any(|limit| size(limit).is_none() && !limit.is_boolean()) {
            rules.remarks.push(Remark::NotANumber.with([keyword]));
        }
    }
    if schema.types() == ["array"] || schema.get("items").is_some() {
        let item = resolver.resolve(schema.get("items").as_slice())?;
        let choices = choices(&item, resolver)?.ok_or(Remark::OpenList)?;
        rules.count(schema, choices.len());
        rules.scalar(&name, &item, Some(choices))?;
        rules.propose("multiple", Some(true));
    } else {
        rules.scalar(&name, schema, choices(schema, resolver)?)?;
    }
    for keyword in UNCHECKED.into_iter().filter(|keyword| schema.get(keyword).is_some()) {
        rules.remarks.push(Remark::Unchecked.with([keyword]));
    }
    // An empty default is how many generators write "none".
    rules.propose(
        "default",
        schema.get("default").filter(|value| *value != "" && **value != json!([])).cloned(),
    );
    Ok(rules)
}

/// The keys of a field that takes one of these choices.
pub fn choosing(choices: Vec<Value>) -> Proposal {
    let mut rules = Rules::default();
    rules.choose(type_of(&choices), with_readable_labels(choices));
    rules.proposal
}

#[derive(Default)]
pub struct Rules {
    /// The keys to propose for the field.
    pub proposal: Proposal,
    /// What those keys miss.
    pub remarks: Vec<Phrase>,
    /// The missed rules that a request checks itself.
    pub leaf: Leaf,
}

impl Rules {
    fn propose(&mut self, key: &'static str, value: Option<impl Into<Value>>) {
        self.proposal.extend(value.map(|value| (key, value.into())));
    }

    fn choose(&mut self, kind: &str, choices: Vec<Value>) {
        self.propose("type", Some(kind).filter(|kind| *kind != "string"));
        self.propose("enum", Some(choices));
    }

    /// `name` is the property's, squeezed.
    fn scalar(&mut self, name: &str, schema: &Schema, choices: Option<Vec<Value>>) -> Result<()> {
        let types = schema.types();
        let kind = match (types.as_slice(), &choices) {
            ([only], _) => only.as_str(),
            (_, Some(choices)) => type_of(choices),
            ([], None) if !schema.alternatives.is_empty() => {
                return Err(Remark::SeveralShapes.into());
            }
            ([], None) => "string",
            ([first, ..], None) => {
                self.remarks.push(Remark::OneType.with([first.as_str()]));
                first
            }
        };
        match kind {
            "string" | "integer" | "number" | "boolean" if choices.is_some() => {
                self.choose(kind, choices.unwrap_or_default());
                return Ok(());
            }
            "string" => self.text(name, schema)?,
            "integer" | "number" => {
                self.propose("type", Some(kind));
                let whole = kind == "integer";
                self.leaf.above = self.bound(schema, whole, "min", ["minimum", "exclusiveMinimum"], 1.0);
                self.leaf.below = self.bound(schema, whole, "max", ["maximum", "exclusiveMaximum"], -1.0);
                self.leaf.multiples_of =
                    schema.all("multipleOf").filter_map(size).filter(|step| *step > 0.0).collect();
            }
            "boolean" => self.propose("type", Some(kind)),
            "object" => return Err(Remark::BareObject.into()),
            _ => return Err(Remark::UnknownType.with([kind])),
        }
        if !schema.alternatives.is_empty() {
            self.remarks.push(Remark::AlternativesUnchecked.into());
        }
        Ok(())
    }

    fn text(&mut self, name: &str, schema: &Schema) -> Result<()> {
        let mut patterns = schema.all("pattern").filter_map(Value::as_str).map(pattern::for_field);
        let mut pattern = patterns.next();
        self.remarks.extend(patterns.next().map(|_| Remark::Unchecked.with(["pattern"])));
        let implied = match name {
            _ if pattern.is_some() => pattern.as_deref().and_then(moment_format),
            "firstname" | "givenname" | "middlename" | "lastname" | "familyname" | "surname" => Some("name"),
            "iban" => Some("iban"),
            _ => None,
        };
        let format = schema.text("format").or(implied);
        // Generators write out such a format as a pattern too, at times with look-ahead.
        if matches!(format, Some("email" | "uuid" | "date" | "time" | "date-time"))
            && pattern.take_if(|pattern| Pattern::new(pattern).is_err()).is_some()
        {
            self.remarks.push(Remark::PatternLeftToFormat.into());
        }
        match format {
            None => {}
            Some("binary" | "byte") => return Err(Remark::File.into()),
            Some(moment @ ("date" | "time" | "date-time")) => {
                self.propose("type", Some(moment.replace('-', "")));
                self.remarks.extend(pattern.is_some().then(|| Remark::PatternLeftToFormat.into()));
                self.leaf.pattern = pattern;
                return Ok(());
            }
            Some(same @ ("email" | "uuid" | "name" | "iban")) => self.propose("format", Some(same)),
            Some("idn-email") => {
                self.remarks.push(Remark::LatinAddress.into());
                self.propose("format", Some("email"));
            }
            Some(address @ ("uri" | "url" | "iri")) => {
                self.remarks.push(Remark::WebAddress.with([address]));
                self.propose("format", Some("url"));
            }
            Some("phone" | "tel") => self.propose("format", Some("phone")),
            Some("password") => self.propose("sensitive", Some(true)),
            Some("textarea" | "multiline" | "markdown") => self.propose("verbatim", Some(true)),
            Some(other) => self.remarks.push(Remark::FormatUnchecked.with([other])),
        }
        let length = |keyword| schema.all(keyword).filter_map(size);
        self.propose(
            "minLength",
            length("minLength").reduce(f64::max).filter(|least| *least > 0.0).map(json::number),
        );
        let longest = length("maxLength").reduce(f64::min).filter(|most| *most < limits::REPLY_CHARS as f64);
        self.propose("maxLength", longest.map(json::number));
        self.propose("pattern", pattern);
        Ok(())
    }

    /// Proposes the tightest inclusive bound on one side, and returns it if the schema excludes that very value.
    /// `inwards` is 1 for a minimum and -1 for a maximum.
    fn bound(
        &mut self,
        schema: &Schema,
        whole: bool,
        key: &'static str,
        keywords: [&str; 2],
        inwards: f64,
    ) -> Option<f64> {
        let [inclusive, exclusive] = keywords;
        // Before draft 6, as in OpenAPI 3.0, the exclusive keyword is a flag on the other.
        let flagged = schema.get(exclusive).is_some_and(|flag| flag == true);
        let limits =
            |keyword, open| schema.all(keyword).filter_map(size).map(move |limit| (limit * inwards, open));
        let tightest = limits(inclusive, flagged)
            .chain(limits(exclusive, true))
            .reduce(|best, other| if other > best { other } else { best });
        // Generators give an integer the bounds that every integer field has.
        let (limit, open) = tightest.filter(|(limit, _)| !whole || *limit > -limits::INTEGER as f64)?;
        let limit = match (whole, open) {
            (true, true) => limit.floor() + 1.0,
            (true, false) => limit.ceil(),
            (false, _) => limit,
        };
        let excluded = (open && !whole).then_some(limit * inwards);
        let limit = json::number(limit * inwards);
        if excluded.is_some() {
            self.remarks.push(Remark::InclusiveBound.with([exclusive, key, &limit.to_string()]));
        }
        self.propose(key, Some(limit));
        excluded
    }

    fn count(&mut self, schema: &Schema, choices: usize) {
        let limit = |keyword| schema.get(keyword).and_then(whole_size);
        (self.leaf.min_items, self.leaf.max_items) = (limit("minItems").unwrap_or(0), limit("maxItems"));
        if let Some(least) = limit("minItems").filter(|least| *least > 1) {
            self.remarks.push(Remark::CountUnchecked.with(["minItems", &least.to_string()]));
        }
        if let Some(most) = limit("maxItems").filter(|most| *most < choices as u64) {
            self.remarks.push(Remark::CountUnchecked.with(["maxItems", &most.to_string()]));
        }
    }
}

/// The format that a pattern spells out. JSON Schema has no format for a time without an offset, so generators
/// write one as a pattern alone.
fn moment_format(pattern: &str) -> Option<&'static str> {
    let pattern = Pattern::new(pattern).ok()?;
    let takes = |day: &str, time: &str| {
        ["", ":00"].iter().any(|seconds| pattern.matches(&format!("{day}{time}{seconds}")))
    };
    let formats = [("date-time", "2030-01-15T"), ("time", "")];
    let is_spelt = |(_, day): &(_, &str)| takes(day, "09:30") && takes(day, "23:59") && !takes(day, "25:61");
    formats.into_iter().find(is_spelt).map(|(format, _)| format)
}

/// A number, which schemas written by hand or from annotations may have in quotes.
fn size(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| json::decimal(value.as_str()?.trim()))
}

/// A count, written in any of those ways.
pub fn whole_size(value: &Value) -> Option<u64> {
    size(value).map(|size| size as u64)
}

/// The choices that a schema lists: in `enum` or `const`, or in alternatives that all do.
pub fn choices<'a>(schema: &Schema<'a>, resolver: &Resolver<'a>) -> Result<Option<Vec<Value>>> {
    let own = listed(schema, None);
    let alternatives = if own.is_some() { &[][..] } else { &schema.alternatives };
    let mut all = own.unwrap_or_default();
    for alternative in alternatives {
        let alternative = resolver.resolve(&[alternative])?;
        match listed(&alternative, alternative.text("title")) {
            Some(choices) if all.len() < LISTED => all.extend(choices),
            Some(_) => break,
            None => return Ok(None),
        }
    }
    let mut seen = BTreeSet::new();
    all.retain(|choice| seen.insert(value_of(choice).to_string()));
    Ok(Some(with_readable_labels(all)).filter(|all| !all.is_empty()))
}

/// Labels the choices that are written as code, unless two could then no longer be told apart.
pub fn with_readable_labels(choices: Vec<Value>) -> Vec<Value> {
    let labelled = |choice: &Value| match choice.as_str().and_then(names::choice_label) {
        Some(label) => json!({ "value": choice, "label": label }),
        None => choice.clone(),
    };
    let distinct = |choices: &[Value]| {
        let label = |choice: &Value| json::text(choice.get("label").unwrap_or(choice), "").to_lowercase();
        choices.iter().map(label).collect::<BTreeSet<_>>().len()
    };
    let readable: Vec<Value> = choices.iter().map(labelled).collect();
    if distinct(&readable) < distinct(&choices) { choices } else { readable }
}

/// `title` is the label if there is one choice only.
fn listed(schema: &Schema, title: Option<&str>) -> Option<Vec<Value>> {
    let values = schema.get("const").map(std::slice::from_ref).or(schema.get("enum").map(items))?;
    let labels = schema.get("enumNames").or(schema.get("x-enumNames")).map_or(&[][..], items);
    let choice = |(index, value): (usize, &Value)| {
        let label = labels.get(index).and_then(Value::as_str).or(title.filter(|_| values.len() == 1));
        label.map_or_else(|| value.clone(), |label| json!({ "value": value, "label": label }))
    };
    // `null` and the empty text stand for "none", which is a field left unfilled.
    Some(
        values
            .iter()
            .enumerate()
            .filter(|(_, value)| !value.is_null() && *value != "")
            .take(LISTED)
            .map(choice)
            .collect(),
    )
}

fn value_of(choice: &Value) -> &Value {
    choice.get("value").unwrap_or(choice)
}

fn type_of(choices: &[Value]) -> &'static str {
    let all = |is: fn(&Value) -> bool| choices.iter().all(|choice| is(value_of(choice)));
    let types = [
        ("integer", Value::is_i64 as fn(&Value) -> bool),
        ("number", Value::is_number),
        ("boolean", Value::is_boolean),
    ];
    types.into_iter().find(|(_, is)| all(*is)).map_or("string", |(name, _)| name)
}
