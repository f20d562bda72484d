//! Numbers that take more than numerals to say: "12 euros 50", "八块五毛", "8 out of 10", "my wife and I".

use crate::reading::{
    text::{Class::*, Shape, Word},
    values::{
        Cursor,
        number::{cardinal, small},
    },
};

/// A `whole` amount with the cents that follow its unit of money.
pub fn with_cents(cursor: &mut Cursor<'_>, whole: f64) -> Option<f64> {
    let currency = cursor.advance();
    let is_joined = cursor.skip(And);
    let first = cursor.peek();
    let count = small(cursor).filter(|_| currency.is_currency() && whole >= 0.0 && whole.fract() == 0.0)?;
    let is_last = cursor.peek().shape == Shape::Edge
        || (cursor.peek().is_any(&[Break, Polite]) && !cursor.joins_digits(b".,"));
    let cents = match cursor.eat(Word::cents) {
        Some(size) => count * size,
        None if is_joined || !is_last => return None,
        // 十二块五 is twelve and five tenths.
        None if currency.shape == Shape::Ideographs => Some(count * 10).filter(|_| count < 10)?,
        None => Some(count).filter(|_| count >= 10 || matches!(first.digits(), Some((_, 2))))?,
    };
    (cents < 100).then(|| (whole * 100.0 + f64::from(cents)) / 100.0)
}

/// The "out of 10" after a rating, if `highest` is that number.
pub fn out_of(cursor: &mut Cursor<'_>, highest: f64) -> Option<()> {
    cursor.expect(OutOf)?;
    (cardinal(cursor)? == highest && !cursor.joins_digits(b"/")).then_some(())
}

/// How many stars are drawn: "★★★★".
pub fn drawn_stars(cursor: &mut Cursor<'_>) -> Option<f64> {
    let (start, follows_number) = (cursor.at, cursor.look(-1).is_numeral());
    while cursor.skip_if(cursor.peek().is(Rating) && matches!(cursor.peek().shape, Shape::Sign(_))) {}
    (cursor.at > start && !follows_number).then(|| (cursor.at - start) as f64)
}

/// How many people "my wife and I" or "me and three friends" are.
pub fn speaker_with_companions(cursor: &mut Cursor<'_>) -> Option<f64> {
    let speaker_is_first = cursor.skip(WithSpeaker);
    cursor.skip_if(speaker_is_first && cursor.peek().is(Neutral));
    let count = cursor.attempt(small);
    cursor.skip_if(count.is_some() && cursor.peek().is(Counter));
    let companion = cursor.eat_word(&[Companion])?;
    let count = count.or((!companion.is(Several)).then_some(1))?;
    let has_speaker =
        speaker_is_first || cursor.skip(WithSpeaker) || (cursor.skip(And) && cursor.skip(Speaker));
    has_speaker.then(|| f64::from(count) + 1.0)
}
