//! The JSON Schema of the flow file.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::{objects::*, shapes::*};
use crate::{flow, json::Value};

/// The JSON Schema of a flow file.
pub fn schema() -> Value {
    schemars::schema_for!(Flow).to_value()
}

/// Gives each checked type the schema of what it is read from, which has the same name.
macro_rules! schema_as_written {
    ($($name:ident),*) => {$(
        impl JsonSchema for flow::$name {
            fn schema_name() -> Cow<'static, str> {
                $name::schema_name()
            }

            fn schema_id() -> Cow<'static, str> {
                $name::schema_id()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                $name::json_schema(generator)
            }
        }
    )*};
}

schema_as_written!(Flow, Messages, Tool, Step, StepKind, Bindings, Branch, Case, Condition, Repeat);
schema_as_written!(Questioner, Field, FollowUp, Example, ToolStep, Agent, Clarification);
