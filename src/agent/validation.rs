//! Checking a model's JSON against a JSON Schema.
//!
//! It knows `type`, `nullable`, `enum`, `const`, `required`, `properties`, `patternProperties`,
//! `additionalProperties`, `prefixItems`, `items`, `uniqueItems`, `pattern`, `allOf`, `anyOf`, local `$ref`s, and
//! the bounds on numbers and sizes. It reads `oneOf` as `anyOf`. What it does not know passes, so that a valid
//! value is never refused. docs/agents.md says why this is no library.

use std::collections::BTreeSet;

use regex_lite::RegexBuilder;

use crate::{
    json::{self, Value},
    limits,
};

/// How many schemas one check may visit: references can branch and loop.
const VISITS: usize = 100_000;
/// What matching one pattern counts for among those.
const PATTERN_VISITS: usize = 50;
/// The largest compiled pattern, in bytes. Matching takes time in proportion to it.
const PATTERN_SIZE: usize = 32 * 1024;

/// Gives the first way in which a value (the second argument) breaks a schema (the first), in words for the model.
pub type SchemaCheck = fn(&Value, &Value) -> Result<(), String>;

/// The first way in which `value` breaks `schema`.
pub fn check(schema: &Value, value: &Value) -> Result<(), String> {
    Checker { root: schema, visits: 0 }.check(schema, value, "$", 0)
}

struct Checker<'a> {
    root: &'a Value,
    visits: usize,
}

impl<'a> Checker<'a> {
    fn check(&mut self, schema: &'a Value, value: &Value, path: &str, depth: usize) -> Result<(), String> {
        self.visits += 1;
        if self.visits > VISITS || depth > 2 * limits::JSON_DEPTH {
            return Err("the value or its schema is too complex to check".to_owned());
        }
        if schema.is_null() || (value.is_null() && schema["nullable"] == true) {
            return Ok(());
        }
        check_in_place(schema, value).map_err(|cause| format!("{path} {cause}"))?;
        if let (Some(pattern), Some(text)) = (schema["pattern"].as_str(), value.as_str())
            && self.matches(pattern, text) == Some(false)
        {
            return Err(format!("{path} must match {pattern}"));
        }
        let list = |key| schema.get(key).map_or(&[][..], json::items);
        let target = schema["$ref"].as_str().and_then(|target| self.root.pointer(target.strip_prefix('#')?));
        for part in list("allOf").iter().chain(target) {
            self.check(part, value, path, depth + 1)?;
        }
        for options in [list("anyOf"), list("oneOf")] {
            if !options.is_empty()
                && !options.iter().any(|option| self.check(option, value, path, depth + 1).is_ok())
            {
                return Err(format!("{path} has none of the allowed shapes"));
            }
        }
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            self.check(item_schema(schema, index), item, &format!("{path}[{index}]"), depth + 1)?;
        }
        for (key, member) in value.as_object().into_iter().flatten() {
            for inner in self.member_schemas(schema, key) {
                self.check(inner, member, &format!("{path}.{key}"), depth + 1)?;
            }
        }
        Ok(())
    }

    /// The schemas that an object's member must follow. `additionalProperties` is for one that nothing else names.
    fn member_schemas(&mut self, schema: &'a Value, key: &str) -> Vec<&'a Value> {
        let mut schemas = Vec::from_iter(schema["properties"].get(key));
        for (pattern, inner) in schema["patternProperties"].as_object().into_iter().flatten() {
            match self.matches(pattern, key) {
                Some(true) => schemas.push(inner),
                Some(false) => {}
                None => schemas.push(&Value::Null),
            }
        }
        if schemas.is_empty() {
            schemas.push(&schema["additionalProperties"]);
        }
        schemas
    }

    /// Whether a text matches, unless the pattern is beyond this engine, as one with a look-ahead is.
    fn matches(&mut self, pattern: &str, text: &str) -> Option<bool> {
        self.visits += PATTERN_VISITS;
        Some(RegexBuilder::new(pattern).size_limit(PATTERN_SIZE).build().ok()?.is_match(text))
    }
}

/// The schema of a list's item. Before the draft of 2020, a tuple was a list under `items`.
fn item_schema(schema: &Value, index: usize) -> &Value {
    let (first, rest) =
        if schema["items"].is_array() { ("items", "additionalItems") } else { ("prefixItems", "items") };
    schema[first].get(index).unwrap_or(&schema[rest])
}

