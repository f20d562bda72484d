//! The JSON Schema of the flow file. Most of it is derived; here are the parts that a file may write in
//! several ways.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::{Bindings, Extent, Messages, Reference, bound::Bound, choice::Choices, control::When};
use crate::language::Locale;

/// The JSON Schema of a flow file.
pub fn schema() -> crate::json::Value {
    let mut schema = schemars::schema_for!(super::Flow).to_value();
    schema["properties"]["$schema"] = serde_json::json!({ "type": "string" });
    let results = schema["properties"]["results"]["anyOf"].as_array_mut();
    results.into_iter().for_each(|ways| ways.push(serde_json::json!({ "type": "boolean" })));
    schema
}

macro_rules! written_as {
    ($type:ident, $generator:ident => $schema:tt) => {
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

fn wrapped_reference(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "type": "object",
        "properties": { "ref": generator.subschema_for::<Reference>() },
        "required": ["ref"],
        "additionalProperties": false,
    })
}

written_as!(Bindings, generator => {
    "type": "object",
    "additionalProperties": {
        "type": "object",
        "properties": { "value": true, "ref": generator.subschema_for::<Reference>(), "description": { "type": "string" }, "display": { "type": "boolean" } },
        "minProperties": 1,
        "additionalProperties": false,
    },
});

written_as!(Choices, generator => {
    "anyOf": [
        { "type": "string", "description": "Values with commas between them." },
        { "type": "array", "minItems": 1, "maxItems": crate::limits::CHOICES, "items": { "anyOf": [
            { "type": ["string", "number", "boolean"] },
            {
                "type": "object",
                "properties": {
                    "value": { "type": ["string", "number", "boolean"] },
                    "label": { "type": "string" },
                    "synonyms": { "type": "array", "items": { "type": "string" } },
                },
                "required": ["value"],
                "additionalProperties": false,
            },
        ] } },
        {
            "type": "object",
            "properties": {
                "ref": generator.subschema_for::<Reference>(),
                "value": { "type": "string" },
                "label": { "type": "string" },
                "note": { "type": "string" },
            },
            "required": ["ref"],
            "additionalProperties": false,
        },
    ],
});

written_as!(When, generator => {
    "type": "object",
    "properties": {
        "field": { "type": "string" },
        "ref": generator.subschema_for::<Reference>(),
        "op": { "enum": ["==", "!=", "<", "<=", ">", ">=", "in", "empty"] },
        "value": true,
    },
    "required": ["op"],
    "additionalProperties": false,
});

written_as!(Bound, generator => {
    "anyOf": [
        { "type": ["number", "string"], "description": "A value, \"now\", or like \"now+14d\"." },
        wrapped_reference(generator),
        {
            "type": "object",
            "properties": { "field": { "type": "string" }, "plus": { "type": ["number", "string"] } },
            "required": ["field"],
            "additionalProperties": false,
        },
    ],
});

written_as!(Extent, generator => {
    "type": "object",
    "properties": {
        "times": { "type": "integer", "minimum": 0, "maximum": crate::limits::STEPS_PER_TURN },
        "over": { "anyOf": [generator.subschema_for::<Reference>(), wrapped_reference(generator)] },
    },
});

written_as!(Messages, _generator => {
    "type": "object",
    "propertyNames": { "enum": Messages::new(&Locale::default()).keys() },
    "additionalProperties": { "type": "string" },
});
