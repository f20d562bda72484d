//! Fields that get their value by being named: "with breakfast", "no parking", "sans enfant".

use crate::reading::{
    Reason,
    filling::counts_by_name,
    reply::{Reply, Target},
    text::{Class::*, Run, Word},
};

/// A yes/no field that a clause names, or a count that it says there are none of.
pub struct Subject<'a> {
    pub target: &'a Target<'a>,
    /// Where its name starts in the clause.
    pub at: usize,
}

impl<'a> Subject<'a> {
    /// The subject of a clause. Two in one clause could share a negation, or not.
    pub fn of(reply: &'a Reply<'a>, clause: &[Word]) -> Result<Option<Self>, Reason> {
        let mut found = None;
        for target in &reply.targets {
            let Some(at) =
                (if target.is_boolean() { mention(target, clause) } else { absence(target, clause) })
            else {
                continue;
            };
            let is_inverted = target.is_boolean() && target.profile.label.has(&[No, Not, Without]);
            if is_inverted || found.replace(Self { target, at }).is_some() {
                return Err(Reason::Ambiguous);
            }
        }
        Ok(found)
    }

    /// Whether a clause with no negation asks for it. "I have insurance", "my insurance is fine" and
    /// "show me the insurance details" do not.
    pub fn is_requested(&self, reply: &Reply<'_>, clause: &[Word]) -> bool {
        let is_owned = clause.has(&[Have]) || clause.before(self.at).get(The) == Some(1);
        let is_topic = clause.has(&[Seek, Change]) && !clause.has(&[With, Taken]);
        let is_about = clause.has(&[Bad]) || clause.at(self.at + 1).is(Errand);
        !is_topic && !is_about && (!is_owned || owning_is_asked(reply, self.target))
    }
}

/// Where a clause has all of a label's telling words: those that no list has, or else all that name something.
fn mention(target: &Target<'_>, clause: &[Word]) -> Option<usize> {
    let label = &target.profile.label;
    let has_unknown = label.iter().any(Word::is_unknown);
    let mut first = None;
    for named in
        label.iter().filter(|word| !word.is_slight() && !word.is_any(&[Want, Have, With, Add, Query]))
    {
        match clause.iter().position(|word| word.root == named.root) {
            Some(at) => first = Some(first.map_or(at, |first| at.min(first))),
            None if named.is_unknown() || !has_unknown => return None,
            None => {}
        }
    }
    first
}

fn absence(target: &Target<'_>, clause: &[Word]) -> Option<usize> {
    let negator = target.profile.takes_number.then(|| clause.find(&[No, Not, Without]))??;
    let at = clause.skip(negator, &[No, Not, Without, Of, Have, Want, With]);
    (counts_by_name(target, clause.at(at)) && !clause.at(at).is_unit() && !clause.at(at + 1).is(Quantity))
        .then_some(at)
}

/// Whether the question is if the user has something, and not if they want it.
pub fn owning_is_asked(reply: &Reply<'_>, target: &Target<'_>) -> bool {
    target.profile.label.has(&[Have])
        || (target.asked && reply.question().has(&[Have]) && !reply.question().has(&[Want]))
}
