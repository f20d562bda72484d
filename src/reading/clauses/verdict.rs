//! Giving a yes or a no to the field that was asked for.

use super::stance::{Agreement, Stance};
use crate::reading::{
    Veto,
    found::Found,
    placing::Placed,
    reply::{Reply, Target, last_answered},
    text::{Class::*, Run, Span, Strength, TheUse},
    veto::Fired,
};

/// The value that the reply's yes or no gives, beside its other `values`. With no field for it, it only leads those in.
pub fn answer<'a>(
    reply: &'a Reply<'a>,
    stance: &Stance<'_>,
    values: &[Placed<'_>],
) -> Result<Option<Placed<'a>>, Fired> {
    let Some((verdict, span)) = stance.verdict.filter(|_| !reply.is_confirming()) else { return Ok(None) };
    let found = Found::Truth(verdict);
    let has = |target: &Target<'_>| values.iter().any(|placed| placed.target.id == target.id);
    if values.iter().any(|placed| placed.target.asked && placed.found == found) {
        return Ok(None);
    }
    let booleans = || reply.targets.iter().filter(|target| target.asked && target.is_boolean());
    let any_named = booleans().any(|target| reply.question_names(target));
    let mut meant =
        booleans().filter(|target| if any_named { reply.question_names(target) } else { target.in_focus });
    let awaited = reply.focus().filter(|focus| !has(focus));
    let corrects_held = !verdict && values.iter().any(|placed| reply.may_correct(placed.target));
    let target = match (meant.next(), meant.next()) {
        (None, _) if let Some(last) = corrected_boolean(reply).filter(|_| values.is_empty()) => {
            return Ok(Some(Placed { target: last, found, span, is_tied: false }));
        }
        (None, _) if awaited.is_none() || corrects_held => return Ok(None),
        (Some(target), None) => target,
        // With the field in focus unanswered, the yes may accept a value that the question put forward.
        _ => return Err(Veto::UnclearYes.at(span)),
    };
    let corrects = |placed: &Placed<'_>| !placed.target.asked && (!verdict || placed.target.held.is_some());
    let may_be_for_focus = awaited.is_some_and(|focus| !target.in_focus && reply.question_names(focus));
    let veto = match stance.agreement {
        _ if reply.question().has(&[Mind]) => Veto::MayDecline,
        Agreement::Content if verdict => Veto::MayDecline,
        Agreement::Praise if verdict && asks_for_a_fact(reply) => Veto::GoodNews,
        _ if (values.is_empty() && reply.has(&[Seek])) || may_be_for_focus || values.iter().any(corrects) => {
            Veto::UnclearYes
        }
        _ => return Ok(Some(Placed { target, found, span, is_tied: verdict && says_which(reply, span) })),
    };
    Err(veto.at(span).on(target.id))
}

/// "Is there a problem?" and "were you hurt?" offer nothing that "no problem" or "all fine" could accept.
fn asks_for_a_fact(reply: &Reply<'_>) -> bool {
    let question = reply.question();
    let offers = question.has(&[Want, Add, Request, Propose, Good, Yes, Content, Filler]);
    question.has(&[Bad]) || (!offers && question.has(&[Copula, Have, QuestionVerb]))
}

/// "Yes a laptop" goes on to say which, so the words that follow leave the yes as it is.
fn says_which(reply: &Reply<'_>, clause: Span) -> bool {
    let next = reply.word(clause.start + 1);
    reply.word(clause.start).is(Yes)
        && (next.is(Article) || next.the() == Some(TheUse::Possessive))
        && clause.len() <= 4
}

/// The yes/no field that "I meant no" is about: the last one answered.
fn corrected_boolean<'a>(reply: &'a Reply<'a>) -> Option<&'a Target<'a>> {
    let last = last_answered(&reply.targets)?;
    (reply.corrects >= Some(Strength::Likely) && last.is_boolean() && last.held.is_some()).then_some(last)
}
