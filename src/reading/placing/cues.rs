//! The words around a mention that say which field it is for.

use crate::reading::{
    Veto,
    measures::{Measures, Roles},
    mentions::{Mention, is_range},
    profile::roles_in,
    reply::{Reply, Target},
    text::{Class::*, FromUse, Run, Span, ToUse},
};

pub struct Cues<'a> {
    reply: &'a Reply<'a>,
    /// The words before the mention, and those after it, that belong to it.
    stretches: [Span; 2],
    pub roles: Roles,
}

impl<'a> Cues<'a> {
    pub fn of(reply: &'a Reply<'a>, mention: &Mention) -> Result<Self, Veto> {
        if mention.when.is_none() && mention.listed.is_empty() {
            return Ok(Self {
                reply,
                stretches: [label_before(reply, mention.span.start), Span::default()],
                roles: Roles::empty(),
            });
        }
        let previous = reply
            .mentions
            .iter()
            .rfind(|other| other.span.start < mention.span.start && are_alike(mention, other));
        let next = reply
            .mentions
            .iter()
            .find(|other| other.span.start > mention.span.start && are_alike(mention, other));
        let stretches = stretches(reply, mention, previous, next);
        let verbs = verbs_in(reply, stretches[0]) | verbs_in(reply, stretches[1]);
        let verbs = if mention.when.is_none() { verbs.as_places() } else { verbs };

        let ends_range = previous.is_some_and(|other| is_range(&reply.words, other, mention));
        let opens_range = next.is_some_and(|other| is_range(&reply.words, mention, other));
        let changes = reply.words.part(0, mention.span.start).has(&[Change]);
        // "Change it from 5 pm to 6 pm" is one field's old and new value.
        let may_be_old = changes && opens_range && !follows_new_value_sign(reply, mention.span.start);
        if may_be_old && reply.targets.iter().any(|target| target.held.is_some()) {
            return Err(Veto::OldAndNew);
        }
        let preposition = reply.reader.parsers.grammar.role_marker(&reply.words, mention.span);
        let roles = match (preposition.from(), preposition.to()) {
            _ if ends_range => Roles::END,
            (_, Some(ToUse::Until)) => Roles::END,
            (Some(FromUse::Always), _) => Roles::START,
            _ if opens_range => Roles::START,
            (_, Some(ToUse::Before))
                if !changes && (verbs.is_empty() || mention.when.is_none() || previous.is_some()) =>
            {
                Roles::END
            }
            (Some(_), _) if verbs.is_empty() => Roles::START,
            _ if preposition.is(For) && mention.when.is_none() && previous.is_some() => Roles::END,
            _ => verbs,
        };
        Ok(Self { reply, stretches, roles })
    }

    /// Whether the roles leave a field possible. A place with no role takes any; a moment, any but an end.
    pub fn admits(&self, target: &Target<'_>) -> bool {
        let stated = target.profile.roles;
        let is_neutral = || match target.holds(Measures::MOMENT) {
            true => {
                Roles::in_words(&target.profile.label).is_empty()
                    && !(stated | self.roles).contains(Roles::END)
            }
            false => {
                stated.is_empty()
                    && !(target.asked && !target.profile.label.has(&[Date]) && self.opposes_question())
            }
        };
        let has_role = |other: &Target<'_>| {
            other.profile.measures == target.profile.measures && other.profile.roles.intersects(self.roles)
        };
        let echoes_question = || {
            target.asked
                && self.roles.intersects(roles_in(self.reply.question()))
                && !self.reply.targets.iter().any(has_role)
        };
        self.roles.is_empty() || has_role(target) || is_neutral() || echoes_question()
    }

    /// "From Paris" does not answer "Where to?".
    fn opposes_question(&self) -> bool {
        self.roles.is_only(Roles::START) && roles_in(self.reply.question()).as_places().is_only(Roles::END)
    }

    /// 2 for each word of the field's label, and 1 for each word for its kind of value.
    pub fn naming(&self, target: &Target<'_>) -> u32 {
        naming(self.reply, target, self.stretches[0]) + naming(self.reply, target, self.stretches[1])
    }

    /// Whether a later mention has this field's role, as in "book it for the 5th and return on the 8th".
    pub fn is_claimed(&self, mention: &Mention, target: &Target<'_>) -> bool {
        let claims = |other: &Mention| {
            Self::of(self.reply, other).is_ok_and(|cues| cues.roles.intersects(target.profile.roles))
        };
        self.reply
            .mentions
            .iter()
            .any(|other| other.span.start > mention.span.start && are_alike(mention, other) && claims(other))
    }
}

