//! A reply that comes as server-sent events: it is put together into the body that a plain reply would have.

use std::num::NonZeroUsize;

use askback::json::Value;
use reqwest::Response;
use reqwest::header::CONTENT_TYPE;
use sse_core::{SseDecoder, SseEvent};

use super::failure::Failure;

/// Each token comes in an event of a few hundred bytes.
const STREAM_BYTES: NonZeroUsize = NonZeroUsize::new(16 * 1024 * 1024).unwrap();

/// Puts one protocol's events together.
pub trait Assembler: Send {
    /// Takes an event, and gives the text that it adds to the answer. Reasoning is no part of that.
    fn take(&mut self, event: Value) -> String;

    /// The whole body, unless the stream ended before the reply did.
    fn finish(self: Box<Self>) -> Option<Value>;
}

/// Whether a reply is a stream. A server may ignore the request for one.
pub fn is_stream(response: &Response) -> bool {
    let kind = response.headers().get(CONTENT_TYPE);
    kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream"))
}

/// Reads a stream to its end, and gives the JSON of the body, or of the error that broke it off.
pub async fn read(
    mut response: Response,
    mut assembler: Box<dyn Assembler>,
    mut on_text: impl FnMut(&str),
) -> Result<Vec<u8>, Failure> {
    let mut decoder = SseDecoder::with_limit(STREAM_BYTES);
    let mut received = 0;
    'stream: while let Some(mut chunk) = response.chunk().await.map_err(|_| Failure::Unreachable)? {
        received += chunk.len();
        if received > STREAM_BYTES.get() {
            return Err(Failure::Malformed);
        }
        while let Some(event) = decoder.next(&mut chunk) {
            let SseEvent::Message(event) = event.map_err(|_| Failure::Malformed)? else { continue };
            match event.data.trim() {
                "" => continue,
                "[DONE]" => break 'stream,
                _ => {}
            }
            let parsed: Value = serde_json::from_str(&event.data).map_err(|_| Failure::Malformed)?;
            // Gemini's error is a list of one.
            if !parsed.get(0).unwrap_or(&parsed)["error"].is_null() {
                return Ok(event.data.into_bytes());
            }
            if parsed.is_object() {
                on_text(&assembler.take(parsed));
            }
        }
    }
    Ok(assembler.finish().ok_or(Failure::Unreachable)?.to_string().into_bytes())
}

/// Adds a piece to a value that is streamed in pieces: a text or a list grows, and anything else is replaced.
pub fn append(whole: &mut Value, piece: Value) {
    match (whole, piece) {
        (_, Value::Null) => {}
        (Value::String(text), Value::String(more)) => text.push_str(&more),
        (Value::Array(items), Value::Array(more)) => items.extend(more),
        (whole, piece) => *whole = piece,
    }
}

/// Takes the value under a key, or `null`. Unlike indexing, it does not panic on what is no object.
pub fn take(value: &mut Value, key: &str) -> Value {
    value.get_mut(key).map(Value::take).unwrap_or_default()
}
