//! A number that does not say what it counts. It may be any field's number, or an hour or a day.

use super::{
    Filled,
    counts::Count,
    cues::{label_before, naming},
    kinship::counts_people,
    moments::half_for,
    offers::Offers,
};
use crate::reading::{
    Reason,
    profile::{AGE, DATE, MEASURES, TIME},
    reply::Target,
    spans::loose_period,
    text::{Class::*, Run, Shape, Word},
    values::{
        clock::{Clock, Dial},
        when::When,
    },
};

/// What the words around a bare number say of it.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    /// "A table for 4".
    Seated,
    /// "For 4", where a field counts people.
    Party,
    /// "Rooms: 4".
    Named,
    /// "I'm 40".
    Aged,
    /// "2 large", before a choice.
    OfChoice,
    /// "For 4", where no field counts people.
    Lasting,
    Plain,
}

pub fn offer<'a>(count: &Count<'_>, filled: &Filled<'a>, offers: &mut Offers<'a>) -> Result<(), Reason> {
    let reply = filled.reply;
    let setting = setting(count)?;
    let is_position = offers.all().iter().any(|offer| offer.target.in_focus && offer.target.field.has_enum());
    let mut counts = false;
    for target in reply.targets.iter().filter(|target| target.profile.takes_number) {
        let is_spent =
            count.is_article() && (filled.has(target) || (setting == Setting::OfChoice && !target.asked));
        if !is_spent && suits(count, setting, target, filled) {
            let bare = !matches!(setting, Setting::Seated | Setting::Party | Setting::Aged);
            offers.add(target, count.value_for(target, 1.0), bare);
            counts |= (!bare || target.asked || reply.is_confirming()) && !(is_position && target.in_focus);
        }
    }
    let before = offers.all().len();
    if matches!(setting, Setting::Party | Setting::Lasting | Setting::Plain)
        && !reply.word(count.span.end).is(Counter)
    {
        offer_moments(count, filled, offers);
    }
    // The question does not decide between "for 7" people and "for 7" o'clock, nor between 2 and the second.
    let is_torn = counts && setting != Setting::Named && (is_position || offers.all().len() > before);
    // "Un très bon choix" counts nothing.
    let next = reply.words.skip(count.span.end, &[Light]);
    let describes =
        count.is_article() && reply.word(next).is_any(&[Good, Bad, Filler, Item]) && !offers.is_empty();
    if is_torn || describes { Err(Reason::Ambiguous) } else { Ok(()) }
}

fn setting(count: &Count<'_>) -> Result<Setting, Reason> {
    let (reply, span) = (count.reply, count.span);
    let before = reply.before(span.start);
    let label = label_before(reply, span.start);
    let (mut people, mut people_asked, mut number_asked, mut named) = (false, false, false, None);
    for target in reply.targets.iter().filter(|target| target.profile.takes_number) {
        people |= counts_people(target);
        people_asked |= counts_people(target) && target.asked;
        number_asked |= target.asked;
        named = named.or((naming(reply, target, label) > 0).then_some(target));
    }
    // In "room 12", the number is the room's own.
    let is_tag = before.is_any(&[Noun, Seat]) && !count.is_article() && !reply.word(span.end).is(Counter);
    let is_bound =
        before.is(Within) && before.is(Link) || before.get(From) == Some(1) || before.get(To) == Some(2);
    let choice =
        reply.span_at(reply.words.skip(span.end, &[Counter])).is_some_and(|other| other.listed_by.is_some());
    Ok(match (before.is(For) && people, named) {
        (true, _) if reply.before(span.start - 1).is(Seat) => Setting::Seated,
        // To "How many rooms?", "for 2" may be the rooms or the people.
        (true, _) if number_asked && !people_asked => return Err(Reason::Ambiguous),
        (true, _) => Setting::Party,
        (_, Some(target)) if target.asked || !is_tag => Setting::Named,
        _ if is_tag || is_bound => return Err(Reason::Ambiguous),
        _ if before.is(Aged) => Setting::Aged,
        _ if choice => Setting::OfChoice,
        _ if before.is(For) => Setting::Lasting,
        _ => Setting::Plain,
    })
}

fn suits(count: &Count<'_>, setting: Setting, target: &Target<'_>, filled: &Filled<'_>) -> bool {
    let (reply, counted) = (count.reply, &target.profile.counted);
    match setting {
        Setting::Seated | Setting::Party => counts_people(target),
        Setting::Named => naming(reply, target, label_before(reply, count.span.start)) > 0,
        Setting::Aged => target.holds(AGE),
        Setting::OfChoice => {
            target.profile.measures == 0 && !counts_people(target) && !counted.has(&[Duration])
        }
        Setting::Lasting => counted.iter().all(Word::is_unit),
        Setting::Plain => reply.focus().is_none_or(|focus| {
            // The number may be meant for the field in focus, unless the reply or the question says not.
            let is_open_ended = focus.field.is_free_text() || focus.field.is_shaped();
            let is_asked = || {
                reply.question().has(&[Quantity])
                    || reply.question_names(target)
                    || target.holds(reply.question().mask(MEASURES))
            };
            focus.profile.takes_number
                || filled.has(focus)
                || (!is_open_ended && (reply.spans.len() > 1 || is_asked()))
        }),
    }
}

/// "23" as an hour or a day, "1930" and "20260309".
fn offer_moments<'a>(count: &Count<'_>, filled: &Filled<'a>, offers: &mut Offers<'a>) {
    let (reply, whole) = (filled.reply, count.number as u32);
    let after_for = reply.before(count.span.start).is(For);
    let bare_hours = reply.language().bare_hours;
    if f64::from(whole) != count.number || (after_for && !bare_hours) {
        return;
    }
    let mut when = When { period: loose_period(reply), ..When::default() };
    match reply.word(count.span.start).shape {
        Shape::Digits { count: 8, .. } if (1900..2200).contains(&(whole / 10_000)) => {
            (when.day.year, when.day.month, when.day.day) =
                (Some(whole as i32 / 10_000), Some(whole / 100 % 100), Some(whole % 100));
        }
        Shape::Digits { count: 4, .. } if whole % 100 < 60 => {
            when.clock = Clock::new(whole / 100, (whole % 100 * 60) as i32, Dial::Presumed)
        }
        shape => {
            when.clock = Clock::new(whole, 0, Dial::Open);
            when.day.day =
                Some(whole).filter(|day| (1..=31).contains(day) && !after_for && shape != Shape::Letters);
        }
    }
    let day_is_free =
        when.has_day() && !reply.spans.iter().any(|other| other.when.is_some_and(|when| when.has_day()));
    for target in &reply.targets {
        let is_awaited =
            target.in_focus || (after_for && target.asked) || (reply.is_confirming() && bare_hours);
        let as_time = target.holds(TIME) && is_awaited && when.clock.is_some() && !reply.has_clock();
        let as_day = target.holds(DATE) && target.in_focus && day_is_free;
        match (as_time, as_day) {
            (true, true) => offers.add(target, Err(Reason::Ambiguous), true),
            (true, false) => offers.add(target, half_for(&when, TIME, target, filled), true),
            (false, true) if !target.field.has_enum() => {
                offers.add(target, half_for(&when, DATE, target, filled), true)
            }
            _ => {}
        }
    }
}
