//! Giving each mention of a reply to exactly one field.

mod bare;
mod counts;
mod cues;
mod moments;
mod offers;
mod party;
mod picks;
mod units;

pub use units::{counts_by_name, counts_people};

use self::{counts::Count, offers::Offers};
use super::{
    Phase, Veto,
    found::Found,
    measures::Measures,
    mentions::{Mention, certain_halves, is_range, withdrawn},
    names,
    reply::{Reply, Target},
    text::{Class::*, Run, Shape, Span},
    values::when::{Basis, When},
    veto::Fired,
};
use crate::moment::Moment;

/// No reply with more values is certain, and comparing them all with each other would be slow.
const MOST_MENTIONS: usize = 32;

/// What became of a reply's mentions.
pub struct Placing<'a> {
    pub reply: &'a Reply<'a>,
    /// A field is here once for each choice of a list, each half of a datetime, and each rival value.
    pub values: Vec<Placed<'a>>,
    /// The words that need no further accounting for.
    pub uses: Vec<(Span, Use)>,
    pub vetoes: Vec<Fired>,
}

/// A value with its field.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub target: &'a Target<'a>,
    pub found: Found,
    pub span: Span,
    /// Whether a unit, a label or its own shape ties it to the field, whatever the question was.
    pub is_tied: bool,
}

/// What some words turned out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Value,
    /// They looked like a value and mean nothing, as an article does.
    Nothing,
    /// They are no value, but a negation could be about them: "not now".
    Passed,
}

impl<'a> Placing<'a> {
    pub fn of(reply: &'a Reply<'a>) -> Self {
        let mut placing = Self { reply, values: Vec::new(), uses: Vec::new(), vetoes: Vec::new() };
        if !reply.complete || reply.mentions.len() > MOST_MENTIONS {
            placing.vetoes.push(Veto::TooLong.at(reply.whole()));
            return placing;
        }
        // What "one", "now" or "three nights" is shows best once the others have their fields.
        let waits = |mention: &Mention| {
            mention.is_weak(reply)
                || (reply.word(mention.span.end).is(Duration) && reply.wants(Measures::DATE))
        };
        for mention in &reply.mentions {
            mention.name.into_iter().for_each(|name| placing.place_name(name, mention.span));
        }
        for is_late in [false, true] {
            for mention in reply.mentions.iter().filter(|mention| waits(mention) == is_late) {
                let is_spoken_for = placing.uses.iter().any(|(span, _)| span.contains(mention.span.start));
                match withdrawn(reply, mention) {
                    _ if is_spoken_for => {}
                    Some((start, _)) => placing.uses.push((Span::new(start, mention.span.end), Use::Nothing)),
                    None => placing.place(mention),
                }
            }
        }
        for pair in reply.mentions.windows(2) {
            placing.weigh_neighbours(&pair[0], &pair[1]);
        }
        placing
    }

