//! Checking a content that comes from a browser, which is not trusted.

use super::{Request, refused, rules};
use crate::flow::{Field, FieldType, Messages, Pattern};
use crate::import::form::DETAILS;
use crate::import::shape::{Leaf, Shape};
use crate::json::{self, Map, Value};
use crate::{Error, ErrorCode, Result};

impl Request {
    /// Checks that a content from elsewhere, such as a browser, is one that the visitor could have given. It is
    /// for a flat object of fields, which is what a model's tool asks for.
    pub fn verify(&self, content: &Value) -> Result<()> {
        let invalid =
            |path: &str, cause: &str| Error { code: ErrorCode::InvalidInput, ..refused(path, cause) };
        let (Shape::Object(members), Some(given)) = (&self.root.shape, content.as_object()) else {
            return Err(invalid("", "the content must be an object"));
        };
        if let Some(name) = given.keys().find(|name| members.iter().all(|(known, _)| known != *name)) {
            return Err(invalid(name, "it was not asked for"));
        }
        for (name, member) in members {
            let Shape::Field(leaf) = &member.shape else {
                return Err(invalid(name, "only a plain field can be verified"));
            };
            match given.get(name) {
                None if member.is_required => return Err(invalid(name, "it is required")),
                None => {}
                Some(value) => {
                    verify_value(leaf, self.field(DETAILS, &leaf.name), value, &self.flow.messages)
                        .map_err(|cause| invalid(name, &cause))?
                }
            }
        }
        Ok(())
    }
}

/// Fails with the cause unless the field takes this very value.
fn verify_value(leaf: &Leaf, field: &Field, value: &Value, messages: &Messages) -> Result<(), String> {
    let wrong_type = || format!("it must be {}", field.kind.expectation());
    let value = match value.as_str().filter(|_| field.kind == FieldType::Datetime) {
        Some(text) => wall_clock_time(text).ok_or("it must be an RFC 3339 time with its offset")?.into(),
        None => value.clone(),
    };
    if field.multiple && value.as_array().is_some_and(Vec::is_empty) && leaf.min_items == 0 {
        return Ok(());
    }
    let normal = crate::rules::check(field, &value, &Map::new(), None)
        .map_err(|violation| format!("it {}", violation.describe(field)))?;
    // The rules also take "4" for 4, and a choice's label for its value.
    if !json::same(&normal, &value) {
        return Err(wrong_type());
    }
    rules::broken(leaf, field, &value, messages).map_or(Ok(()), Err)
}

/// An RFC 3339 time without its offset, in the form that a field holds.
fn wall_clock_time(text: &str) -> Option<String> {
    let (wall, offset) = text.split_at_checked("YYYY-MM-DDTHH:MM:SS".len())?;
    let is_offset = Pattern::new(r"[+-]([01]\d|2[0-3]):[0-5]\d").ok()?.matches(offset);
    is_offset.then(|| wall.replace('T', " "))
}
