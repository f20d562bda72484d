//! The parts of JSON Schema that the providers' constrained output takes. The core checks every result
//! against the whole of its rules, so a rule that is left out here is not lost.

use askback::json::{Map, Value};

/// A tool's parameters, with the two keywords that providers insist on even where it takes none.
pub fn of_arguments(parameters: &Value) -> Map {
    let mut schema = parameters.as_object().cloned().unwrap_or_default();
    schema.entry("type").or_insert("object".into());
    schema.entry("properties").or_insert(Map::new().into());
    schema
}

/// Whether OpenAI's strict mode takes a schema as it is: closed objects, with every key required.
///
/// No schema is rewritten to fit. An optional key would have to become a nullable one, and to a `reflect`
/// task a key left out means "keep" while `null` means "withdraw".
pub fn is_strict(schema: &Value) -> bool {
    const KEYWORDS: [&str; 9] = [
        "type",
        "description",
        "title",
        "enum",
        "anyOf",
        "items",
        "properties",
        "required",
        "additionalProperties",
    ];
    let Some(keywords) = schema.as_object() else { return false };
    let required =
        |name: &String| schema["required"].as_array().is_some_and(|all| all.iter().any(|key| key == name));
    let closed = schema["additionalProperties"] == false
        && schema["properties"].as_object().is_some_and(|properties| properties.keys().all(required));
    keywords.keys().all(|keyword| KEYWORDS.contains(&keyword.as_str()))
        && (keywords.contains_key("type") || keywords.contains_key("anyOf"))
        && (closed || !has_type(schema, "object"))
        && children(schema).all(is_strict)
}

/// The schema in the subset that Anthropic compiles, or none if it cannot be said there or is past the limits.
pub fn for_anthropic(schema: &Value) -> Option<Value> {
    const OPTIONAL_KEYS: usize = 24;
    const UNIONS: usize = 16;
    let optional = |schema: &Value| {
        let keys = schema["properties"].as_object().map_or(0, Map::len);
        keys.saturating_sub(schema["required"].as_array().map_or(0, Vec::len))
    };
    let union = |schema: &Value| usize::from(schema["type"].is_array() || schema["anyOf"].is_array());
    closed(schema).filter(|schema| sum(schema, &optional) <= OPTIONAL_KEYS && sum(schema, &union) <= UNIONS)
}

fn closed(schema: &Value) -> Option<Value> {
    let mut kept = Map::new();
    for (keyword, value) in schema.as_object()? {
        let (keyword, value) = match keyword.as_str() {
            "type" | "description" | "enum" | "const" | "required" => (keyword.as_str(), value.clone()),
            "items" => ("items", closed(value)?),
            "anyOf" | "oneOf" => ("anyOf", value.as_array()?.iter().map(closed).collect::<Option<_>>()?),
            "properties" => {
                let properties =
                    value.as_object()?.iter().map(|(name, value)| Some((name.clone(), closed(value)?)));
                ("properties", Value::Object(properties.collect::<Option<_>>()?))
            }
            "$ref" | "allOf" | "patternProperties" => return None,
            "additionalProperties" if *value != false => return None,
            _ => continue,
        };
        kept.insert(keyword.to_owned(), value);
    }
    // An enum says all that a list of types beside it does, and the list would count as a union.
    if kept.contains_key("enum") && schema["type"].is_array() {
        kept.shift_remove("type");
    }
    if has_type(schema, "object") {
        // Closing an object that lists no keys would let the model write only `{}`.
        kept.get("properties")?;
        kept.insert("additionalProperties".into(), false.into());
    }
    let typed = ["type", "enum", "const"].iter().any(|keyword| kept.contains_key(*keyword));
    (typed != kept.contains_key("anyOf")).then(|| kept.into())
}

fn has_type(schema: &Value, name: &str) -> bool {
    schema["type"] == name
        || schema["type"].as_array().is_some_and(|names| names.iter().any(|each| each == name))
}

fn children(schema: &Value) -> impl Iterator<Item = &Value> {
    let properties = schema["properties"].as_object().into_iter().flat_map(Map::values);
    properties.chain(schema["anyOf"].as_array().into_iter().flatten()).chain(schema.get("items"))
}

fn sum(schema: &Value, count: &impl Fn(&Value) -> usize) -> usize {
    count(schema) + children(schema).map(|child| sum(child, count)).sum::<usize>()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn strict_needs_closed_objects_with_every_key_required() {
        let mut schema =
            json!({ "type": "object", "properties": { "a": { "type": "string" } }, "required": ["a"] });
        assert!(!is_strict(&schema));
        schema["additionalProperties"] = false.into();
        assert!(is_strict(&schema));
        schema["required"] = json!([]);
        assert!(!is_strict(&schema));
    }

    #[test]
    fn anthropic_gets_closed_objects_without_bounds() {
        let schema =
            json!({ "type": "object", "properties": { "minimum": { "type": "integer", "minimum": 1 } } });
        let properties = json!({ "minimum": { "type": "integer" } });
        let expected = json!({ "type": "object", "properties": properties, "additionalProperties": false });
        assert_eq!(for_anthropic(&schema), Some(expected));
    }

    #[test]
    fn anthropic_gets_no_schema_that_it_would_refuse_or_that_would_forbid_every_key() {
        let many: Map = (0..25).map(|index| (format!("key{index}"), json!({ "type": "string" }))).collect();
        assert_eq!(for_anthropic(&json!({ "type": "object", "properties": many })), None);
        assert_eq!(for_anthropic(&json!({ "type": "object" })), None);
        assert_eq!(for_anthropic(&json!({ "type": "array", "items": { "$ref": "#" } })), None);
    }
}
