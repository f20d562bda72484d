//! What a span is as a choice, a shaped text or a place in the list.

use super::offers::Offers;
use crate::{
    flow::Format,
    reading::{
        Reason,
        found::Found,
        profile::{DATE, TIME},
        reply::{Reply, Span, Target},
        text::{Class::*, Run, Shape},
        values::{choices::number_in, position::Position},
    },
};

/// Fewer digits than a telephone number has could be many things.
const TELLING_DIGITS: u32 = 7;

pub fn offer<'a>(reply: &'a Reply<'a>, span: &Span, offers: &mut Offers<'a>) {
    let words = reply.words.part(span.start, span.end);
    for listed in reply.listed.iter().filter(|listed| listed.start == span.start) {
        let Some(target) = reply.targets.get(listed.field) else { continue };
        let bare = match words {
            [word] if word.is_numeral() => {
                !matches!(word.shape, Shape::Digits { count: TELLING_DIGITS.., .. })
            }
            [_] if !target.field.has_enum() => true,
            _ => words.is_only(&[Light, Filler, Good, Noun, Start, End]),
        };
        // "Nice!" may praise the summary.
        let praises = reply.is_confirming() && words.is_only(&[Good, Bad]) && !reply.has(&[Change, No]);
        // A date has enough digits for a telephone number.
        let is_date = target.field.format == Some(Format::Phone) && span.when.is_some();
        let value = listed
            .value
            .filter(|_| !praises && !is_date && !names_zone(reply, span) && !describes(reply, span));
        offers.add(target, value.ok_or(Reason::Ambiguous), bare);
    }
    if let Some(focus) = reply.focus().filter(|_| offers.is_empty())
        && let Some(position) = by_ordinal(reply, span, focus).or_else(|| by_number(reply, span, focus))
        && let Some(index) = position.index(focus.field.choices().len())
    {
        offers.add(focus, Ok(Found::Choice(index)), true);
    }
}

/// In "Leeds is expensive", the second choice is a remark on the first.
fn describes(reply: &Reply<'_>, span: &Span) -> bool {
    let lead = reply.words.skip_back(span.start, &[Copula]);
    lead < span.start && reply.span_at(lead.wrapping_sub(1)).is_some()
}

/// "3 pm Paris time", "15h heure de Paris".
fn names_zone(reply: &Reply<'_>, span: &Span) -> bool {
    let lead = reply.words.skip_back(span.start, &[Of]);
    reply.has_clock() && (reply.word(span.end).is(Time) || (lead < span.start && reply.before(lead).is(Time)))
}

/// "The second", unless it counts something else, or a label or a day could be meant.
fn by_ordinal(reply: &Reply<'_>, span: &Span, focus: &Target<'_>) -> Option<Position> {
    let position = span.position?;
    let next = reply.word(span.end);
    let counts_other =
        (next.is_countable() || next.is(Filler)) && !focus.profile.is_named_by(&reply.words, span.end);
    let confusable = focus.profile.choices.has_ordinals || (focus.holds(DATE) && span.when.is_some());
    (!counts_other && (position.explicit || !confusable)).then_some(position)
}

/// "2", "number 2", "le 2"; but "I want 2" is a quantity.
fn by_number(reply: &Reply<'_>, span: &Span, focus: &Target<'_>) -> Option<Position> {
    let place = span.number.filter(|number| *number >= 1.0 && number.floor() == *number)?;
    let marked = reply.before(span.start).is_any(&[Item, The]) || reply.word(span.start + 1).is(Item);
    let is_plain = if marked {
        !reply.word(span.end).is_countable()
            && (!reply.word(span.start).is(Article) || reply.word(span.start + 1).is(Item))
    } else {
        reply
            .words
            .iter()
            .all(|word| word.is_numeral() || word.is_punctuation() || word.is_any(&[Polite, And, Item]))
    };
    let is_value = focus.profile.takes_number
        && focus.field.choices().iter().any(|choice| number_in(&choice.value) == Some(place));
    let confusable = focus.profile.choices.has_numbers || focus.holds(DATE | TIME);
    (is_plain && !is_value && !confusable).then_some(Position { place: place as i64, explicit: marked })
}
