//! How large a field's value can be. Anything larger is padding, which is not worth tokens or storage.

use crate::{
    flow::{Field, FieldType},
    json::{self, Value},
};

/// Enough for any number, boolean or moment, and for the spaces around a text.
const SLACK_CHARS: usize = 100;
/// Enough for the value of one file, with a long name in any script.
const FILE_BYTES: usize = 1500;

/// Whether the value's size is one that the field could accept. It says nothing of the field's other rules.
pub(crate) fn has_room_for(field: &Field, value: &Value) -> bool {
    let most = match field.kind {
        _ if field.choices_ref().is_some() => return true,
        _ if field.has_enum() => {
            field.choices().iter().map(|choice| choice.label.len() + json::size(&choice.value)).sum()
        }
        FieldType::String => match field.max_length {
            Some(chars) => chars as usize,
            None => return !value.is_object() && !value.is_array(),
        },
        FieldType::File => field.file.as_ref().map_or(0, |rules| rules.max_files as usize * FILE_BYTES),
        _ => 0,
    };
    value.as_str().map_or_else(|| json::size(value), |text| text.chars().count()) <= most + SLACK_CHARS
}
