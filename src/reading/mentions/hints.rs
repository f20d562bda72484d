//! What was recognised in a reply that goes to the model.

use super::Mention;
use crate::{
    json::{self, Value},
    moment::Moment,
    reading::{
        Hint, HintKind,
        measures::Measures,
        reply::Reply,
        values::{
            clock::{Certainty, time_of},
            when::{Basis, When},
        },
    },
};

/// More would crowd the prompt.
const MOST_HINTS: usize = 20;

pub fn hints(reply: &Reply<'_>) -> Vec<Hint> {
    let mut hints = Vec::new();
    for mention in reply.mentions.iter().take(MOST_HINTS).filter(|mention| !mention.is_weak(reply)) {
        if let Some((kind, value)) = meaning(reply, mention) {
            hints.push(Hint { text: reply.written(mention.span).to_owned(), kind, value });
        }
    }
    hints
}

fn meaning(reply: &Reply<'_>, mention: &Mention) -> Option<(HintKind, Value)> {
    if let Some((field, found)) = mention.listed.first() {
        let target = reply.target(*field)?;
        let kind = if target.field.has_enum() { HintKind::Choice } else { HintKind::Text };
        return Some((kind, Some((*found)?.value(reply, target)).filter(|value| !value.is_null())?));
    }
    match &mention.when {
        Some(when) => Some((HintKind::Moment, certain_halves(reply, when)?.text().into())),
        None => Some((HintKind::Number, json::number(mention.number?))),
    }
}

/// The halves of a moment that are certain, whichever field it is for.
pub fn certain_halves(reply: &Reply<'_>, when: &When) -> Option<Moment> {
    let is_held =
        || reply.targets.iter().any(|target| target.holds(Measures::MOMENT) && target.held.is_some());
    if when.basis == Basis::Moved
        || (when.moves.is_some() && is_held())
        || when.crosses_clock_change(reply.context.clock)
    {
        return None;
    }
    let today = reply.context.clock.now.date();
    let dated = reply.focus().into_iter().chain(&reply.targets).find(|target| target.holds(Measures::DATE));
    let prefer = dated.map(|target| target.field.prefer).unwrap_or_default();
    let clock = when.clock.filter(|clock| when.period.is_some() || clock.certainty != Certainty::Open);
    let time = clock.and_then(|clock| time_of(clock.within(when.period)?));
    let date = when.day.resolve(today, today, prefer).ok().filter(|_| when.day.swapped().is_none());
    (date.is_some() || time.is_some()).then_some(Moment { date, time })
}
