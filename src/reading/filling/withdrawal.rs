//! Values that are named only to be replaced: "Lyon instead of Paris", "not 2, 3".

use crate::reading::{
    reply::{Reply, Span},
    text::{Class::*, Run},
};

/// Where the words that withdraw a span start, if one other span of its sort takes its place.
pub fn withdrawn_from(reply: &Reply<'_>, span: &Span) -> Option<usize> {
    let start = negator_of(reply, span)?;
    let has_day = |span: &Span| span.when.as_ref().map(|when| (when.has_day(), when.clock.is_some()));
    let is_alike = |other: &&Span| {
        other.start != span.start && other.listed_by == span.listed_by && has_day(other) == has_day(span)
    };
    let mut others = reply.spans.iter().filter(is_alike);
    let other =
        others.next().filter(|other| others.next().is_none() && negator_of(reply, other).is_none())?;
    // "Not ham and olives" may refuse both, and for a list so may "not ham, olives".
    let is_list =
        span.listed_by.and_then(|field| reply.targets.get(field)).is_some_and(|target| target.field.multiple);
    let shares_negation =
        other.start > span.start && (is_list || reply.words.part(span.end, other.start).has(&[And]));
    (!shares_negation).then_some(start)
}

fn negator_of(reply: &Reply<'_>, span: &Span) -> Option<usize> {
    let lead = reply.words.skip_back(span.start, &[The, At, For, Copula]).checked_sub(1)?;
    // In "Paris is not Lyon", nothing is withdrawn.
    let negates = reply.word(lead).get(Not) == Some(1) && !reply.before(lead).is(Copula);
    (negates || reply.word(lead).is(Instead)).then_some(lead)
}
