//! What a text field is given when there is no model to find its value.

use super::{Analysis, address};
use crate::{
    flow::{FieldType, Format},
    reading::{
        FieldId, Veto, names,
        profile::{Keeps, echoes},
        reply::{Reply, Target},
        text::{Class::*, Run, Shape, Span},
        values::shape,
    },
};

/// Some of the visitor's words, as a field's value. It has yet to pass the rules.
#[derive(Debug, Clone)]
pub struct Fallback {
    pub field: FieldId,
    pub text: String,
    pub span: Span,
    /// Whether it is all of the reply.
    pub is_whole: bool,
}

pub fn find(reply: &Reply<'_>, analysis: &Analysis) -> Vec<Fallback> {
    let found = match reply.focus() {
        _ if reply.is_opening() => None,
        Some(focus) if focus.field.is_free_text() => {
            in_focus(reply, focus, analysis).map(|span| (focus, span))
        }
        _ => labelled(reply).or_else(|| attempt(reply, analysis)),
    };
    let found = found.or_else(|| unlisted_code(reply, analysis));
    let fallback = |(target, span): (&Target<'_>, Span)| {
        // Only the start of a long reply is cut into words.
        let goes_on = span.end == reply.words.len() && !reply.complete;
        let text = if goes_on {
            reply.text.get(reply.word(span.start).start..).unwrap_or_default()
        } else {
            reply.written(span)
        };
        Fallback { field: target.id, text: text.to_owned(), span, is_whole: span == reply.whole() }
    };
    found.into_iter().map(fallback).collect()
}

/// The words that the free-text field in focus keeps.
fn in_focus(reply: &Reply<'_>, focus: &Target<'_>, analysis: &Analysis) -> Option<Span> {
    match analysis.candidates.iter().find(|candidate| candidate.field == focus.id) {
        // A name that the tagger is unsure of is taken only if it is all of the reply.
        Some(name) => name.spans.first().copied().filter(|span| names::is_all(reply, *span)),
        None => reply.awaits_sentence().then(|| sentence(reply, focus, analysis))?,
    }
}

/// The reply as typed, less its label and the clauses at its ends that only give an address or a code to
/// another field. A question is no answer.
fn sentence(reply: &Reply<'_>, focus: &Target<'_>, analysis: &Analysis) -> Option<Span> {
    let gives_other_value = |clause: &Span| {
        let is_clean = analysis.unread_spans().all(|unread| !unread.overlaps(*clause));
        let is_shaped = |field| reply.target(field).is_some_and(|target| target.field.is_shaped());
        is_clean && analysis.candidates.iter().any(|other| other.overlaps(*clause) && is_shaped(other.field))
    };
    let mut own = analysis.clauses.iter().filter(|clause| !gives_other_value(clause));
    let first = *own.next()?;
    let span = own.next_back().map_or(first, |last| first.through(*last));
    let start = if span.start == 0 { 0 } else { reply.words.skip(span.start, &[Break, And]) };
    let opening = reply.words.skip(start, &[Polite, Break, Yes]);
    let is_request = analysis.acts.iter().any(|(command, act)| command.is_request() && act.contains(opening));
    let lead = if focus.field.format == Some(Format::Address) { address::start(reply, focus) } else { 0 };
    let span = Span::new(after_label(reply, focus, start).unwrap_or(start).max(lead), span.end);
    Some(span).filter(|span| span.len() > 0 && !is_request)
}

/// Where the value starts after "my name is", "note:" or "change the city to".
pub fn after_label(reply: &Reply<'_>, target: &Target<'_>, start: usize) -> Option<usize> {
    let is_label = |at: usize| echoes(&target.profile.label, &reply.words, at) && !reply.word(at).is_slight();
    let is_link = |at: usize| reply.word(at).is_any(&[Copula, To, Change]) || reply.word(at).is_sign(b":=");
    let is_lead = |at: &usize| {
        reply.word(*at).is_slight() || reply.word(*at).is_any(&[Yes, No, Change, Corrects, Want, Request])
    };
    let label = (start..reply.words.len()).find(|at| !is_lead(at)).filter(|at| is_label(*at))?;
    let link = (label..reply.words.len()).find(|at| !is_label(*at)).filter(|at| is_link(*at))?;
    (link..reply.words.len()).find(|at| !is_link(*at))
}

