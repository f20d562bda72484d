//! Asks a visitor for what a task needs, and returns typed, validated values.

mod error;
pub mod flow;
pub mod json;
pub mod language;
pub mod limits;
pub mod moment;
pub mod reading;

pub use error::{Error, ErrorCode, Result};
