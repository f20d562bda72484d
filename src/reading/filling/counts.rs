//! What a number is to each field: a count of something, a bare answer, a position, an hour or a day.

use super::{
    Filled, Span, Use,
    cues::label_before,
    moments,
    offers::{Offer, prefer},
    ranges::loose_period,
};
use crate::{
    flow::FieldType,
    json,
    reading::{
        Reason,
        profile::{AGE, DATE, LENGTH, MEASURES, SIZES, TIME, counted_in, mask_of},
        reply::{Reply, Target},
        text::{Class::*, Shape, Word},
        values::{
            choices::{self, number_in},
            clock::{Clock, Dial},
            day::DayParts,
            position::Position,
            when::{DAY, NIGHT, WEEK, When},
        },
    },
};

/// A number in its place in the reply.
pub struct Count<'r, 'a> {
    reply: &'r Reply<'a>,
    spans: &'r [Span<'a>],
    span: &'r Span<'a>,
    number: f64,
    /// Where the word for what it counts is.
    unit: Option<usize>,
}

impl<'r, 'a> Count<'r, 'a> {
    pub fn of(reply: &'r Reply<'a>, spans: &'r [Span<'a>], span: &'r Span<'a>) -> Option<Self> {
        Some(Self { reply, spans, span, number: span.number?, unit: find_unit(reply, spans, span) })
    }

    /// Whether it may be only the article of "a table", or the pronoun of "that one".
    pub fn is_article(&self) -> bool {
        let is_measure = |unit: &Word| unit.is_unit() || unit.is(Person);
        self.span.is_weak(self.reply) && !self.unit.is_some_and(|at| is_measure(self.reply.word(at)))
    }

    /// Accounts for what it counts.
    pub fn mark_unit(&self, filled: &mut Filled<'_>) {
        if let Some(at) = self.unit.filter(|at| !self.reply.word(*at).is_unknown()) {
            filled.mark(at, at + 1, Use::Value);
        }
    }

    pub fn offer(&self, filled: &Filled<'_>, offers: &mut Vec<Offer<'a>>) -> Result<(), Reason> {
        let (reply, span) = (self.reply, self.span);
        let (before, first, next) = (reply.before(span.start), reply.word(span.start), reply.word(span.end));
        // "3b" and "007123" are codes.
        let suffixed =
            next.glued && next.shape == Shape::Letters && !next.is_countable() && span.when.is_none();
        let padded = matches!(first.shape, Shape::Digits { count: 5.., .. })
            && reply.written(span.start, span.end).starts_with('0');
        if suffixed || padded {
            return Ok(());
        }
        self.offer_position(offers);
        if before.is_any(&[At, OnThe]) && span.when.is_some() {
            return Ok(());
        }
        match self.unit {
            Some(at) => self.offer_count(reply.word(at), filled, offers),
            None if first.get(Article) == Some(0) || (self.is_article() && self.is_pronoun()) => Ok(()),
            None => self.offer_bare(filled, offers),
        }
    }

    fn offer_count(
        &self,
        unit: &Word,
        filled: &Filled<'_>,
        offers: &mut Vec<Offer<'a>>,
    ) -> Result<(), Reason> {
        let reply = self.reply;
        // "With two people" may leave the speaker out.
        if unit.get(Person) == Some(0)
            && reply.before(self.span.start).is(With)
            && !reply.word(self.span.start).is(Alone)
        {
            return Err(Reason::Ambiguous);
        }
        let mere_article = reply.word(self.span.start).get(Article) == Some(0);
        let wanted = |target: &&Target<'_>| {
            let filled = filled.value_of(target.index).is_some();
            target.profile.takes_number && !(self.is_article() && (filled || (mere_article && !target.asked)))
        };
        let mut counts: Vec<_> = reply
            .targets
            .iter()
            .filter(wanted)
            .filter(|target| kinship(reply, target, unit).0 > 0)
            .map(|target| self.offer_to(target, kinship(reply, target, unit).1, false))
            .collect();
        prefer(&mut counts, &|offer| kinship(reply, &offer.target, unit).0);
        offers.append(&mut counts);
        Ok(())
    }

    fn offer_bare(&self, filled: &Filled<'_>, offers: &mut Vec<Offer<'a>>) -> Result<(), Reason> {
        let (reply, span) = (self.reply, self.span);
        let before = reply.before(span.start);
        let (first, last) = label_before(reply, span.start);
        let is_named = |target: &Target<'_>| {
            (first..last).any(|at| {
                target.profile.is_named_by(&reply.words, at)
                    || reply.word(at).mask(MEASURES) & target.profile.measures != 0
            })
        };
        let party = before.is(For) && reply.targets.iter().any(counts_people);
        let seated = party && reply.before(span.start.wrapping_sub(1)).is(Seat);
        let counts_choice = self.spans.iter().any(|other| {
            !other.listed.is_empty()
                && other.start > span.start
                && reply.between(span.end, other.start).iter().all(|word| word.is(Counter))
        });
        let rivals = offers.len();
        for target in reply.targets.iter().filter(|target| target.profile.takes_number) {
            let profile = target.profile;
            let possible = match () {
                () if party => counts_people(target),
                // In "room 12", the number is the room's own.
                () if is_named(target) => {
                    last < span.start || target.asked || !before.is(Noun) || return Err(Reason::Ambiguous)
                }
                () if before.is(Aged) => profile.measures & AGE != 0,
                () if counts_choice => {
                    profile.measures == 0
                        && !counts_people(target)
                        && !profile.counted.iter().any(Word::is_unit)
                }
                () if before.is(For) => profile.counted.iter().all(Word::is_unit),
                () => !self.may_be_for_focus(target, filled),
            };
            let spent = self.is_article()
                && (filled.value_of(target.index).is_some() || (counts_choice && !target.asked));
            if possible && !spent {
                offers.push(self.offer_to(target, 1.0, !party && !before.is(Aged)));
            }
        }
        let counted = offers.len() > rivals;
        let named = reply.targets.iter().any(|target| target.profile.takes_number && is_named(target));
        let other_asked = reply.targets.iter().any(|target| target.asked && target.profile.takes_number)
            && !reply.targets.iter().any(|target| target.asked && counts_people(target));
        if party && !seated && other_asked {
            return Err(Reason::Ambiguous);
        }
        let counts = offers.len();
        if !seated && !named && !counts_choice && !reply.word(span.end).is(Counter) {
            self.offer_moment(filled, offers);
        }
        // The question does not decide between "for 7" people and "for 7" o'clock.
        let is_strong = |offer: &Offer<'_>| {
            offer.target.profile.takes_number && (offer.target.asked || !offer.bare || reply.is_confirming())
        };
        let torn = counted
            && !named
            && offers.iter().any(is_strong)
            && (offers.len() > counts
                || offers
                    .iter()
                    .take(rivals)
                    .any(|offer| offer.target.in_focus && !offer.target.field.is_shaped()));
        if torn { Err(Reason::Ambiguous) } else { Ok(()) }
    }

    /// Whether a bare number is more likely meant for the field in focus than for `target`.
    fn may_be_for_focus(&self, target: &Target<'_>, filled: &Filled<'_>) -> bool {
        let reply = self.reply;
        reply.focus().is_some_and(|focus| {
            let answered = filled.value_of(focus.index).is_some()
                || self.spans.iter().any(|other| {
                    other.start != self.span.start && (other.when.is_some() || !other.listed.is_empty())
                });
            let open_ended = focus.field.is_free_text() || focus.field.is_shaped();
            let is_asked = || {
                reply.question_has(&[Quantity])
                    || reply.question_names(target)
                    || mask_of(reply.question(), MEASURES) & target.profile.measures != 0
            };
            !focus.profile.takes_number
                && if open_ended { filled.value_of(focus.index).is_none() } else { !answered && !is_asked() }
        })
    }

    /// "23" for a day or an hour, and "20260309".
    fn offer_moment(&self, filled: &Filled<'_>, offers: &mut Vec<Offer<'a>>) {
        let (reply, span) = (self.reply, self.span);
        let whole = self.number as u32;
        let after_for = reply.before(span.start).is(For);
        if f64::from(whole) != self.number || (after_for && !reply.cursor(0).language.bare_hours) {
            return;
        }
        let start = offers.len();
        let width = reply.word(span.start).digits().map_or(0, |(_, width)| width);
        let clock = if width == 4 && whole % 100 < 60 {
            Clock::new(whole / 100, (whole % 100 * 60) as i32, Dial::Presumed)
        } else {
            Clock::new(whole, 0, Dial::Open)
        };
        if clock.is_some() && !self.spans.iter().any(Span::has_clock) {
            moments::offer(
                reply,
                &When { clock, period: loose_period(reply, self.spans), ..When::default() },
                TIME,
                filled,
                offers,
            );
        }
        let day = match (width, whole) {
            (8, 1900_0000..2200_0000) => Some(DayParts {
                year: Some(whole as i32 / 10_000),
                month: Some(whole / 100 % 100),
                day: Some(whole % 100),
                ..DayParts::default()
            }),
            (1 | 2, 1..=31) if !after_for => Some(DayParts { day: Some(whole), ..DayParts::default() }),
            _ => None,
        };
        if let Some(day) =
            day.filter(|_| !self.spans.iter().any(|other| other.when.is_some_and(|when| when.has_day())))
        {
            let mut days = Vec::new();
            moments::offer(reply, &When { day, ..When::default() }, DATE, filled, &mut days);
            offers.extend(
                days.into_iter()
                    .filter(|offer| offer.target.in_focus && offer.target.field.choices().is_empty()),
            );
        }
        let mut place = 0;
        offers.retain(|offer| {
            place += 1;
            let at_confirmation = reply.is_confirming() && reply.cursor(0).language.bare_hours;
            place <= start || offer.target.in_focus || at_confirmation || (after_for && offer.target.asked)
        });
    }

    /// "2", "number 2", "le 2"; but "I want 2" is a quantity.
    fn offer_position(&self, offers: &mut Vec<Offer<'a>>) {
        let (reply, span) = (self.reply, self.span);
        let Some(focus) = reply.focus().filter(|focus| {
            !focus.profile.choices.has_numbers && focus.profile.measures & (DATE | TIME) == 0
        }) else {
            return;
        };
        let marked = reply.before(span.start).is_any(&[Item, The])
            || reply.word(span.end).is(Item)
            || reply.before(span.end).is(Item);
        let harmless = |word: &Word| {
            word.is_numeral() || word.is_any(&[Polite, Break, And, Item]) || word.is_punctuation()
        };
        let plain = if marked {
            self.unit.is_none() && !reply.word(span.start).is(Article)
        } else {
            reply.words.iter().all(harmless)
        };
        let listed = focus.field.choices();
        let position = Position { place: self.number as i64, explicit: marked };
        let is_value = listed
            .iter()
            .any(|choice| number_in(&choice.value) == Some(self.number) && focus.profile.takes_number);
        if let Some(choice) = position.index(listed.len()).and_then(|index| listed.get(index))
            && plain
            && !is_value
            && position.place as f64 == self.number
            && position.place > 0
            && offers.is_empty()
        {
            offers.push(Offer { target: *focus, value: Ok(choice.value.clone()), bare: true });
        }
    }

    /// "The Lyon one", "that one".
    fn is_pronoun(&self) -> bool {
        let before = self.reply.before(self.span.start);
        before.is_any(&[Shift, Good, Points])
            || self.spans.iter().any(|other| other.end == self.span.start && !other.listed.is_empty())
    }

    fn offer_to(&self, target: &Target<'a>, factor: f64, bare: bool) -> Offer<'a> {
        let (number, listed) = (self.number * factor, target.field.choices());
        // For a whole number, "1.000" is more likely a thousand than one.
        let written = self.reply.written(self.span.start, self.span.end);
        let grouped = self.reply.before(self.span.end).digits().is_some_and(|(_, width)| width == 3)
            && written.contains(self.reply.cursor(0).language.decimal_mark);
        let value = if listed.is_empty() {
            Some(json::number(number)).filter(|_| !(grouped && target.field.kind == FieldType::Integer))
        } else {
            choices::only(listed, &|choice| number_in(&choice.value) == Some(number))
                .and_then(|index| listed.get(index))
                .map(|choice| choice.value.clone())
        };
        Offer { target: *target, value: value.ok_or(Reason::Ambiguous), bare }
    }
}

