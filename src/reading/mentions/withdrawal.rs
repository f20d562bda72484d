//! Values that are named only to be replaced: "Lyon instead of Paris", "not 2, 3".

use crate::reading::{
    found::{Found, covers},
    mentions::{Mention, certain_halves},
    reply::{Reply, Target},
    text::{Class::*, NotUse, Run},
};

/// Where the words that withdraw a mention start, and the one other mention of its sort that takes its place.
pub fn withdrawn<'a>(reply: &'a Reply<'_>, mention: &Mention) -> Option<(usize, &'a Mention)> {
    let start = negator_of(reply, mention)?;
    let has_day =
        |mention: &Mention| mention.when.as_ref().map(|when| (when.has_day(), when.clock.is_some()));
    let is_alike = |other: &&Mention| {
        other.span.start != mention.span.start
            && other.listed_by() == mention.listed_by()
            && other.name.is_some() == mention.name.is_some()
            && has_day(other) == has_day(mention)
    };
    let mut others = reply.mentions.iter().filter(is_alike);
    let other =
        others.next().filter(|other| others.next().is_none() && negator_of(reply, other).is_none())?;
    // "Not ham and olives" may refuse both, and for a list so may "not ham, olives".
    let is_list =
        mention.listed_by().and_then(|field| reply.target(field)).is_some_and(|target| target.field.multiple);
    let shares_negation = other.span.start > mention.span.start
        && (is_list || reply.words.part(mention.span.end, other.span.start).has(&[And]));
    (!shares_negation).then_some((start, other))
}

/// Whether a mention takes the place of one that is withdrawn, and that is this field's answer.
pub fn replaces(reply: &Reply<'_>, mention: &Mention, target: &Target<'_>) -> bool {
    let is_held = |old: &Mention| {
        let listed =
            old.listed.iter().filter(|(field, _)| *field == target.id).filter_map(|(_, found)| *found);
        let moment = old.when.and_then(|when| certain_halves(reply, &when));
        listed.chain(old.number.map(Found::Number)).any(|found| found.repeats(reply, target))
            || moment.is_some_and(|moment| covers(target.held_moment(), moment))
    };
    let is_replaced = |old: &Mention| withdrawn(reply, old).is_some_and(|(_, new)| new.span == mention.span);
    target.held.is_some() && reply.mentions.iter().any(|old| is_replaced(old) && is_held(old))
}

fn negator_of(reply: &Reply<'_>, mention: &Mention) -> Option<usize> {
    let lead = reply.words.skip_back(mention.span.start, &[The, At, For, Copula]).checked_sub(1)?;
    // In "Paris is not Lyon", nothing is withdrawn.
    let negates = reply.word(lead).not() == Some(NotUse::Whole)
        && !(reply.before(lead).is(Copula) && reply.mention_at(lead.wrapping_sub(2)).is_some());
    (negates || reply.word(lead).is(Instead)).then_some(lead)
}
