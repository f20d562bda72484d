//! A number in its place in the reply, and what it counts.

use super::{Filled, bare, kinship::kinship, offers::Offers};
use crate::{
    flow::FieldType,
    reading::{
        Reason,
        found::Found,
        reply::{Reply, Span, Target},
        text::{Class::*, Shape, Word},
        values::choices::{self, number_in},
    },
};

pub struct Count<'a> {
    pub reply: &'a Reply<'a>,
    pub span: &'a Span,
    pub number: f64,
    /// Where the word for what it counts is.
    pub unit: Option<usize>,
}

impl<'a> Count<'a> {
    pub fn of(reply: &'a Reply<'a>, span: &'a Span) -> Option<Self> {
        Some(Self { reply, span, number: span.number?, unit: find_unit(reply, span) })
    }

    /// Whether it may be only the article of "a table", or the pronoun of "that one".
    pub fn is_article(&self) -> bool {
        let is_measure = |unit: &Word| unit.is_unit() || unit.is(Person);
        self.span.is_weak(self.reply) && !self.unit.is_some_and(|at| is_measure(self.reply.word(at)))
    }

    pub fn offer<'r>(&self, filled: &Filled<'r>, offers: &mut Offers<'r>) -> Result<(), Reason> {
        let (reply, span) = (self.reply, self.span);
        let (before, first, next) = (reply.before(span.start), reply.word(span.start), reply.word(span.end));
        // "3b" and "007" are codes.
        let suffixed = next.glued && next.shape == Shape::Letters && !next.is_countable();
        let padded = matches!(first.shape, Shape::Digits { count: 3.., value: 1.. })
            && reply.written(span.start, span.end).starts_with('0');
        // "At 7", "le 7" and "7号" count nothing.
        let is_moment =
            span.when.is_some() && (reply.before(span.end).is(Item) || before.is_any(&[At, OnThe]));
        // "- 4" may be negative or an item of a list, and "还有两个" adds to a number.
        let qualified = (span.start == 1 && before.is(Minus)) || (before.is(Also) && !self.is_article());
        let points = before.is_any(&[Shift, Good, Points])
            || reply.span_at(span.start.wrapping_sub(1)).is_some_and(|other| other.listed_by.is_some());
        match self.unit {
            _ if suffixed || padded || is_moment || qualified => Ok(()),
            Some(at) => self.offer_count(reply.word(at), filled, offers),
            None if self.is_article() && (points || first.get(Article) == Some(0)) => Ok(()),
            None => bare::offer(self, filled, offers),
        }
    }

    fn offer_count<'r>(
        &self,
        unit: &Word,
        filled: &Filled<'r>,
        offers: &mut Offers<'r>,
    ) -> Result<(), Reason> {
        let reply = filled.reply;
        // "With two people" may leave the speaker out.
        if unit.get(Person) == Some(0) && reply.before(self.span.start).is(With) {
            return Err(Reason::Ambiguous);
        }
        let only_article = reply.word(self.span.start).get(Article) == Some(0);
        let fit = |target: &Target<'_>| {
            let is_spent = self.is_article() && (filled.has(target) || (only_article && !target.asked));
            if target.profile.takes_number && !is_spent { kinship(reply, target, unit) } else { (0, 1.0) }
        };
        let best = reply.targets.iter().fold(1, |best, target| fit(target).0.max(best));
        for target in &reply.targets {
            let (closeness, factor) = fit(target);
            if closeness == best {
                offers.add(target, self.value_for(target, factor), false);
            }
        }
        Ok(())
    }

    pub fn value_for(&self, target: &Target<'_>, factor: f64) -> Result<Found, Reason> {
        let (number, last) = (self.number * factor, self.span.end - 1);
        if target.field.has_enum() {
            let index =
                choices::only(target.field.choices(), &|choice| number_in(&choice.value) == Some(number));
            return index.map(Found::Choice).ok_or(Reason::Ambiguous);
        }
        // For a whole number, "1.000" is more likely a thousand than one.
        let mark = Shape::Sign(self.reply.language().decimal_mark);
        let grouped =
            self.reply.before(last).shape == mark && matches!(self.reply.word(last).digits(), Some((_, 3)));
        if grouped && target.field.kind == FieldType::Integer {
            Err(Reason::Ambiguous)
        } else {
            Ok(Found::Number(number))
        }
    }
}

/// The word for what a number counts. It may follow a measure word or a choice, or precede as "$" does.
fn find_unit(reply: &Reply<'_>, span: &Span) -> Option<usize> {
    if span.when.is_some() || reply.word(span.start).is(Alone) {
        return Some(span.end - 1).filter(|at| reply.word(*at).is_any(&[Duration, Alone]));
    }
    let after = reply.word(span.end);
    let mut at = span.end + usize::from(after.is(Counter) || (after.glued && after.is_sign(b"-")));
    while let Some(choice) = reply.span_at(at).filter(|other| other.listed_by.is_some()) {
        at = choice.end;
    }
    // A measure word such as 位 says what it counts, unless a listed noun says more.
    let counter = after.is(Counter) && after.is_any(&[Person, Noun]);
    let noun = reply.word(at);
    if noun.is_countable()
        && !noun.is(Counter)
        && reply.span_at(at).is_none()
        && !(counter && noun.is_unknown())
    {
        return Some(at);
    }
    let symbol = span.start.checked_sub(1).filter(|at| reply.word(*at).get(Money) == Some(1));
    if counter { Some(span.end) } else { symbol }
}