/// The word for what a number counts. It may follow a measure word or a choice, or precede as "$" does.
fn find_unit(reply: &Reply<'_>, spans: &[Span<'_>], span: &Span<'_>) -> Option<usize> {
    if span.when.is_some() {
        return Some(span.end - 1).filter(|at| reply.word(*at).is(Duration));
    }
    if reply.word(span.start).is(Alone) {
        return Some(span.start);
    }
    let (mut at, mut counter) = (span.end, None);
    loop {
        let word = reply.word(at);
        match spans.iter().find(|other| other.start == at) {
            Some(choice) if !choice.listed.is_empty() => at = choice.end,
            None if word.is(Counter) || (word.is_sign(b"-") && word.glued) => {
                counter = Some(at).filter(|_| word.is_unit() || word.is_any(&[Person, Noun])).or(counter);
                at += 1;
            }
            None if word.is_countable()
                && !counter.is_some_and(|counter| reply.word(counter).is_unit() || word.is_unknown()) =>
            {
                return Some(at);
            }
            _ => break,
        }
    }
    let symbol = reply.before(span.start);
    let prefixed = symbol.get(Money) == Some(1)
        && !spans.iter().any(|other| other.end + 1 == span.start && other.number.is_some());
    counter.or(prefixed.then(|| span.start - 1))
}

