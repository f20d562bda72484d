//! French.

use crate::reading::{
    text::{
        Class::{Joiner, Money},
        Word,
    },
    values::{Cursor, Grammar},
};

#[derive(Debug)]
pub struct French;

impl Grammar for French {
    /// "Vingt et un", "soixante-douze", "quatre-vingt-dix-neuf".
    fn below_hundred(&self, cursor: &mut Cursor<'_>) -> Option<u32> {
        let tens = cursor.eat(Word::number)?;
        let room = if matches!(tens, 60 | 80) { 20 } else { 10 };
        let units = cursor.attempt(|cursor| {
            let joined = cursor.skip(Joiner);
            let units = cursor.eat(Word::number).filter(|units| (1..room).contains(units))?;
            (tens >= 20 && tens % 10 == 0 && (!joined || units % 10 == 1)).then_some(units)
        });
        Some(tens + units.unwrap_or(0))
    }

    /// Hundreds are counted up to "dix-neuf cents". Past that, "cents" are coins.
    fn allows_scale(&self, cursor: &Cursor<'_>, size: f64) -> bool {
        !cursor.peek().is(Money) || size < 10.0 || (size < 20.0 && !cursor.look(-1).is_digits())
    }
}
