//! Random names, digests, and keys that are compared in constant time.

use std::fmt::Write;

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// 128 random bits, in hexadecimal.
pub fn random() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the operating system supplies random bytes");
    hex(&bytes)
}

/// The SHA-256 of a list of texts, in hexadecimal. Digests are stored, so this must never change.
pub fn digest(parts: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        // The length keeps ["ab", "c"] apart from ["a", "bc"].
        hasher.update((part.len() as u64).to_be_bytes());
        hasher.update(part);
    }
    hex(&hasher.finalize())
}

/// The SHA-256 of a file's content, in hexadecimal.
pub fn digest_of_bytes(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::with_capacity(bytes.len() * 2), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}

/// A key that callers must present. Digests are compared, so that not even its length shows in the timing.
pub struct Key(String);

impl Key {
    pub fn new(key: &str) -> Self {
        Self(digest(&[key]))
    }

    /// A digest of these texts that no other key would give.
    pub fn digest_with(&self, parts: &[&str]) -> String {
        digest(&[&[self.0.as_str()], parts].concat())
    }

    pub fn admits(&self, presented: &str) -> bool {
        self.0.as_bytes().ct_eq(digest(&[presented]).as_bytes()).into()
    }
}

/// An environment variable, unless it is blank: deployment tools often set unused ones to nothing.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// Replaces each `${NAME}` by the environment variable. Any key of a flow that is passed here must be listed in
/// `publishing/variables.rs`, or a published flow could read every variable through it.
pub fn expand(mut text: &str) -> Result<String, String> {
    let mut expanded = String::new();
    while let Some((before, (name, after))) =
        text.split_once("${").and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    {
        let value = std::env::var(name).map_err(|_| format!("the environment variable {name} is not set"))?;
        expanded.extend([before, value.trim()]);
        text = after;
    }
    Ok(expanded + text)
}
