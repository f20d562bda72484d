//! What a text field is given when there is no model to find its value.

use super::{Analysis, candidates::Standing, proper_names};
use crate::{
    flow::{FieldType, Format},
    reading::{
        Command, FieldId, Veto,
        profile::echoes,
        reply::{Reply, Target},
        text::{Class::*, Run, Shape, Span, Strength},
        values::shape,
    },
};

/// Some of the user's words, as a field's value. It has yet to pass the rules.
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
        _ if reply.is_opening() => Vec::new(),
        Some(focus) if focus.field.takes_any_text() => match as_typed(reply, focus, analysis) {
            Some(span) if focus.profile.holds_a_name() => proper_names::find(reply, focus, span, analysis),
            span => span.map(|span| (focus, span)).into_iter().collect(),
        },
        _ => labelled(reply, analysis).or_else(|| attempt(reply, analysis)).into_iter().collect(),
    };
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

/// The reply as typed, less its lead-in and other fields' values, unless it is no answer at all.
fn as_typed(reply: &Reply<'_>, focus: &Target<'_>, analysis: &Analysis) -> Option<Span> {
    let is_proper = focus.profile.holds_a_name();
    let gives_other_value = |clause: &Span| {
        let is_clean =
            analysis.vetoes.iter().all(|fired| !fired.span.overlaps(*clause) || fired.veto == Veto::NoAnswer);
        is_clean && analysis.candidates.iter().any(|candidate| candidate.overlaps(*clause))
    };
    let is_empty = |clause: &Span| reply.words.of(*clause).is_only(&[Break, Polite]) && is_proper;
    let mut own = analysis.clauses.iter().filter(|clause| !gives_other_value(clause) && !is_empty(clause));
    let first = *own.next()?;
    let span = own.next_back().map_or(first, |last| first.through(*last));
    // A description keeps its last full stop.
    let span = if reply.words.part(span.end, reply.words.len()).is_only(&[Break]) && !is_proper {
        Span::new(span.start, reply.words.len())
    } else {
        span
    };
    let start = if span.start == 0 { 0 } else { reply.words.skip(span.start, &[Break, And]) };
    let is_question = analysis.acts.iter().any(|(command, act)| {
        matches!(command, Command::Question(_) | Command::Help | Command::Handoff)
            && act.contains(reply.words.skip(start, &[Polite, Break, Yes]))
    });
    let corrects = reply.corrects >= Some(Strength::Likely)
        && focus.answered.is_none()
        && (reply.corrects == Some(Strength::Certainly)
            || analysis.candidates.iter().any(|candidate| candidate.standing == Standing::Changed));
    if is_question || corrects {
        return None;
    }
    let span = Span::new(after_label(reply, focus, start).unwrap_or(start), span.end);
    Some(span).filter(|span| span.len() > 0)
}

/// Where the value starts after "my name is", "note:" or "change the city to".
fn after_label(reply: &Reply<'_>, target: &Target<'_>, start: usize) -> Option<usize> {
    let is_label = |at: usize| echoes(&target.profile.label, &reply.words, at) && !reply.word(at).is_slight();
    let is_link = |at: usize| reply.word(at).is_any(&[Copula, To, Change]) || reply.word(at).is_sign(b":=");
    let is_lead = |at: &usize| {
        reply.word(*at).is_slight() || reply.word(*at).is_any(&[Yes, No, Change, Corrects, Want, Request])
    };
    let label = (start..reply.words.len()).find(|at| !is_lead(at)).filter(|at| is_label(*at))?;
    let link = (label..reply.words.len()).find(|at| !is_label(*at)).filter(|at| is_link(*at))?;
    (link..reply.words.len()).find(|at| !is_link(*at))
}

/// A free-text field's new value, given with its label: "no, the name is Durand".
fn labelled<'a>(reply: &'a Reply<'a>, analysis: &Analysis) -> Option<(&'a Target<'a>, Span)> {
    let value = |target: &'a Target<'a>| {
        let span = Span::new(after_label(reply, target, 0)?, reply.words.len());
        let is_remark = reply.words.of(span).is_only(&[Neutral, Break, Not, Good, Bad, Content, Yes])
            || reply.has(&[QuestionMark]);
        let span = if target.profile.holds_a_name() {
            proper_names::trimmed(reply, target, span, analysis)?
        } else {
            span
        };
        (!is_remark).then_some((target, span))
    };
    reply
        .targets
        .iter()
        .filter(|target| target.field.takes_any_text() && !target.field.is_hidden_from_model())
        .find_map(value)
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
