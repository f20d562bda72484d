//! What was recognised in a reply that goes to the model.

use crate::{
    json::{self, Value},
    moment::Moment,
    reading::{
        Hint, HintKind,
        found::Found,
        profile::DATE,
        reply::{Reply, Span},
        values::{
            clock::{Dial, time_of},
            when::When,
        },
    },
};

/// More would crowd the prompt.
const MOST_HINTS: usize = 20;

pub fn hints(reply: &Reply<'_>) -> Vec<Hint> {
    let mut hints = Vec::new();
    for span in reply.spans.iter().take(MOST_HINTS).filter(|span| !span.is_weak(reply)) {
        if let Some((kind, value)) = meaning(reply, span) {
            hints.push(Hint { text: reply.written(span.start, span.end).to_owned(), kind, value });
        }
    }
    hints
}

fn meaning(reply: &Reply<'_>, span: &Span) -> Option<(HintKind, Value)> {
    if let Some(listed) = reply.listed.iter().find(|listed| listed.start == span.start) {
        let target = reply.targets.get(listed.field)?;
        let kind = if target.field.has_enum() { HintKind::Choice } else { HintKind::Text };
        return Some((kind, listed.value.filter(|found| *found != Found::EveryChoice)?.value(reply, target)));
    }
    match &span.when {
        Some(when) => Some((HintKind::Moment, certain_halves(reply, when)?.text().into())),
        None => Some((HintKind::Number, json::number(span.number?))),
    }
}

fn certain_halves(reply: &Reply<'_>, when: &When) -> Option<Moment> {
    let today = reply.situation.now.date();
    let dated = reply.focus().into_iter().chain(&reply.targets).find(|target| target.holds(DATE));
    let prefer = dated.map(|target| target.field.prefer).unwrap_or_default();
    let clock = when.clock.filter(|clock| when.period.is_some() || clock.dial != Dial::Open);
    let time = clock.and_then(|clock| time_of(clock.within(when.period)?));
    let date = when.day.resolve(today, today, prefer).ok();
    (date.is_some() || time.is_some()).then_some(Moment { date, time })
}
