//! A number in its place in the reply, and what it counts.

use super::{
    Placing, bare,
    offers::{Offers, Sign},
    units,
};
use crate::{
    flow::FieldType,
    reading::{
        Veto,
        found::Found,
        mentions::Mention,
        profile::echoes,
        reply::{Reply, Target},
        text::{ArticleUse, Class::*, People, Run, Sense, Senses, Shape, TheUse, Word},
        values::choices::{self, number_in},
    },
};

pub struct Count<'a> {
    pub reply: &'a Reply<'a>,
    pub mention: &'a Mention,
    pub number: f64,
    /// Where the word for what it counts is.
    pub unit: Option<usize>,
}

impl<'a> Count<'a> {
    pub fn of(reply: &'a Reply<'a>, mention: &'a Mention) -> Option<Self> {
        Some(Self { reply, mention, number: mention.number?, unit: find_unit(reply, mention) })
    }

    /// Whether it may be only the article of "a table", or the pronoun of "that one".
    pub fn is_article(&self) -> bool {
        let is_measure = |unit: &Word| unit.is_unit() || unit.is(Person);
        self.mention.is_weak(self.reply) && !self.unit.is_some_and(|at| is_measure(self.reply.word(at)))
    }

    /// Whether it is "my wife and I" or "me and three friends".
    fn counts_companions(&self) -> bool {
        self.reply.words.of(self.mention.span).has(&[Companion])
    }

    /// Whether it may be only an article that would change an answer, or that stands before an unknown word.
    pub fn is_spent_for(&self, target: &Target<'_>, placing: &Placing<'_>) -> bool {
        let next = self.reply.word(self.mention.span.end);
        let is_last = next.shape == Shape::Edge || next.is_any(&[Break, Polite]);
        let counts_it = self.unit.is_some_and(|at| units::counts_by_name(target, self.reply.word(at)));
        let changes = target.held.is_some() && !target.asked && !is_last && !counts_it;
        self.is_article() && (placing.has(target) || changes)
    }

