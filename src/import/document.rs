//! From a file's text to the JSON values in it.

use super::{refusal, yaml};
use crate::Result;
use crate::json::Value;

/// Exports embed their pictures, and a whole API's description runs to megabytes.
const FILE_BYTES: usize = 32 * 1024 * 1024;

/// Reads JSON, JSON Lines or YAML.
pub fn parse(text: &str) -> Result<Vec<Value>> {
    if text.len() > FILE_BYTES {
        return Err(refusal("The file is larger than 32 MiB, the most that can be imported."));
    }
    let text = unfenced(text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}'));
    match text.trim_start().chars().next() {
        None => Err(refusal("The file is empty.")),
        Some(_) if text.contains('\0') => {
            Err(refusal("The file is not text. Unpack it if it is an archive."))
        }
        Some('<') => Err(refusal("The file is HTML or XML, not JSON or YAML. Save the raw file instead.")),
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
    serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>().map_err(|error| {
        refusal(if error.is_eof() {
            format!("The file is cut short: it ends on line {} in the middle of its JSON.", error.line())
        } else {
            format!("The file is not valid JSON: {error}.")
        })
    })
}
