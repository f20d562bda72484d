//! The JSON Schema of the flow file. Most of it is derived; here are the parts that a file may write in
//! several ways.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::{Bindings, Extent, Messages, Reference, bound::Bound, choice::Choices};
use crate::language::Locale;

/// The JSON Schema of a flow file.
pub fn schema() -> crate::json::Value {
    let mut schema = schemars::schema_for!(super::Flow).to_value();
    schema["properties"]["$schema"] = serde_json::json!({ "type": "string" });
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
        "properties": { "value": true, "ref": generator.subschema_for::<Reference>(), "description": { "type": "string" } },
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
        wrapped_reference(generator),
    ],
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
        "times": { "type": "integer", "minimum": 1, "maximum": crate::limits::STEPS_PER_TURN },
        "over": { "anyOf": [generator.subschema_for::<Reference>(), wrapped_reference(generator)] },
    },
});

written_as!(Messages, _generator => {
    "type": "object",
    "propertyNames": { "enum": Messages::new(&Locale::default()).keys() },
    "additionalProperties": { "type": "string" },
});