    pub fn of_field(&self, target: &Target<'_>) -> impl Iterator<Item = &Placed<'a>> {
        let id = target.id;
        self.values.iter().filter(move |placed| placed.target.id == id)
    }

    pub fn has(&self, target: &Target<'_>) -> bool {
        self.of_field(target).next().is_some()
    }

    /// Whether a field is asked for and still has no value.
    pub fn awaits(&self, target: &Target<'_>) -> bool {
        target.asked && !self.has(target)
    }

    /// An earlier step's field is looked at only for a correction, or if none of this step's takes the mention.
    fn place(&mut self, mention: &Mention) {
        let reply = self.reply;
        if self.adds_to_party(mention) {
            return;
        }
        if reply.item.is_none() && stands_for_person(reply, mention) {
            self.uses.push((mention.span, Use::Value));
            return self.vetoes.push(Veto::NoField.at(mention.span));
        }
        let looks_back =
            reply.corrects.is_some() || reply.item.is_some() || reply.context.phase != Phase::Asking;
        let placed_before = self.values.len();
        let mut outcome = self.try_to_place(mention, looks_back);
        let is_unplaced =
            outcome.is_err_and(|fired| fired.field.is_none()) && self.values.len() == placed_before;
        if is_unplaced && !looks_back && reply.targets.iter().any(|target| target.is_earlier) {
            outcome = self.try_to_place(mention, true).or(outcome);
        }
        self.uses.push((mention.span, outcome.unwrap_or(Use::Value)));
        self.vetoes.extend(outcome.err());
    }

    /// The tagger has said which field a name is for.
    fn place_name(&mut self, name: names::Name, span: Span) {
        let reply = self.reply;
        let Some(target) = reply.target(name.field) else { return };
        self.uses.push((span, Use::Value));
        let has_other_part = target.profile.label.has(&[NamePart])
            && reply
                .targets
                .iter()
                .any(|other| other.id != target.id && other.field.is_name() && other.held.is_none());
        let is_alone = reply.names.found.len() == 1 && !reply.has(&[NamePart]);
        if has_other_part && is_alone && reply.written(span).contains(' ') {
            return self.vetoes.push(Veto::WholeName.at(span).on(target.id));
        }
        self.vetoes.extend((!name.is_sure).then(|| Veto::UnsureName.at(span).on(target.id)));
        self.values.push(Placed { target, found: Found::Name(name.start, name.end), span, is_tied: true });
    }

    fn try_to_place(&mut self, mention: &Mention, looks_back: bool) -> Result<Use, Fired> {
        let reply = self.reply;
        let mut offers = Offers::new(looks_back, reply.item);
        picks::offer(reply, mention, &mut offers);
        let count = Count::of(reply, mention);
        if let Some(count) = &count {
            count.offer(self, &mut offers).map_err(|veto| veto.at(mention.span))?;
            moments::offer_length(count, self, &mut offers);
        }
        let is_placed = match &mention.when {
            Some(when) => self.place_moment(mention, when, &mut offers)?,
            None => match offers.settle(mention, self) {
                Err(Fired { veto: Veto::NoField, .. }) => false,
                settled => settled?.is_some(),
            },
        };
        if !is_placed {
            return match count {
                _ if mention.when.is_some() => Ok(Use::Passed),
                Some(count) if count.is_article() => Ok(Use::Nothing),
                _ => Err(Veto::NoField.at(mention.span)),
            };
        }
        let unit = count.and_then(|count| count.unit).filter(|at| !reply.word(*at).is_unknown());
        // The measure word of "四个人" is a part of the value too, so that what follows it touches the value.
        let with_counter = |at: usize| Span::new(at - usize::from(reply.before(at).is(Counter)), at + 1);
        self.uses.extend(unit.map(|at| (with_counter(at), Use::Value)));
        if let Some(&Placed { found: Found::Shaped(span), target, .. }) = self.values.last() {
            self.uses.push((picks::with_trimmings(reply, target, span), Use::Value));
        }
        Ok(Use::Value)
    }

    /// Finds a field for each half of a moment. Says whether it gave a value: "now" need not.
    fn place_moment(
        &mut self,
        mention: &Mention,
        when: &When,
        offers: &mut Offers<'a>,
    ) -> Result<bool, Fired> {
        let reply = self.reply;
        if moments::offer_moved(when, self, offers) {
            return offers.settle(mention, self)?.map(|_| true).ok_or(Veto::UnclearStart.at(mention.span));
        }
        // In "not 20 April, the 27th", the day that is withdrawn completes the other.
        let replaces =
            |other: &&Mention| withdrawn(reply, other).is_some_and(|(_, new)| new.span == mention.span);
        let replaced = reply.mentions.iter().find(replaces).and_then(|old| {
            let (old, halves) = (old.when?, certain_halves(reply, &old.when?)?);
            Some(Moment { date: halves.date.filter(|_| !old.day.is_loose()), ..halves })
        });
        let (mut is_placed, mut is_lost) = (false, false);
        let halves = [Measures::DATE, Measures::TIME].map(|half| (half, self.needs_field(when, half)));
        for (half, _) in halves.into_iter().filter(|(_, is_needed)| *is_needed) {
            // The mention's other readings compete with its first half, and rule out the second if they win.
            moments::offer(when, half, replaced, self, offers);
            match offers.settle(mention, self)? {
                Some(target)
                    if !target.holds(half)
                        || matches!(
                            self.values.last().map(|placed| placed.found),
                            Some(Found::Choice(_))
                        ) =>
                {
                    return Ok(true);
                }
                Some(_) => is_placed = true,
                // "In two hours" needs no field for its date, but "in a minute" names no day.
                None => is_lost |= half == Measures::TIME || when.basis != Basis::Counted,
            }
        }
        is_placed |= offers.settle(mention, self)?.is_some();
        // A part of the day that stands alone has gone to the reply's one time of day.
        let lends_period = when.period.is_some() && reply.has_clock();
        let is_whole = when.is_present() || (!is_lost && (is_placed || lends_period));
        if is_whole { Ok(is_placed) } else { Err(Veto::NoField.at(mention.span)) }
    }

    fn needs_field(&self, when: &When, half: Measures) -> bool {
        match when.basis {
            Basis::Present => {
                self.reply.targets.iter().any(|target| target.holds(half) && self.awaits(target))
            }
            // Only a field that holds both halves wants the start's day again.
            Basis::SameDay | Basis::NextDay if half == Measures::DATE => self.reply.wants(Measures::MOMENT),
            // Where no field holds a day, the "tonight" of "9:15 tonight" only says which 9:15.
            _ if half == Measures::DATE && when.is_hour_of_today(self.reply.context.clock.now) => {
                self.reply.wants(Measures::DATE)
            }
            _ if half == Measures::DATE => when.has_day(),
            _ => when.clock.is_some(),
        }
    }

    /// "一两万" is neither of its numbers, and "Monday to Wednesday" may have Tuesday too.
    fn weigh_neighbours(&mut self, first: &Mention, second: &Mention) {
        let reply = self.reply;
        let both = first.span.through(second.span);
        let is_plain =
            |mention: &Mention| mention.number.is_some() && mention.when.is_none() && !mention.is_listed();
        let (last, next) = (reply.before(first.span.end), reply.word(second.span.start));
        let is_one_run = last.is(Scale)
            || next.is(Scale)
            || (last.shape == Shape::Ideographs && next.shape == Shape::Ideographs);
        let is_counting = reply.words.of(second.span).is_only(&[Number, Scale]) || next.is_digits();
        if first.span.end == second.span.start
            && is_plain(first)
            && is_plain(second)
            && is_one_run
            && is_counting
            && last.is_numeral()
        {
            self.vetoes.push(Veto::Estimate.at(both));
        }
        // In "the 10th, sorry, the 10th of May", the second moment takes the place of the first.
        let field_of = |mention: &Mention| {
            Some(self.values.iter().find(|placed| placed.span == mention.span)?.target.id)
        };
        let is_repair = reply.words.part(first.span.end, second.span.start).has(&[Corrects])
            && first.when.zip(second.when).is_some_and(|(first, second)| first.has_day() == second.has_day())
            && reply
                .words
                .part(first.span.end, second.span.start)
                .is_only(&[Corrects, Polite, Break, Neutral, No]);
        if is_repair && field_of(first) != field_of(second) {
            self.vetoes.push(Veto::OldAndNew.at(both));
        }
        let choice_at = |mention: &Mention| {
            self.values.iter().find_map(|placed| match placed.found {
                Found::Choice(index) if placed.span == mention.span && placed.target.field.multiple => {
                    Some((placed.target, index))
                }
                _ => None,
            })
        };
        if let (Some((target, from)), Some((other, to))) = (choice_at(first), choice_at(second))
            && target.id == other.id
            && is_range(&reply.words, first, second)
        {
            let place = self.values.iter().position(|placed| placed.span == second.span).unwrap_or_default();
            let between = (from + 1..to).map(|index| Placed {
                target,
                found: Found::Choice(index),
                span: both,
                is_tied: true,
            });
            self.values.splice(place..place, between);
            self.vetoes.push(Veto::RangeOfChoices.at(both).on(target.id));
        }
    }
}

/// In "the first is 6 years old", the ordinal is neither a day nor a place in a list of choices.
fn stands_for_person(reply: &Reply<'_>, mention: &Mention) -> bool {
    mention.span.places().any(|at| {
        reply.word(at).is(Ordinal)
            && reply.word(at + 1).is_any(&[Have, Copula, At])
            && reply.word(at + 2).is_numeral()
            && reply.word(at + 3).is(Age)
    })
}
