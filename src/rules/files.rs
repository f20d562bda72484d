//! The rules of a `file` field's value.

use super::{Rule, Violation};
use crate::{
    flow::{Field, FileRules, UploadedFile},
    json::{self, Value},
};

/// A file, or for a `multiple` field a list of files, in normal form.
pub(super) fn normalise(field: &Field, rules: &FileRules, value: &Value) -> Result<Value, Violation> {
    let broken = |rule, limit| Err(Violation::new(field, rule, limit));
    if json::items(value).len() > rules.max_files as usize {
        return broken(Rule::MaxLength, rules.max_files.into());
    }
    let mut files: Vec<Value> = Vec::new();
    for item in json::items(value) {
        let file = match UploadedFile::of(item) {
            None => return Err(Violation::unreadable(field)),
            Some(file) if file.size > rules.max_bytes.into() => {
                return broken(Rule::Max, rules.max_bytes.into());
            }
            Some(file) if !rules.accepts(&file.media_type) => return broken(Rule::Format, Value::Null),
            Some(file) if !file.has_id() => return broken(Rule::Stored, Value::Null),
            Some(file) => file.value(),
        };
        if !files.contains(&file) {
            files.push(file);
        }
    }
    let normal = if field.multiple && !files.is_empty() { Some(files.into()) } else { files.pop() };
    normal.ok_or_else(|| Violation::unreadable(field))
}
