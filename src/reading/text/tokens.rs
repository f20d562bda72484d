//! Cutting a text into runs of letters, runs of digits, single ideographs and single signs.

use smol_str::SmolStr;

use super::{
    Senses,
    word::{Shape, Word},
};
use crate::language::fold::fold_into;

/// Replaces `tokens` with at most `limit` tokens of `text`, keyed by their folded spelling. Says whether
/// that was all of the text.
pub fn tokenize(text: &str, limit: usize, tokens: &mut Vec<Word>) -> bool {
    tokens.clear();
    let (mut glued, mut is_whole, mut folded) = (false, true, String::new());
    for (start, written) in text.char_indices() {
        let end = start + written.len_utf8();
        folded.clear();
        fold_into(&text[start..end], &mut folded);
        let shape = match folded.chars().next().map(shape_of) {
            // A combining accent belongs to the letter before it.
            None => None,
            Some(None) => {
                glued = false;
                continue;
            }
            Some(shape) => shape,
        };
        let goes_on =
            |shape: &Shape| glued && tokens.last().is_some_and(|last| continues(last.shape, *shape));
        if let Some(shape) = shape.filter(|shape| !goes_on(shape)) {
            if glued && shape == Shape::Letters {
                drop_inner_sign(tokens);
            }
            if tokens.len() == limit {
                is_whole = false;
                break;
            }
            let (key, root) = (SmolStr::default(), SmolStr::default());
            tokens.push(Word { start, end, shape, glued, key, root, senses: &Senses::NONE });
            glued = true;
        } else if let Some(token) = tokens.last_mut().filter(|_| glued) {
            token.end = end;
        }
    }
    for token in tokens {
        folded.clear();
        fold_into(&text[token.start..token.end], &mut folded);
        token.key = if folded == "\n" { ";" } else { &folded }.into();
        if let Shape::Digits { value, count } = &mut token.shape {
            (*value, *count) = (folded.parse().unwrap_or(u64::MAX), folded.len() as u32);
        }
    }
    is_whole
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
