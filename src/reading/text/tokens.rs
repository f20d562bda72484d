//! Cutting a text into runs of letters, runs of digits, single ideographs and single signs.

use super::{
    Senses,
    table::mix,
    word::{Shape, Word},
};
use crate::language::fold::fold_letter;

/// Replaces `tokens` with at most `limit` tokens of `text`, keyed by their folded spelling. Says whether
/// that was all of the text.
pub fn tokenize(text: &str, limit: usize, tokens: &mut Vec<Word>) -> bool {
    tokens.clear();
    let mut glued = false;
    for (start, written) in text.char_indices() {
        let end = start + written.len_utf8();
        let (Some(letter), second) = fold_letter(written) else {
            // A combining accent belongs to the letter before it.
            if let Some(last) = tokens.last_mut().filter(|_| glued) {
                last.end = end;
            }
            continue;
        };
        let Some(shape) = shape_of(letter) else {
            glued = false;
            continue;
        };
        if !(glued && tokens.last().is_some_and(|last| continues(last.shape, shape))) {
            if glued && shape == Shape::Letters {
                drop_inner_sign(tokens);
            }
            if tokens.len() == limit {
                return false;
            }
            tokens.push(Word { start, end, shape, glued, key: 0, root: 0, senses: &Senses::NONE });
        }
        if let Some(token) = tokens.last_mut() {
            extend(token, if letter == '\n' { ';' } else { letter });
            if let Some(second) = second {
                extend(token, second);
            }
            token.end = end;
        }
        glued = true;
    }
    true
}

/// `None` for a space. A line break ends a clause, so it is a sign.
fn shape_of(letter: char) -> Option<Shape> {
    Some(match letter {
        'a'..='z' => Shape::Letters,
        '0'..='9' => Shape::Digits { value: 0, count: 0 },
        '\n' => Shape::Sign(';'),
        ..=' ' => return None,
        '〇' | '\u{3040}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}' => Shape::Ideographs,
        ..='¿' | '×' | '÷' | '\u{2000}'..='\u{303f}' | '\u{fe10}'.. => Shape::Sign(letter),
        _ => Shape::Letters,
    })
}

fn continues(last: Shape, next: Shape) -> bool {
    matches!((last, next), (Shape::Letters, Shape::Letters) | (Shape::Digits { .. }, Shape::Digits { .. }))
}

fn extend(token: &mut Word, letter: char) {
    token.key = mix(token.key, letter.into());
    if let Shape::Digits { value, count } = &mut token.shape {
        *value = value.saturating_mul(10).saturating_add(letter.to_digit(10).unwrap_or(0).into());
        *count = count.saturating_add(1);
    }
}

/// Between letters, an apostrophe or a hyphen only separates them: "j'ai" is "j ai".
fn drop_inner_sign(tokens: &mut Vec<Word>) {
    if let [.., before, sign] = tokens.as_slice()
        && before.shape == Shape::Letters
        && sign.glued
        && sign.is_sign(b"'-\"`")
    {
        tokens.pop();
    }
}
