//! Giving each value in a reply to exactly one field.

mod counts;
mod cues;
mod filled;
mod hints;
mod moments;
mod offers;
mod ranges;
mod spans;
mod whole;

pub use counts::counts_by_name;
pub use filled::{Filled, Use};
pub use hints::hints;
pub use spans::{Span, find_spans};
pub use whole::whole_reply;

use self::{counts::Count, offers::Offer};
use super::{
    Reason,
    profile::{DATE, TIME},
    reply::{Reply, Target},
    text::Class::*,
    values::when::{Origin, When},
};

/// Fills fields from the spans. It fails if a span has no field, or more than one.
pub fn fill<'a>(reply: &Reply<'a>, spans: &[Span<'a>]) -> Result<Filled<'a>, Reason> {
    let mut filled = Filled::new(reply.words.len());
    // "One" and "now" are often no values at all, which shows best once the others have their fields.
    for last in [false, true] {
        for (index, span) in spans.iter().enumerate().filter(|(_, span)| span.is_weak(reply) == last) {
            let mut lead = span.start;
            while reply.before(lead).is_any(&[The, At, Link, For]) && !reply.before(lead).is(Break) {
                lead -= 1;
            }
            let withdrawn = reply.before(lead).is(Instead);
            let used = !withdrawn && fill_from(reply, spans, index, &mut filled)?;
            let start = if withdrawn { lead - 1 } else { span.start };
            filled.mark(start, span.end, if used { Use::Value } else { Use::Ignored });
        }
    }
    moments::pick_slots(&mut filled)?;
    Ok(filled)
}

/// Says whether the span gave a value. One that gives none must be harmless.
fn fill_from<'a>(
    reply: &Reply<'a>,
    spans: &[Span<'a>],
    index: usize,
    filled: &mut Filled<'a>,
) -> Result<bool, Reason> {
    let span = spans.get(index).ok_or(Reason::Ambiguous)?;
    let mut offers = offers::listed(reply, spans, span);
    let count = Count::of(reply, spans, span);
    if let Some(count) = &count {
        count.offer(filled, &mut offers)?;
    }
    let take = |offers: Vec<Offer<'a>>, filled: &mut Filled<'a>| -> Result<bool, Reason> {
        let Some(offer) = offers::choose(reply, spans, index, offers, filled)? else { return Ok(false) };
        filled.put(reply, offer.target, offer.value?)?;
        Ok(true)
    };
    let Some(when) = span.when else {
        let used = take(offers, filled)?;
        if let Some(count) = count.as_ref().filter(|_| used) {
            count.mark_unit(filled);
        }
        return if used || count.is_some_and(|count| count.is_article()) {
            Ok(used)
        } else {
            Err(Reason::Ambiguous)
        };
    };
    let (mut used, mut lost) = (false, false);
    for half in halves(reply, &when, filled) {
        // The span's other readings compete with its first half, and rule out the second if they win.
        let mut offers = std::mem::take(&mut offers);
        moments::offer(reply, &when, half, filled, &mut offers);
        let took = take(offers, filled)?;
        if took && filled.last_measures() & (DATE | TIME) == 0 {
            return Ok(true);
        }
        (used, lost) = (used || took, lost || !took);
    }
    match when.origin {
        Origin::Present if !used => Ok(false),
        // A part of the day alone has gone to the reply's time of day.
        Origin::Named if !used && !lost && spans.iter().any(Span::has_clock) => Ok(false),
        Origin::Named | Origin::SameDay if lost => Err(Reason::Ambiguous),
        _ if used => Ok(true),
        _ if !lost && take(offers, filled)? => Ok(true),
        _ => Err(Reason::Ambiguous),
    }
}

/// The halves of a moment that need a field.
fn halves(reply: &Reply<'_>, when: &When, filled: &Filled<'_>) -> Vec<u32> {
    let awaited = |half: u32| {
        let open = |target: &&Target<'_>| {
            target.profile.measures & half != 0 && filled.value_of(target.index).is_none()
        };
        reply.targets.iter().filter(open).any(|target| target.asked)
    };
    let needed = |half: &u32| match (when.origin, *half) {
        (Origin::Present, half) => awaited(half),
        // Only a field that holds both halves wants the start's day again.
        (Origin::SameDay, DATE) => {
            reply.targets.iter().any(|target| target.profile.measures & (DATE | TIME) == DATE | TIME)
        }
        (_, DATE) => when.has_day(),
        _ => when.clock.is_some(),
    };
    [DATE, TIME].into_iter().filter(needed).collect()
}
