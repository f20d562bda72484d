//! The grammar of values. Each parser says what some words could mean, and not which field they are for.

pub mod choices;
pub mod clock;
pub mod day;
pub mod number;
pub mod position;
pub mod shape;
pub mod spelling;
pub mod when;
mod written_date;