/// Whether what starts at `start` can only be the new value: "make it 16 to 19", "change it to 16 to 19".
fn follows_new_value_sign(reply: &Reply<'_>, start: usize) -> bool {
    let lead = reply.before(reply.words.skip_back(start, &[From, Link]));
    lead.is_any(&[Becomes, To, For])
}

/// "Arriving in Paris on Friday" is about the place and the day, so only mentions of one sort part cues.
fn are_alike(mention: &Mention, other: &Mention) -> bool {
    (mention.when.is_some() && other.when.is_some())
        || (mention.is_listed() && mention.listed_by() == other.listed_by())
}

/// The words of its clause that belong to a mention. Verbs go with the mention after them, unless each
/// follows its own, as in "周五入住周日退房".
fn stretches(
    reply: &Reply<'_>,
    mention: &Mention,
    previous: Option<&Mention>,
    next: Option<&Mention>,
) -> [Span; 2] {
    let is_joint = |at: &usize| reply.word(*at).is_joint() && reply.mention_at(*at).is_none();
    let opening = (0..mention.span.start).rfind(is_joint).map_or(0, |at| at + 1);
    let closing = (mention.span.end..reply.words.len()).find(is_joint).unwrap_or(reply.words.len());
    let (mut first, mut last) = (mention.span.start, mention.span.end);
    for other in reply
        .mentions
        .iter()
        .filter(|other| other.span.start >= opening && other.span.end <= closing && are_alike(mention, other))
    {
        (first, last) = (first.min(other.span.start), last.max(other.span.end));
    }
    let verbs_follow = verbs_in(reply, Span::new(opening, first)).is_empty()
        && !verbs_in(reply, Span::new(last, closing)).is_empty();
    let start = previous.map_or(opening, |other| other.span.end.max(opening));
    let end = next.map_or(closing, |other| reply.words.skip_back(other.span.start, &[To]).min(closing));
    [
        if verbs_follow && mention.span.start > first {
            Span::default()
        } else {
            Span::new(start, mention.span.start)
        },
        if verbs_follow || mention.span.end == last {
            Span::new(mention.span.end, end)
        } else {
            Span::default()
        },
    ]
}

fn verbs_in(reply: &Reply<'_>, stretch: Span) -> Roles {
    stretch
        .places()
        .filter(|at| reply.mention_at(*at).is_none())
        .map(|at| Roles::of(reply.word(at)))
        .collect()
}

pub fn naming(reply: &Reply<'_>, target: &Target<'_>, stretch: Span) -> u32 {
    let score = |at: usize| match target.profile.is_named_by(&reply.words, at) {
        true => 2,
        false => target.holds(Measures::of(reply.word(at))).into(),
    };
    stretch.places().map(score).sum()
}

/// The name that a number is given as the value of: "my age is 30", "rooms: 2", "人数改成4".
pub fn label_before(reply: &Reply<'_>, start: usize) -> Span {
    let mut end = start;
    while reply.before(end).is_any(&[Neutral, Change, To, Quantity])
        && !reply.before(end).is_any(&[For, With])
    {
        end -= 1;
    }
    let mut first = end;
    while reply.before(first).is_countable() || !Measures::of(reply.before(first)).is_empty() {
        first -= 1;
    }
    Span::new(first, end)
}
