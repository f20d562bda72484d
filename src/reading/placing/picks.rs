//! What a mention is as a choice, a shaped text or a place in the list.

use chrono::Datelike;

use super::offers::{Offers, Sign};
use crate::{
    flow::Format,
    reading::{
        Veto,
        found::Found,
        measures::Measures,
        mentions::Mention,
        reply::{Reply, Target},
        text::{Class::*, Run, Shape, Span},
        values::{choices::number_in, position::Position, shape},
    },
};

/// Fewer digits than a telephone number has could be many things.
const TELLING_DIGITS: u32 = 7;

pub fn offer<'a>(reply: &'a Reply<'a>, mention: &Mention, offers: &mut Offers<'a>) {
    let words = reply.words.of(mention.span);
    for (target, found) in mention.listed.iter().filter_map(|(id, found)| Some((reply.target(*id)?, *found)))
    {
        let bare = match words {
            [word] if word.is_numeral() => {
                !matches!(word.shape, Shape::Digits { count: TELLING_DIGITS.., .. })
            }
            [_] if !target.field.has_enum() => true,
            _ => words.is_only(&[Neutral, Filler, Good, Noun, Start, End]),
        };
        // "Nice!" may praise the summary.
        let praises = reply.is_confirming() && words.is_only(&[Good, Bad]) && !reply.has(&[Change, No]);
        let value = match target.field.format {
            _ if praises || names_zone(reply, mention) || describes(reply, mention) => Err(Veto::Remark),
            // A date has enough digits for a telephone number.
            Some(Format::Phone) if mention.when.is_some() => Err(Veto::DateAsPhone),
            Some(Format::Email) if may_start_earlier(reply, mention.span) => Err(Veto::SplitAddress),
            _ => found.ok_or(Veto::SeveralChoices),
        };
        let sign = match (bare, target.field.format) {
            (true, _) => Sign::None,
            (_, Some(_)) => Sign::Shape,
            _ => Sign::Kind,
        };
        offers.add(target, value, sign);
    }
    if let Some(focus) = reply.focus().filter(|_| offers.is_empty())
        && let Some(position) = by_ordinal(reply, mention, focus).or_else(|| by_number(reply, mention, focus))
        && let Some(index) = position.index(focus.field.choices().len())
    {
        offers.add(focus, Ok(Found::Choice(index)), Sign::None);
    }
}

/// The words that belong to a shaped text besides its own: the brackets around an address, and an extension.
pub fn with_trimmings(reply: &Reply<'_>, target: &Target<'_>, span: Span) -> Span {
    let extension =
        shape::extension(&reply.words, span.end).filter(|_| target.field.format == Some(Format::Phone));
    match extension {
        Some(digits) => span.through(Span::word(digits)),
        None if reply.before(span.start).is_sign(b"<") && reply.word(span.end).is_sign(b">") => {
            Span::new(span.start - 1, span.end + 1)
        }
        None => span,
    }
}

/// "j. durand@…" and "le gall@…" are addresses with a stray space.
fn may_start_earlier(reply: &Reply<'_>, address: Span) -> bool {
    let is_dotted = reply.before(address.start).is_sign(b"._-") && reply.before(address.start).glued;
    let at = address.start - usize::from(is_dotted);
    let word = reply.before(at);
    let is_initial = word.end - word.start == 1 && !word.glued;
    let stands_first = !reply.before(at.saturating_sub(1)).is_alphanumeric()
        || reply.before(at.saturating_sub(1)).is(Copula);
    word.shape == Shape::Letters
        && !word.is_any(&[At, To])
        && (is_initial || word.is(Particle) || (word.is_unknown() && stands_first))
}

/// In "Leeds is expensive", the second choice is a remark on the first.
fn describes(reply: &Reply<'_>, mention: &Mention) -> bool {
    let lead = reply.words.skip_back(mention.span.start, &[Copula]);
    lead < mention.span.start && reply.mention_at(lead.wrapping_sub(1)).is_some()
}

/// "3 pm Paris time", "15h heure de Paris".
fn names_zone(reply: &Reply<'_>, mention: &Mention) -> bool {
    let lead = reply.words.skip_back(mention.span.start, &[Of]);
    reply.has_clock()
        && (reply.word(mention.span.end).is(Time)
            || (lead < mention.span.start && reply.before(lead).is(Time)))
}

/// "The second", unless it counts something else, or a label or a day could be meant.
fn by_ordinal(reply: &Reply<'_>, mention: &Mention, focus: &Target<'_>) -> Option<Position> {
    let position = mention.position?;
    let next = reply.word(mention.span.end);
    let counts_other = (next.is_countable() || next.is(Filler))
        && !focus.profile.is_named_by(&reply.words, mention.span.end);
    let confusable = focus.choices(reply).has_ordinals
        || (focus.holds(Measures::DATE) && may_be_day(reply, mention, focus));
    (!counts_other && (position.explicit || !confusable)).then_some(position)
}

/// "The 2nd" is how a day is written. "The second" is one only if a choice falls on it.
fn may_be_day(reply: &Reply<'_>, mention: &Mention, focus: &Target<'_>) -> bool {
    let is_listed =
        |day| focus.slots(reply).iter().any(|slot| slot.date.is_some_and(|date| date.day() == day));
    mention
        .when
        .is_some_and(|when| reply.word(mention.span.start).is_digits() || when.day.day.is_none_or(is_listed))
}

/// "2", "number 2", "le 2"; but "I want 2" is a quantity.
fn by_number(reply: &Reply<'_>, mention: &Mention, focus: &Target<'_>) -> Option<Position> {
    let place = mention.number.filter(|number| *number >= 1.0 && number.floor() == *number)?;
    let marked =
        reply.before(mention.span.start).is_any(&[Item, The]) || reply.word(mention.span.start + 1).is(Item);
    let is_plain = if marked {
        !reply.word(mention.span.end).is_countable()
            && (!reply.word(mention.span.start).is(Article) || reply.word(mention.span.start + 1).is(Item))
    } else {
        reply
            .words
            .iter()
            .all(|word| word.is_numeral() || word.is_punctuation() || word.is_any(&[Polite, And, Item]))
    };
    let is_value = focus.profile.takes_number
        && focus.field.choices().iter().any(|choice| number_in(&choice.value) == Some(place));
    let confusable = focus.choices(reply).has_numbers || focus.holds(Measures::MOMENT);
    (is_plain && !is_value && !confusable).then_some(Position { place: place as i64, explicit: marked })
}
