//! Digits and signs that are spelt out, as when a number or an address is dictated.

use super::{Cursor, Parsers, number::small};
use crate::{
    language::fold::fold,
    reading::text::{Class::*, Shape, Word},
};

/// The folded text, with each spelt-out digit or sign as its character. All else stays in place.
pub fn spell_out(text: &str, parsers: Parsers) -> String {
    let text = fold(text);
    let words = parsers.lexicon.words(&text);
    let mut cursor = parsers.cursor(&words, 0);
    let (mut spelt, mut copied) = (String::with_capacity(text.len()), 0);
    while cursor.peek().shape != Shape::Edge {
        let start = cursor.peek().start;
        let symbol = cursor.eat(Word::symbol);
        let digits = if symbol.is_none() { cursor.attempt(digits) } else { None };
        if symbol.is_none() && digits.is_none() {
            cursor.advance();
            continue;
        }
        spelt.push_str(text.get(copied..start).unwrap_or_default());
        if let Some(symbol) = symbol {
            spelt.push(symbol);
        }
        let (number, times) = digits.unwrap_or_default();
        (0..times).for_each(|_| spelt.push_str(&number.to_string()));
        copied = cursor.look(-1).end;
    }
    spelt + text.get(copied..).unwrap_or_default()
}

/// "seven", "soixante-douze", "double five": a number, and how many times it is written.
fn digits(cursor: &mut Cursor<'_>) -> Option<(u32, u32)> {
    let times = cursor.eat(Word::repeat).unwrap_or(1);
    Some((cursor.peek().is_any(&[Number, Scale]).then(|| small(cursor))??, times))
}
