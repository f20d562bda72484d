//! Finding the text that has a field's pattern or format.

use crate::{
    flow::{Field, Format},
    language::fold::{is_invisible, narrow},
    reading::text::{Class::*, Run, Shape, Word},
};

/// How many pieces a value may be written in, as "+33 6 12 34 56 78" or a bank account's number is.
const MOST_PIECES: usize = 15;

/// So many digits in a row are a whole number, and what follows a space is not part of it.
const COMPLETE_DIGITS: u32 = 10;

/// Where the longest value that starts at `start` ends.
pub fn find(field: &Field, text: &str, words: &[Word], start: usize) -> Option<usize> {
    let (before, first) = (words.before(start), words.at(start));
    let opens = !first.glued
        || before.shape == Shape::Ideographs
        || before.is(Corrects)
        || before.is_sign(b":,;(\"'<")
        || before.shape == Shape::Sign('。');
    if !opens || !(first.is_alphanumeric() || first.is_sign(b"+(#_")) {
        return None;
    }
    // The letters of "hp 204816" are no word.
    let has_prefix = first.is_unknown() && first.end - first.start <= 3 && words.at(start + 1).is_digits();
    let (mut pieces, mut longest) = (0, None);
    for (at, word) in words.iter().enumerate().skip(start) {
        if pieces == MOST_PIECES || word.shape == Shape::Ideographs {
            break;
        }
        let next = words.at(at + 1);
        let closes_bracket =
            word.is_sign(b")") && words.part(start + 1, at).iter().any(|word| word.is_sign(b"("));
        if !(word.is_alphanumeric() || word.is_sign(b"/=_") || closes_bracket)
            || !ends_before(next, words.at(at + 2))
        {
            continue;
        }
        pieces += 1;
        let written = text.get(first.start..word.end)?;
        let counts = pieces > 1
            && word.is_digits()
            && (next.is(Meridiem)
                || (next.is_countable() && !next.is_unknown() && extension(words, at + 1).is_none()));
        if counts {
            break;
        }
        // An account number has a checksum, which no sentence passes.
        let may_be_value = field.format == Some(Format::Iban)
            || is_code(written)
            || (has_prefix && text.get(first.end..word.end).is_some_and(is_code) && at > start);
        if may_be_value && conform(field, written).is_some() {
            longest = Some(at + 1);
        }
        if longest.is_some() && matches!(word.shape, Shape::Digits { count: COMPLETE_DIGITS.., .. }) {
            break;
        }
    }
    longest
}

/// Whether a value can end where these two words come next.
fn ends_before(next: &Word, then: &Word) -> bool {
    let closes = next.is_punctuation() || next.is(QuestionMark) || next.is_sign(b">");
    let parts = next.is(Extension) || next.is_sign(b",;") || next.shape == Shape::Sign('。');
    !next.glued
        || next.shape == Shape::Ideographs
        || parts
        || (closes && !(then.glued && then.is_alphanumeric()))
}

/// Whether no piece of a text could be an ordinary word. A loose pattern would match those too.
pub fn is_code(text: &str) -> bool {
    text.split(' ').all(|piece| {
        let marked =
            piece.chars().map(narrow).any(|letter| matches!(letter, '0'..='9' | '@' | '/' | '_' | '.'));
        marked || (piece != "I" && piece != "OK" && !piece.bytes().any(|byte| byte.is_ascii_lowercase()))
    })
}

/// The text in a form that the field accepts: as written, or in capitals, or without its separators.
pub fn conform(field: &Field, written: &str) -> Option<String> {
    let plain: String = written.chars().filter(|letter| !is_invisible(*letter)).map(narrow).collect();
    let plain = field.format.map_or(plain.clone(), |format| format.normalise(&plain));
    if field.fits_shape(&plain) {
        return Some(plain);
    }
    field.pattern.as_ref()?;
    // Without its dots, a date or a decimal would pass for a number of another kind.
    let dotted = plain.bytes().filter(|byte| *byte == b'.').count() > 2;
    let separates = |letter: char| matches!(letter, ' ' | '-' | '(' | ')') || (letter == '.' && dotted);
    for (capitals, compact) in [(true, false), (false, true), (true, true)] {
        let change = |letter: char| {
            (!compact || !separates(letter))
                .then(|| if capitals { letter.to_ascii_uppercase() } else { letter })
        };
        let text: String = plain.chars().filter_map(change).collect();
        if text != plain && field.fits_shape(&text) {
            return Some(text);
        }
    }
    // "ord 123456" for ORD-123456.
    let (prefix, digits) =
        plain.split_once(' ').filter(|(_, rest)| rest.bytes().all(|byte| byte.is_ascii_digit()))?;
    Some(format!("{}-{digits}", prefix.to_ascii_uppercase())).filter(|text| field.fits_shape(text))
}

/// Where the digits of a telephone number's extension are, if one follows at `at`: "ext. 12", "x12".
pub fn extension(words: &[Word], at: usize) -> Option<usize> {
    let mark = at + usize::from(words.at(at).is_sign(b",("));
    let digits = mark + 1 + usize::from(words.at(mark + 1).is_sign(b".:"));
    let is_short = words.at(digits).digits().is_some_and(|(_, count)| count <= 6);
    (words.at(mark).is(Extension) && is_short).then_some(digits)
}

/// Whether a telephone number seems to run on into something else: it has more digits than a national number
/// does, or ends in a single digit after longer groups, as "0123/4" and "0123 8-5" do.
pub fn runs_on(number: &str) -> bool {
    const MOST_NATIONAL_DIGITS: usize = 12;
    // With the country's code.
    const LONGEST_AREA_CODE: usize = 8;
    let groups: Vec<usize> = number
        .split(|letter: char| !letter.is_ascii_digit())
        .map(str::len)
        .filter(|length| *length > 0)
        .collect();
    let is_international = number.contains('+') || number.starts_with("00");
    // A slash follows an area code, or parts every group. After a whole number it begins another.
    let digits_before_slash =
        number.split_once('/').map_or(0, |(area, _)| area.bytes().filter(u8::is_ascii_digit).count());
    digits_before_slash > LONGEST_AREA_CODE
        || (!is_international && groups.iter().sum::<usize>() > MOST_NATIONAL_DIGITS)
        || (groups.last() == Some(&1) && groups.iter().any(|length| *length > 2))
}
