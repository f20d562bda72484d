//! What the user is told about their last reply.

use super::value::{display, line, plain};
use crate::{
    flow::{Field, FieldType, Format, Messages},
    moment::Moment,
    questioner::{Form, Notice, Progress, Status},
    rules::{Rule, Violation},
};

/// One message for each of the step's notices.
pub(crate) fn notices(messages: &Messages, form: &Form, progress: &Progress) -> Vec<String> {
    let mut texts: Vec<String> = Vec::new();
    for notice in &progress.notices {
        let Some(text) = word(messages, form, progress, notice) else { continue };
        match (notice, texts.last_mut()) {
            (Notice::SendAgain(_), Some(before)) => *before = sentences(messages, [before.as_str(), &text]),
            (Notice::SendAgain(_), None) => {}
            _ => texts.push(text),
        }
    }
    texts
}

fn word(messages: &Messages, form: &Form, progress: &Progress, notice: &Notice) -> Option<String> {
    let about = |key: &str, field: &Field| messages.fill(key, &[("label", &field.label)]);
    Some(match notice {
        // A step that has failed says only that.
        Notice::Refused(..) if progress.status().is_some_and(|status| status != Status::Filled) => {
            return None;
        }
        Notice::Refused(id, violation) => reason(messages, form.field(*id)?, violation),
        Notice::Taken(values) => {
            let shown = |(id, value): &(_, _)| {
                let field = form.field(*id)?;
                Some(line(messages, field, &display(messages, field, value)))
            };
            let lines: Vec<String> = values.iter().filter_map(shown).collect();
            messages.fill("taken", &[("values", &lines.join(messages.get("valueSeparator")))])
        }
        Notice::Changed(changes) => {
            let shown = |(id, old, new): &(_, _, _)| {
                let field = form.field(*id)?;
                let [old, new] = [old, new].map(|value| display(messages, field, value));
                Some(messages.fill("changed", &[("label", &field.label), ("old", &old), ("new", &new)]))
            };
            changes.iter().filter_map(shown).collect::<Vec<_>>().join(messages.get("sentenceSeparator"))
        }
        Notice::Removed(id) => {
            let earlier = form.earlier(*id)?;
            let value = line(messages, &earlier.field, &display(messages, &earlier.field, &earlier.value));
            messages.fill("removed", &[("value", &value)])
        }
        Notice::FixedList(_) => messages.get("fixedList").to_owned(),
        Notice::NeedsYear(id) => about("needsYear", form.field(*id)?),
        Notice::NoSuchTime(id) => about("noSuchTime", form.field(*id)?),
        // It takes the place of the question.
        Notice::NeedsDetails(_) => return None,
        Notice::NotUnderstood(None) => {
            sentences(messages, [messages.get("notUnderstood"), messages.get("hintSummary")])
        }
        Notice::NotUnderstood(Some(id)) => {
            sentences(messages, [messages.get("notUnderstood"), hint(messages, form.field(*id)?)])
        }
        Notice::StillMissing(id) => {
            let field = form.field(*id)?;
            let opening =
                if progress.violation(*id).is_some() { "stillRefused" } else { "stillNotUnderstood" };
            // Any other reason says by itself what would do.
            let is_explained = progress
                .violation(*id)
                .is_some_and(|violation| !matches!(violation.rule, Rule::Enum | Rule::Format));
            let example = if is_explained { "" } else { hint(messages, field) };
            let help = field.help.as_deref().unwrap_or_default();
            let skip = if field.may_be_empty() { messages.get("hintSkip") } else { "" };
            let person = if form.has_handoff { messages.get("hintHandoff") } else { "" };
            sentences(messages, [messages.get(opening), example, help, skip, person])
        }
        Notice::Help(id) => {
            let field = form.field(*id)?;
            let built_in = || sentences(messages, [about("noHelp", field).as_str(), hint(messages, field)]);
            field.help.clone().unwrap_or_else(built_in)
        }
        Notice::Answer(entry) => form.faq.get(*entry)?.answer.clone(),
        Notice::NoAnswer => {
            let person = if form.has_handoff { messages.get("hintHandoff") } else { "" };
            sentences(messages, [messages.get("noAnswer"), person])
        }
        Notice::NoHandoff => messages.get("noHandoff").to_owned(),
        Notice::Needed(id) => {
            let field = form.field(*id)?;
            sentences(messages, [about("needed", field).as_str(), field.help.as_deref().unwrap_or_default()])
        }
        Notice::NoWayBack => messages.get("noWayBack").to_owned(),
        Notice::Closed(id) => about("closed", form.field(*id)?),
        Notice::SendAgain(_) => messages.get("sendAgain").to_owned(),
    })
}

