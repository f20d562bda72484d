//! What was recognised in a reply that goes to the model.

use super::Span;
use crate::{
    json::{self, Value},
    moment::Moment,
    reading::{
        Hint, HintKind,
        profile::DATE,
        reply::Reply,
        values::{
            clock::{Dial, time_of},
            when::When,
        },
    },
};

/// More would crowd the prompt.
const MOST_HINTS: usize = 20;

pub fn hints(reply: &Reply<'_>, spans: &[Span<'_>]) -> Vec<Hint> {
    let hint = |span: &Span<'_>| {
        let (kind, value) = match (span.listed.first(), span.when) {
            (Some((target, value)), _) if target.field.choices().is_empty() => {
                (HintKind::Text, value.clone()?)
            }
            (Some((_, value)), _) => (HintKind::Choice, value.clone()?),
            (_, Some(when)) => (HintKind::Moment, moment(reply, &when)?),
            _ => (HintKind::Number, json::number(span.number?)),
        };
        Some(Hint { text: reply.written(span.start, span.end).to_owned(), kind, value })
    };
    spans.iter().filter(|span| !span.is_weak(reply)).filter_map(hint).take(MOST_HINTS).collect()
}

/// The halves of a moment that are certain.
fn moment(reply: &Reply<'_>, when: &When) -> Option<Value> {
    let today = reply.situation.now.date();
    let dated = reply.targets.iter().filter(|target| target.profile.measures & DATE != 0);
    let prefer =
        dated.min_by_key(|target| !target.asked).map(|target| target.field.prefer).unwrap_or_default();
    let seconds = when.clock.and_then(|clock| {
        clock.within(when.period).filter(|_| when.period.is_some() || clock.dial != Dial::Open)
    });
    let moment =
        Moment { date: when.day.resolve(today, today, prefer).ok(), time: seconds.and_then(time_of) };
    (moment != Moment::default()).then(|| moment.text().into())
}
