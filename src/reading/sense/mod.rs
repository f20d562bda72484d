//! Making sense of the words that are not values, and so of the whole reply.

mod account;
mod clause;
mod confirmation;
mod exit;
mod stance;

use self::stance::Stance;
use super::{
    Intent, Phase, Reason, Settled,
    filling::{self, Filled, Span},
    reply::{Reply, Target},
    text::Class::*,
};
use crate::flow::FieldType;

/// What the reply says, if all of it is accounted for.
pub fn settle<'a>(reply: &Reply<'a>, spans: &[Span<'a>]) -> Result<Settled, Reason> {
    if !reply.complete {
        return Err(Reason::UnknownWords);
    }
    if exit::is_exit(reply, spans) {
        return Ok(Settled { intent: Intent::Exit, ..Settled::default() });
    }
    account::rule_out_doubt(reply, spans)?;
    let mut filled = filling::fill(reply, spans)?;
    let stance = Stance::of(reply, &mut filled)?;
    if reply.is_confirming() {
        account::check(reply, &filled)?;
        return confirmation::conclude(reply, filled, &stance);
    }
    apply_verdict(reply, &stance, &mut filled)?;
    account::check(reply, &filled)?;
    let greets = reply.situation.phase == Phase::Opening && account::says_nothing(reply);
    if filled.values.is_empty() && !greets {
        return Err(Reason::UnknownWords);
    }
    Ok(answer(filled))
}

fn answer(filled: Filled<'_>) -> Settled {
    Settled {
        values: filled.values.into_iter().map(|(target, value)| (target.index, value)).collect(),
        ..Settled::default()
    }
}

/// Gives a yes or a no to the field that was asked for. With no such field, it only leads in the values.
fn apply_verdict<'a>(reply: &Reply<'a>, stance: &Stance, filled: &mut Filled<'a>) -> Result<(), Reason> {
    let Some(verdict) = stance.verdict else { return Ok(()) };
    let mut booleans: Vec<&Target<'a>> = reply
        .targets
        .iter()
        .filter(|target| target.asked && target.field.kind == FieldType::Boolean)
        .collect();
    let focus_answered = reply.focus().is_none_or(|focus| filled.value_of(focus.index).is_some());
    if booleans.iter().any(|target| filled.value_of(target.index).is_some_and(|value| *value == verdict)) {
        return Ok(());
    }
    if booleans.iter().any(|target| reply.question_names(target)) {
        booleans.retain(|target| reply.question_names(target));
    } else {
        booleans.retain(|target| target.in_focus);
    }
    match booleans.as_slice() {
        // Otherwise the yes may accept a value that the question put forward.
        [] if focus_answered => Ok(()),
        [target] => {
            let corrects = filled
                .values
                .iter()
                .any(|(other, _)| !other.asked && (!verdict || reply.known(other).is_some()));
            if corrects
                || stance.may_decline
                || reply.question_has(&[Mind])
                || (!target.in_focus
                    && !focus_answered
                    && filled.values.is_empty()
                    && reply.focus().is_some_and(|focus| reply.question_names(focus)))
            {
                return Err(Reason::Ambiguous);
            }
            filled.put(reply, **target, verdict.into())
        }
        _ => Err(Reason::Ambiguous),
    }
}