/// A sentence's new value, given with its label: "no, the address is 4 Mill Lane".
fn labelled<'a>(reply: &'a Reply<'a>) -> Option<(&'a Target<'a>, Span)> {
    let value = |target: &'a Target<'a>| {
        let span = Span::new(after_label(reply, target, 0)?, reply.words.len());
        let is_remark = reply.words.of(span).is_only(&[Neutral, Break, Not, Good, Bad, Content, Yes])
            || reply.has(&[QuestionMark]);
        (!is_remark).then_some((target, span))
    };
    let keeps_sentence = |target: &&Target<'_>| {
        matches!(target.profile.keeps, Some(Keeps::Sentence | Keeps::NameOrSentence))
            && !target.field.is_hidden_from_model()
            && reply.admits(target)
    };
    reply.targets.iter().filter(keeps_sentence).find_map(value)
}

/// A code that is written like a field's choices and is none of them, such as A104 among A101 and A102, so
/// that the rule can refuse it.
fn unlisted_code<'a>(reply: &'a Reply<'a>, analysis: &Analysis) -> Option<(&'a Target<'a>, Span)> {
    let pattern = |code: &str| -> Vec<_> {
        code.chars().map(|sign| (sign.is_ascii_digit(), sign.is_ascii_alphabetic())).collect()
    };
    let is_code = |at: &usize| {
        let is_read = reply.mention_at(at + 1).is_some() || reply.has(&[Not, QuestionWord]);
        reply.word(*at).shape == Shape::Letters
            && reply.word(at + 1).is_digits()
            && reply.word(at + 1).glued
            && !is_read
    };
    let span = reply.whole().places().find(is_code).map(|at| Span::new(at, at + 2))?;
    let written = pattern(reply.written(span));
    let lists_such = |target: &&Target<'_>| {
        analysis.candidates.iter().all(|candidate| candidate.field != target.id)
            && !target.field.multiple
            && target.field.choices().iter().any(|choice| pattern(&choice.label) == written)
    };
    Some((reply.targets.iter().find(lists_such)?, span))
}

/// Words that are plainly meant as the value in focus and are not one, so that its rule can say why.
fn attempt<'a>(reply: &'a Reply<'a>, analysis: &Analysis) -> Option<(&'a Target<'a>, Span)> {
    let focus = reply
        .focus()
        .filter(|focus| analysis.candidates.iter().all(|candidate| candidate.field != focus.id))?;
    let is_odd =
        |veto| matches!(veto, Veto::UnknownWords | Veto::NoField | Veto::NoSuchChoice | Veto::NotACount);
    let mut odd = analysis.vetoes.iter().filter(|fired| fired.veto != Veto::NoAnswer);
    let span = odd
        .clone()
        .map(|fired| fired.span)
        .reduce(Span::through)
        .filter(|_| odd.all(|fired| is_odd(fired.veto)))?;
    let (words, text) = (reply.words.of(span), reply.written(span));
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    let is_one_thing =
        !words.iter().any(|word| word.is_slight() && word.shape == Shape::Letters) && words.len() <= 3;
    let is_attempt = match focus.field.format {
        _ if focus.field.has_enum() => {
            is_one_thing && reply.words.len() <= words.len() + 4 && words.iter().any(|word| word.is_unknown())
        }
        _ if focus.field.kind != FieldType::String => {
            let is_unknown = words.iter().all(|word| word.is_unknown() && word.shape == Shape::Letters);
            is_unknown && reply.words.len() == 1
        }
        Some(Format::Email) => text.contains('@') || (!text.contains(' ') && text.contains('.')),
        Some(Format::Url) => !text.contains(' ') && text.contains('.'),
        Some(Format::Phone | Format::Iban) => digits >= 3,
        _ => focus.field.is_shaped() && (digits > 0 || !text.contains(' ')),
    };
    let is_valid = focus.field.is_shaped() && shape::conform(focus.field, text).is_some();
    (is_attempt && !is_valid && !focus.field.multiple).then_some((focus, span))
}
