//! Doubts and questions, which are never settled.

use crate::reading::{
    Veto,
    mentions::Mention,
    reply::Reply,
    text::{Class::*, OrUse, Run, Shape, Span, Word},
    veto::Fired,
};

/// `rest` is the reply's words with its values blanked.
pub fn find(reply: &Reply<'_>, rest: &[Word], clauses: &[Span]) -> Vec<Fired> {
    let is_free = |at: &usize| reply.mention_at(*at).is_none() && !rest.at(*at).is(Placed);
    let has = |class| reply.whole().places().filter(is_free).find(|at| reply.word(*at).is(class));
    let proposes = has(Propose);
    // "How about Friday?" puts a value forward, but "how about Leeds?" may only ask about one.
    let is_put_forward = |mention: &Mention| {
        mention.when.is_some()
            || mention.number.is_some()
            || mention.name.is_some()
            || reply.words.of(mention.span).has(&[Weekday, Period])
    };
    let is_proposal = !reply.mentions.is_empty() && reply.mentions.iter().all(is_put_forward);
    // "Have you a table for 4?" and "could I change the day?" ask for something, and not about it.
    let wants_to_know = reply.words.iter().any(|word| word.is(QuestionWord) && !word.is(Have));
    let asks_for_change = has(Change).is_some() && (proposes.is_some() || has(QuestionVerb).is_some());
    let is_request = !wants_to_know && ((has(Have).is_some() && is_proposal) || asks_for_change);
    let marks_ask = proposes.is_none() && has(Request).is_none();
    let mut vetoes = Vec::new();
    for (index, clause) in clauses.iter().enumerate() {
        let with_previous =
            clauses.get(index.wrapping_sub(1)).map_or(*clause, |previous| previous.through(*clause));
        for at in clause.places().filter(is_free) {
            let word = reply.word(at);
            let opens_clause =
                rest.part(clause.start, at).iter().all(|word| word.is_joint() || word.is_any(&[Polite, Yes]));
            // "Leeds, if it has a lift" and "Friday, maybe" are about what came before.
            let looks_back = opens_clause
                && (word.is_any(&[If, Or]) || rest.part(at + 1, clause.end).is_only(&[Neutral, Polite]));
            let reach =
                if looks_back || clause_opens_with_but(rest, *clause) { with_previous } else { *clause };
            if word.is(QuestionWord)
                || (word.is(QuestionVerb) && opens_clause && !rest.at(clause.start).is(And))
                || asks_both_ways(reply, at)
            {
                vetoes.push(Veto::Question.at(*clause));
            } else if word.is_any(&[Doubt, If]) {
                vetoes.push(Veto::Hedged.at(reach));
            } else if word.or().is_some_and(|or| or == OrUse::Always || at > 0) {
                vetoes.push(Veto::Alternatives.at(reach));
            } else if word.is(QuestionMark) && marks_ask {
                vetoes.push(Veto::Question.at(if at == clause.start {
                    Span::new(with_previous.start, at + 1)
                } else {
                    *clause
                }));
            } else if Some(at) == proposes && !is_proposal {
                vetoes.push(Veto::Question.at(*clause));
            }
        }
    }
    vetoes.retain(|fired| !is_request || fired.veto != Veto::Question);
    vetoes
}

fn clause_opens_with_but(rest: &[Word], clause: Span) -> bool {
    rest.at(clause.start).is(But) && !rest.of(clause).has(&[Placed])
}

/// "要不要" asks by saying both.
fn asks_both_ways(reply: &Reply<'_>, at: usize) -> bool {
    let before = reply.before(at);
    reply.word(at).is(Not) && before.shape == Shape::Ideographs && before.key == reply.word(at + 1).key
}
