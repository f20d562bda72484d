//! What a mention could be to each field, and the narrowing of that to one.

use super::{Placed, Placing, cues::Cues};
use crate::reading::{
    Item, Phase, Veto,
    found::Found,
    measures::{Measures, Roles},
    mentions::{Mention, replaces},
    reply::{Reply, Target},
    text::{Class::*, Run, Strength},
    veto::Fired,
};

/// A reading of a mention as one field's value.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    pub target: &'a Target<'a>,
    /// An offer with no certain value still competes, so that no other field gets the mention by default.
    pub value: Result<Found, Veto>,
    pub sign: Sign,
}

/// What the mention itself shows of the field that it is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// Nothing, so the field must be asked for or named.
    None,
    /// It is a moment or a choice, which may also be a part of any free text.
    Kind,
    /// It says what it counts.
    Unit,
    /// It counts what the field's own label names: "3 guests".
    Label,
    /// It has the field's format.
    Shape,
}

pub struct Offers<'a> {
    offers: Vec<Offer<'a>>,
    /// Whether the fields of earlier steps take part.
    looks_back: bool,
    /// The item of a list whose fields alone take part.
    item: Option<Item>,
}

impl<'a> Offers<'a> {
    pub fn new(looks_back: bool, item: Option<Item>) -> Self {
        Self { offers: Vec::new(), looks_back, item }
    }

    pub fn admits(&self, target: &Target<'_>) -> bool {
        (self.looks_back || !target.is_earlier || target.asked)
            && (self.item.is_none() || target.item == self.item)
    }