/// The keywords that need no other schema.
fn check_in_place(schema: &Value, value: &Value) -> Result<(), String> {
    if *schema == Value::Bool(false) {
        return Err("is not allowed".to_owned());
    }
    if let Some(types) =
        schema.get("type").filter(|types| !json::items(types).iter().any(|name| has_type(value, name)))
    {
        return Err(format!("must be of type {types}"));
    }
    let allowed =
        schema.get("const").map(std::slice::from_ref).or_else(|| schema.get("enum").map(json::items));
    if let Some(allowed) = allowed.filter(|allowed| !allowed.iter().any(|one| json::same(one, value))) {
        return Err(format!("must be one of {}", Value::from(allowed)));
    }
    let required = schema["required"].as_array().filter(|_| value.is_object()).into_iter().flatten();
    if let Some(key) = required.filter_map(Value::as_str).find(|key| value.get(key).is_none()) {
        return Err(format!("lacks \"{key}\""));
    }
    if let Some(items) = value.as_array().filter(|_| schema["uniqueItems"] == true)
        && items.iter().map(json::fingerprint).collect::<BTreeSet<_>>().len() < items.len()
    {
        return Err("holds an item twice".to_owned());
    }
    check_bounds(schema, value)
}

fn check_bounds(schema: &Value, value: &Value) -> Result<(), String> {
    let (size, keys): (_, &[&str]) = match value {
        Value::String(text) => (Some(text.chars().count() as f64), &["minLength", "maxLength"]),
        Value::Array(items) => (Some(items.len() as f64), &["minItems", "maxItems"]),
        Value::Object(members) => (Some(members.len() as f64), &["minProperties", "maxProperties"]),
        _ => (value.as_f64(), &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]),
    };
    let is_beyond: [fn(&f64, &f64) -> bool; 4] = [f64::lt, f64::gt, f64::le, f64::ge];
    for (key, is_beyond) in keys.iter().zip(is_beyond) {
        if size.zip(schema[key].as_f64()).is_some_and(|(size, bound)| is_beyond(&size, &bound)) {
            return Err(format!("breaks {key} {}", schema[key]));
        }
    }
    Ok(())
}

fn has_type(value: &Value, name: &Value) -> bool {
    match name.as_str() {
        Some("null") => value.is_null(),
        Some("boolean") => value.is_boolean(),
        Some("integer") => value.as_f64().is_some_and(|size| size.fract() == 0.0),
        Some("number") => value.is_number(),
        Some("string") => value.is_string(),
        Some("array") => value.is_array(),
        Some("object") => value.is_object(),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::check;

    #[test]
    fn each_keyword_takes_what_it_allows_and_refuses_the_rest() {
        let tagged =
            json!({ "patternProperties": { "^x-": { "type": "string" } }, "additionalProperties": false });
        let pair = json!([{ "type": "string" }]);
        for (schema, valid, invalid) in [
            (tagged.clone(), json!({ "x-a": "b" }), json!({ "a": "b" })),
            (tagged, json!({}), json!({ "x-a": 1 })),
            (json!({ "prefixItems": pair, "items": { "type": "integer" } }), json!(["a", 1]), json!([1, 1])),
            (json!({ "items": pair, "additionalItems": false }), json!(["a"]), json!(["a", "b"])),
            (json!({ "type": "string", "nullable": true }), json!(null), json!(1)),
            (json!({ "pattern": "^R-\\d+$" }), json!("R-42"), json!("42")),
            (json!({ "exclusiveMinimum": 0 }), json!(0.5), json!(0)),
            (json!({ "exclusiveMaximum": 9 }), json!(8), json!(9)),
            (json!({ "uniqueItems": true }), json!([1, "1"]), json!([1, 1.0])),
            (json!({ "minProperties": 1 }), json!({ "a": 1 }), json!({})),
            (
                json!({ "$defs": { "n": { "maximum": 1 } }, "items": { "$ref": "#/$defs/n" } }),
                json!([1]),
                json!([2]),
            ),
        ] {
            assert_eq!(check(&schema, &valid), Ok(()), "{schema}");
            assert!(check(&schema, &invalid).is_err(), "{schema} took {invalid}");
        }
    }

    #[test]
    fn a_pattern_that_cannot_be_compiled_refuses_nothing() {
        let schema = json!({ "patternProperties": { "^(?!_)": { "pattern": "\\p{L}" } }, "additionalProperties": false });
        assert_eq!(check(&schema, &json!({ "name": "Zoé" })), Ok(()));
    }

    #[test]
    fn a_reference_to_itself_ends() {
        assert!(check(&json!({ "anyOf": [{ "$ref": "#" }, { "$ref": "#" }] }), &json!(1)).is_err());
    }
}
