//! Making sense of the words that are not values, and so of the whole reply.

mod account;
mod clause;
mod confirmation;
mod doubt;
mod exit;
mod negation;
mod stance;
mod subject;

use self::stance::Stance;
use super::{
    Intent, Phase, Reason, Settled,
    filling::{self, Filled},
    found::Found,
    reply::{Reply, Target},
    text::{
        Class::{Mind, Seek},
        Run,
    },
};

/// What the reply says, if all of it is accounted for.
pub fn settle<'a>(reply: &'a Reply<'a>) -> Result<Settled, Reason> {
    if !reply.complete {
        return Err(Reason::UnknownWords);
    }
    if exit::is_exit(reply) {
        return Ok(Settled { intent: Intent::Exit, ..Settled::default() });
    }
    if doubt::is_doubtful(reply) {
        return Err(Reason::Doubt);
    }
    let mut filled = filling::fill(reply)?;
    let stance = Stance::of(&mut filled)?;
    if let Some(verdict) = stance.verdict.filter(|_| !reply.is_confirming()) {
        apply_verdict(verdict, &stance, &mut filled)?;
    }
    account::check(&filled)?;
    let (intent, revise) = match reply.situation.phase {
        Phase::Confirming => confirmation::conclude(&mut filled, &stance)?,
        _ if !filled.values.is_empty() => (Intent::Answer, None),
        Phase::Opening if account::says_nothing(&filled) => (Intent::Answer, None),
        _ => return Err(Reason::UnknownWords),
    };
    Ok(Settled { intent, values: filled.output(), revise })
}

/// Gives a yes or a no to the field that was asked for. With no such field, it only leads in the values.
fn apply_verdict(verdict: bool, stance: &Stance, filled: &mut Filled<'_>) -> Result<(), Reason> {
    let reply = filled.reply;
    let booleans = || reply.targets.iter().filter(|target| target.asked && target.is_boolean());
    if booleans().any(|target| filled.value_of(target) == Some(Found::Truth(verdict))) {
        return Ok(());
    }
    let any_named = booleans().any(|target| reply.question_names(target));
    let mut meant =
        booleans().filter(|target| if any_named { reply.question_names(target) } else { target.in_focus });
    let awaited = reply.focus().filter(|focus| !filled.has(focus));
    match (meant.next(), meant.next()) {
        // With the field in focus unanswered, the yes may accept a value that the question put forward.
        (None, _) if awaited.is_none() => Ok(()),
        (Some(target), None) => {
            let corrects =
                |(other, _): &(&Target<'_>, Found)| !other.asked && (!verdict || other.known.is_some());
            let may_be_for_focus =
                awaited.is_some_and(|focus| !target.in_focus && reply.question_names(focus));
            if stance.may_decline
                || (filled.values.is_empty() && reply.has(&[Seek]))
                || may_be_for_focus
                || filled.values.iter().any(corrects)
                || reply.question().has(&[Mind])
            {
                return Err(Reason::Ambiguous);
            }
            filled.put(target, Found::Truth(verdict))
        }
        _ => Err(Reason::Ambiguous),
    }
}
