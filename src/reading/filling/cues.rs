//! The words around a span that say which field it is for.

use crate::reading::{
    Reason,
    profile::{DATE, END, MEASURES, ROLES, START, TIME, as_places, roles_in},
    reply::{Reply, Span, Target},
    spans::is_range,
    text::{Class::*, Run},
};

/// Where a run of words starts and ends.
type Stretch = (usize, usize);

pub struct Cues<'a> {
    reply: &'a Reply<'a>,
    /// The words before the span, and those after it, that belong to it.
    stretches: [Stretch; 2],
    pub roles: u32,
}

impl<'a> Cues<'a> {
    pub fn of(reply: &'a Reply<'a>, span: &Span) -> Result<Self, Reason> {
        if span.when.is_none() && span.listed_by.is_none() {
            return Ok(Self { reply, stretches: [label_before(reply, span.start), (0, 0)], roles: 0 });
        }
        let previous = reply.spans.iter().rfind(|other| other.start < span.start && are_alike(span, other));
        let next = reply.spans.iter().find(|other| other.start > span.start && are_alike(span, other));
        let stretches = stretches(reply, span, previous, next);
        let verbs = verbs_in(reply, stretches[0]) | verbs_in(reply, stretches[1]);
        let verbs = if span.when.is_none() { as_places(verbs) } else { verbs };

        let ends_range = previous.is_some_and(|other| is_range(&reply.words, other, span));
        let opens_range = next.is_some_and(|other| is_range(&reply.words, span, other));
        let changes = reply.words.part(0, span.start).has(&[Change]);
        // "Change it from 5 pm to 6 pm" is one field's old and new value.
        if changes && opens_range && !reply.situation.values.is_empty() {
            return Err(Reason::Ambiguous);
        }
        let mut lead = span.start;
        while reply.before(lead).is_any(&[Link, The]) && !reply.before(lead).is_any(&[From, To, Break]) {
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
        Ok(Self { reply, stretches, roles })
    }

    /// Whether the roles leave a field possible. A place with no role takes any; a moment, any but an end.
    pub fn admits(&self, target: &Target<'_>) -> bool {
        let stated = target.profile.roles;
        let is_neutral = || match target.holds(DATE | TIME) {
            true => target.profile.label.mask(ROLES) == 0 && (stated | self.roles) & END == 0,
            false => stated == 0 && !(target.asked && self.opposes_question()),
        };
        let has_role = |other: &Target<'_>| {
            other.profile.measures == target.profile.measures && other.profile.roles & self.roles != 0
        };
        let echoes_question = || {
            target.asked
                && self.roles & roles_in(self.reply.question()) != 0
                && !self.reply.targets.iter().any(has_role)
        };
        self.roles == 0 || has_role(target) || is_neutral() || echoes_question()
    }

    /// "From Paris" does not answer "Where to?".
    fn opposes_question(&self) -> bool {
        self.roles & (START | END) == START
            && as_places(roles_in(self.reply.question())) & (START | END) == END
    }

    /// 2 for each word of the field's label, and 1 for each word for its kind of value.
    pub fn naming(&self, target: &Target<'_>) -> u32 {
        naming(self.reply, target, self.stretches[0]) + naming(self.reply, target, self.stretches[1])
    }

    /// Whether a later span has this field's role, as in "book it for the 5th and return on the 8th".
    pub fn is_claimed(&self, span: &Span, target: &Target<'_>) -> bool {
        let claims = |other: &Span| {
            Self::of(self.reply, other).is_ok_and(|cues| cues.roles & target.profile.roles != 0)
        };
        self.reply
            .spans
            .iter()
            .any(|other| other.start > span.start && are_alike(span, other) && claims(other))
    }
}

/// "Arriving in Paris on Friday" is about the place and the day, so only spans of one sort part cues.
fn are_alike(span: &Span, other: &Span) -> bool {
    (span.when.is_some() && other.when.is_some())
        || (span.listed_by.is_some() && span.listed_by == other.listed_by)
}

/// The words of its clause that belong to a span. Verbs go with the span after them, unless each
/// follows its own, as in "周五入住周日退房".
fn stretches(reply: &Reply<'_>, span: &Span, previous: Option<&Span>, next: Option<&Span>) -> [Stretch; 2] {
    let is_joint = |at: &usize| reply.word(*at).is_any(&[Break, And, But]) && reply.span_at(*at).is_none();
    let opening = (0..span.start).rfind(is_joint).map_or(0, |at| at + 1);
    let closing = (span.end..reply.words.len()).find(is_joint).unwrap_or(reply.words.len());
    let (mut first, mut last) = (span.start, span.end);
    for other in reply
        .spans
        .iter()
        .filter(|other| other.start >= opening && other.end <= closing && are_alike(span, other))
    {
        (first, last) = (first.min(other.start), last.max(other.end));
    }
    let verbs_follow = verbs_in(reply, (opening, first)) == 0 && verbs_in(reply, (last, closing)) != 0;
    let start = previous.map_or(opening, |other| other.end.max(opening));
    let end = next.map_or(closing, |other| reply.words.skip_back(other.start, &[To]).min(closing));
    [
        if verbs_follow && span.start > first { (0, 0) } else { (start, span.start) },
        if verbs_follow || span.end == last { (span.end, end) } else { (0, 0) },
    ]
}

fn verbs_in(reply: &Reply<'_>, (start, end): Stretch) -> u32 {
    let outside = (start..end).filter(|at| reply.word(*at).is_any(ROLES) && reply.span_at(*at).is_none());
    outside.fold(0, |roles, at| roles | reply.word(at).mask(ROLES))
}

pub fn naming(reply: &Reply<'_>, target: &Target<'_>, (start, end): Stretch) -> u32 {
    let score = |at: usize| match target.profile.is_named_by(&reply.words, at) {
        true => 2,
        false => target.holds(reply.word(at).mask(MEASURES)).into(),
    };
    (start..end).map(score).sum()
}

/// The name that a number is given as the value of: "my age is 30", "rooms: 2", "人数改成4".
pub fn label_before(reply: &Reply<'_>, start: usize) -> Stretch {
    let mut end = start;
    while reply.before(end).is_any(&[Light, Change, To, Quantity]) && !reply.before(end).is_any(&[For, With])
    {
        end -= 1;
    }
    let mut first = end;
    while reply.before(first).is_countable() || reply.before(first).is_any(MEASURES) {
        first -= 1;
    }
    (first, end)
}
