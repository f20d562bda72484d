//! Children who come on top of a number of people: "two adults and a child", "two of us, plus two kids".

use super::{Placing, Use, counts::Count, counts_people};
use crate::reading::{
    found::Found,
    mentions::Mention,
    reply::Reply,
    text::{Class::*, People, Run, Sense, Span},
};

/// Where the word for the children is that a mention counts.
fn children_in(reply: &Reply<'_>, mention: &Mention) -> Option<usize> {
    Count::of(reply, mention)?.unit.filter(|at| reply.word(*at).person() == Some(People::Child))
}

/// Whether the reply adds children with "plus", so that the people before them are adults.
pub fn adds_children(reply: &Reply<'_>) -> bool {
    let is_added = |mention: &Mention| {
        reply.before(mention.span.start).is(Plus) && children_in(reply, mention).is_some()
    };
    reply.mentions.iter().any(is_added)
}

impl Placing<'_> {
    /// Adds the children that a mention counts to the people just before it, unless they have a field of
    /// their own. Says whether it did.
    pub(super) fn adds_to_party(&mut self, mention: &Mention) -> bool {
        let reply = self.reply;
        let Some(unit) = children_in(reply, mention) else { return false };
        let is_plus = reply.before(mention.span.start).is(Plus);
        self.uses.extend(is_plus.then(|| (Span::word(mention.span.start - 1), Use::Nothing)));
        let has_field =
            reply.targets.iter().any(|target| target.profile.counts(Sense::Person(People::Child)));
        let Some(party) = self.values.last_mut().filter(|placed| !has_field && counts_people(placed.target))
        else {
            return false;
        };
        let between = reply.words.part(party.span.start, mention.span.start);
        // In "four people, two kids", the kids are among the four.
        let are_adults =
            between.iter().any(|word| word.person() == Some(People::Adult) || word.is(Companion));
        let is_next = party.span.end <= mention.span.start
            && reply
                .words
                .part(party.span.end, mention.span.start)
                .is_only(&[Person, Counter, And, Plus, Break, The]);
        let (Found::Number(people), Some(children), true) =
            (party.found, mention.number, is_next && (are_adults || is_plus))
        else {
            return false;
        };
        (party.found, party.span) = (Found::Number(people + children), party.span.through(Span::word(unit)));
        self.uses.push((party.span, Use::Value));
        true
    }
}
