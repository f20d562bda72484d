//! A field: one value that a questioner collects, and its rules.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Format, Pattern};
use crate::json::Value;

/// One value to collect.
#[derive(Debug, Clone, Default)]
pub struct Field {
    /// The key of the value in the output.
    pub name: String,
    /// What the user sees it called.
    pub label: String,
    /// What it means, for the model.
    pub description: Option<String>,
    /// Whether it is asked for.
    pub required: bool,
    /// The type of the value.
    pub kind: FieldType,
    /// The listed choices.
    pub listed: Option<Arc<[Choice]>>,
    /// Whether only a listed choice is accepted, with no model.
    pub restricted: bool,
    /// Whether the value is a list of choices.
    pub multiple: bool,
    /// A regular expression for the whole value.
    pub pattern: Option<Pattern>,
    /// A well-known shape.
    pub format: Option<Format>,
    /// Which way an incomplete date is resolved.
    pub prefer: Prefer,
}

impl Field {
    /// The choices, which are none for a field with no `enum`.
    pub fn choices(&self) -> &[Choice] {
        self.listed.as_deref().unwrap_or_default()
    }

    /// Whether it has a `pattern` or a `format`.
    pub fn is_shaped(&self) -> bool {
        self.pattern.is_some() || self.format.is_some()
    }

    /// Whether any text could be its value, so that only a model can find it in a reply.
    pub fn is_free_text(&self) -> bool {
        self.kind == FieldType::String && self.listed.is_none() && !self.is_shaped()
    }
}

/// The type of a field's value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FieldType {
    /// Text.
    #[default]
    String,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// Yes or no.
    Boolean,
    /// `YYYY-MM-DD`.
    Date,
    /// `HH:MM:SS`.
    Time,
    /// `YYYY-MM-DD HH:MM:SS`.
    Datetime,
}

/// Which "March 8", and which century, is meant.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Prefer {
    /// The next one; today counts.
    #[default]
    Future,
    /// The last one; today counts.
    Past,
}

/// One of a field's choices.
#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    /// What is output.
    pub value: Value,
    /// What the user sees.
    pub label: String,
    /// Other names for it.
    pub synonyms: Vec<String>,
}
