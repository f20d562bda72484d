//! A reply to a field that keeps any sentence. It is the answer, unless it is, or may be, something else.

use super::{Analysis, Candidate, Standing};
use crate::reading::{
    Command, Veto, faq,
    reply::{Reply, Target},
    text::{Class::*, Run, Strength, Word},
};

/// A longer reply is the answer, whatever it opens with.
const LONGEST_CORRECTION: usize = 14;

/// What a reply does in place of answering the field in focus, or `None` if it is the answer.
pub fn instead(reply: &Reply<'_>, focus: &Target<'_>, analysis: &Analysis) -> Option<Vec<Command>> {
    let words = &reply.words;
    let is_answer = |otherwise: Vec<Command>| {
        Some(vec![Command::AskBack(focus.id, vec![reply.text.into()]), Command::IfDenied(otherwise)])
    };
    if words.has(&[Yes]) && words.is_only(&[Yes, Polite, Break]) {
        return Some(vec![Command::AskWhich(focus.id)]);
    }
    if let Some((entry, is_certain)) = only_question(reply, analysis).filter(|_| focus.field.verbatim) {
        let answer = vec![Command::Question(Some(entry))];
        return if is_certain { Some(answer) } else { is_answer(answer) };
    }
    if focus.field.verbatim && is_short_question(reply) {
        return is_answer(vec![Command::Question(None)]);
    }
    let changed: Vec<&Candidate> =
        analysis.candidates.iter().filter(|candidate| candidate.standing == Standing::Changed).collect();
    let revises = analysis.acts.iter().any(|(command, _)| matches!(command, Command::Revise(_)));
    if analysis.vetoes.is_empty() {
        return analysis.certain().filter(|_| revises || !changed.is_empty());
    }
    let opening = words.part(0, words.len().min(3));
    let is_marked = opening.has(&[Corrects, Change]) || (words.at(0).is(No) && words.len() > 1);
    let is_all_read = analysis.vetoes.iter().all(|fired| fired.veto == Veto::UnmarkedChange);
    let finds_fault = words.has(&[Bad, Change]) && !words.iter().any(Word::is_unknown) && !words.has(&[Noun]);
    let may_correct = match changed.first() {
        Some(_) => is_marked || is_all_read,
        None => {
            focus.answered.is_none()
                && (finds_fault && is_marked || reply.corrects == Some(Strength::Certainly))
        }
    };
    let correction = changed.first().map(|changed| Command::AskBack(changed.field, changed.readings.clone()));
    (may_correct && words.len() <= LONGEST_CORRECTION).then(|| is_answer(correction.into_iter().collect()))?
}

/// Whether a reply is one short sentence that ends in a question mark.
fn is_short_question(reply: &Reply<'_>) -> bool {
    let words = &reply.words;
    let ends_sentence = |word: &Word| word.is(Break) && !word.is_any(&[Link, QuestionMark]);
    words.len() <= LONGEST_CORRECTION
        && words.last().is_some_and(|word| word.is(QuestionMark))
        && !words.iter().any(ends_sentence)
}

/// The entry of the `faq` that all of a reply asks about, and whether it has nothing but that entry's words.
fn only_question(reply: &Reply<'_>, analysis: &Analysis) -> Option<(usize, bool)> {
    let (_, span) = analysis.acts.iter().find(|(command, _)| matches!(command, Command::Question(_)))?;
    let is_all = reply.whole().places().all(|at| span.contains(at) || reply.word(at).is_slight());
    let entry = faq::entry_for(&reply.reader.topics, &reply.words).filter(|_| is_all)?;
    Some((entry, faq::is_only_about(&reply.reader.topics[entry], &reply.words)))
}
