//! Why a file was refused.

use crate::{
    flow::{Field, Messages},
    json,
    rules::{Rule, Violation},
};

pub(super) fn reason(messages: &Messages, field: &Field, violation: &Violation) -> String {
    let plain = json::text(&violation.limit, "");
    let (key, limit) = match violation.rule {
        Rule::Max => ("fileTooLarge", size(messages, violation.limit.as_u64().unwrap_or(0))),
        Rule::MaxLength => ("tooManyFiles", plain),
        Rule::Format => ("wrongFileType", plain),
        Rule::Stored => ("fileLost", plain),
        _ => ("invalidFile", plain),
    };
    messages.fill(key, &[("label", &field.label), ("limit", &limit)])
}

/// A limit in whole units, rounded down so that a file of that size is taken.
fn size(messages: &Messages, bytes: u64) -> String {
    let (key, unit) = if bytes >= 1_000_000 { ("megabytes", 1_000_000) } else { ("kilobytes", 1000) };
    messages.fill(key, &[("size", &(bytes / unit).to_string())])
}
