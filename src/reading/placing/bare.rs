//! A number that does not say what it counts. It may be any field's number, or an hour or a day.

use super::{
    Placing,
    counts::Count,
    cues::{label_before, naming},
    moments::half_for,
    offers::{Offers, Sign},
    units::counts_people,
};
use crate::flow::FieldType;
use crate::reading::{
    Veto,
    measures::Measures,
    mentions::loose_period,
    reply::Target,
    text::{Class::*, FromUse, Run, Shape, ToUse, Word},
    values::{
        clock::{Certainty, ClockTime},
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

pub fn offer<'a>(count: &Count<'_>, placing: &Placing<'a>, offers: &mut Offers<'a>) -> Result<(), Veto> {
    let reply = placing.reply;
    let setting = setting(count)?;
    let is_position = offers.all().iter().any(|offer| offer.target.in_focus && offer.target.field.has_enum());
    let mut counts = false;
    for target in reply.targets.iter().filter(|target| target.profile.takes_number) {
        let is_spent = count.is_spent_for(target, placing)
            || (count.is_article() && setting == Setting::OfChoice && !target.asked);
        if !is_spent && suits(count, setting, target, placing) {
            let bare = !matches!(setting, Setting::Seated | Setting::Party | Setting::Aged);
            offers.add(target, count.value_for(target, 1.0), if bare { Sign::None } else { Sign::Unit });
            let is_whole = target.field.kind != FieldType::Integer || count.number.fract() == 0.0;
            counts |= is_whole
                && (!bare || target.asked || reply.is_confirming())
                && !(is_position && target.in_focus);
        }
    }
    let before = offers.all().len();
    if matches!(setting, Setting::Party | Setting::Lasting | Setting::Plain)
        && !reply.word(count.mention.span.end).is(Counter)
    {
        offer_moments(count, placing, offers);
    }
    // The question does not decide between "for 7" people and "for 7" o'clock, nor between 2 and the second.
    // A correction is for whichever was answered last.
    let is_torn = counts
        && setting != Setting::Named
        && (is_position || (offers.all().len() > before && reply.corrects.is_none()));
    // "Un très bon choix" counts nothing.
    let next = reply.words.skip(count.mention.span.end, &[Neutral]);
    let describes =
        count.is_article() && reply.word(next).is_any(&[Good, Bad, Filler, Item]) && !offers.is_empty();
    match (is_torn, describes) {
        (true, _) => Err(Veto::NumberOrMoment),
        (_, true) => Err(Veto::NotACount),
        _ => Ok(()),
    }
}

fn setting(count: &Count<'_>) -> Result<Setting, Veto> {
    let (reply, mention) = (count.reply, count.mention);
    let before = reply.before(mention.span.start);
    let label = label_before(reply, mention.span.start);
    let (mut people, mut people_asked, mut number_asked, mut named) = (false, false, false, None);
    for target in reply.targets.iter().filter(|target| target.profile.takes_number) {
        people |= counts_people(target);
        people_asked |= counts_people(target) && target.asked;
        number_asked |= target.asked;
        named = named.or((naming(reply, target, label) > 0).then_some(target));
    }
    // In "room 12", the number is the room's own.
    let is_tag =
        before.is_any(&[Noun, Seat]) && !count.is_article() && !reply.word(mention.span.end).is(Counter);
    // "Jeudi en 8" is a week on Thursday.
    let follows_day =
        before.is(Link) && !before.is(Break) && reply.before(mention.span.start - 1).is(Weekday);
    let is_bound = (before.is(Within) && before.is(Link))
        || (follows_day && !before.is_any(&[At, About]))
        || before.from() == Some(FromUse::Always)
        || before.to() == Some(ToUse::Until);
    let choice = reply
        .mention_at(reply.words.skip(mention.span.end, &[Counter]))
        .is_some_and(|other| other.is_listed());
    Ok(match (before.is(For) && people, named) {
        (true, _) if reply.before(mention.span.start - 1).is(Seat) => Setting::Seated,
        // To "How many rooms?", "for 2" may be the rooms or the people.
        (true, _) if number_asked && !people_asked => return Err(Veto::TwoFields),
        (true, _) => Setting::Party,
        // "Room 12" gives a room number, but no number of rooms.
        (_, Some(target)) if target.asked || !is_tag || is_numbered(target) => Setting::Named,
        _ if is_tag || is_bound => return Err(Veto::NotACount),
        _ if before.is(Aged) => Setting::Aged,
        _ if choice => Setting::OfChoice,
        _ if before.is(For) => Setting::Lasting,
        _ => Setting::Plain,
    })
}

/// Whether a label is like "room number", and not like "number of rooms".
fn is_numbered(target: &Target<'_>) -> bool {
    matches!(target.profile.label.as_slice(), [.., thing, last] if last.is(Item) && thing.is_countable())
}

fn suits(count: &Count<'_>, setting: Setting, target: &Target<'_>, placing: &Placing<'_>) -> bool {
    let (reply, counted) = (count.reply, &target.profile.counted);
    match setting {
        Setting::Seated | Setting::Party => counts_people(target),
        Setting::Named => naming(reply, target, label_before(reply, count.mention.span.start)) > 0,
        Setting::Aged => target.holds(Measures::AGE),
        Setting::OfChoice => {
            target.profile.measures.is_empty() && !counts_people(target) && !counted.has(&[Duration])
        }
        Setting::Lasting => counted.iter().all(Word::is_unit),
        Setting::Plain if reply.may_correct(target) => true,
        Setting::Plain => reply.focus().is_none_or(|focus| {
            // The number may be meant for the field in focus, unless the reply or the question says not.
            let is_open_ended = focus.field.is_free_text() || focus.field.is_shaped();
            let is_asked = || {
                reply.question().has(&[Quantity])
                    || reply.question_names(target)
                    || target.holds(Measures::in_words(reply.question()))
            };
            focus.profile.takes_number
                || placing.has(focus)
                || (!is_open_ended && (reply.mentions.len() > 1 || is_asked()))
        }),
    }
}

/// "23" as an hour or a day, "1930" and "20260309".
fn offer_moments<'a>(count: &Count<'_>, placing: &Placing<'a>, offers: &mut Offers<'a>) {
    let (reply, whole) = (placing.reply, count.number as u32);
    let after_for = reply.before(count.mention.span.start).is(For);
    let bare_hours = reply.reader.parsers.grammar.has_bare_hours();
    // "8.30"
    let minutes = match reply.words.of(count.mention.span) {
        [_, mark, minutes] if mark.is_sign(b".") => {
            minutes.digits().filter(|(minutes, width)| *width == 2 && *minutes < 60)
        }
        _ => None,
    };
    if (f64::from(whole) != count.number && minutes.is_none()) || (after_for && !bare_hours) {
        return;
    }
    let mut when = When { period: loose_period(reply, &reply.mentions), ..When::default() };
    match reply.word(count.mention.span.start).shape {
        _ if let Some((minutes, _)) = minutes => {
            when.clock = ClockTime::new(whole, minutes as i32 * 60, Certainty::Presumed)
        }
        Shape::Digits { count: 8, .. } if (1900..2200).contains(&(whole / 10_000)) => {
            (when.day.year, when.day.month, when.day.day) =
                (Some(whole as i32 / 10_000), Some(whole / 100 % 100), Some(whole % 100));
        }
        Shape::Digits { count: 4, .. } if whole % 100 < 60 => {
            when.clock = ClockTime::new(whole / 100, (whole % 100 * 60) as i32, Certainty::Presumed)
        }
        shape => {
            when.clock = ClockTime::new(whole, 0, Certainty::Open);
            when.day.day =
                Some(whole).filter(|day| (1..=31).contains(day) && !after_for && shape != Shape::Letters);
        }
    }
    let day_is_free =
        when.has_day() && !reply.mentions.iter().any(|other| other.when.is_some_and(|when| when.has_day()));
    for target in &reply.targets {
        let is_awaited = target.in_focus
            || (after_for && target.asked)
            || ((reply.is_confirming() || reply.may_correct(target)) && bare_hours);
        let as_time =
            target.holds(Measures::TIME) && is_awaited && when.clock.is_some() && !reply.has_clock();
        let as_day = target.holds(Measures::DATE)
            && target.in_focus
            && day_is_free
            && reply.context.offered.is_empty();
        // A datetime that has one half is waiting for the other.
        let held = target.held_moment();
        let (as_time, as_day) = match (as_time && as_day, held.date, held.time) {
            (true, Some(_), _) => (true, false),
            (true, None, Some(_)) => (false, true),
            _ => (as_time, as_day),
        };
        match (as_time, as_day) {
            (true, true) => offers.add(target, Err(Veto::NumberOrMoment), Sign::None),
            (true, false) => {
                offers.add(target, half_for(&when, Measures::TIME, target, placing, None), Sign::None)
            }
            (false, true) if !target.field.has_enum() => {
                offers.add(target, half_for(&when, Measures::DATE, target, placing, None), Sign::None)
            }
            _ => {}
        }
    }
}
