//! Removing the differences between characters that make no difference to a reply.

use std::sync::OnceLock;

#[cfg(not(target_arch = "wasm32"))]
use unicode_normalization::char::decompose_canonical;

use super::LANGUAGES;

/// A text without differences of case, accent, width or apostrophe.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    fold_into(text, &mut folded);
    folded
}

/// Adds the folded text to `folded`.
pub fn fold_into(text: &str, folded: &mut String) {
    for written in text.chars().filter(|letter| !is_invisible(*letter)) {
        let mut add = |letter: char| match letter {
            // Accents, Arabic's vowel signs and lengthening stroke, and skin tones.
            '\u{300}'..='\u{36f}' | '\u{640}' | '\u{64b}'..='\u{65f}' | '\u{1f3fb}'..='\u{1f3ff}' => {}
            // Unicode gives these letters no decomposition.
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ß' => folded.push_str("ss"),
            'đ' | 'ð' => folded.push('d'),
            'ħ' => folded.push('h'),
            'ı' => folded.push('i'),
            'ł' => folded.push('l'),
            'ø' => folded.push('o'),
            'ς' => folded.push('σ'),
            '\u{3400}'..='\u{9fff}' => folded.push(usual_form(letter)),
            _ => folded.push(letter),
        };
        narrow(written).to_lowercase().for_each(|letter| decompose_canonical(letter, &mut add));
    }
}

/// JavaScript's normalisation, since the tables of `unicode_normalization` would add 28 kB to the download.
#[cfg(target_arch = "wasm32")]
fn decompose_canonical(letter: char, mut emit: impl FnMut(char)) {
    // These have no decomposition, and they are most of what is typed.
    if matches!(letter, ..'À' | '\u{3400}'..='\u{9fff}') {
        return emit(letter);
    }
    String::from(js_sys::JsString::from(letter).normalize("NFD")).chars().for_each(emit);
}

/// Whether a character only steers how text is laid out. Pasting from a list of contacts brings such marks.
pub fn is_invisible(letter: char) -> bool {
    matches!(
        letter,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
    )
}

/// The ASCII form of a full-width or typographic character, or of another script's digit or sign. Case and accents stay.
pub fn narrow(letter: char) -> char {
    match letter {
        '！'..='～' => char::from_u32(u32::from(letter) - 0xfee0).unwrap_or(letter),
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => ' ',
        '‘' | '’' | 'ʼ' | '´' | '′' => '\'',
        '“' | '”' | '«' | '»' | '「' | '」' => '"',
        '‐'..='―' | '−' => '-',
        '￥' => '¥',
        '،' => ',',
        '؛' => ';',
        '؟' => '?',
        '٫' | '۔' | '।' => '.',
        // This one only ever parts thousands.
        '٬' => '\'',
        '\u{660}'..='\u{1819}' => ascii_digit(letter).unwrap_or(letter),
        _ => letter,
    }
}

/// Unicode gives each script's digits in order, from its zero.
fn ascii_digit(letter: char) -> Option<char> {
    const ZEROS: &str = "٠۰߀०০੦૦୦௦౦೦൦෦๐໐༠၀႐០᠐";
    ZEROS.chars().find_map(|zero| char::from_digit(u32::from(letter).checked_sub(zero.into())?, 10))
}

/// The form in which the word lists spell a character that has several.
fn usual_form(letter: char) -> char {
    static FORMS: OnceLock<Vec<(char, char)>> = OnceLock::new();
    let forms = FORMS.get_or_init(|| {
        let mut letters = LANGUAGES
            .iter()
            .filter_map(|language| language.reader.as_ref())
            .flat_map(|reader| reader.variants.chars())
            .filter(|letter| !letter.is_ascii());
        std::iter::from_fn(|| letters.next().zip(letters.next())).collect()
    });
    forms.iter().find(|(variant, _)| *variant == letter).map_or(letter, |(_, usual)| *usual)
}
