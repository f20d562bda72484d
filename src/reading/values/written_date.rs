//! Dates by the calendar: "2026-03-09", "9/3", "the 9th of March", "三月九号".

use super::{
    Cursor,
    day::DayParts,
    number::{cardinal, ordinal, small, spoken_digits},
    position::Position,
};
use crate::{
    language::DateOrder,
    reading::text::{Class::*, TheUse, Word},
};

/// A date in digits alone. The locale's order holds, unless only the other one gives a date.
pub fn in_digits(cursor: &mut Cursor<'_>, order: DateOrder) -> Option<DayParts> {
    let (first, first_width) = cursor.advance().digits()?;
    let separator = cursor.peek();
    let signed = cursor.skip_if(cursor.joins_digits(b"/-."));
    let (second, ..=2) = cursor.advance().digits()? else { return None };
    let third = cursor.attempt(|cursor| {
        let same = cursor.peek().shape == separator.shape && cursor.joins_digits(b"/-.");
        (cursor.skip_if(same) == signed).then(|| cursor.advance().digits())?
    });
    let alone = cursor.words.iter().filter(|word| !word.is_slight()).count() == 3;
    let (year, first, second, order) = match (first_width, third) {
        (4, Some((third, ..=2))) => (Some(first), second, third, DateOrder::YearFirst),
        (2, Some((third, ..=2))) if signed && order == DateOrder::YearFirst => {
            (Some(first), second, third, order)
        }
        // With the year last, a language that puts it first gives no hint of the order.
        (_, Some(_)) if order == DateOrder::YearFirst && first != second && first.max(second) <= 12 => {
            return None;
        }
        (..=2, Some((year, width @ (2 | 4)))) if signed || alone || width == 4 => {
            (Some(year), first, second, order)
        }
        // "5.12" is as likely a number or a time, and "5-12" a range.
        (..=2, None) if separator.is_sign(b"/") => (None, first, second, order),
        _ => return None,
    };
    let (month, day) = if order == DateOrder::DayFirst { (second, first) } else { (first, second) };
    let (month, day) = if month > 12 && first_width <= 2 { (day, month) } else { (month, day) };
    let parts = DayParts {
        year: year.map(|year| year as i32),
        month: Some(month),
        day: Some(day),
        may_swap: order == DateOrder::Unknown && day <= 12 && day != month,
        ..DayParts::default()
    };
    let counts = third.is_none() && cursor.peek().is_unit();
    (!counts && !cursor.joins_digits(b"/.")).then_some(parts)
}

/// A day of the month, with its month if that stands beside it.
pub fn month_and_day(cursor: &mut Cursor<'_>) -> Option<(Option<u32>, u32)> {
    cursor.attempt(day_first).or_else(|| cursor.attempt(month_first))
}

fn day_first(cursor: &mut Cursor<'_>) -> Option<(Option<u32>, u32)> {
    let (before, first) = (cursor.look(-1), cursor.peek());
    let nth = ordinal(cursor);
    let day = nth.or_else(|| small(cursor)).filter(|day| *day <= 31 || nth.is_some())?;
    let marked = cursor.skip(DayMark)
        || cursor.skip_if(nth.is_some() && cursor.peek().is(Date) && cursor.look(1).is(Of));
    let month = cursor.attempt(|cursor| {
        cursor.skip_if(cursor.peek().is(Of) || cursor.peek().is_sign(b"/-."));
        // "The 27th of the 9th".
        let numbered = |cursor: &mut Cursor<'_>| {
            let is_led = nth.is_some() && cursor.look(-1).is(Of) && cursor.skip(The);
            ordinal(cursor).filter(|month| is_led && *month <= 12 && !cursor.peek().is_countable())
        };
        month_name(cursor).or_else(|| numbered(cursor))
    });
    let of_a_month = cursor.peek().is(Of) && cursor.look(1).is_any(&[Shift, Duration]);
    let announced = match nth {
        Some(_) => first.is_digits() || cursor.grammar.is_ordinal_day(day) && before.is_any(&[The, Weekday]),
        // "The Monday one" is not the first.
        None => before.is_any(&[OnThe, Weekday]) && !first.is(Article) && !cursor.joins_digits(b":.,/"),
    };
    // "My first visit" and "2nd try" name no day.
    let describes = nth.is_some() && before.the() != Some(TheUse::Definite) && cursor.peek().is(Filler);
    let counts = describes || cursor.peek().is_countable() || cursor.peek().is(Item);
    (month.is_some() || marked || of_a_month || (announced && !counts)).then_some((month, day))
}

