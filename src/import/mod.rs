//! Turns other products' descriptions of what to ask into a flow.
//!
//! An importer only proposes keys. The flow loader decides which of them stand, so that no rule of the
//! flow file is written twice, and whatever it refuses becomes a note.
//!
//! The `ask` build has only the JSON Schema importer, which [`request`] is built on.
#![cfg_attr(not(feature = "full"), allow(dead_code, reason = "parts of it serve only the other importers"))]

mod conditions;
mod draft;
mod fields;
mod form;
mod names;
mod pattern;
mod phrase;
mod remark;
pub mod request;
mod rules;
mod schema;
mod shape;
mod union;

#[cfg(feature = "full")]
mod document;
#[cfg(feature = "full")]
mod elicitation;
#[cfg(feature = "full")]
mod file;
#[cfg(feature = "full")]
mod jiuwen;
#[cfg(feature = "full")]
mod openapi;
#[cfg(feature = "full")]
mod tool;
#[cfg(feature = "full")]
mod yaml;

#[cfg(feature = "full")]
pub use elicitation::{ElicitationResult, elicitation_result};
#[cfg(feature = "full")]
pub use file::{Explained, ImportFormat, Imported, Note, explain_import, import_flow, import_part};
pub use phrase::Phrase;
pub use remark::Remark;

use crate::json::Value;
#[cfg(feature = "full")]
use {draft::Draft, file::Part};

/// The text under `key`, unless it is blank.
fn text_at<'a>(value: &'a Value, key: &str) -> Option<&'a str> {
    value.get(key)?.as_str().map(str::trim).filter(|text| !text.is_empty())
}

/// The items of a list. Anything else has none.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
