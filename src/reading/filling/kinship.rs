//! How well a field fits what a number counts.

use crate::reading::{
    profile::{LENGTH, MEASURES, SIZES, counted_in},
    reply::{Reply, Target},
    text::{Class::*, Run, Word},
    values::when::{DAY, NIGHT, WEEK},
};

/// The numbers of the `Person` words.
const ANYONE: i32 = 0;
const ADULT: i32 = 1;
const CHILD: i32 = 2;

pub fn counts_people(target: &Target<'_>) -> bool {
    target.profile.takes_number && (target.profile.counts(Person, ANYONE) || target.profile.counts(Seat, 1))
}

/// Whether a field's own words say that it is a number of this.
pub fn counts_by_name(target: &Target<'_>, unit: &Word) -> bool {
    let profile = target.profile;
    profile.takes_number
        && (is_among(&profile.counted, unit)
            || unit.get(Person).is_some_and(|sort| profile.counts(Person, sort)))
}

/// The fit, from 0 for none to 3 for the field's own word, and what the number must be multiplied by.
pub fn kinship(reply: &Reply<'_>, target: &Target<'_>, unit: &Word) -> (u32, f64) {
    if counts_by_name(target, unit) {
        return (3, 1.0);
    }
    let profile = target.profile;
    // A question's words are about a field only if no other number is asked for.
    let is_rival =
        |other: &Target<'_>| other.asked && other.profile.takes_number && other.index != target.index;
    let question = if target.asked && !reply.targets.iter().any(is_rival) { reply.question() } else { &[] };
    let asked_for = counted_in(question);
    let (counted, measures) = match profile.counted.is_empty() {
        true => (&asked_for, profile.measures | (question.mask(MEASURES) & SIZES)),
        false => (&profile.counted, profile.measures),
    };
    if unit.is_unit() {
        let factor = match counted.iter().find(|word| word.is_unit()) {
            Some(own) => conversion(unit, own),
            None if measures & LENGTH != 0 && matches!(unit.get(Duration), Some(DAY | NIGHT)) => Some(1.0),
            None => {
                (unit.mask(MEASURES) & measures & SIZES != 0 || is_among(&asked_for, unit)).then_some(1.0)
            }
        };
        return factor.map_or((0, 1.0), |factor| (1, factor));
    }
    if is_among(&asked_for, unit) {
        return (2, 1.0);
    }
    // In "a large one for four people", a field that counts anything counts the choice, not the people.
    let serves_people = unit.is(Person) && reply.spans.iter().any(|span| span.listed_by.is_some());
    let counts_anything = target.asked && measures == 0 && counted.is_empty() && !serves_people;
    let counts_heads = counts_people(target)
        || (profile.counts(Person, ADULT)
            && !reply.targets.iter().any(|other| other.profile.counts(Person, CHILD)));
    let is_head = matches!(unit.get(Person), Some(ANYONE | ADULT)) || unit.get(Seat) == Some(1);
    ((counts_anything || (counts_heads && is_head)).into(), 1.0)
}

/// How many of a field's own unit make the one that was said. Three days may be two nights or three.
fn conversion(said: &Word, own: &Word) -> Option<f64> {
    match (said.get(Duration), own.get(Duration)) {
        (Some(NIGHT), Some(DAY)) => Some(1.0),
        (Some(WEEK), Some(DAY | NIGHT)) => Some(7.0),
        (Some(3600), Some(60)) => Some(60.0),
        _ => (said.root == own.root).then_some(1.0),
    }
}

fn is_among(words: &[Word], unit: &Word) -> bool {
    words.iter().any(|word| word.root == unit.root)
}
