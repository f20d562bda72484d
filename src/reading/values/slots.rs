//! Choices that stand for moments, as appointments do.

use chrono::NaiveDateTime;

use super::{Parsers, choices::without_note, clock::time_of, when::When};
use crate::{
    flow::{Choice, Prefer},
    moment::Moment,
};

/// The moment that a choice's value is, or else the one that its label spells: "Saturday 26 December, 11:30".
/// It has neither half if the choice is no moment.
pub fn moment_of(choice: &Choice, parsers: Parsers, now: NaiveDateTime) -> Moment {
    let spelt = || {
        let when = spelt_by(choice, parsers, now)?;
        let date = when.day.resolve(now.date(), now.date(), Prefer::Future).ok();
        Some(Moment { date, time: time_of(when.clock?.within(when.period)?) })
    };
    Moment::in_value(&choice.value).or_else(spelt).unwrap_or_default()
}

/// What a label says, if it is a day with a time and nothing else.
pub fn spelt_by(choice: &Choice, parsers: Parsers, now: NaiveDateTime) -> Option<When> {
    let words = parsers
        .lexicon
        .words(without_note(&choice.label).filter(|name| name.contains(':')).unwrap_or(&choice.label));
    let mut cursor = parsers.cursor(&words, 0);
    When::parse(&mut cursor, now, parsers.date_order)
        .filter(|when| cursor.at == words.len() && when.has_day() && when.clock.is_some())
}
