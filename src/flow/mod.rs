//! The flow file, parsed once into checked types.

mod field;
mod format;

pub use field::{Choice, Field, FieldType, Prefer};
pub use format::{Format, Pattern};
