//! What a moment is to each field of dates or times.

use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};

use super::{
    Placing,
    counts::Count,
    offers::{Offers, Sign},
};
use crate::{
    flow::Prefer,
    moment::Moment,
    reading::{
        Veto,
        found::{Found, covers},
        measures::{Measures, Roles},
        reply::{Reply, Target},
        text::{Class::*, Hours, Run, TimeUnit, Word},
        values::{
            clock::{Certainty, HOUR, time_of},
            day::add_days,
            offset::Offset,
            when::{Basis, When},
        },
    },
};

/// An end that is said without its year is at most this long after the start.
const LONGEST_STAY_DAYS: i32 = 183;

/// A correction of a time that leaves out "am" or "pm" moves it by no more than this.
const LARGEST_SLIP: u32 = 3 * HOUR;

/// Offers one half of a moment to the fields that hold such a half. `replaced` is a moment that the reply
/// itself withdraws for it.
pub fn offer<'a>(
    when: &When,
    half: Measures,
    replaced: Option<Moment>,
    placing: &Placing<'a>,
    offers: &mut Offers<'a>,
) {
    let is_borrowed = matches!(when.basis, Basis::SameDay | Basis::NextDay) && half == Measures::DATE;
    let takes_it =
        |target: &&Target<'_>| target.holds(half) && (!is_borrowed || target.holds(Measures::TIME));
    for target in placing.reply.targets.iter().filter(takes_it) {
        offers.add(target, half_for(when, half, target, placing, replaced), Sign::Kind);
    }
}

/// Offers "an hour later" to the fields whose moment it would move. Says whether that is how it is meant.
pub fn offer_moved<'a>(when: &When, placing: &Placing<'a>, offers: &mut Offers<'a>) -> bool {
    let Some(offset) = when.moves else { return false };
    let half = if offset.is_timed() { Measures::TIME } else { Measures::DATE };
    let holders = || placing.reply.targets.iter().filter(|target| target.holds(half));
    let is_awaited =
        holders().any(|target| target.asked && target.held.is_none()) && placing.reply.corrects.is_none();
    let mut is_held = false;
    for target in holders().filter(|target| target.held.is_some() && !is_awaited) {
        is_held = true;
        offers.add(target, moved(target.held_moment(), offset), Sign::Unit);
    }
    is_held || when.basis == Basis::Moved
}

/// Offers "three nights" or "for two hours" as the end of what has a start, unless a field counts them.
pub fn offer_length<'a>(count: &Count<'_>, placing: &Placing<'a>, offers: &mut Offers<'a>) {
    // Three days may be two nights or three.
    let unit =
        count.unit.and_then(|at| count.reply.word(at).duration()).filter(|unit| *unit != TimeUnit::Day);
    let is_length = offers.is_empty() && count.mention.when.is_none() && count.number > 0.0;
    let Some(offset) = unit.filter(|_| is_length).and_then(|unit| Offset::of(&[(count.number, unit)])) else {
        return;
    };
    let reply = placing.reply;
    let is_announced =
        reply.before(count.mention.span.start).is_any(&[For, Length]) || unit == Some(TimeUnit::Night);
    for target in &reply.targets {
        // "18 months" and "5 years old" may as well be ages.
        let has_start = placing.values.iter().any(|placed| placed.target.profile.roles.is_only(Roles::START));
        let is_expected =
            target.in_focus || has_start || (reply.is_confirming() && unit < Some(TimeUnit::Month));
        let is_age = unit == Some(TimeUnit::Year)
            || (unit == Some(TimeUnit::Month) && reply.has(&[Person, Age, Aged]));
        if !is_announced && (is_age || !is_expected) {
            continue;
        }
        // Nights say on which day a stay ends, but not at what time.
        let suits =
            if offset.is_timed() { target.holds(Measures::TIME) } else { target.holds(Measures::DATE) };
        if let Some(start) = start_of(target, placing).filter(|start| suits && *start != Moment::default()) {
            let start = if offset.is_timed() { start } else { Moment { time: None, ..start } };
            offers.add(
                target,
                moved(start, offset),
                if is_announced || has_start { Sign::Label } else { Sign::Unit },
            );
        }
    }
}

/// A moment or a half of one, moved. A time alone may not move to another day.
fn moved(from: Moment, offset: Offset) -> Result<Found, Veto> {
    let has_half = if offset.is_timed() { from.time.is_some() } else { from.date.is_some() };
    let start = from.date.unwrap_or_default().and_time(from.time.unwrap_or_default());
    let end =
        offset.added_to(start).filter(|end| has_half && (from.date.is_some() || end.date() == start.date()));
    let end = end.ok_or(Veto::UnclearStart)?;
    Ok(Found::Moment(Moment { date: from.date.map(|_| end.date()), time: from.time.map(|_| end.time()) }))
}

