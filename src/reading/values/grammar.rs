//! What differs between languages beyond their words.
//!
//! The shared parsers call a [`Grammar`] wherever a language may go its own way. A new language overrides
//! what it must, in a file of `grammars/`, and leaves the shared logic as it is.

use super::{Cursor, number};
use crate::reading::text::{Class::*, Run, Span, Word};

/// A language's own rules. The defaults suit a language that is written with spaces, puts tens before
/// units, and has prepositions.
pub trait Grammar: std::fmt::Debug + Sync {
    /// Reads a number below a hundred, in words.
    fn below_hundred(&self, cursor: &mut Cursor<'_>) -> Option<u32> {
        number::tens_then_units(cursor)
    }

    /// Whether a number may open with the scale at the cursor.
    fn allows_bare_scale(&self, _cursor: &Cursor<'_>) -> bool {
        true
    }

    /// Whether the scale at the cursor may multiply `size`, which stands just before it.
    fn allows_scale(&self, _cursor: &Cursor<'_>, _size: f64) -> bool {
        true
    }

    /// What a lone `digit` after a `scale` adds to it, if that is certain. The cursor is past the digit.
    fn digit_after_scale(&self, _cursor: &Cursor<'_>, digit: f64, scale: f64) -> Option<f64> {
        // "Two million five" may be clipped from "two million five hundred thousand".
        (scale < 1e6).then_some(digit)
    }

    /// Whether an hour needs no word such as "o'clock": "for seven", "seven thirty".
    fn has_bare_hours(&self) -> bool {
        false
    }

    /// Whether a day of the month may be said as an ordinal.
    fn is_ordinal_day(&self, day: u32) -> bool {
        day == 1
    }

    /// Whether a weekday's name holds the word for "week", so that "last" before it is about the week.
    fn weekdays_name_weeks(&self) -> bool {
        false
    }

    /// The word that says whether a value is where something starts or ends: "from", "to".
    fn role_marker<'a>(&self, words: &'a [Word], value: Span) -> &'a Word {
        let mut start = value.start;
        while words.before(start).is_any(&[Link, The]) && !words.before(start).is_any(&[From, To, Break]) {
            start -= 1;
        }
        words.before(start)
    }
}
