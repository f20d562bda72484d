//! Giving each span of a reply to exactly one field.

mod bare;
mod counts;
mod cues;
mod filled;
mod kinship;
mod moments;
mod offers;
mod picks;
mod withdrawal;

pub use filled::Filled;
pub use kinship::counts_by_name;

use self::{counts::Count, offers::Offers};
use super::{
    Reason,
    profile::{DATE, TIME},
    reply::{Reply, Span},
    values::when::{Origin, When},
};

/// No reply with more values is certain, and comparing them all with each other would be slow.
const MOST_SPANS: usize = 32;

/// Fills fields from the spans. It fails if a span has no field, or more than one.
pub fn fill<'a>(reply: &'a Reply<'a>) -> Result<Filled<'a>, Reason> {
    if reply.spans.len() > MOST_SPANS {
        return Err(Reason::Ambiguous);
    }
    let mut filled = Filled::new(reply);
    // Whether "one" or "now" is a value shows best once the others have their fields.
    for weak in [false, true] {
        for span in reply.spans.iter().filter(|span| span.is_weak(reply) == weak) {
            match withdrawal::withdrawn_from(reply, span) {
                Some(start) => filled.ignore(start, span.end),
                None => fill_from(span, &mut filled)?,
            }
        }
    }
    moments::pick_slots(&mut filled)?;
    Ok(filled)
}

fn fill_from(span: &Span, filled: &mut Filled<'_>) -> Result<(), Reason> {
    let reply = filled.reply;
    let mut offers = Offers::default();
    picks::offer(reply, span, &mut offers);
    let count = Count::of(reply, span);
    if let Some(count) = &count {
        count.offer(filled, &mut offers)?;
    }
    let taken = match &span.when {
        Some(when) => fill_moment(span, when, &mut offers, filled)?,
        None => offers.settle(span, filled)?.is_some(),
    };
    if taken {
        filled.take(span.start, span.end);
        if let Some(unit) = count.and_then(|count| count.unit).filter(|at| !reply.word(*at).is_unknown()) {
            filled.take(unit, unit + 1);
        }
    } else if span.when.is_some() {
        filled.pass_over(span.start, span.end);
    } else if count.is_some_and(|count| count.is_article()) {
        filled.ignore(span.start, span.end);
    } else {
        return Err(Reason::Ambiguous);
    }
    Ok(())
}

/// Finds a field for each half of a moment. Says whether it gave a value: "now" need not.
fn fill_moment<'a>(
    span: &Span,
    when: &When,
    offers: &mut Offers<'a>,
    filled: &mut Filled<'a>,
) -> Result<bool, Reason> {
    let (mut taken, mut lost) = (false, false);
    for (half, needed) in [(DATE, needs_field(when, DATE, filled)), (TIME, needs_field(when, TIME, filled))] {
        if needed {
            // The span's other readings compete with its first half, and rule out the second if they win.
            moments::offer(when, half, filled, offers);
            match offers.settle(span, filled)? {
                Some(target) if !target.holds(half) => return Ok(true),
                Some(_) => taken = true,
                // "In two hours" needs no field for its date, but "in a minute" names no day.
                None => lost |= half == TIME || when.origin != Origin::Counted,
            }
        }
    }
    taken |= offers.settle(span, filled)?.is_some();
    // A part of the day that stands alone has gone to the reply's one time of day.
    let lends_period = when.period.is_some() && filled.reply.has_clock();
    let is_whole = when.is_present() || (!lost && (taken || lends_period));
    if is_whole { Ok(taken) } else { Err(Reason::Ambiguous) }
}

fn needs_field(when: &When, half: u32, filled: &Filled<'_>) -> bool {
    match when.origin {
        Origin::Present => {
            filled.reply.targets.iter().any(|target| target.holds(half) && filled.awaits(target))
        }
        // Only a field that holds both halves wants the start's day again.
        Origin::SameDay if half == DATE => filled.reply.wants(DATE | TIME),
        _ if half == DATE => when.has_day(),
        _ => when.clock.is_some(),
    }
}
