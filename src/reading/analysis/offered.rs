//! Answers to a question that was asked back: "pm", "the first", "yes".

use chrono::Timelike;

use crate::{
    moment::Moment,
    reading::{
        Command,
        reply::Reply,
        text::{Class::*, Run, Word},
    },
};

/// The command that a word or two make of the values on offer.
pub fn answer(reply: &Reply<'_>) -> Option<Command> {
    let (offered, words) = (reply.context.offered, &reply.words);
    let focus = reply.focus().filter(|_| !offered.is_empty()).filter(|focus| !focus.is_boolean())?;
    let is_besides = |is_answer: &dyn Fn(usize) -> bool| {
        (0..words.len()).all(|at| {
            is_answer(at) || words.at(at).is_slight() || words.at(at).is_any(&[Yes, Want, Corrects])
        })
    };
    let is_in = |at: usize, classes| words.at(at).is_any(classes);
    let part_of_day =
        words.iter().find_map(|word: &Word| word.meridiem().or(word.period()).filter(|_| !word.is(Day)));
    let value = match (part_of_day, reply.mentions.as_slice(), offered) {
        (Some(hours), ..) if is_besides(&|at| is_in(at, &[Meridiem, Period])) => {
            let is_then = |value: &&_| {
                Moment::in_value(value)
                    .and_then(|moment| moment.time)
                    .is_some_and(|time| hours.contains(time.hour()))
            };
            let mut then = offered.iter().filter(is_then);
            then.next().filter(|_| then.next().is_none())?
        }
        (_, [mention], _) if mention.position.is_some() && is_besides(&|at| mention.span.contains(at)) => {
            offered.get(mention.position?.index(offered.len())?)?
        }
        _ if words.has(&[No, Not, Bad]) && is_besides(&|at| is_in(at, &[No, Not, Bad, Good, Or])) => {
            return Some(Command::Deny);
        }
        (_, _, [only]) if words.has(&[Yes, Good, Sure]) && is_besides(&|at| is_in(at, &[Good, Sure])) => only,
        (_, _, [only]) if matches!(words.as_slice(), [word] if word.lone() == Some(true)) => only,
        _ => return None,
    };
    Some(Command::Set(focus.id, value.clone()))
}
