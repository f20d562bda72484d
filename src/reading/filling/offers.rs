//! What a span could be to each field, and the narrowing of that to one.

use super::{Filled, cues::Cues};
use crate::reading::{
    Reason,
    found::Found,
    profile::{DATE, TIME},
    reply::{Reply, Span, Target},
    text::{Class::*, Run},
};

/// A reading of a span as one field's value.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    pub target: &'a Target<'a>,
    /// An offer with no certain value still competes, so that no other field gets the span by default.
    pub value: Result<Found, Reason>,
    /// Whether the span itself gives no sign of the field, which must then be asked for or named.
    pub bare: bool,
}

#[derive(Default)]
pub struct Offers<'a>(Vec<Offer<'a>>);

impl<'a> Offers<'a> {
    /// Adds an offer, unless the field already has one.
    #[inline(never)]
    pub fn add(&mut self, target: &'a Target<'a>, value: Result<Found, Reason>, bare: bool) {
        if !self.0.iter().any(|offer| offer.target.index == target.index) {
            self.0.push(Offer { target, value, bare });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn all(&self) -> &[Offer<'a>] {
        &self.0
    }

    /// Gives the span to the one field that the reply and the question point to, and uses the offers up.
    /// `None` if there were none.
    pub fn settle(&mut self, span: &Span, filled: &mut Filled<'a>) -> Result<Option<&'a Target<'a>>, Reason> {
        if self.is_empty() {
            return Ok(None);
        }
        let reply = filled.reply;
        let was_awaited = self.0.iter().any(|offer| filled.awaits(offer.target));
        self.narrow(span, filled)?;
        let Offer { target, value, .. } =
            self.0.pop().filter(|_| self.is_empty()).ok_or(Reason::Ambiguous)?;
        // Asked when they return, people say "I leave on Friday".
        let overwrites = was_awaited && !target.asked && target.known.is_some() && target.holds(DATE | TIME);
        if overwrites && reply.spans.len() == 1 && !reply.has(&[Change, But]) {
            return Err(Reason::Ambiguous);
        }
        filled.put(target, value?)?;
        Ok(Some(target))
    }

    /// Applies each kind of evidence in turn, the strongest first.
    fn narrow(&mut self, span: &Span, filled: &Filled<'_>) -> Result<(), Reason> {
        let reply = filled.reply;
        let cues = Cues::of(reply, span)?;
        // Where any text could answer the question, only a count is clearly meant for another field.
        let guarded = reply.awaits_free_text() && span.number.is_none();
        self.keep(&|offer| cues.admits(offer.target));
        self.prefer(&|offer| (offer.target.profile.roles & cues.roles != 0).into());
        self.prefer(&|offer| cues.naming(offer.target));
        self.keep(&|offer| {
            !(offer.bare || guarded)
                || offer.target.asked
                || reply.is_confirming()
                || cues.naming(offer.target) > 0
        });
        self.prefer(&|offer| u32::from(offer.target.asked) + u32::from(filled.awaits(offer.target)));
        self.prefer(&|offer| (!cues.is_claimed(span, offer.target)).into());
        self.prefer(&|offer| {
            offer.value.is_ok_and(|value| reply.is_confirming() && value.repeats(reply, offer.target)).into()
        });
        self.prefer(&|offer| offer.value.map_or(true, |value| value.fits(offer.target)).into());
        self.prefer(&|offer| question_weight(reply, offer.target));
        Ok(())
    }

    #[inline(never)]
    fn keep(&mut self, wanted: &dyn Fn(&Offer<'_>) -> bool) {
        self.0.retain(wanted);
    }

    /// Keeps the offers with the best score.
    #[inline(never)]
    fn prefer(&mut self, score: &dyn Fn(&Offer<'_>) -> u32) {
        if self.0.len() > 1 {
            let best = self.0.iter().fold(0, |best, offer| score(offer).max(best));
            self.keep(&|offer| score(offer) == best);
        }
    }
}

/// 2 for a field that the question names, and 1 for the one in focus if the question asks one thing.
fn question_weight(reply: &Reply<'_>, target: &Target<'_>) -> u32 {
    if target.asked && reply.question_names(target) {
        return 2;
    }
    let question = reply.question();
    let asks_more = question.has(&[And])
        || question.find(&[Query]).is_some_and(|at| question.skip(at, &[Query]) < question.len());
    (target.in_focus && !target.field.has_enum() && !asks_more).into()
}
