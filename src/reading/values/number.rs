//! Numbers in digits, in words, or in both: "1 250,5", "two hundred and six", "3万5".

use super::Cursor;
use crate::reading::text::{Class::*, Shape, Word};

/// Up to here, every whole number is exact as a float.
const LARGEST: f64 = 9e15;

/// Any number, with its sign and its decimals.
pub fn cardinal(cursor: &mut Cursor<'_>) -> Option<f64> {
    cursor.attempt(|cursor| {
        let negative = minus(cursor);
        // "-$12"
        cursor.skip_if(negative && cursor.peek().is_currency());
        let follows_currency = cursor.look(-1).is_currency();
        let mut size = below(cursor, LARGEST).or_else(|| half_of_unit(cursor))?;
        let is_money = follows_currency || cursor.look(1).is_currency();
        if let Some(scale) = cursor.eat(|word| word.magnitude().filter(|_| is_money)) {
            size = multiply(size, scale);
        }
        let and_a_half = |cursor: &mut Cursor<'_>| {
            // "A million and a half" has half a million more.
            let whole = cursor.look(-1).scale().filter(|scale| *scale > 10).map_or(1.0, f64::from);
            ((cursor.skip(And) || cursor.skip(Counter)) && cursor.skip(Half)).then_some(size + whole / 2.0)
        };
        if let Some(exact) =
            cursor.attempt(|cursor| spoken_decimals(cursor, size)).or_else(|| cursor.attempt(and_a_half))
        {
            size = cursor.eat(Word::scale).map_or(exact, |scale| multiply(exact, scale));
        }
        (size <= LARGEST).then_some(if negative { -size } else { size })
    })
}

/// A whole number below a hundred, as in dates and times.
pub fn small(cursor: &mut Cursor<'_>) -> Option<u32> {
    if cursor.peek().is_digits() {
        let (value, _) = cursor.peek().digits().filter(|(_, count)| *count <= 2)?;
        cursor.advance();
        return Some(value);
    }
    if !cursor.peek().is_any(&[Number, Scale]) {
        return None;
    }
    below(cursor, 11.0).map(|value| value as u32)
}

/// "third", "twenty-first", "3rd".
pub fn ordinal(cursor: &mut Cursor<'_>) -> Option<u32> {
    cursor.attempt(|cursor| {
        if let Some((value, _)) = cursor.peek().digits() {
            cursor.advance();
            let suffix = cursor.advance();
            return (suffix.is(Nth) && (suffix.glued || !suffix.is(Neutral))).then_some(value);
        }
        let tens = cursor.eat(Word::number).unwrap_or(0);
        let units = cursor.eat(Word::ordinal)?;
        (tens == 0 || (tens >= 20 && tens % 10 == 0 && units < 10)).then_some(tens + units)
    })
}

/// Digits that are said one by one, as their value and their count.
pub fn spoken_digits(cursor: &mut Cursor<'_>) -> (f64, u32) {
    let (mut value, mut count) = (0.0, 0);
    while let Some(digit @ ..=9) = cursor.peek().number().filter(|_| count < 12) {
        cursor.advance();
        (value, count) = (value * 10.0 + f64::from(digit), count + 1);
    }
    (value, count)
}

/// "half an hour", "une demi-heure", "半个月".
fn half_of_unit(cursor: &mut Cursor<'_>) -> Option<f64> {
    cursor.skip(Article);
    cursor.expect(Half)?;
    cursor.skip_if(cursor.peek().is_any(&[Article, Counter]));
    cursor.peek().is_unit().then_some(0.5)
}

/// A dash is a minus only where it cannot be a range's or a list's.
fn minus(cursor: &mut Cursor<'_>) -> bool {
    let (before, word) = (cursor.look(-1), cursor.peek());
    let joins =
        before.is_numeral() || before.is_any(&[DayMark, Oclock]) || (word.glued && before.is_alphanumeric());
    cursor.skip_if(word.is(Minus) && !joins && (!word.is_sign(b"-") || cursor.look(1).glued))
}

/// A number whose scales are all smaller than `limit`. Each scale multiplies all that came before it,
/// and is followed by a remainder smaller than itself.
fn below(cursor: &mut Cursor<'_>, limit: f64) -> Option<f64> {
    let mut size = in_digits(cursor).or_else(|| in_words(cursor)).or_else(|| before_scale(cursor));
    let mut last = 0;
    loop {
        let word = cursor.peek();
        let Some(scale) = word.scale().or(word.times().filter(|_| size.is_some())) else { return size };
        let repeats = scale == last && cursor.look(-1).is(Scale) && scale >= 10_000;
        let is_refused = match size {
            Some(size) => size == 0.0 || !cursor.grammar.allows_scale(cursor, size),
            None => !cursor.grammar.allows_bare_scale(cursor),
        };
        if f64::from(scale) >= limit || (scale <= last && !repeats) || is_refused {
            return size;
        }
        cursor.advance();
        let takes_more = word.is(Scale) && scale % 10 == 0;
        let rest = cursor.attempt(|cursor| takes_more.then(|| remainder(cursor, scale.into()))?);
        size = Some(multiply(size.unwrap_or(1.0), scale) + rest.unwrap_or(0.0));
        last = scale;
    }
}

