//! Doubts and questions, which are never settled.

use crate::reading::{
    reply::Reply,
    text::{Class::*, Shape},
};

pub fn is_doubtful(reply: &Reply<'_>) -> bool {
    let (mut asks, mut requests, mut proposes) = (false, false, false);
    for (at, word) in reply.words.iter().enumerate() {
        if !word.is_any(&[Doubt, Or, Inverts, Not, Query, Request, Propose]) || reply.span_at(at).is_some() {
            continue;
        }
        let before = reply.before(at);
        let opens_clause = at == 0 || before.is_any(&[Break, But, Polite, Yes]);
        // "要不要" asks by saying both.
        let both_ways =
            word.is(Not) && before.shape == Shape::Ideographs && before.key == reply.word(at + 1).key;
        let wavers = word.get(Or).is_some_and(|opening| opening == 0 || at > 0);
        if word.is(Doubt) || wavers || (word.is(Inverts) && opens_clause) || both_ways {
            return true;
        }
        asks |= word.is(Query);
        requests |= word.is(Request);
        proposes |= word.is(Propose);
    }
    if proposes {
        reply.spans.is_empty() || reply.spans.iter().any(|span| span.when.is_none() && span.number.is_none())
    } else {
        asks && !requests
    }
}
