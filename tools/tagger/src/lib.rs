//! Makes the tagger's training sentences from frames, and scores a tagger on them. docs/reading.md has the command.

pub mod examples;
pub mod frames;
mod noise;
pub mod score;
pub mod sequences;
pub mod vocabulary;

use std::{fs, path::PathBuf};

use askback::language::{Language, Locale};

/// A file under `tools/tagger`.
pub fn path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// The text of a file under `tools/tagger`.
pub fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap_or_else(|error| panic!("cannot read tools/tagger/{name}: {error}"))
}

/// The language with this code.
pub fn language(code: &str) -> &'static Language {
    Locale::parse(code).unwrap_or_else(|| panic!("{code} is not one of askback's languages")).language()
}