    pub fn offer<'r>(&self, placing: &Placing<'r>, offers: &mut Offers<'r>) -> Result<(), Veto> {
        let (reply, mention) = (self.reply, self.mention);
        let (before, first, next) =
            (reply.before(mention.span.start), reply.word(mention.span.start), reply.word(mention.span.end));
        // "3b" and "007" are codes.
        let suffixed = next.glued && next.shape == Shape::Letters && !next.is_countable();
        let padded = matches!(first.shape, Shape::Digits { count: 3.., value: 1.. })
            && reply.written(mention.span).starts_with('0');
        // "At 7", "le 7" and "7号" count nothing.
        let is_moment = mention.when.is_some()
            && (reply.before(mention.span.end).is(Item) || before.is_any(&[At, OnThe]));
        // "- 4" may be negative or an item of a list, and "还有两个" adds to a number.
        let qualified =
            (mention.span.start == 1 && before.is(Minus)) || (before.is(Also) && !self.is_article());
        let points = before.is_any(&[Shift, Good, Demonstrative])
            || (before.the() == Some(TheUse::Definite) && reply.is_confirming())
            || (before.is_unknown() && reply.before(mention.span.start.saturating_sub(1)).is(The))
            || reply
                .mention_at(mention.span.start.wrapping_sub(1))
                .is_some_and(|other| other.is_listed() || other.when.is_some());
        // "Thanks a million", "mille mercis".
        let is_round = first.is_any(&[Article, Scale]) && reply.words.of(mention.span).has(&[Scale]);
        if is_round && (before.is(Thanks) || next.is(Thanks)) {
            return Err(Veto::NotACount);
        }
        // "Avec un D" spells a name.
        let spells = self.is_article() && next.shape == Shape::Letters && next.end - next.start == 1;
        match self.unit {
            _ if spells => Ok(()),
            _ if suffixed || padded || is_moment || qualified => Ok(()),
            Some(at) if self.counts_companions() => {
                self.offer_count(&as_adults(reply.word(at)), placing, offers)
            }
            Some(at) => self.offer_count(reply.word(at), placing, offers),
            None if self.is_article() && (points || first.article() == Some(ArticleUse::Only)) => Ok(()),
            None => bare::offer(self, placing, offers),
        }
    }

    fn offer_count<'r>(
        &self,
        unit: &Word,
        placing: &Placing<'r>,
        offers: &mut Offers<'r>,
    ) -> Result<(), Veto> {
        let reply = placing.reply;
        // "With two people" may leave the speaker out.
        if unit.person() == Some(People::Anyone) && reply.before(self.mention.span.start).is(With) {
            return Err(Veto::SpeakerLeftOut);
        }
        let only_article = reply.word(self.mention.span.start).article() == Some(ArticleUse::Only);
        let fit = |target: &Target<'_>| {
            let is_spent =
                self.is_spent_for(target, placing) || (self.is_article() && only_article && !target.asked);
            let fit = (target.profile.takes_number && !is_spent && offers.admits(target))
                .then(|| units::fit(reply, target, unit))?;
            // "A few" and "a pair" are not one.
            fit.filter(|(fit, _)| *fit > units::Fit::Kind || !(self.is_article() && unit.is_unknown()))
        };
        let fits: Vec<_> = reply.targets.iter().filter_map(|target| Some((target, fit(target)?))).collect();
        let best = fits.iter().map(|(_, (fit, _))| *fit).max();
        for (target, (fit, factor)) in fits.into_iter().filter(|(_, (fit, _))| Some(*fit) == best) {
            let names_it = fit == units::Fit::Own || (unit.is(Person) && units::counts_people(target));
            offers.add(
                target,
                self.value_for(target, factor),
                if names_it { Sign::Label } else { Sign::Unit },
            );
        }
        // "8 normalement" counts no "normalement". The word stays unknown, so the number is at most asked back.
        let is_known = |at| {
            echoes(reply.question(), &reply.words, at)
                || reply.targets.iter().any(|target| {
                    echoes(&target.profile.description, &reply.words, at)
                        || echoes(&target.profile.label, &reply.words, at)
                })
        };
        let is_aside =
            best.is_none() && unit.is_unknown() && !self.is_article() && !self.unit.is_some_and(is_known);
        if let Some(focus) =
            reply.focus().filter(|focus| is_aside && focus.profile.takes_number && !placing.has(focus))
        {
            offers.add(focus, self.value_for(focus, 1.0), Sign::None);
        }
        Ok(())
    }

    /// The number, counted as the field's label says: for "salary (k€)", both "45" and "45k" are 45.
    fn in_scale_of(&self, target: &Target<'_>) -> Result<f64, Veto> {
        let Some(scale) = target.profile.scale else { return Ok(self.number) };
        let words = self.reply.words.of(self.mention.span);
        let said = words.iter().filter_map(|word| word.scale().or(word.times()).or(word.magnitude())).max();
        match said >= Some(scale) {
            true => Ok(self.number / f64::from(scale)),
            false if self.number < 1000.0 => Ok(self.number),
            false => Err(Veto::UnclearScale),
        }
    }

    pub fn value_for(&self, target: &Target<'_>, factor: f64) -> Result<Found, Veto> {
        let (number, last) = (self.in_scale_of(target)? * factor, self.mention.span.end - 1);
        if target.field.has_enum() {
            let index =
                choices::only(target.field.choices(), &|choice| number_in(&choice.value) == Some(number));
            return index.map(Found::Choice).ok_or(Veto::NoSuchChoice);
        }
        let sign = self.reply.before(last);
        let is_in_doubt = match self.reply.reader.parsers.decimal_mark {
            // For a whole number, "1.000" is more likely a thousand than one.
            Some(mark) => sign.shape == Shape::Sign(mark) && target.field.kind == FieldType::Integer,
            None => sign.is_sign(b".,"),
        };
        if is_in_doubt && matches!(self.reply.word(last).digits(), Some((_, 3))) {
            Err(Veto::GroupedDigits)
        } else {
            Ok(Found::Number(number))
        }
    }
}

/// A word that stands for adults.
fn as_adults(word: &Word) -> Word {
    static ADULTS: Senses = Senses::only(&Sense::Person(People::Adult));
    Word { senses: &ADULTS, ..word.clone() }
}

/// The word for what a number counts. It may follow a measure word or a choice, or precede as "$" does.
fn find_unit(reply: &Reply<'_>, mention: &Mention) -> Option<usize> {
    if mention.when.is_some() || reply.word(mention.span.start).is(Alone) {
        return Some(mention.span.end - 1).filter(|at| reply.word(*at).is_any(&[Duration, Alone]));
    }
    let is_own_unit = |at: &usize| reply.word(*at).is_currency() || reply.word(*at).is(Companion);
    if let Some(at) = mention.span.places().find(is_own_unit) {
        return Some(at);
    }
    let after = reply.word(mention.span.end);
    let mut at = mention.span.end + usize::from(after.is(Counter) || (after.glued && after.is_sign(b"-")));
    while let Some(choice) = reply.mention_at(at).filter(|other| other.is_listed()) {
        at = choice.span.end;
    }
    // A measure word such as 位 says what it counts, unless a listed noun says more.
    let counter = after.is(Counter) && after.is_any(&[Person, Noun]);
    let noun = reply.word(at);
    if noun.is_countable()
        && !noun.is(Counter)
        && reply.mention_at(at).is_none()
        && !(counter && noun.is_unknown())
    {
        return Some(at);
    }
    let symbol = mention.span.start.checked_sub(1).filter(|at| reply.word(*at).is_currency());
    if counter { Some(mention.span.end) } else { symbol }
}
