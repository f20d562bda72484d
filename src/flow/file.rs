//! From a file's bytes to its text.

use crate::{Error, ErrorCode, Result};

/// A file's text. It is UTF-8, unless its byte order mark says UTF-16; the mark is no part of the text.
pub fn decode(bytes: &[u8]) -> Result<String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => {
            Err(Error::new(ErrorCode::InvalidFlow, "the file is neither UTF-8 nor UTF-16; save it as UTF-8"))
        }
    }
}
