//! The values of the flow file that are not plain objects, or that can be written in several ways.

use std::{borrow::Cow, collections::BTreeMap};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::{Binding, Choice, Delivery, FieldBound, Publish, Referenced, Rows, publish_members};
use crate::{
    flow::{self, Reference},
    json::{self, Value},
    language::Locale,
    limits,
};

/// Declares shapes, each with its JSON Schema.
macro_rules! shapes {
    ($generator:ident; $($shape:ident $schema:tt)*) => {$(
        pub struct $shape;

        impl JsonSchema for $shape {
            fn schema_name() -> Cow<'static, str> {
                stringify!($shape).into()
            }

            #[allow(unused_variables, reason = "some shapes hold no other")]
            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )*};
}

shapes! {
    schemas;

    Text {
        "description": "A text. With `locales`, it may be one for each language.",
        "anyOf": [{ "type": "string" }, { "type": "object", "additionalProperties": { "type": "string" } }],
    }
    Template {
        "description": "A Jinja template. With `locales`, it may be one for each language.",
        "anyOf": [{ "type": "string" }, { "type": "object", "additionalProperties": { "type": "string" } }],
    }
    Words {
        "description": "A list of texts. With `locales`, it may be one list for each language.",
        "anyOf": [
            schemas.subschema_for::<Vec<Text>>(),
            schemas.subschema_for::<BTreeMap<String, Vec<String>>>(),
        ],
    }
    Messages {
        "type": "object",
        "propertyNames": { "enum": flow::Messages::new(&Locale::default()).keys() },
        "additionalProperties": schemas.subschema_for::<Text>(),
    }
    Constraints { "type": "string" }
    Scalar { "type": ["string", "number", "boolean"] }
    Bindings { "type": "object", "additionalProperties": schemas.subschema_for::<Binding>() }
    Choices {
        "anyOf": [
            { "type": "string", "description": "Values with commas between them." },
            {
                "type": "array",
                "minItems": 1,
                "maxItems": limits::CHOICES,
                "items": { "anyOf": [schemas.subschema_for::<Scalar>(), schemas.subschema_for::<Choice>()] },
            },
            schemas.subschema_for::<Rows>(),
        ],
    }
    Bound {
        "anyOf": [
            { "type": ["number", "string"], "description": "A value, \"now\", or like \"now+14d\"." },
            schemas.subschema_for::<Referenced>(),
            schemas.subschema_for::<FieldBound>(),
        ],
    }
    ClosedDays {
        "anyOf": [
            {
                "type": "array",
                "description": "Days such as \"2027-08-01\", yearly ones such as \"12-25\", and ranges of either, with a / between.",
                "maxItems": limits::CLOSURES,
                "items": { "type": "string" },
            },
            schemas.subschema_for::<Referenced>(),
        ],
    }
    Times {
        "anyOf": [
            { "type": "integer", "minimum": 0, "maximum": limits::STEPS_PER_TURN },
            schemas.subschema_for::<Referenced>(),
        ],
    }
    ListReference { "anyOf": [schemas.subschema_for::<Reference>(), schemas.subschema_for::<Referenced>()] }
    Results { "anyOf": [{ "type": "boolean" }, schemas.subschema_for::<Delivery>()] }
    Recipients { "anyOf": [{ "type": "string" }, schemas.subschema_for::<Vec<String>>()] }
}

macro_rules! published_whole {
    ($($shape:ty),*) => { $(impl Publish for $shape {})* };
}

published_whole!(bool, u32, String, Value, Reference, Text, Template, Words, Messages, Scalar, ListReference);

impl<T: Publish> Publish for Option<T> {
    fn publish(value: &Value) -> Value {
        T::publish(value)
    }
}

impl<T: Publish> Publish for Vec<T> {
    fn publish(value: &Value) -> Value {
        value.as_array().map_or_else(|| value.clone(), |items| items.iter().map(T::publish).collect())
    }
}

impl<T: Publish> Publish for BTreeMap<String, T> {
    fn publish(value: &Value) -> Value {
        publish_members(value, &|_, member| Some(T::publish(member)))
    }
}

impl Publish for Bindings {
    fn publish(value: &Value) -> Value {
        BTreeMap::<String, Binding>::publish(value)
    }
}

impl Publish for Choices {
    fn publish(value: &Value) -> Value {
        if value.is_object() { Rows::publish(value) } else { Vec::<Choice>::publish(value) }
    }
}

impl Publish for Bound {
    fn publish(value: &Value) -> Value {
        if value["ref"].is_null() { FieldBound::publish(value) } else { Referenced::publish(value) }
    }
}

impl Publish for ClosedDays {
    fn publish(value: &Value) -> Value {
        Referenced::publish(value)
    }
}

impl Publish for Times {
    fn publish(value: &Value) -> Value {
        Referenced::publish(value)
    }
}

impl Publish for Constraints {
    /// Only that there are some, since that decides what the browser may settle by itself.
    fn publish(value: &Value) -> Value {
        if json::is_empty(value) { value.clone() } else { "(kept on the server)".into() }
    }
}

impl Publish for Results {
    /// Only whether they are kept, and whether unfinished answers are.
    fn publish(value: &Value) -> Value {
        if value["partial"] == true {
            Delivery::publish(value)
        } else {
            (value.is_object() || *value == true).into()
        }
    }
}
