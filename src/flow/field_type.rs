//! The types of fields, and the normal form of each.

use serde::Deserialize;

use super::{ProblemKind, UploadedFile};
use crate::{
    json::{self, Value},
    limits,
    moment::Moment,
};

keywords! {
    /// The type of a field's value.
    #[derive(Default, Deserialize)]
    pub enum FieldType {
        /// Text.
        #[default]
        String = "string",
        /// A whole number.
        Integer = "integer",
        /// Any number.
        Number = "number",
        /// Yes or no.
        Boolean = "boolean",
        /// `YYYY-MM-DD`.
        Date = "date",
        /// `HH:MM:SS`.
        Time = "time",
        /// `YYYY-MM-DD HH:MM:SS`.
        Datetime = "datetime",
        /// An uploaded file: `{ id, name, type, size }`.
        File = "file",
    }
}

impl FieldType {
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
            Self::File => UploadedFile::of(value).map(UploadedFile::value),
        }
    }

    /// Whether a value in normal form is only the date, or only the time, of a `datetime`.
    pub fn is_half(self, value: &Value) -> bool {
        self == Self::Datetime && value.as_str().is_some_and(|text| !text.contains(' '))
    }

    /// The problem with a value that is not of this type.
    pub(super) fn expected(self) -> ProblemKind {
        match self {
            Self::String => ProblemKind::ExpectedText,
            Self::Integer => ProblemKind::ExpectedInteger,
            Self::Number => ProblemKind::ExpectedNumber,
            Self::Boolean => ProblemKind::ExpectedBoolean,
            Self::Date => ProblemKind::ExpectedDate,
            Self::Time => ProblemKind::ExpectedTime,
            Self::Datetime => ProblemKind::ExpectedDatetime,
            Self::File => ProblemKind::NotForFiles,
        }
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
            Self::File => "an uploaded file",
        }
    }
}
