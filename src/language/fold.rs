//! Removing the differences between characters that make no difference to a reply.

use std::sync::OnceLock;

use super::LANGUAGES;

/// The plain letter for each of U+00C0 to U+017F, or a dot where there is none.
const PLAIN_LATIN: &[u8; 192] = b"\
    aaaaaa.ceeeeiiiidnooooo.ouuuuy..aaaaaa.ceeeeiiiidnooooo.ouuuuy.yaaaaaaccccccccddddeeeeeeeeeegggg\
    gggghhhhiiiiiiiiii..jjkk.llllllllllnnnnnn...oooooo..rrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";

/// A text without differences of case, accent, width or apostrophe.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    fold_into(text, &mut folded);
    folded
}

/// Adds the folded text to `folded`.
pub fn fold_into(text: &str, folded: &mut String) {
    for letter in text.chars() {
        let (first, second) = fold_letter(letter);
        for plain in [first, second].into_iter().flatten() {
            folded.push(plain);
        }
    }
}

/// What a character folds to: nothing for an accent or an invisible mark, two letters for a ligature.
#[inline]
pub fn fold_letter(letter: char) -> (Option<char>, Option<char>) {
    if letter.is_ascii() { (Some(letter.to_ascii_lowercase()), None) } else { fold_beyond_ascii(letter) }
}

fn fold_beyond_ascii(letter: char) -> (Option<char>, Option<char>) {
    let shifted = |distance| char::from_u32(u32::from(letter) + distance).unwrap_or(letter);
    let plain = match letter {
        '\u{300}'..='\u{36f}' | '\u{1f3fb}'..='\u{1f3ff}' => return (None, None),
        _ if is_invisible(letter) => return (None, None),
        'Æ' | 'æ' => return (Some('a'), Some('e')),
        'Œ' | 'œ' => return (Some('o'), Some('e')),
        'ß' => return (Some('s'), Some('s')),
        'À'..='ſ' => match PLAIN_LATIN.get(letter as usize - 0xc0) {
            Some(b'.') | None => letter,
            Some(&plain) => plain.into(),
        },
        'Α'..='Ω' | 'А'..='Я' => shifted(0x20),
        'Ѐ'..='Џ' => shifted(0x50),
        'ς' => 'σ',
        '\u{3400}'..='\u{9fff}' => usual_form(letter),
        _ => narrow(letter).to_ascii_lowercase(),
    };
    (Some(plain), None)
}

/// Whether a character only steers how text is laid out. Pasting from a list of contacts brings such marks.
pub fn is_invisible(letter: char) -> bool {
    matches!(
        letter,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
    )
}

/// The ASCII form of a full-width or typographic character. Case and accents stay.
pub fn narrow(letter: char) -> char {
    match letter {
        '！'..='～' => char::from_u32(u32::from(letter) - 0xfee0).unwrap_or(letter),
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => ' ',
        '‘' | '’' | 'ʼ' | '´' | '′' => '\'',
        '“' | '”' | '«' | '»' | '「' | '」' => '"',
        '‐'..='―' | '−' => '-',
        '￥' => '¥',
        _ => letter,
    }
}

/// The form in which the word lists spell a character that has several.
fn usual_form(letter: char) -> char {
    static FORMS: OnceLock<Vec<(char, char)>> = OnceLock::new();
    let forms = FORMS.get_or_init(|| {
        let mut letters = LANGUAGES
            .iter()
            .flat_map(|language| language.variants.chars())
            .filter(|letter| !letter.is_ascii());
        std::iter::from_fn(|| letters.next().zip(letters.next())).collect()
    });
    forms.iter().find(|(variant, _)| *variant == letter).map_or(letter, |(_, usual)| *usual)
}