fn remainder(cursor: &mut Cursor<'_>, scale: f64) -> Option<f64> {
    let joined = cursor.skip(Joiner) || cursor.skip_if(cursor.peek().number() == Some(0));
    let start = cursor.at;
    let rest = cursor.peek().is_numeral().then(|| below(cursor, scale))?.filter(|rest| *rest < scale)?;
    let is_lone_digit = !joined && cursor.at == start + 1 && rest < 10.0;
    if is_lone_digit { cursor.grammar.digit_after_scale(cursor, rest, scale) } else { Some(rest) }
}

/// Multiplies without the error that a binary fraction leaves in 2.33 × 1000.
fn multiply(size: f64, scale: u32) -> f64 {
    let product = size * f64::from(scale);
    if product < 1e9 { (product * 1e6 + 0.5).floor() / 1e6 } else { (product + 0.5).floor() }
}

/// The "a" or "half a" of "half a dozen".
fn before_scale(cursor: &mut Cursor<'_>) -> Option<f64> {
    cursor.attempt(|cursor| {
        let article = cursor.skip(Article);
        let half = cursor.skip(Half);
        cursor.skip(Article);
        ((article || half) && cursor.peek().is(Scale)).then_some(if half { 0.5 } else { 1.0 })
    })
}

fn in_words(cursor: &mut Cursor<'_>) -> Option<f64> {
    if cursor.peek().is(Article) && cursor.look(1).is(Half) {
        return None;
    }
    cursor.grammar.below_hundred(cursor).map(f64::from)
}

/// "Seven", "forty-two".
pub fn tens_then_units(cursor: &mut Cursor<'_>) -> Option<u32> {
    let first = cursor.eat(Word::number)?;
    let units = cursor
        .eat(|word| word.number().filter(|units| (1..10).contains(units) && first >= 20 && first % 10 == 0));
    Some(first + units.unwrap_or(0))
}

/// Digits with separators. The last one is the decimal mark if it cannot be parting thousands, or if it
/// is the language's own mark and the only one.
fn in_digits(cursor: &mut Cursor<'_>) -> Option<f64> {
    let mark = cursor.decimal_mark.map(Shape::Sign);
    let opens_with_mark = Some(cursor.peek().shape) == mark
        && cursor.look(1).glued
        && (!cursor.peek().glued || cursor.look(-1).is(Minus) || cursor.look(-1).is_currency());
    cursor.attempt(|cursor| {
        if opens_with_mark {
            cursor.advance();
            return decimals(cursor, 0.0);
        }
        let Shape::Digits { value, count } = cursor.advance().shape else { return None };
        let (mut whole, mut separator) = (value as f64, None);
        // Thousands never start with a zero, or with more than three digits.
        let groups = count <= 3 && value > 0;
        loop {
            let signed = cursor.joins_digits(b".,'");
            let sign = if signed { cursor.peek().shape } else { Shape::Sign(' ') };
            let Some((group, width)) = cursor.look(signed.into()).digits().filter(|_| whole < LARGEST) else {
                break;
            };
            let repeats = cursor.look(2).shape == sign && cursor.look(3).is_digits() && cursor.look(3).glued;
            if groups && width == 3 && separator.map_or(Some(sign) != mark || repeats, |first| first == sign)
            {
                cursor.at += 1 + usize::from(signed);
                (whole, separator) = (whole * 1000.0 + f64::from(group), Some(sign));
            } else {
                break;
            }
        }
        if cursor.skip_if(cursor.joins_digits(b".,")) {
            // A second mark makes it a date, a version or a list; and "3,5000" may be grouped in fours.
            let may_group =
                Some(cursor.look(-1).shape) != mark && matches!(cursor.peek().digits(), Some((_, 4)));
            return decimals(cursor, whole).filter(|_| !may_group && !cursor.joins_digits(b".,"));
        }
        Some(whole)
    })
}

/// `whole` with the digits that come next as its decimals.
fn decimals(cursor: &mut Cursor<'_>, whole: f64) -> Option<f64> {
    let Shape::Digits { value, count } = cursor.advance().shape else { return None };
    with_decimals(whole, value as f64, count)
}

/// One division of two exact numbers, so that the result is the nearest float to what was written.
fn with_decimals(whole: f64, decimals: f64, count: u32) -> Option<f64> {
    let scale = (0..count.min(20)).fold(1.0, |scale, _| scale * 10.0);
    Some(whole * scale + decimals)
        .filter(|digits| count <= 15 && *digits <= LARGEST)
        .map(|digits| digits / scale)
}

/// "point zero three", "virgule cinquante-deux".
fn spoken_decimals(cursor: &mut Cursor<'_>, whole: f64) -> Option<f64> {
    cursor.expect(Point)?;
    if cursor.peek().is_digits() {
        return decimals(cursor, whole);
    }
    match spoken_digits(cursor) {
        (_, 0) => with_decimals(whole, in_words(cursor)?, 2),
        (digits, count) => with_decimals(whole, digits, count),
    }
}