fn counts_people(target: &Target<'_>) -> bool {
    target.profile.takes_number && (target.profile.counts(Person, 0) || target.profile.counts(Seat, 1))
}

/// Whether a field's own words say that it is a number of this.
pub fn counts_by_name(target: &Target<'_>, unit: &Word) -> bool {
    let profile = target.profile;
    profile.takes_number
        && (profile.counted.iter().any(|word| word.root == unit.root)
            || unit.get(Person).is_some_and(|sort| profile.counts(Person, sort)))
}

/// How well a field fits what is counted, from 0 for not at all, and what the number must be multiplied by.
fn kinship(reply: &Reply<'_>, target: &Target<'_>, unit: &Word) -> (u32, f64) {
    if counts_by_name(target, unit) {
        return (3, 1.0);
    }
    let profile = target.profile;
    let sole = target.asked
        && reply.targets.iter().filter(|other| other.asked && other.profile.takes_number).count() == 1;
    let asked_for = if sole { counted_in(reply.question()) } else { Vec::new() };
    let own_unit = profile
        .counted
        .iter()
        .find(|word| word.is_unit())
        .or(asked_for.iter().find(|word| word.is_unit() && profile.counted.is_empty()));
    let measures = profile.measures
        | if sole && profile.counted.is_empty() { mask_of(reply.question(), MEASURES) & SIZES } else { 0 };
    let akin = match (unit.get(Duration), own_unit.map(|own| own.get(Duration))) {
        (Some(NIGHT), Some(Some(DAY))) => true,
        (Some(WEEK), Some(Some(DAY | NIGHT))) => return (1, 7.0),
        (Some(3600), Some(Some(60))) => return (1, 60.0),
        (Some(DAY | NIGHT), None) if measures & LENGTH != 0 => true,
        _ if unit.is_unit() => match own_unit {
            Some(own) => own.root == unit.root,
            None => {
                unit.mask(MEASURES) & measures & SIZES & !LENGTH != 0
                    || asked_for.iter().any(|word| word.root == unit.root)
            }
        },
        _ if asked_for.iter().any(|word| word.root == unit.root) => return (2, 1.0),
        _ => {
            let has_children = reply.targets.iter().any(|other| other.profile.counts(Person, 2));
            let heads = matches!(unit.get(Person), Some(0 | 1)) || unit.get(Seat) == Some(1);
            let generic = target.asked && measures == 0 && profile.counted.is_empty() && asked_for.is_empty();
            generic || (heads && (counts_people(target) || (profile.counts(Person, 1) && !has_children)))
        }
    };
    (akin.into(), 1.0)
}
