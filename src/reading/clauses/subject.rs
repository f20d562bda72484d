//! Fields that get their value by being named: "with breakfast", "no parking", "sans enfant".

use crate::reading::{
    Veto,
    measures::Measures,
    placing::counts_by_name,
    reply::{Reply, Target},
    text::{Class::*, Run, TheUse, Word},
};

/// A yes/no field that a clause names, a count that it says there are none of, or a value that it removes.
pub struct Subject<'a> {
    pub target: &'a Target<'a>,
    /// Where its name starts in the clause.
    pub at: usize,
}

impl<'a> Subject<'a> {
    /// The subject of a clause. Two in one clause could share a negation, or not.
    pub fn of(reply: &'a Reply<'a>, clause: &[Word]) -> Result<Option<Self>, Veto> {
        let named = |target: &'a Target<'a>| {
            let at = if target.is_boolean() {
                naming(target, clause)
            } else {
                absence(target, clause).or_else(|| removal(target, clause))
            };
            Some(Self { target, at: at? })
        };
        let mut subjects: Vec<Self> =
            reply.targets.iter().filter(|target| reply.admits(target)).filter_map(named).collect();
        // The same step may have run before, with the same labels.
        if subjects.iter().any(|subject| !subject.target.is_earlier) {
            subjects.retain(|subject| !subject.target.is_earlier);
        }
        let is_inverted = |subject: &Self| {
            subject.target.is_boolean() && subject.target.profile.label.has(&[No, Not, Without])
        };
        match subjects.pop() {
            Some(subject) if is_inverted(&subject) || !subjects.is_empty() => Err(Veto::NotAskedFor),
            subject => Ok(subject),
        }
    }

    /// Whether a clause with no negation asks for it. "I have insurance", "my insurance is fine" and
    /// "show me the insurance details" do not.
    pub fn is_requested(&self, reply: &Reply<'_>, clause: &[Word]) -> bool {
        let is_owned = clause.has(&[Have]) || clause.before(self.at).the() == Some(TheUse::Possessive);
        let is_topic = clause.has(&[Seek, Change]) && !clause.has(&[With, Placed]);
        let is_about = clause.has(&[Bad]) || clause.at(self.at + 1).is(Activity);
        !is_topic && !is_about && (!is_owned || owning_is_asked(reply, self.target))
    }
}

/// Where a clause has all of a label's telling words: those that no list has, or else all that name something.
fn naming(target: &Target<'_>, clause: &[Word]) -> Option<usize> {
    let label = &target.profile.label;
    let has_unknown = label.iter().any(Word::is_unknown);
    let mut first = None;
    let is_telling =
        |word: &&Word| !word.is_slight() && !word.is_any(&[Want, Have, With, Add, Anyone, QuestionMark]);
    for named in label.iter().filter(is_telling) {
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

/// Where a clause names a value to be removed: "remove the note", and for an optional field, "no note".
fn removal(target: &Target<'_>, clause: &[Word]) -> Option<usize> {
    let is_refused = target.field.may_be_empty()
        && (clause.has(&[Without]) || (clause.has(&[No, Not]) && !clause.has(&[Good, Bad, Change, The])));
    let is_removed = target.held.is_some() && (clause.has(&[Remove]) || is_refused) && !clause.has(&[Placed]);
    let by_kind = || clause.iter().position(|word| target.holds(Measures::of(word)));
    is_removed.then(|| naming(target, clause).or_else(by_kind))?
}

/// Whether the question is if the visitor has something, and not if they want it.
pub fn owning_is_asked(reply: &Reply<'_>, target: &Target<'_>) -> bool {
    target.profile.label.has(&[Have])
        || (target.asked && reply.question().has(&[Have]) && !reply.question().has(&[Want]))
}
