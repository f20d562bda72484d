//! Digits and signs that are spelt out, as when a number or an address is dictated.

use super::number::small;
use crate::reading::text::{Class::*, Cursor, Lexicon, Shape, fold};

/// The folded text, with each spelt-out digit or sign as its character. All else stays in place.
pub fn spell_out(text: &str, lexicon: &'static Lexicon) -> String {
    let text = fold(text);
    let words = lexicon.words(&text);
    let mut cursor = Cursor { words: &words, at: 0, language: lexicon.language };
    let (mut spelt, mut copied) = (String::with_capacity(text.len()), 0);
    while cursor.peek().shape != Shape::Edge {
        let start = cursor.peek().start;
        match cursor.attempt(characters) {
            Some(characters) => {
                spelt.push_str(text.get(copied..start).unwrap_or_default());
                spelt.push_str(&characters);
                copied = cursor.look(-1).end;
            }
            None => cursor.at += 1,
        }
    }
    spelt + text.get(copied..).unwrap_or_default()
}

/// "seven", "soixante-douze", "double five", "dot".
fn characters(cursor: &mut Cursor<'_>) -> Option<String> {
    if let Some(code) = cursor.eat(Symbol) {
        return char::from_u32(code.unsigned_abs()).map(String::from);
    }
    let times = cursor.eat(Repeat).unwrap_or(1);
    let digits = cursor.peek().is_any(&[Number, Scale]).then(|| small(cursor))??.to_string();
    Some((0..times).map(|_| digits.as_str()).collect())
}
