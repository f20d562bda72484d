//! What the reader tells a model about a reply that it could not settle.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{flow::Field, json::Value};

/// A recognised span of an unsettled reply, for the model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hint {
    /// The visitor's words.
    pub text: String,
    /// What they are.
    pub kind: HintKind,
    /// What they stand for.
    pub value: Value,
}

/// The kinds of [`Hint`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum HintKind {
    /// A listed choice.
    Choice,
    /// A number.
    Number,
    /// A date, a time or both, in normal form.
    Moment,
    /// A text with a field's pattern or format.
    Text,
}

impl Hint {
    /// The hint that these words give a field this value.
    pub(crate) fn of(field: &Field, text: &str, value: Value) -> Self {
        let kind = match field.kind {
            kind if kind.is_moment() => HintKind::Moment,
            kind if kind.is_number() => HintKind::Number,
            _ => HintKind::Text,
        };
        Self { text: text.to_owned(), kind, value }
    }
}
