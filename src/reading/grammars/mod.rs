//! Each language's own rules. A language that is not listed here has the default ones.

mod en;
mod fr;
mod zh;

use super::values::Grammar;
use crate::language::Language;

#[derive(Debug)]
struct Plain;

impl Grammar for Plain {}

pub fn of(language: &Language) -> &'static dyn Grammar {
    match language.code {
        "en" => &en::English,
        "fr" => &fr::French,
        "zh" => &zh::Chinese,
        _ => &Plain,
    }
}
