//! What a moment is to each field of dates or times.

use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};

use super::{Filled, offers::Offer};
use crate::{
    flow::Prefer,
    json::Value,
    moment::Moment,
    reading::{
        Reason,
        profile::{DATE, END, LENGTH, START, TIME},
        reply::{Reply, Target, covers, moment_in},
        text::Class::Duration,
        values::{
            choices,
            clock::{Dial, time_of},
            when::{Origin, When},
        },
    },
};

/// An end that is said without its year is at most this long after the start.
const LONGEST_STAY_DAYS: i64 = 183;

/// Offers one half of a moment to the fields that hold such a half, and that have no better offer.
pub fn offer<'a>(
    reply: &Reply<'a>,
    when: &When,
    half: u32,
    filled: &Filled<'_>,
    offers: &mut Vec<Offer<'a>>,
) {
    for target in &reply.targets {
        let measures = target.profile.measures;
        let borrowed = when.origin == Origin::SameDay && half == DATE && measures & TIME == 0;
        if measures & half != 0 && !borrowed && !offers.iter().any(|offer| offer.target.index == target.index)
        {
            let moment = if half == DATE {
                date_for(reply, when, target, filled).map(|date| Moment { date: Some(date), time: None })
            } else {
                time_for(reply, when, target, filled).map(|time| Moment { date: None, time: Some(time) })
            };
            offers.push(Offer {
                target: *target,
                value: moment.map(|moment| moment.text().into()),
                bare: false,
            });
        }
    }
}

/// Turns what was said of a listed moment into that choice: "Friday at 3" is the one slot that has both.
pub fn pick_slots(filled: &mut Filled<'_>) -> Result<(), Reason> {
    for (target, value) in &mut filled.values {
        let listed = target.field.choices();
        if target.profile.measures & (DATE | TIME) != 0 && !listed.is_empty() {
            let said = value.as_array_mut().map(|items| items.iter_mut().collect::<Vec<_>>());
            match said {
                Some(items) => items.into_iter().try_for_each(|item| pick_slot(target, item))?,
                None => pick_slot(target, value)?,
            }
        }
    }
    Ok(())
}

fn pick_slot(target: &Target<'_>, value: &mut Value) -> Result<(), Reason> {
    let (listed, said) = (target.field.choices(), moment_in(value));
    let index =
        choices::only(listed, &|choice| choice.value == *value || covers(moment_in(&choice.value), said));
    *value = index.and_then(|index| listed.get(index)).ok_or(Reason::Ambiguous)?.value.clone();
    Ok(())
}

/// What is known of the start, if `target` is an end.
fn start_of(reply: &Reply<'_>, target: &Target<'_>, filled: &Filled<'_>) -> Moment {
    let is_start = |other: &&Target<'_>| {
        target.profile.roles & END != 0
            && other.profile.roles & START != 0
            && other.index != target.index
            && other.profile.measures == target.profile.measures
    };
    let value = reply
        .targets
        .iter()
        .find(is_start)
        .and_then(|start| filled.value_of(start.index).or(reply.known(start)));
    value.map(moment_in).unwrap_or_default()
}

fn date_for(
    reply: &Reply<'_>,
    when: &When,
    target: &Target<'_>,
    filled: &Filled<'_>,
) -> Result<NaiveDate, Reason> {
    let today = reply.situation.now.date();
    let start = start_of(reply, target, filled).date;
    let has_length = || {
        reply.targets.iter().any(|other| {
            other.profile.takes_number
                && (other.profile.measures & LENGTH != 0
                    || other.profile.counted.iter().any(|word| word.is(Duration)))
        })
    };
    match (when.origin, start) {
        (Origin::SameDay, Some(start)) => return Ok(start),
        // "Three days later" may count from the start.
        (Origin::Counted, Some(start)) if start != today => return Err(Reason::Ambiguous),
        (Origin::CountedFromDay, _) if has_length() => return Err(Reason::Ambiguous),
        _ => {}
    }
    let after_start = start.and_then(|start| {
        let date = when.day.resolve(today, start, Prefer::Future).ok()?;
        ((date - start).num_days() <= LONGEST_STAY_DAYS).then_some(date)
    });
    let date = after_start.map_or_else(|| when.day.resolve(today, today, target.field.prefer), Ok)?;
    // Correcting a date in June, "the 12th" may well be in June.
    let drifts =
        reply.known(target).and_then(|known| moment_in(known).date).is_some_and(|known| match when.day.day {
            Some(_) => known.with_day(1) != date.with_day(1),
            None => (date - known).num_days().abs() > 6,
        });
    if drifts && when.day.is_loose() && after_start.is_none() { Err(Reason::Ambiguous) } else { Ok(date) }
}

fn time_for(
    reply: &Reply<'_>,
    when: &When,
    target: &Target<'_>,
    filled: &Filled<'_>,
) -> Result<NaiveTime, Reason> {
    let clock = when.clock.ok_or(Reason::Ambiguous)?;
    let [written, other] = clock.readings();
    let known = reply.known(target).map(moment_in).unwrap_or_default();
    let date = filled.value_of(target.index).and_then(|value| moment_in(value).date).or(known.date);
    let possible = |seconds: u32| {
        let said = Moment { date, time: time_of(seconds) };
        let listed = target.field.choices();
        reply.fits(target, &said.text().into())
            && (listed.is_empty() || listed.iter().any(|choice| covers(moment_in(&choice.value), said)))
    };
    let seconds = match (when.period, clock.dial) {
        (Some(_), _) => clock.within(when.period).ok_or(Reason::Contradiction)?,
        (None, Dial::Open) => match (possible(written), possible(other)) {
            (true, false) => written,
            (false, true) => other,
            _ => return Err(Reason::Ambiguous),
        },
        // Correcting 19:00, "7:30" is hardly in the morning.
        (None, Dial::Presumed) if known.time.is_some_and(|known| is_nearer(other, written, known)) => {
            return Err(Reason::Ambiguous);
        }
        (None, _) => written,
    };
    // "Friday at midnight" may be either end of Friday.
    let midnight = seconds < 3600
        && when.has_day()
        && when.origin == Origin::Named
        && (when.period.is_none() || clock.dial == Dial::Certain)
        && when.day.day.is_none();
    time_of(seconds).filter(|_| !midnight).ok_or(Reason::Ambiguous)
}

fn is_nearer(one: u32, other: u32, time: NaiveTime) -> bool {
    one.abs_diff(time.num_seconds_from_midnight()) < other.abs_diff(time.num_seconds_from_midnight())
}
