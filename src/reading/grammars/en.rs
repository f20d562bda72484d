//! English.

use crate::reading::values::Grammar;

#[derive(Debug)]
pub struct English;

impl Grammar for English {
    fn has_bare_hours(&self) -> bool {
        true
    }

    fn is_ordinal_day(&self, _day: u32) -> bool {
        true
    }
}
