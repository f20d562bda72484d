//! The reader, against replies written for these tests and model-labelled.
#![expect(clippy::unwrap_used, reason = "a case that cannot be set up should fail its test")]

mod ablation;
mod cases;
mod interface;
mod robustness;
#[cfg(feature = "full")]
mod vetoes;
mod wholeness;