fn month_first(cursor: &mut Cursor<'_>) -> Option<(Option<u32>, u32)> {
    let numeral = cursor.peek().is(Number);
    let month = match cursor.attempt(|cursor| small(cursor).filter(|_| cursor.skip(MonthMark))) {
        Some(month) => month,
        None => month_name(cursor).filter(|_| !numeral)?,
    };
    cursor.skip_if(cursor.peek().is_sign(b"/-,"));
    cursor.skip(The);
    let nth = ordinal(cursor);
    let day = nth.or_else(|| small(cursor))?;
    let counts = (cursor.peek().is_countable() && !cursor.peek().is_unknown())
        || cursor.peek().is_any(&[Meridiem, Oclock]);
    (nth.is_some() || cursor.skip(DayMark) || !(counts || cursor.joins_digits(b":")))
        .then_some((Some(month), day))
}

/// "The third Friday of April", "le dernier lundi de mai", "四月第三个周五". The month may be said apart.
pub fn weekday_of_month(cursor: &mut Cursor<'_>) -> Option<DayParts> {
    let month_before = cursor.attempt(|cursor| small(cursor).filter(|_| cursor.skip(MonthMark)));
    cursor.skip_if(month_before.is_some() && cursor.peek().is(Link));
    let is_definite = cursor.look(-1).the() == Some(TheUse::Definite);
    let place = Position::parse_place(cursor)?.place;
    cursor.skip(Counter);
    let weekday = cursor.eat(Word::weekday)?;
    // By itself, "last Friday" is in the past.
    let is_of_month = cursor.peek().is(Of) || (is_definite && cursor.look(1).is(Month));
    let is_placed = (1..=5).contains(&place) || (place == -1 && is_of_month);
    let month_after = cursor.attempt(|cursor| cursor.expect(Link).and_then(|()| month_name(cursor)));
    is_placed.then(|| DayParts {
        month: month_before.or(month_after),
        weekday: Some(weekday),
        place_in_month: Some(place as i8),
        ..DayParts::default()
    })
}

fn month_name(cursor: &mut Cursor<'_>) -> Option<u32> {
    // "sept" is also seven.
    if cursor.peek().is(Number) && (cursor.look(1).is_countable() || cursor.look(1).is(Oclock)) {
        return None;
    }
    let month = cursor.eat(Word::month)?;
    cursor.skip_if(cursor.peek().is_sign(b".") && cursor.look(1).is_digits());
    Some(month)
}

/// A year: one that is marked as such, one before a month's name, or one that ends a date.
pub fn year(cursor: &mut Cursor<'_>, ends_date: bool) -> Option<i32> {
    let (before, first) = (cursor.look(-1), cursor.peek());
    let year = match first.digits() {
        Some((year, 2 | 4)) => cursor.skip_if(true).then_some(year)?,
        Some(_) => return None,
        None => cursor.attempt(spoken_year)?,
    };
    let short = year < 100;
    if cursor.peek().is(YearMark) && (!short || cursor.look(2).is(MonthMark) || cursor.look(3).is(MonthMark))
    {
        cursor.advance();
        return Some(year as i32);
    }
    let opens_date = !short && cursor.look(cursor.peek().is_sign(b"/-").into()).is(Month);
    // Two digits could as well be an hour or a count, unless they are too many or joined on.
    let clear = !short || year > 31 || (first.glued && before.is_sign(b"/-'"));
    let counts = cursor.peek().is_countable() || cursor.peek().is(Meridiem) || cursor.joins_digits(b":.,");
    let plausible = short || (1800..2200).contains(&year);
    (plausible && (opens_date || (ends_date && clear && !counts && !before.is(At)))).then_some(year as i32)
}

/// "二零二六", "nineteen eighty-six", "deux mille vingt".
fn spoken_year(cursor: &mut Cursor<'_>) -> Option<u32> {
    let by_digit = |cursor: &mut Cursor<'_>| {
        Some(spoken_digits(cursor)).filter(|digits| digits.1 == 4).map(|digits| digits.0 as u32)
    };
    let in_pairs = |cursor: &mut Cursor<'_>| {
        let century = cursor.eat(Word::number).filter(|century| matches!(century, 19 | 20))?;
        Some(century * 100 + small(cursor).filter(|year| *year >= 10)?)
    };
    (cursor.attempt(by_digit))
        .or_else(|| cursor.attempt(in_pairs))
        .or_else(|| cardinal(cursor).filter(|year| *year >= 1000.0).map(|year| year as u32))
}
