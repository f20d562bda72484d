//! Yes, no and negation, clause by clause.

use super::{
    has_only,
    negation::{find_negator, is_plain_negation, negates},
    subject::{Subject, owning_is_asked},
};
use crate::reading::{
    Veto,
    found::Found,
    placing::{Placed, Use},
    profile::echoes,
    reply::{Reply, Target},
    text::{
        ButUse,
        Class::{self, *},
        Run, Span, TheUse, Word,
    },
    veto::Fired,
};

/// What praise may stand among and still be a yes. "Find a good hotel" approves of nothing.
const APPROVING: &[Class] = &[Want, Good, Sure, Content, Activity, Request, No, Bad];

#[derive(Default)]
pub struct Stance<'a> {
    /// What the reply says to the question as a whole, and where.
    pub verdict: Option<(bool, Span)>,
    /// The plainest way in which it says yes.
    pub agreement: Agreement,
    /// Whether it has both a yes and a no.
    pub is_mixed: bool,
    /// The fields that it names with or without a negation.
    pub values: Vec<Placed<'a>>,
    pub uses: Vec<(Span, Use)>,
    pub vetoes: Vec<Fired>,
}

#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    /// "I'm fine", which to an offer may be a no.
    #[default]
    Content,
    /// "Great", "no problem".
    Praise,
    /// "Yes", "correct".
    Plain,
}

/// What one clause comes to.
#[derive(Default)]
struct Weighed<'a> {
    no: bool,
    yes: Option<Agreement>,
    is_negated: bool,
    /// Whether its one word is its yes or no.
    is_lone: bool,
    /// The value that it gives by naming a field.
    value: Option<(Subject<'a>, Found)>,
}

impl<'a> Stance<'a> {
    /// `rest` is the reply's words with its values blanked.
    pub fn of(reply: &'a Reply<'a>, rest: &[Word], clauses: &[Span]) -> Self {
        let mut stance = Self::default();
        let (mut after_negation, mut after_values, mut open_but) = (false, false, None);
        for (index, span) in clauses.iter().copied().enumerate() {
            let clause = rest.of(span);
            open_but = open_but.or(clause.at(0).is(But).then_some(span));
            let follows_value = stance.values.last().is_some_and(|placed| placed.span.end == span.start);
            // In "any day but Friday", it excludes.
            let excludes = clause.at(0).but() == Some(ButUse::Except)
                && !(index == 0
                    || follows_value
                    || rest.before(span.start).is_any(&[Placed, Break, Polite, Yes, No, Good]));
            let weighed = if excludes {
                Err(Veto::Negated)
            } else if is_unavailable(clause) && has_more_than_names(reply, span) {
                Err(Veto::Unavailable)
            } else {
                weigh(reply, clause, after_negation, stance.verdict.is_some())
            };
            let weighed = weighed.unwrap_or_else(|veto| {
                stance.vetoes.push(veto.at(reach(rest, clauses, index)));
                Weighed::default()
            });
            // "Friday? No." takes the value back.
            if weighed.no && after_values {
                let is_replaced = clause.has(&[Placed]) || rest.part(span.end, rest.len()).has(&[Placed]);
                let is_bare = has_only(clause, 0, &[No, Not, Bad, Good, Want, Corrects], &|_| false);
                stance
                    .vetoes
                    .push(if is_bare || is_replaced { Veto::TakenBack } else { Veto::Negated }.at(span));
            }
            for verdict in weighed.no.then_some(false).into_iter().chain(weighed.yes.map(|_| true)) {
                stance.is_mixed |= stance.verdict.is_some_and(|(earlier, _)| earlier != verdict);
                if stance.verdict.is_none_or(|(earlier, _)| earlier != verdict) {
                    stance.verdict = Some((verdict, span));
                }
            }
            stance.agreement = stance.agreement.max(weighed.yes.unwrap_or_default());
            stance.uses.extend(weighed.is_lone.then_some((span, Use::Nothing)));
            after_negation |= weighed.is_negated;
            if clause.has(&[Placed]) || weighed.value.is_some() {
                (open_but, after_values) = (None, true);
            }
            if let Some((subject, found)) = weighed.value {
                let verb = clause.find(&[Add, Remove]).unwrap_or(subject.at);
                stance.uses.extend([verb, subject.at].map(|at| (Span::word(span.start + at), Use::Value)));
                stance.values.push(Placed {
                    target: subject.target,
                    found,
                    span: Span::word(span.start + subject.at),
                    is_tied: false,
                });
            }
        }
        let is_no = stance.verdict.is_some_and(|(verdict, _)| !verdict);
        let wants_change = (reply.is_confirming() && is_no) || (reply.has(&[Change]) && !after_values);
        if let Some(span) = open_but.filter(|_| !wants_change) {
            stance.vetoes.push(Veto::UnfinishedBut.at(span));
        }
        if stance.is_mixed && !reply.is_confirming() {
            let booleans = reply.targets.iter().filter(|target| target.asked && target.is_boolean());
            let fired = Veto::YesAndNo.at(stance.verdict.map_or(reply.whole(), |(_, span)| span));
            stance.vetoes.extend(booleans.map(|target| fired.on(target.id)).chain([fired]));
        }
        if let Some((_, span)) = stance
            .verdict
            .filter(|_| !after_values && reply.has(&[QuestionMark]) && reply.has(&[Request, Propose]))
        {
            stance.vetoes.push(Veto::Question.at(span));
        }
        stance
    }
}