    /// Adds an offer, unless the field already has one.
    pub fn add(&mut self, target: &'a Target<'a>, value: Result<Found, Veto>, sign: Sign) {
        if self.admits(target) && !self.offers.iter().any(|offer| offer.target.id == target.id) {
            self.offers.push(Offer { target, value, sign });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.offers.is_empty()
    }

    pub fn all(&self) -> &[Offer<'a>] {
        &self.offers
    }

    /// Gives the mention to the one field that the reply and the question point to, and uses the offers up.
    /// `None` if there were none.
    pub fn settle(
        &mut self,
        mention: &Mention,
        placing: &mut Placing<'a>,
    ) -> Result<Option<&'a Target<'a>>, Fired> {
        if self.is_empty() {
            return Ok(None);
        }
        let (reply, span) = (placing.reply, mention.span);
        let was_awaited = self.offers.iter().any(|offer| placing.awaits(offer.target));
        let cues = Cues::of(reply, mention).map_err(|veto| veto.at(span))?;
        self.narrow(mention, &cues, placing).map_err(|veto| veto.at(span))?;
        let offer @ Offer { target, value, sign } = match std::mem::take(&mut self.offers).as_slice() {
            [] => return Err(Veto::NoField.at(span)),
            [offer] => *offer,
            _ => return Err(Veto::TwoFields.at(span)),
        };
        let found = value.map_err(|veto| veto.at(span).on(target.id))?;
        // Asked when they return, people say "I leave on Friday".
        let overwrites =
            was_awaited && !target.asked && target.held.is_some() && target.holds(Measures::MOMENT);
        if overwrites
            && reply.mentions.len() == 1
            && !reply.has(&[Change, But])
            && reply.corrects < Some(Strength::Likely)
        {
            return Err(Veto::CorrectionOrAnswer.at(span).on(target.id));
        }
        // Whether a list is to be added to or replaced is for a model to say.
        if target.field.multiple && !target.asked && target.held.is_some() {
            return Err(Veto::ListChange.at(span).on(target.id));
        }
        if !may_take(&offer, &cues, reply) {
            placing.vetoes.push(Veto::UnmarkedChange.at(span).on(target.id));
        }
        // A day may come up in any sentence.
        let is_mere_day = mention.when.is_some_and(|when| when.clock.is_none() && when.day.month.is_none());
        let is_tied =
            (sign != Sign::None && !is_mere_day) || cues.naming(target) > 0 || !cues.roles.is_empty();
        placing.values.push(Placed { target, found, span, is_tied });
        Ok(Some(target))
    }

    /// Applies each kind of evidence in turn, the strongest first.
    fn narrow(&mut self, mention: &Mention, cues: &Cues<'_>, placing: &Placing<'_>) -> Result<(), Veto> {
        let reply = placing.reply;
        let repeats = |offer: &Offer<'_>| offer.value.is_ok_and(|value| value.repeats(reply, offer.target));
        self.offers.retain(|offer| cues.admits(offer.target));
        self.prefer(&|offer| replaces(reply, mention, offer.target).into());
        // The open question comes first.
        if self.offers.iter().any(|offer| offer.target.asked) {
            self.offers.retain(|offer| may_take(offer, cues, reply));
        }
        self.prefer(&|offer| offer.target.profile.roles.intersects(cues.roles).into());
        self.prefer(&|offer| cues.naming(offer.target));
        self.offers.retain(|offer| {
            let target = offer.target;
            let speaks_for_itself = match offer.sign {
                Sign::None => false,
                // An earlier step's moment changes only when the visitor says so, or says which it is.
                Sign::Kind if target.is_earlier && target.holds(Measures::MOMENT) => {
                    repeats(offer)
                        || (target.profile.roles.intersects(cues.roles) && !reply.awaits_free_text())
                }
                Sign::Kind => !may_be_free_text(reply, mention),
                Sign::Unit | Sign::Label | Sign::Shape => true,
            };
            speaks_for_itself
                || target.asked
                || reply.is_confirming()
                || reply.may_correct(target)
                || cues.naming(target) > 0
        });
        // The second half of a moment goes where its first did.
        self.prefer(&|offer| placing.of_field(offer.target).any(|placed| placed.span == mention.span).into());
        self.follow_correction(mention, placing)?;
        self.prefer(&|offer| u32::from(offer.target.asked) + u32::from(placing.awaits(offer.target)));
        self.prefer(&|offer| (!cues.is_claimed(mention, offer.target)).into());
        self.prefer(&|offer| ((reply.is_confirming() || reply.is_opening()) && repeats(offer)).into());
        self.prefer(&|offer| (!offer.target.is_earlier).into());
        self.prefer(&|offer| offer.value.map_or(true, |value| value.fits(offer.target)).into());
        self.prefer(&|offer| question_weight(reply, offer.target));
        // A day that comes with a length is the start.
        self.prefer(&|offer| {
            (offer.target.profile.roles.is_only(Roles::START) && mention.when.is_some() && has_length(reply))
                .into()
        });
        Ok(())
    }

    /// "Sorry, I meant 3" changes the last answer that fits, and never fills the next field.
    fn follow_correction(&mut self, mention: &Mention, placing: &Placing<'_>) -> Result<(), Veto> {
        let reply = placing.reply;
        let Some(strength) = reply.corrects else { return Ok(()) };
        let is_answered = |offer: &Offer<'_>| offer.target.answered.is_some() && !placing.has(offer.target);
        let is_next = |offer: &Offer<'_>| offer.target.asked && offer.target.answered.is_none();
        let has_answered = self.offers.iter().any(is_answered);
        let has_next = self.offers.iter().any(is_next);
        // A value after the one that is corrected may well answer the question.
        let is_first = reply.mentions.first().is_some_and(|first| first.span == mention.span);
        let is_bare = self.offers.iter().all(|offer| offer.sign == Sign::None);
        match strength {
            Strength::Possibly if has_answered && has_next => Err(Veto::CorrectionOrAnswer),
            Strength::Certainly if !has_answered && has_next && is_first && is_bare => {
                Err(Veto::CorrectionOrAnswer)
            }
            _ if has_answered => {
                self.offers.retain(is_answered);
                self.prefer(&|offer| offer.value.map_or(true, |value| value.fits(offer.target)).into());
                self.prefer(&|offer| offer.target.answered.unwrap_or_default());
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Keeps the offers with the best score.
    fn prefer(&mut self, score: &dyn Fn(&Offer<'_>) -> u32) {
        if self.offers.len() > 1 {
            let best = self.offers.iter().map(score).max();
            self.offers.retain(|offer| Some(score(offer)) == best);
        }
    }
}

/// Whether a field may take a value while a question is open. An answer that the visitor has given changes
/// only if the reply names its field or is marked as a change. At a free-text question, what would name it may
/// as well be the text.
fn may_take(offer: &Offer<'_>, cues: &Cues<'_>, reply: &Reply<'_>) -> bool {
    let target = offer.target;
    let is_whole = target.held.is_some_and(|held| !target.field.kind.is_half(held));
    let is_given =
        is_whole && target.answered.is_some() && !target.asked && reply.context.phase == Phase::Asking;
    let is_implied =
        offer.sign == Sign::Label || target.profile.roles.intersects(cues.roles) || reply.item.is_some();
    !is_given
        || offer.value.is_ok_and(|value| value.repeats(reply, target))
        || reply.is_marked_as_change()
        || cues.naming(target) > 0
        || (is_implied && !reply.awaits_sentence())
}

/// Where any text could answer the question, a moment or a choice may be a part of it. A name ends before
/// "at 8 pm" or "on Friday".
fn may_be_free_text(reply: &Reply<'_>, mention: &Mention) -> bool {
    let is_moment = mention.has_clock() || reply.words.of(mention.span).has(&[Weekday, Day]);
    let follows_name = reply.focus().is_some_and(|focus| focus.profile.holds_a_name())
        && reply.before(mention.span.start).is_any(&[Link, For]);
    let has_its_name = reply
        .names
        .found
        .iter()
        .any(|name| name.is_sure && reply.focus().is_some_and(|focus| focus.id == name.field));
    reply.awaits_free_text() && !has_its_name && mention.number.is_none() && !(is_moment && follows_name)
}

fn has_length(reply: &Reply<'_>) -> bool {
    reply.mentions.iter().any(|mention| mention.when.is_none() && reply.word(mention.span.end).is(Duration))
}

/// 2 for a field that the question names, and 1 for the one in focus if the question asks one thing.
fn question_weight(reply: &Reply<'_>, target: &Target<'_>) -> u32 {
    if target.asked && reply.question_names(target) {
        return 2;
    }
    let question = reply.question();
    let asks_more = question.has(&[And])
        || question
            .find(&[QuestionMark])
            .is_some_and(|at| question.skip(at, &[QuestionMark]) < question.len());
    (target.in_focus && !target.field.has_enum() && !asks_more).into()
}
