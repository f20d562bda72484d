//! Checking a model's JSON against a JSON Schema.

use crate::json::{self, Value};

/// Gives the first way in which a value (the second argument) breaks a schema (the first), in words for the model.
pub type SchemaCheck = fn(&Value, &Value) -> Result<(), String>;

/// The check of a host that brings no validator, such as the preview: an object must be one, and have its required
/// keys. A whole validator is too large a download for a rehearsal.
pub fn check_required_keys(schema: &Value, value: &Value) -> Result<(), String> {
    if schema["type"] == "object" && !value.is_object() {
        return Err("it must be an object".to_owned());
    }
    let mut required = json::items(&schema["required"]).iter().filter_map(Value::as_str);
    match required.find(|key| value.is_object() && value.get(key).is_none()) {
        Some(key) => Err(format!("\"{key}\" is a required property")),
        None => Ok(()),
    }
}
