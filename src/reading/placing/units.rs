//! How well a field fits what a number counts.

use crate::reading::{
    measures::Measures,
    profile::counted_in,
    reply::{Reply, Target},
    text::{Class::*, People, SeatUse, Sense, Shape, TimeUnit, Word},
};

/// How closely a field fits a unit, the loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// It counts things of that kind.
    Kind,
    /// The question has the word.
    Question,
    /// Its own label or description has it.
    Own,
}

pub fn counts_people(target: &Target<'_>) -> bool {
    let profile = target.profile;
    profile.takes_number
        && (profile.counts(Sense::Person(People::Anyone)) || profile.counts(Sense::Seat(SeatUse::Each)))
}

/// Whether a field's own words say that it is a number of this.
pub fn counts_by_name(target: &Target<'_>, unit: &Word) -> bool {
    let profile = target.profile;
    profile.takes_number
        && (is_among(&profile.counted, unit)
            || unit.person().is_some_and(|people| profile.counts(Sense::Person(people))))
}

/// How a field fits a unit, and what the number must then be multiplied by.
pub fn fit(reply: &Reply<'_>, target: &Target<'_>, unit: &Word) -> Option<(Fit, f64)> {
    if counts_by_name(target, unit) || (unit.is(Rating) && target.highest_rating().is_some()) {
        return Some((Fit::Own, 1.0));
    }
    let profile = target.profile;
    // A question's words are about a field only if no other number is asked for.
    let is_rival = |other: &Target<'_>| other.asked && other.profile.takes_number && other.id != target.id;
    let question = if target.asked && !reply.targets.iter().any(is_rival) { reply.question() } else { &[] };
    let asked_for = counted_in(question);
    let (counted, measures) = match profile.counted.is_empty() {
        true => (&asked_for, profile.measures | (Measures::in_words(question) & Measures::SIZES)),
        false => (&profile.counted, profile.measures),
    };
    if unit.is_unit() {
        let is_days = matches!(unit.duration(), Some(TimeUnit::Day | TimeUnit::Night));
        let factor = match counted.iter().find(|word| word.is_unit()) {
            Some(own) => conversion(unit, own),
            None if measures.contains(Measures::LENGTH) && is_days => Some(1.0),
            None => (Measures::of(unit).intersects(measures & Measures::SIZES) || is_among(&asked_for, unit))
                .then_some(1.0),
        };
        return Some((Fit::Kind, factor?));
    }
    if is_among(&asked_for, unit) {
        return Some((Fit::Question, 1.0));
    }
    // In "a large one for four people", a field that counts anything counts the choice, not the people.
    let serves_people = unit.is(Person) && reply.mentions.iter().any(|mention| mention.is_listed());
    // The "m" of "10m" may be a scale.
    let is_abbreviation = unit.is_unknown() && unit.shape == Shape::Letters && unit.end - unit.start <= 2;
    let counts_anything =
        target.asked && measures.is_empty() && counted.is_empty() && !serves_people && !is_abbreviation;
    let counts_children = |other: &Target<'_>| other.profile.counts(Sense::Person(People::Child));
    let counts_heads = counts_people(target)
        || (profile.counts(Sense::Person(People::Adult))
            && (!reply.targets.iter().any(counts_children) || super::party::adds_children(reply)));
    let is_head =
        matches!(unit.person(), Some(People::Anyone | People::Adult)) || unit.seat() == Some(SeatUse::Each);
    (counts_anything || (counts_heads && is_head)).then_some((Fit::Kind, 1.0))
}

/// How many of a field's own unit make the one that was said. Three days may be two nights or three.
fn conversion(said: &Word, own: &Word) -> Option<f64> {
    match (said.duration(), own.duration()) {
        (Some(TimeUnit::Night), Some(TimeUnit::Day)) => Some(1.0),
        (Some(TimeUnit::Week), Some(TimeUnit::Day | TimeUnit::Night)) => Some(7.0),
        (Some(TimeUnit::Hour), Some(TimeUnit::Minute)) => Some(60.0),
        _ => (said.root == own.root).then_some(1.0),
    }
}

fn is_among(words: &[Word], unit: &Word) -> bool {
    words.iter().any(|word| word.root == unit.root)
}