/// How far an unclear negation may reach: back over a "but" with no value of its own, and on over "and".
fn reach(rest: &[Word], clauses: &[Span], index: usize) -> Span {
    let own = clauses.get(index).copied().unwrap_or_default();
    let looks_back = rest.at(own.start).is(But) && !rest.of(own).has(&[Placed]);
    let start = clauses
        .get(index.wrapping_sub(1))
        .filter(|_| looks_back)
        .map_or(own, |previous| previous.through(own));
    let is_one_more = |clause: &&Span| {
        rest.at(clause.start).is(And) && rest.of(**clause).is_only(&[And, Placed, The, Link])
    };
    clauses.iter().skip(index + 1).take_while(is_one_more).fold(start, |reach, clause| reach.through(*clause))
}

fn weigh<'a>(
    reply: &'a Reply<'a>,
    clause: &[Word],
    after_negation: bool,
    has_verdict: bool,
) -> Result<Weighed<'a>, Veto> {
    let subject = Subject::of(reply, clause)?;
    let negator = find_negator(clause, subject.as_ref())?;
    // Once a field has its value, its bare label asks for a change.
    let is_chosen = clause.has(&[With, Want, Add, Yes]);
    let is_revised = |subject: &Subject<'_>| {
        let is_given = reply.is_confirming() || subject.target.is_earlier;
        is_given && negator.is_none() && (!is_chosen || clause.has(&[Change, Bad]))
    };
    let Some(subject) = subject.filter(|subject| !is_revised(subject)) else {
        let Some(at) = negator else { return weigh_verdict(reply, clause, has_verdict) };
        let is_plain = clause.at(at).is(Not) && is_plain_negation(reply, clause, 0, None);
        return if is_plain {
            Ok(Weighed { no: true, is_negated: true, ..Weighed::default() })
        } else {
            Err(Veto::Negated)
        };
    };
    let value = match subject.target {
        target if target.is_boolean() => Found::Truth(negator.is_none()),
        target if target.profile.takes_number && !clause.has(&[Remove]) => Found::Number(0.0),
        _ => Found::Nothing,
    };
    match negator {
        Some(at) if !negates(reply, clause, at, &subject) || !value.fits(subject.target) => {
            return Err(Veto::Negated);
        }
        // "No breakfast and parking" may refuse both.
        None if (!is_chosen && after_negation) || !subject.is_requested(reply, clause) => {
            return Err(Veto::NotAskedFor);
        }
        _ if reply.has(&[Propose]) && !clause.has(&[Remove]) => return Err(Veto::NotAskedFor),
        _ => {}
    }
    let no = clause.find(&[No]).is_some_and(|at| Some(at) != negator);
    Ok(Weighed { no, is_negated: negator.is_some(), value: Some((subject, value)), ..Weighed::default() })
}

