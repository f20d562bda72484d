//! Sending a client only the part of a transcript that it lacks.
//!
//! A cursor is a count of messages and their digest. The digest is needed because the core may rewrite earlier
//! messages, as when it drops the oldest of many refused answers.

use askback::Message;
use serde_json::json;

use crate::secret;

/// The cursor of a client that holds these messages.
pub fn after(messages: &[Message]) -> String {
    format!("{}-{}", messages.len(), &secret::digest(&[&json!(messages).to_string()])[..16])
}

/// How many of the transcript's first messages the client with this cursor holds.
pub fn held(transcript: &[Message], cursor: &str) -> usize {
    let count = cursor.split_once('-').and_then(|(count, _)| count.parse().ok());
    let start = count.and_then(|count: usize| transcript.get(..count));
    start.filter(|start| after(start) == cursor).map_or(0, <[Message]>::len)
}
