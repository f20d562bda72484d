//! The types of fields, and the normal form of each.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    json::{self, Value},
    limits,
    moment::Moment,
};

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

impl FieldType {
    pub(super) const WORDS: &str = "string integer number boolean date time datetime";
    pub(super) const ALL: [Self; 7] =
        [Self::String, Self::Integer, Self::Number, Self::Boolean, Self::Date, Self::Time, Self::Datetime];

    /// Whether it is `integer` or `number`.
    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Number)
    }

    /// Whether it is `date`, `time` or `datetime`.
    pub fn is_moment(self) -> bool {
        matches!(self, Self::Date | Self::Time | Self::Datetime)
    }

    /// A value in this type's normal form, if it has one. For `datetime`, that may be a half.
    pub fn cast(self, value: &Value) -> Option<Value> {
        let text = value.as_str().map(str::trim);
        let size = || value.as_f64().or_else(|| json::decimal(text?));
        let moment = || Moment::parse(text?);
        let normal = |moment: Moment| Some(moment.text()).filter(|text| !text.is_empty()).map(Value::from);
        match self {
            Self::String if value.is_number() => Some(json::text(value, "").into()),
            Self::String => text.filter(|text| !text.is_empty()).map(Value::from),
            Self::Integer => Some(json::number(size()?)).filter(Value::is_i64),
            Self::Number => size().filter(|size| size.abs() <= limits::INTEGER as f64).map(json::number),
            Self::Boolean => value.as_bool().or_else(|| text?.parse().ok()).map(Value::from),
            Self::Date => normal(Moment { time: None, ..moment()? }),
            Self::Time => normal(Moment { date: None, ..moment()? }),
            Self::Datetime => normal(moment()?),
        }
    }

    /// Whether a value in normal form is only the date, or only the time, of a `datetime`.
    pub fn is_half(self, value: &Value) -> bool {
        self == Self::Datetime && value.as_str().is_some_and(|text| !text.contains(' '))
    }

    /// What a value looks like, for errors and prompts.
    pub fn expectation(self) -> &'static str {
        match self {
            Self::String => "text",
            Self::Integer => "a whole number",
            Self::Number => "a number",
            Self::Boolean => "true or false",
            Self::Date => "a date, YYYY-MM-DD",
            Self::Time => "a time, HH:MM:SS",
            Self::Datetime => "a date and time, YYYY-MM-DD HH:MM:SS",
        }
    }
}
