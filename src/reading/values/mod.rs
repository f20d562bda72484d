//! The grammar of values. Each parser says what some words could mean, and not which field they are for.

pub mod choices;
pub mod clock;
mod cursor;
pub mod day;
mod grammar;
pub mod number;
pub mod offset;
pub mod position;
pub mod shape;
pub mod slots;
pub mod spelling;
pub mod when;
mod written_date;

pub use cursor::{Cursor, Parsers};
pub use grammar::Grammar;
