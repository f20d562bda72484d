//! What a moment is to each field of dates or times.

use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};

use super::{Filled, offers::Offers};
use crate::{
    flow::Prefer,
    moment::Moment,
    reading::{
        Reason,
        found::{Found, covers, moment_in},
        profile::{DATE, END, LENGTH, START, TIME},
        reply::Target,
        text::{Class::Duration, Run},
        values::{
            choices,
            clock::{Dial, HOUR, time_of},
            day::add_days,
            when::{Origin, When},
        },
    },
};

/// An end that is said without its year is at most this long after the start.
const LONGEST_STAY_DAYS: i32 = 183;

/// Offers one half of a moment to the fields that hold such a half.
pub fn offer<'a>(when: &When, half: u32, filled: &Filled<'a>, offers: &mut Offers<'a>) {
    let borrowed = when.origin == Origin::SameDay && half == DATE;
    for target in
        filled.reply.targets.iter().filter(|target| target.holds(half) && (!borrowed || target.holds(TIME)))
    {
        offers.add(target, half_for(when, half, target, filled), false);
    }
}

pub fn half_for(when: &When, half: u32, target: &Target<'_>, filled: &Filled<'_>) -> Result<Found, Reason> {
    Ok(Found::Moment(match half {
        DATE => Moment { date: Some(date_for(when, target, filled)?), time: None },
        _ => Moment { date: None, time: Some(time_for(when, target, filled)?) },
    }))
}

/// Turns what was said of a listed moment into that choice: "Friday at 3" is the one slot that has both.
pub fn pick_slots(filled: &mut Filled<'_>) -> Result<(), Reason> {
    for (target, value) in filled.values.iter_mut().filter(|(target, _)| target.field.has_enum()) {
        if let Found::Moment(said) = *value {
            let slot =
                choices::only(target.field.choices(), &|choice| covers(moment_in(Some(&choice.value)), said));
            *value = Found::Choice(slot.ok_or(Reason::Ambiguous)?);
        }
    }
    Ok(())
}

/// A field's date, from this reply or from before.
fn date_of(target: &Target<'_>, filled: &Filled<'_>) -> Option<NaiveDate> {
    match filled.value_of(target) {
        Some(Found::Moment(Moment { date: Some(date), .. })) => Some(date),
        _ => moment_in(target.known).date,
    }
}

fn date_for(when: &When, target: &Target<'_>, filled: &Filled<'_>) -> Result<NaiveDate, Reason> {
    let (targets, today) = (&filled.reply.targets, filled.reply.situation.now.date());
    let is_start = |other: &&Target<'_>| {
        other.profile.roles & (START | END) == START && other.profile.measures == target.profile.measures
    };
    let start = targets
        .iter()
        .find(is_start)
        .filter(|_| target.profile.roles & END != 0)
        .and_then(|start| date_of(start, filled));
    let is_length = |other: &Target<'_>| {
        other.profile.takes_number && (other.holds(LENGTH) || other.profile.counted.has(&[Duration]))
    };
    match (when.origin, start) {
        (Origin::SameDay, Some(start)) => return Ok(start),
        // "Three days later" may count from the start.
        (Origin::Counted, Some(start)) if start != today => return Err(Reason::Ambiguous),
        (Origin::CountedFromDay, _) if targets.iter().any(is_length) => return Err(Reason::Ambiguous),
        (_, Some(start)) => {
            let after_start = when.day.resolve(today, start, Prefer::Future).ok();
            if let Some(date) = after_start.filter(|date| Some(*date) <= add_days(start, LONGEST_STAY_DAYS)) {
                return Ok(date);
            }
        }
        _ => {}
    }
    let date = when.day.resolve(today, today, target.field.prefer)?;
    // Correcting a date in June, "the 12th" may well be in June.
    let drifts = moment_in(target.known).date.is_some_and(|known| match when.day.day {
        Some(_) => (known.year(), known.month()) != (date.year(), date.month()),
        None => !(add_days(known, -6)..=add_days(known, 6)).contains(&Some(date)),
    });
    if drifts && when.day.is_loose() { Err(Reason::Ambiguous) } else { Ok(date) }
}

fn time_for(when: &When, target: &Target<'_>, filled: &Filled<'_>) -> Result<NaiveTime, Reason> {
    let clock = when.clock.ok_or(Reason::Ambiguous)?;
    let [written, other] = clock.readings();
    let is_possible = |seconds: u32| {
        let (said, slots) =
            (Moment { date: date_of(target, filled), time: time_of(seconds) }, target.field.choices());
        Found::Moment(said).fits(target)
            && (slots.is_empty() || slots.iter().any(|slot| covers(moment_in(Some(&slot.value)), said)))
    };
    let is_nearer = |known: NaiveTime| {
        other.abs_diff(known.num_seconds_from_midnight())
            < written.abs_diff(known.num_seconds_from_midnight())
    };
    let seconds = match clock.dial {
        _ if when.period.is_some() => clock.within(when.period).ok_or(Reason::Contradiction)?,
        Dial::Open if is_possible(written) == is_possible(other) => return Err(Reason::Ambiguous),
        Dial::Open if is_possible(other) => other,
        // Correcting 19:00, "7:30" is hardly in the morning.
        Dial::Presumed if moment_in(target.known).time.is_some_and(is_nearer) => {
            return Err(Reason::Ambiguous);
        }
        _ => written,
    };
    // "Friday at midnight" may be either end of Friday.
    let is_midnight = seconds < HOUR && clock.dial == Dial::Certain && when.origin == Origin::Named;
    time_of(seconds)
        .filter(|_| !(is_midnight && when.has_day() && when.day.day.is_none()))
        .ok_or(Reason::Ambiguous)
}
