//! The state of one field.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    flow::{Field, FieldType},
    json::Value,
    moment::Moment,
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub state: SlotState,
    /// The replies in a row that were meant to fill it, and did not.
    pub attempts: u32,
    /// The number of the last reply that answered it, or tried to.
    pub reply: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SlotState {
    #[default]
    Empty,
    /// A datetime has its date or its time.
    Partial(Moment, Origin),
    /// It has a value that has passed the rules.
    Filled(Value, Origin),
    /// The visitor chose not to answer.
    Skipped,
}

/// Who found a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// The site passed it in.
    Known,
    /// The core read it, or the visitor picked it.
    Browser,
    /// The model proposed it.
    Model,
    /// It is the field's default.
    Default,
}

impl SlotState {
    /// The state of a field that holds this value in normal form.
    pub fn holding(field: &Field, value: Value, origin: Origin) -> Self {
        let moment = value.as_str().filter(|_| field.kind == FieldType::Datetime).and_then(Moment::parse);
        match moment.filter(|moment| moment.whole().is_none()) {
            Some(half) => Self::Partial(half, origin),
            None => Self::Filled(value, origin),
        }
    }

    /// Its whole value.
    pub fn value(&self) -> Option<&Value> {
        if let Self::Filled(value, _) = self { Some(value) } else { None }
    }

    /// Its value or its half, in normal form.
    pub fn held(&self) -> Option<Value> {
        match self {
            Self::Partial(half, _) => Some(half.text().into()),
            _ => self.value().cloned(),
        }
    }

    pub fn origin(&self) -> Option<Origin> {
        match self {
            Self::Partial(_, origin) | Self::Filled(_, origin) => Some(*origin),
            Self::Empty | Self::Skipped => None,
        }
    }

    /// How much is missing, in halves, since a datetime may come in two replies.
    pub fn missing_halves(&self) -> usize {
        match self {
            Self::Empty => 2,
            Self::Partial(..) => 1,
            Self::Filled(..) | Self::Skipped => 0,
        }
    }
}
