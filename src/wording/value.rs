//! Values, and the reasons for refusing them, as a user reads them.

use chrono::{Datelike, NaiveDate, Timelike};

use crate::{
    flow::{Field, FieldType, Format, Messages},
    json::{self, Map, Value},
    moment::Moment,
    questioner::Form,
    rules::{self, Rule, Violation},
};

/// A field's value: a choice by its label, and the rest in the language's own way.
pub(crate) fn display(messages: &Messages, field: &Field, value: &Value) -> String {
    let item = |item: &Value| match field.choices().iter().find(|choice| choice.value == *item) {
        Some(choice) => choice.label.clone(),
        None => plain(messages, field.kind, item),
    };
    json::items(value).iter().map(item).collect::<Vec<_>>().join(messages.get("separator"))
}

fn plain(messages: &Messages, kind: FieldType, value: &Value) -> String {
    let moment = value.as_str().filter(|_| kind.is_moment()).and_then(Moment::parse);
    match (value, moment) {
        (Value::Bool(truth), _) => messages.get(if *truth { "yes" } else { "no" }).to_owned(),
        (Value::Number(_), _) => json::text(value, "").replace('.', messages.get("decimalMark")),
        (_, Some(Moment { date, time })) => {
            let clock = time.map(|time| {
                let text = Moment { date: None, time: Some(time) }.text();
                text.strip_suffix(":00").filter(|_| time.second() == 0).unwrap_or(&text).to_owned()
            });
            match (date.map(|date| day(messages, date)), clock) {
                (Some(date), Some(time)) => messages.fill("datetime", &[("date", &date), ("time", &time)]),
                (date, time) => date.or(time).unwrap_or_default(),
            }
        }
        _ => json::text(value, messages.get("separator")),
    }
}

/// A day with its weekday, which lets a user spot a misread date at a glance.
fn day(messages: &Messages, date: NaiveDate) -> String {
    let name = |key, index: u32| messages.get(key).split(' ').nth(index as usize).unwrap_or_default();
    let places = [
        ("weekday", name("weekdays", date.weekday().num_days_from_monday())),
        ("day", &date.day().to_string()),
        ("month", name("months", date.month0())),
        ("year", &date.year().to_string()),
    ];
    messages.fill("date", &places)
}

/// Why a value was refused.
pub(crate) fn reason(messages: &Messages, field: &Field, violation: &Violation) -> String {
    if let Some(message) = &field.invalid_message {
        return message.clone();
    }
    let key = match (violation.rule, field.kind) {
        (Rule::Enum, _) => "invalidChoice",
        (Rule::Min, kind) if kind.is_moment() => "tooEarly",
        (Rule::Max, kind) if kind.is_moment() => "tooLate",
        (Rule::Min, _) => "tooSmall",
        (Rule::Max, _) => "tooLarge",
        (Rule::MinLength, _) => "tooShort",
        (Rule::MaxLength, _) => "tooLong",
        (Rule::Format, _) if field.format == Some(Format::Email) => "invalidEmail",
        (Rule::Format, _) if field.format == Some(Format::Phone) => "invalidPhone",
        (Rule::Format, _) if field.format == Some(Format::Url) => "invalidUrl",
        (_, FieldType::String) => "invalidText",
        (_, FieldType::Integer) => "invalidInteger",
        (_, FieldType::Number) => "invalidNumber",
        (_, FieldType::Boolean) => "invalidBoolean",
        (_, FieldType::Date) => "invalidDate",
        (_, FieldType::Time) => "invalidTime",
        (_, FieldType::Datetime) => "invalidDatetime",
    };
    messages.fill(key, &[("label", &field.label), ("limit", &plain(messages, field.kind, &violation.limit))])
}

/// Values from buttons or pickers, as the user's message. The labels are needed only if there are several.
pub(crate) fn picked(messages: &Messages, form: &Form, values: &Map) -> String {
    let line = |field: &Field| {
        let value = values.get(&field.name).filter(|value| !json::is_empty(value))?;
        let shown =
            display(messages, field, &rules::normalise(field, value).unwrap_or_else(|_| value.clone()));
        Some(if values.len() == 1 { shown } else { line(messages, field, &shown) })
    };
    form.fields.iter().filter_map(line).collect::<Vec<_>>().join("\n")
}

/// A field's label with its displayed value.
pub(super) fn line(messages: &Messages, field: &Field, shown: &str) -> String {
    messages.fill("summaryLine", &[("label", &field.label), ("value", shown)])
}
