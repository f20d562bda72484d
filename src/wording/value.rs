//! Values, as a user reads them.

use chrono::{Datelike, NaiveDate, Timelike};

use crate::{
    flow::{Choice, Field, FieldType, Messages},
    json::{self, Value},
    moment::Moment,
    questioner::Form,
    reading::FieldId,
    rules,
};

/// What stands for a sensitive value. It shows no part of it, since a model may be sent the message.
pub(crate) const MASK: &str = "••••";

/// A field's value: a choice by its label, and the rest in the language's own way.
pub(crate) fn display(messages: &Messages, field: &Field, value: &Value) -> String {
    if value.is_null() {
        return messages.get("nothing").to_owned();
    }
    if field.sensitive {
        return MASK.to_owned();
    }
    let item = |item: &Value| match field.choices().iter().find(|choice| choice.value == *item) {
        Some(choice) => choice_label(messages, choice).to_owned(),
        None => plain(messages, field.kind, item),
    };
    json::items(value).iter().map(item).collect::<Vec<_>>().join(messages.get("separator"))
}

impl crate::flow::Flow {
    /// A value of one of its fields in its language, even if the field is sensitive.
    pub fn display_in_clear(&self, field: &Field, value: &Value) -> String {
        let mut shown = field.clone();
        shown.sensitive = false;
        display(&self.messages, &shown, value)
    }
}

/// A choice's label. A `true` or a `false` that was given none is a yes or a no.
pub(crate) fn choice_label<'a>(messages: &'a Messages, choice: &'a Choice) -> &'a str {
    match (&choice.value, choice.label.as_str()) {
        (Value::Bool(true), "true") => messages.get("yes"),
        (Value::Bool(false), "false") => messages.get("no"),
        (_, label) => label,
    }
}

pub(super) fn plain(messages: &Messages, kind: FieldType, value: &Value) -> String {
    let moment = value.as_str().filter(|_| kind.is_moment()).and_then(Moment::parse);
    match (value, moment) {
        (Value::Object(_), _) if kind == FieldType::File => json::text(&value["name"], ""),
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

/// Values from buttons or pickers, as the user's message. A label is needed only among several, or to say
/// what is removed. It is empty if they say nothing.
pub(crate) fn picked(messages: &Messages, form: &Form, values: &[(FieldId, Value)]) -> String {
    let line = |(id, value): &(FieldId, Value)| {
        let field = form.field(*id)?;
        if json::is_empty(value) {
            return field.may_be_empty().then(|| line(messages, field, messages.get("nothing")));
        }
        let shown =
            display(messages, field, &rules::normalise(field, value).unwrap_or_else(|_| value.clone()));
        Some(if values.len() == 1 { shown } else { line(messages, field, &shown) })
    };
    values.iter().filter_map(line).collect::<Vec<_>>().join("\n")
}

/// A field's label with its displayed value.
pub(super) fn line(messages: &Messages, field: &Field, shown: &str) -> String {
    messages.fill("summaryLine", &[("label", &field.label), ("value", shown)])
}
