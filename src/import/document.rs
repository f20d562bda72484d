//! From a file's text to the JSON values in it.

use super::{Remark, phrase::Result, yaml};
use crate::json::Value;

/// Exports embed their pictures, and a whole API's description runs to megabytes.
const FILE_BYTES: usize = 32 * 1024 * 1024;

/// Reads JSON, JSON Lines or YAML.
pub fn parse(text: &str) -> Result<Vec<Value>> {
    if text.len() > FILE_BYTES {
        return Err(Remark::FileTooLarge.into());
    }
    let text = unfenced(text.trim_end_matches('\u{1a}'));
    match text.trim_start().chars().next() {
        None => Err(Remark::FileEmpty.into()),
        Some(_) if text.contains('\0') => Err(Remark::NotText.into()),
        Some('<') => Err(Remark::Markup.into()),
        Some('{' | '[' | '/') => json(text),
        Some(_) => yaml::parse(text),
    }
}

/// The inside of a Markdown code block, as copied from documentation or a chat.
fn unfenced(text: &str) -> &str {
    let block = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    // The opening line's break stays, so that line numbers in errors are the file's.
    block.and_then(|block| block.get(block.find('\n')?..)).unwrap_or(text)
}

/// Samples in documentation often have comments and trailing commas. They become spaces, so places hold.
fn json(text: &str) -> Result<Vec<Value>> {
    let mut plain = text.to_owned();
    let text = if json_strip_comments::strip(&mut plain).is_ok() { &plain } else { text };
    serde_json::Deserializer::from_str(text).into_iter().collect::<serde_json::Result<_>>().map_err(|error| {
        if error.is_eof() {
            Remark::JsonCutShort.with([error.line()])
        } else {
            Remark::InvalidJson.with([error.to_string()])
        }
    })
}
