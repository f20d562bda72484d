//! The words around a span that say which field it is for.

use super::{Span, ranges::is_range};
use crate::reading::{
    Reason,
    profile::{DATE, END, MEASURES, ROLES, START, TIME, mask_of, roles_in},
    reply::{Reply, Target},
    text::Class::*,
};

pub struct Cues {
    /// The words before the span, and those after it that belong to it.
    runs: [(usize, usize); 2],
    pub roles: u32,
}

impl Cues {
    pub fn of(reply: &Reply<'_>, spans: &[Span<'_>], index: usize) -> Result<Self, Reason> {
        let span = spans.get(index).ok_or(Reason::Ambiguous)?;
        if span.when.is_none() && span.listed.is_empty() {
            return Ok(Self { runs: [label_before(reply, span.start), (0, 0)], roles: 0 });
        }
        // "Arriving in Paris on Friday" is about the place and the day, so only spans of one sort part cues.
        let rivals: Vec<_> = spans.iter().filter(|other| are_alike(span, other)).collect();
        let previous = rivals.iter().rev().find(|other| other.start < span.start);
        let next = rivals.iter().find(|other| other.start > span.start);
        let is_joint = |at: &usize| {
            reply.word(*at).is_any(&[Break, And, But])
                && !spans.iter().any(|span| (span.start..span.end).contains(at))
        };
        let opening = (0..span.start).rev().find(is_joint).map_or(0, |at| at + 1);
        let closing = (span.end..reply.words.len()).find(is_joint).unwrap_or(reply.words.len());
        let verbs = |(start, end): (usize, usize)| {
            let outside =
                (start..end).filter(|at| !spans.iter().any(|span| (span.start..span.end).contains(at)));
            outside.fold(0, |roles, at| roles | reply.word(at).mask(ROLES))
        };
        let before = (previous.map_or(0, |other| other.end).max(opening), span.start);
        let after = (
            span.end,
            next.map_or(closing, |other| other.start - usize::from(reply.before(other.start).is(To)))
                .min(closing),
        );
        // In "周五入住周日退房" each verb follows its day.
        let first = rivals.iter().find(|other| other.start >= opening).map_or(opening, |other| other.start);
        let last = rivals.iter().rfind(|other| other.end <= closing).map_or(closing, |other| other.end);
        let verbs_follow = verbs((opening, first)) == 0 && verbs((last, closing)) != 0;
        let runs = [
            if verbs_follow && span.start > first { (0, 0) } else { before },
            if verbs_follow || span.end == last { after } else { (0, 0) },
        ];
        let verbs = verbs(runs[0]) | verbs(runs[1]);

        let ends_range = previous.is_some_and(|other| is_range(reply, other, span));
        let opens_range = next.is_some_and(|other| is_range(reply, span, other));
        let changes = reply.between(0, span.start).iter().any(|word| word.is(Change));
        if changes && (ends_range || opens_range) && reply.has(&[From]) && !reply.situation.values.is_empty()
        {
            // "Change it from 5 pm to 6 pm" is one field's old and new value.
            return Err(Reason::Ambiguous);
        }
        let mut lead = span.start;
        while lead > before.0 && reply.before(lead).is(Link) && !reply.before(lead).is_any(&[From, To]) {
            lead -= 1;
        }
        let preposition = reply.before(lead);
        let roles = match (preposition.get(From), preposition.get(To)) {
            _ if ends_range => END,
            (_, Some(2)) => END,
            (Some(1), _) => START,
            _ if opens_range => START,
            (_, Some(1)) if !changes && (verbs == 0 || span.when.is_none() || previous.is_some()) => END,
            (Some(_), _) if verbs == 0 => START,
            _ if preposition.is(For) && span.when.is_none() && previous.is_some() => END,
            _ => verbs,
        };
        Ok(Self { runs, roles })
    }

    /// Whether the roles leave a field possible. A place with no role takes any; a moment, any but an end.
    pub fn admits(&self, reply: &Reply<'_>, target: &Target<'_>) -> bool {
        let stated = target.profile.roles;
        let timed = target.profile.measures & (DATE | TIME) != 0;
        let neutral = if timed {
            mask_of(&target.profile.label, ROLES) == 0 && stated & END == 0 && self.roles & END == 0
        } else {
            stated == 0
        };
        self.roles == 0
            || self.roles & stated != 0
            || neutral
            || (target.asked
                && self.roles & roles_in(reply.question()) != 0
                && !self.has_taker(reply, target))
    }

    /// 2 if a word of the field's label is here, and 1 if a word for its kind of value is.
    pub fn naming(&self, reply: &Reply<'_>, target: &Target<'_>) -> u32 {
        let score = |at: usize| match reply.word(at).mask(MEASURES) & target.profile.measures {
            _ if target.profile.is_named_by(&reply.words, at) => 2,
            0 => 0,
            _ => 1,
        };
        self.runs.iter().flat_map(|(start, end)| *start..*end).map(score).sum()
    }

    /// Whether another field of the same kind has these roles.
    fn has_taker(&self, reply: &Reply<'_>, target: &Target<'_>) -> bool {
        reply.targets.iter().any(|other| {
            other.profile.measures == target.profile.measures && other.profile.roles & self.roles != 0
        })
    }
}

fn are_alike(span: &Span<'_>, other: &Span<'_>) -> bool {
    let shares_field =
        |(target, _): &(Target<'_>, _)| other.listed.iter().any(|(rival, _)| rival.index == target.index);
    (span.when.is_some() && other.when.is_some()) || span.listed.iter().any(shares_field)
}

/// The name that a number is given as the value of: "my age is 30", "rooms: 2", "人数改成4".
pub fn label_before(reply: &Reply<'_>, start: usize) -> (usize, usize) {
    let mut end = start;
    while reply.before(end).is_any(&[Light, Change, To, Quantity])
        && !reply.before(end).is_any(&[For, Break, With])
    {
        end -= 1;
    }
    let mut first = end;
    while reply.before(first).is_countable() || reply.before(first).is_any(MEASURES) {
        first -= 1;
    }
    (first, end)
}