pub fn half_for(
    when: &When,
    half: Measures,
    target: &Target<'_>,
    placing: &Placing<'_>,
    replaced: Option<Moment>,
) -> Result<Found, Veto> {
    if when.crosses_clock_change(placing.reply.context.clock) {
        return Err(Veto::ClockChange);
    }
    let (held, replaced) = (target.held_moment(), replaced.unwrap_or_default());
    if half == Measures::TIME {
        // The time that was held says nothing about another day.
        return time_for(when, target, replaced.time.or(held.time.filter(|_| !when.has_day())), placing);
    }
    let as_moment = |date| Moment { date: Some(date), time: None };
    let day_of = |when: &When| date_for(when, target, replaced.date.or(held.date), placing);
    let is_completed = when.day.is_loose() && replaced.date.or(held.date).is_some();
    if target.profile.needs_year && when.day.year.is_none() && when.day.exact.is_none() && !is_completed {
        return Err(Veto::NoYear);
    }
    let swapped = when.day.swapped().and_then(|day| day_of(&When { day, ..*when }).ok());
    match day_of(when).or_else(|veto| swapped.ok_or(veto)) {
        Ok(date) if let Some(other) = swapped.filter(|other| *other != date) => {
            Ok(Found::Either([date.min(other), date.max(other)].map(as_moment)))
        }
        Ok(date)
            if let Some(later) = just_before_end(when, target, placing).filter(|later| *later > date) =>
        {
            Ok(Found::Either([date, later].map(as_moment)))
        }
        Ok(date) => Ok(Found::Moment(as_moment(date))),
        Err(veto) => {
            let either = when.day.either(placing.reply.context.clock.now.date(), target.field.prefer);
            either.map(|dates| Found::Either(dates.map(as_moment))).ok_or(veto)
        }
    }
}

/// A field's moment, from this reply or from before.
fn moment_of(target: &Target<'_>, placing: &Placing<'_>) -> Moment {
    placing.of_field(target).fold(target.held_moment(), |moment, placed| match placed.found {
        Found::Moment(new) => Moment { date: new.date.or(moment.date), time: new.time.or(moment.time) },
        _ => moment,
    })
}

/// The moment of the start, for a field that is an end.
fn start_of(target: &Target<'_>, placing: &Placing<'_>) -> Option<Moment> {
    let is_start = |other: &&Target<'_>| {
        other.profile.roles.is_only(Roles::START) && other.profile.measures == target.profile.measures
    };
    let is_end = target.profile.roles.contains(Roles::END) && target.holds(Measures::MOMENT);
    placing.reply.targets.iter().find(is_start).filter(|_| is_end).map(|start| moment_of(start, placing))
}

/// For a start that is only "the 6th", the last such day before the end. In "leaving on 9 May, arriving on the
/// 6th", that is as likely as the next 6th.
fn just_before_end(when: &When, target: &Target<'_>, placing: &Placing<'_>) -> Option<NaiveDate> {
    if !(when.day.is_loose() && when.day.day.is_some() && target.profile.roles.is_only(Roles::START)) {
        return None;
    }
    let (reply, today) = (placing.reply, placing.reply.context.clock.now.date());
    let is_end = |other: &&Target<'_>| other.profile.roles.is_only(Roles::END) && other.holds(Measures::DATE);
    let held = reply.targets.iter().find(is_end)?.held_moment().date.filter(|_| target.held.is_none());
    let mut days = reply.mentions.iter().filter_map(|mention| mention.when).map(|other| other.day);
    let said =
        days.find(|day| day.month.is_some()).and_then(|day| day.resolve(today, today, Prefer::Future).ok());
    when.day.resolve(today, said.or(held)?.pred_opt()?, Prefer::Past).ok()
}