/// "I work on Friday" rules a day out, but "I work for Acme" gives a name.
fn has_more_than_names(reply: &Reply<'_>, clause: Span) -> bool {
    reply.mentions.iter().any(|mention| mention.span.overlaps(clause) && mention.name.is_none())
}

/// "Friday is booked", "I'm away on Friday", "too cold for the terrace". By itself, "booked" is what the visitor wants.
fn is_unavailable(clause: &[Word]) -> bool {
    clause.find(&[Placed]).is_some_and(|value| {
        let predicate = clause.skip(value, &[Placed, Neutral]);
        (clause.at(predicate).is(Unavailable) && clause.part(value, predicate).has(&[Copula]))
            || clause.iter().any(|word| word.is(Unavailable) && word.is_unknown())
            || (0..clause.len())
                .any(|at| clause.at(at).is(Excess) && clause.at(clause.skip(at + 1, &[Of])).is_unknown())
    })
}

/// Weighs a clause with no negation and no subject.
fn weigh_verdict<'a>(reply: &Reply<'_>, clause: &[Word], has_verdict: bool) -> Result<Weighed<'a>, Veto> {
    let refusal = clause.find(&[No, Bad]);
    if let Some(value) = clause.find(&[Placed]) {
        let Some(at) = refusal else {
            return Ok(Weighed {
                yes: clause.part(0, value).has(&[Yes]).then_some(Agreement::Plain),
                ..Weighed::default()
            });
        };
        // "No make it Friday" corrects, but "no Friday" may exclude.
        let next = clause.at(at + 1);
        let leads_in = reply.is_confirming()
            || (next.is_any(&[Change, Want, Neutral, Corrects, Polite])
                && !next.is_any(&[Link, Article])
                && next.the() != Some(TheUse::Definite));
        let is_plain = leads_in && !clause.has(&[Bad]) && !clause.part(value, clause.len()).has(&[No]);
        return if is_plain { Ok(Weighed { no: true, ..Weighed::default() }) } else { Err(Veto::Negated) };
    }
    let first = clause.skip(0, &[Polite, Break]);
    if let Some(verdict) =
        clause.at(first).lone().filter(|_| clause.skip(first + 1, &[Polite]) == clause.len())
    {
        return Ok(Weighed {
            no: !verdict,
            yes: verdict.then_some(Agreement::Plain),
            is_lone: true,
            ..Weighed::default()
        });
    }
    let wants = !has_verdict
        && refusal.is_none()
        && reply.focus().is_some_and(|focus| focus.is_boolean() && accepts_offer(reply, clause, focus));
    let is_plain = clause.has(&[Yes]);
    let agrees = is_plain || wants || approves(reply, clause, refusal.is_some());
    if agrees && !is_plain && clause.has(&[Unreal]) {
        return Err(Veto::Wishful);
    }
    let agreement = if clause.has(&[Content]) && !is_plain {
        Agreement::Content
    } else if is_plain || wants || clause.has(&[True, Sure]) {
        Agreement::Plain
    } else {
        Agreement::Praise
    };
    let yes = agrees.then_some(agreement);
    Ok(Weighed { no: refusal.is_some(), yes, ..Weighed::default() })
}

/// "That sounds great". Beside a refusal, "for sure" only stresses it.
fn approves(reply: &Reply<'_>, clause: &[Word], refuses: bool) -> bool {
    let Some(at) = clause.find(if refuses { &[Good, Content] } else { &[Good, Content, Sure] }) else {
        return false;
    };
    let is_in_place = |at| {
        if reply.is_confirming() { clause.at(at).is(Filler) } else { echoes(reply.question(), clause, at) }
    };
    // "Nice try" and "a good table" praise something else.
    !clause.at(at + 1).is_any(&[Noun, Seat, Filler]) && has_only(clause, 0, APPROVING, &is_in_place)
}

/// "I want it", "要", and "I have" where that is the question.
fn accepts_offer(reply: &Reply<'_>, clause: &[Word], focus: &Target<'_>) -> bool {
    let verbs: &[Class] = if owning_is_asked(reply, focus) { &[Want, Have] } else { &[Want] };
    clause.has(verbs) && has_only(clause, 0, verbs, &|_| false)
}
