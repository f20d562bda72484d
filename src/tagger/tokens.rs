//! Cutting a reply into the tokens that the tagger labels. A name never starts or ends inside a token, so an
//! unbroken run such as "Anne-Marie", "B205" or an e-mail address is one token.

use std::ops::Range;

use crate::language::fold::{fold, is_invisible, narrow};

/// A word, a Chinese character or a sign.
#[derive(Debug, Clone)]
pub struct Token {
    /// Its bytes in the reply.
    pub bytes: Range<usize>,
    /// Its folded text. Every number is `0`, and every address is `@`.
    pub word: String,
    /// How it is written.
    pub shape: Shape,
    /// Whether no space comes before it.
    pub is_glued: bool,
}

/// How a token is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// In lower case, or in a script that has no case.
    Lower,
    /// With a capital.
    Capitalised,
    /// In two or more capitals.
    Upper,
    /// One Chinese character.
    Ideograph,
    /// With a digit.
    Number,
    /// An e-mail address or a link.
    Address,
    /// Punctuation, a symbol or a line break.
    Sign,
}

impl Shape {
    /// Whether it is a word in letters.
    pub fn is_letters(self) -> bool {
        matches!(self, Self::Lower | Self::Capitalised | Self::Upper)
    }
}

/// Cuts a text into tokens. Each of the `clitics`, such as `d'` or `'s`, is cut off the word that it leans on.
pub fn tokenise(text: &str, clitics: &[&str]) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let length = if is_letter(first) { run_length(&text[start..]) } else { first.len_utf8() };
        let mut run = start..start + length;
        start = run.end;
        if is_invisible(first) || (first.is_whitespace() && first != '\n') {
            continue;
        }
        while let Some(cut) = clitic_cut(&text[run.clone()], clitics) {
            push(&mut tokens, text, run.start..run.start + cut);
            run.start += cut;
        }
        push(&mut tokens, text, run);
    }
    tokens
}

fn push(tokens: &mut Vec<Token>, text: &str, bytes: Range<usize>) {
    let written = &text[bytes.clone()];
    let shape = shape_of(written);
    let word = match shape {
        Shape::Number => "0".into(),
        Shape::Address => "@".into(),
        _ if written == "\n" => ";".into(),
        _ => fold(written),
    };
    let is_glued = tokens.last().is_some_and(|before| before.bytes.end == bytes.start);
    tokens.push(Token { bytes, word, shape, is_glued });
}

fn is_ideograph(letter: char) -> bool {
    matches!(letter, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}')
}

/// Everything from the combining accents to the end of the Indic scripts is part of a word, marks included.
fn is_letter(letter: char) -> bool {
    (letter.is_alphanumeric() || matches!(letter, '\u{300}'..='\u{36f}' | '\u{900}'..='\u{eff}'))
        && !is_ideograph(letter)
}

/// The length of the run of letters and digits that a text starts with, with the signs that join its parts.
fn run_length(text: &str) -> usize {
    let is_in_address = |letter: char| is_letter(letter) || "@.-_+/:?=&%#~".contains(letter);
    let address = text.split(|letter| !is_in_address(letter)).next().unwrap_or_default();
    if is_address(address) {
        return address.trim_end_matches(['.', ':', '?']).len();
    }
    let (mut end, mut last) = (0, ' ');
    let mut letters = text.char_indices().peekable();
    while let Some((at, letter)) = letters.next() {
        let next = letters.peek().map_or(' ', |(_, next)| *next);
        let joins = match narrow(letter) {
            '-' | '\'' | '_' | '&' => is_letter(next) && !matches!(letter, '–' | '—'),
            '.' | ',' | ':' | '/' => last.is_numeric() && next.is_numeric(),
            _ => is_invisible(letter) && is_letter(next),
        };
        if !is_letter(letter) && !joins {
            break;
        }
        (end, last) = (at + letter.len_utf8(), letter);
    }
    end
}

fn is_address(text: &str) -> bool {
    text.contains('@') || text.contains("://") || text.starts_with("www.")
}

/// Where a clitic at either end of a word meets the rest of it.
fn clitic_cut(word: &str, clitics: &[&str]) -> Option<usize> {
    let mut apostrophes = word.char_indices().filter(|(_, letter)| narrow(*letter) == '\'');
    let is_clitic = |part: &str| clitics.contains(&fold(part).as_str());
    apostrophes.find_map(|(at, apostrophe)| {
        let after = at + apostrophe.len_utf8();
        if is_clitic(&word[..after]) { Some(after) } else { (at > 0 && is_clitic(&word[at..])).then_some(at) }
    })
}

fn shape_of(written: &str) -> Shape {
    if written.starts_with(is_ideograph) {
        Shape::Ideograph
    } else if !written.contains(is_letter) {
        Shape::Sign
    } else if is_address(written) {
        Shape::Address
    } else if written.contains(char::is_numeric) {
        Shape::Number
    } else if !written.contains(char::is_uppercase) {
        Shape::Lower
    } else if written.contains(char::is_lowercase) || written.chars().count() == 1 {
        Shape::Capitalised
    } else {
        Shape::Upper
    }
}