fn date_for(
    when: &When,
    target: &Target<'_>,
    held: Option<NaiveDate>,
    placing: &Placing<'_>,
) -> Result<NaiveDate, Veto> {
    let (targets, today) = (&placing.reply.targets, placing.reply.context.clock.now.date());
    let is_length = |other: &Target<'_>| {
        other.profile.takes_number
            && (other.holds(Measures::LENGTH) || other.profile.counted.has(&[Duration]))
    };
    match (when.basis, start_of(target, placing).and_then(|start| start.date)) {
        (Basis::SameDay, Some(start)) => return Ok(start),
        (Basis::NextDay, Some(start)) => return add_days(start, 1).ok_or(Veto::NoSuchMoment),
        (Basis::NextDay, None) => return Err(Veto::UnclearStart),
        // "Three days later" may count from the start.
        (Basis::Counted, Some(start)) if start != today => return Err(Veto::UnclearStart),
        (Basis::CountedFromDay, _) if targets.iter().any(is_length) => return Err(Veto::UnclearStart),
        (_, Some(start)) => {
            let after_start = when.day.resolve(today, start, Prefer::Future).ok();
            if let Some(date) = after_start.filter(|date| Some(*date) <= add_days(start, LONGEST_STAY_DAYS)) {
                return Ok(date);
            }
        }
        _ => {}
    }
    let from_today = when.day.resolve(today, today, target.field.prefer);
    let Some(held) = held.filter(|_| when.day.is_loose()) else { return from_today };
    // Correcting a date in June, "the 12th" is in June.
    let is_possible =
        |date: &NaiveDate| if target.field.prefer == Prefer::Past { *date <= today } else { *date >= today };
    let is_near = |date: &NaiveDate| match when.day.day {
        Some(_) => (held.year(), held.month()) == (date.year(), date.month()),
        None => (*date - held).num_days().abs() < 7,
    };
    when.day
        .near(held)
        .filter(is_possible)
        .map_or_else(|| Some(from_today?).filter(is_near).ok_or(Veto::UnclearStart), Ok)
}

/// Whether a time lies within the field's opening hours, on its day if that is known.
fn is_open(said: Moment, target: &Target<'_>, placing: &Placing<'_>) -> bool {
    let Some((hours, time)) = target.field.hours().zip(said.time) else { return true };
    let days = placing.reply.targets.iter().filter(|other| !other.is_earlier && other.holds(Measures::DATE));
    let days = days.map(|other| (other.field.name.clone(), moment_of(other, placing).text().into()));
    match said.date.or_else(|| target.field.day_in(&days.collect())) {
        Some(date) if !hours.times_on(Some(date)).is_empty() => hours.is_within(date.and_time(time)),
        _ => hours.is_ever_open_at(time),
    }
}

/// After "tomorrow evening", the hour that is asked for next is in the evening.
fn remembered_period(reply: &Reply<'_>, target: &Target<'_>) -> Option<Hours> {
    let previous = reply.reader.parsers.lexicon.words(reply.context.previous);
    let is_open =
        target.asked && target.held_moment().time.is_none() && !previous.has(&[Not, No, Or, Unavailable]);
    previous.iter().find_map(Word::period).filter(|_| is_open)
}

fn time_for(
    when: &When,
    target: &Target<'_>,
    held: Option<NaiveTime>,
    placing: &Placing<'_>,
) -> Result<Found, Veto> {
    let clock = when.clock.ok_or(Veto::VagueMoment)?;
    let [written, other] = clock.readings();
    let as_moment = |seconds| Moment { date: None, time: time_of(seconds) };
    let is_possible = |seconds: u32| {
        let (said, slots) = (
            Moment { date: moment_of(target, placing).date, ..as_moment(seconds) },
            target.slots(placing.reply),
        );
        Found::Moment(said).fits(target)
            && is_open(said, target, placing)
            && (slots.is_empty() || slots.iter().any(|slot| covers(*slot, said)))
    };
    let distance = |seconds: u32| held.map(|held| seconds.abs_diff(held.num_seconds_from_midnight()));
    let is_close = |seconds: u32| distance(seconds).is_some_and(|distance| distance <= LARGEST_SLIP);
    let either = Found::Either([written.min(other), written.max(other)].map(as_moment));
    let seconds = match clock.certainty {
        _ if when.period.is_some() => clock.within(when.period).ok_or(Veto::NoSuchMoment)?,
        Certainty::Certain => written,
        _ if let Some(seconds) =
            remembered_period(placing.reply, target).and_then(|period| clock.within(Some(period))) =>
        {
            seconds
        }
        Certainty::Open if is_possible(written) != is_possible(other) => {
            if is_possible(other) {
                other
            } else {
                written
            }
        }
        // Correcting 19:00, "7:30" is in the evening.
        _ if is_close(other) => other,
        _ if is_close(written) => written,
        Certainty::Open => return Ok(either),
        Certainty::Presumed if distance(other) < distance(written) => return Ok(either),
        // Where only the evening is open, "7:30" is meant for it. "7h30" may be a wish for the morning.
        Certainty::Presumed if !is_possible(written) && is_possible(other) => {
            match placing.reply.reader.parsers.grammar.has_bare_hours() {
                true => other,
                false => return Ok(either),
            }
        }
        Certainty::Presumed => written,
    };
    // "Friday at midnight" may be either end of Friday.
    let is_midnight = seconds < HOUR && clock.certainty == Certainty::Certain && when.basis == Basis::Named;
    if is_midnight && when.has_day() && when.day.day.is_none() {
        Err(Veto::VagueMoment)
    } else {
        Ok(Found::Moment(as_moment(seconds)))
    }
}
