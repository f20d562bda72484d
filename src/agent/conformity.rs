//! Checking a model's JSON against the structural keywords of a JSON Schema.
//!
//! It knows `type`, `enum`, `const`, `required`, `properties`, `additionalProperties`, `items`, `anyOf`,
//! `oneOf`, `allOf`, local `$ref`s, and the bounds on numbers, lengths and items; other keywords pass. A
//! complete validator would bring a URL parser and a regex engine into the wasm.

use crate::{
    json::{self, Value},
    limits,
};

/// How many schemas one check may visit: references can branch and loop.
const VISITS: usize = 100_000;

/// The first way in which `value` breaks `schema`.
pub(super) fn check(schema: &Value, value: &Value) -> Result<(), String> {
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
        check_in_place(schema, value).map_err(|fault| format!("{path} {fault}"))?;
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
            self.check(&schema["items"], item, &format!("{path}[{index}]"), depth + 1)?;
        }
        for (key, member) in value.as_object().into_iter().flatten() {
            let inner = schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
            self.check(inner, member, &format!("{path}.{key}"), depth + 1)?;
        }
        Ok(())
    }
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
    let (size, [low, high]) = match value {
        Value::String(text) => (Some(text.chars().count() as f64), ["minLength", "maxLength"]),
        Value::Array(items) => (Some(items.len() as f64), ["minItems", "maxItems"]),
        _ => (value.as_f64(), ["minimum", "maximum"]),
    };
    for (key, beyond) in [(low, f64::lt as fn(&f64, &f64) -> bool), (high, f64::gt)] {
        if size.zip(schema[key].as_f64()).is_some_and(|(size, bound)| beyond(&size, &bound)) {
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
