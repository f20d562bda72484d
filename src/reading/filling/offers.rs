//! What a span could be to each field, and the narrowing of that to one.

use super::{Filled, Span, cues::Cues};
use crate::{
    json::Value,
    reading::{
        Phase, Reason,
        profile::{DATE, TIME},
        reply::{Reply, Target},
        text::{Class::*, Word},
    },
};

/// A reading of a span as one field's value.
pub struct Offer<'a> {
    pub target: Target<'a>,
    /// An offer with no certain value still competes, so that no other field gets the span by default.
    pub value: Result<Value, Reason>,
    /// Whether the span itself gives no sign of the field, which must then be asked for or named.
    pub bare: bool,
}

/// The offers of a span as a choice, a shaped text or a position.
pub fn listed<'a>(reply: &Reply<'a>, spans: &[Span<'a>], span: &Span<'a>) -> Vec<Offer<'a>> {
    let words = reply.between(span.start, span.end);
    let mut offers = Vec::new();
    for (target, value) in &span.listed {
        let bare = if target.field.choices().is_empty() {
            // A short number or a word in capitals could be many things.
            words.len() == 1
                && (!words.iter().all(Word::is_digits) || reply.written(span.start, span.end).len() < 7)
        } else {
            words
                .iter()
                .all(|word| word.is_numeral() || word.is_any(&[Light, Filler, Good, Noun, Start, End]))
        };
        // "Nice!" may praise the summary, and "3 pm Paris time" names a zone.
        let praises = reply.is_confirming()
            && words.iter().all(|word| word.is_any(&[Good, Bad]))
            && !reply.has(&[Change, No]);
        let zone = spans.iter().any(Span::has_clock) && names_zone(reply, span);
        let value = value.clone().filter(|_| !praises && !zone).ok_or(Reason::Ambiguous);
        offers.push(Offer { target: *target, value, bare });
    }
    if let (Some(position), Some(focus)) = (span.position, reply.focus()) {
        let next = reply.word(span.end);
        let counts_other =
            next.is_countable() && !focus.profile.is_named_by(&reply.words, span.end) && !next.is(Item);
        let confusable =
            focus.profile.choices.has_ordinals || (focus.profile.measures & DATE != 0 && span.when.is_some());
        let choice =
            position.index(focus.field.choices().len()).and_then(|index| focus.field.choices().get(index));
        if let Some(choice) =
            choice.filter(|_| !counts_other && (position.explicit || !confusable) && offers.is_empty())
        {
            offers.push(Offer { target: *focus, value: Ok(choice.value.clone()), bare: true });
        }
    }
    offers
}

fn names_zone(reply: &Reply<'_>, span: &Span<'_>) -> bool {
    reply.word(span.end).is(Time)
        || (reply.before(span.start).is(Of) && reply.before(span.start.wrapping_sub(1)).is(Time))
}

/// The one offer that the reply and the question point to. `None` if there was none to choose from.
pub fn choose<'a>(
    reply: &Reply<'a>,
    spans: &[Span<'a>],
    index: usize,
    mut offers: Vec<Offer<'a>>,
    filled: &Filled<'_>,
) -> Result<Option<Offer<'a>>, Reason> {
    if offers.is_empty() {
        return Ok(None);
    }
    let cues = Cues::of(reply, spans, index)?;
    let awaited =
        offers.iter().any(|offer| offer.target.asked && filled.value_of(offer.target.index).is_none());
    let naming = |offer: &Offer<'_>| cues.naming(reply, &offer.target);
    let is_open = |offer: &Offer<'_>| offer.target.asked && filled.value_of(offer.target.index).is_none();
    keep(&mut offers, &|offer| cues.admits(reply, &offer.target));
    prefer(&mut offers, &|offer| u32::from(offer.target.profile.roles & cues.roles != 0));
    prefer(&mut offers, &naming);
    // Beside a question that any text could answer, a value must be more clearly meant for another field.
    let guarded = reply.awaits_free_text();
    keep(&mut offers, &|offer| {
        !(offer.bare || guarded && !spans.get(index).is_some_and(|span| span.number.is_some()))
            || offer.target.asked
            || reply.is_confirming()
            || naming(offer) > 0
    });
    prefer(&mut offers, &|offer| u32::from(offer.target.asked) + u32::from(is_open(offer)));
    prefer(&mut offers, &|offer| {
        offer
            .value
            .as_ref()
            .is_ok_and(|value| reply.is_confirming() && reply.repeats(&offer.target, value))
            .into()
    });
    prefer(&mut offers, &|offer| {
        offer.value.as_ref().map_or(true, |value| reply.fits(&offer.target, value)).into()
    });
    prefer(&mut offers, &|offer| (offer.target.asked && reply.question_names(&offer.target)).into());
    if offers.len() > 1
        && asks_one_thing(reply)
        && offers
            .iter()
            .all(|offer| offer.target.field.choices().is_empty() && !reply.question_names(&offer.target))
    {
        prefer(&mut offers, &|offer| offer.target.in_focus.into());
    }
    let offer = offers.pop().filter(|_| offers.is_empty()).ok_or(Reason::Ambiguous)?;
    // Asked when they return, people say "I leave on Friday".
    let overwrites = awaited
        && !offer.target.asked
        && reply.known(&offer.target).is_some()
        && offer.target.profile.measures & (DATE | TIME) != 0;
    let alone = spans.iter().filter(|span| span.when.is_some()).count() == 1;
    if overwrites && alone && !reply.has(&[Change, But]) { Err(Reason::Ambiguous) } else { Ok(Some(offer)) }
}

fn asks_one_thing(reply: &Reply<'_>) -> bool {
    reply.situation.phase == Phase::Asking
        && reply.question().iter().filter(|word| word.is_any(&[And, Query]) && !word.is(Light)).count() < 2
        && !reply.question_has(&[And])
}

fn keep(offers: &mut Vec<Offer<'_>>, wanted: &dyn Fn(&Offer<'_>) -> bool) {
    offers.retain(wanted);
}

/// Keeps the offers with the best score.
pub fn prefer(offers: &mut Vec<Offer<'_>>, score: &dyn Fn(&Offer<'_>) -> u32) {
    if offers.len() > 1 {
        let best = offers.iter().map(score).max();
        keep(offers, &|offer| Some(score(offer)) == best);
    }
}