/// The words that a visitor who is stuck can type, since a text channel has no buttons for them.
pub(super) fn ways_out(messages: &Messages, form: &Form, progress: &Progress) -> Option<String> {
    let key = if progress.can_send(form) { "hintStopOrSend" } else { "hintStop" };
    let labels = ["stop", "send"].map(|key| (key, messages.get(key)));
    progress.is_stuck(form).then(|| messages.fill(key, &labels))
}

pub(super) fn sentences<'a>(messages: &Messages, parts: impl IntoIterator<Item = &'a str>) -> String {
    let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    parts.join(messages.get("sentenceSeparator"))
}

/// A sentence about what would do for a field. There is none for text of no known shape.
fn hint<'a>(messages: &'a Messages, field: &Field) -> &'a str {
    messages.get(match (field.kind, field.format) {
        _ if field.has_enum() => "hintChoice",
        (FieldType::Integer | FieldType::Number, _) => "hintNumber",
        (FieldType::Boolean, _) => "hintBoolean",
        (FieldType::Date, _) => "hintDate",
        (FieldType::Time, _) => "hintTime",
        (FieldType::Datetime, _) => "hintDatetime",
        (FieldType::File, _) => "hintFile",
        (_, Some(Format::Email)) => "hintEmail",
        (_, Some(Format::Phone)) => "hintPhone",
        (_, Some(Format::Name)) => "hintName",
        _ if field.is_shaped() => "hintCode",
        _ => return "",
    })
}

fn type_key(kind: FieldType) -> &'static str {
    match kind {
        FieldType::String => "invalidText",
        FieldType::Integer => "invalidInteger",
        FieldType::Number => "invalidNumber",
        FieldType::Boolean => "invalidBoolean",
        FieldType::Date => "invalidDate",
        FieldType::Time => "invalidTime",
        FieldType::Datetime => "invalidDatetime",
        FieldType::File => "invalidFile",
    }
}

/// Why a value was refused.
pub(crate) fn reason(messages: &Messages, field: &Field, violation: &Violation) -> String {
    let hosts = violation.limit.as_str().filter(|_| violation.rule == Rule::Host);
    if let Some(message) = hosts.or(field.invalid_message.as_deref()) {
        return message.to_owned();
    }
    if let (Rule::Closed, Some(hours), Some(closed)) =
        (violation.rule, field.hours(), Moment::in_value(&violation.limit))
    {
        return super::hours::closed_reason(messages, field, hours, closed);
    }
    if field.file.is_some() {
        return super::files::reason(messages, field, violation);
    }
    let key = match (violation.rule, field.format) {
        (Rule::Enum, _) => "invalidChoice",
        (Rule::Min, _) if field.kind.is_moment() => "tooEarly",
        (Rule::Max, _) if field.kind.is_moment() => "tooLate",
        (Rule::Min, _) => "tooSmall",
        (Rule::Max, _) => "tooLarge",
        (Rule::MinLength, _) => "tooShort",
        (Rule::MaxLength, _) => "tooLong",
        (Rule::Format, Some(Format::Email)) => "invalidEmail",
        (Rule::Format, Some(Format::Phone)) => "invalidPhone",
        (Rule::Format, Some(Format::Url)) => "invalidUrl",
        (Rule::Format, Some(Format::Iban)) => "invalidIban",
        _ => type_key(field.kind),
    };
    messages.fill(key, &[("label", &field.label), ("limit", &plain(messages, field.kind, &violation.limit))])
}
