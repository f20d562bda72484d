//! What a text field is given when there is no model to find its value.

use super::{Analysis, candidates::Standing};
use crate::{
    flow::Format,
    reading::{
        Command, FieldId, Veto,
        profile::echoes,
        reply::{Reply, Target},
        text::{
            Class::{self, *},
            Run, Shape, Span, Strength,
        },
        values::shape,
    },
};

/// Words that make a sentence of what should be the name of a person or a place.
const SENTENCE: &[Class] =
    &[Copula, Want, Have, Not, Doubt, If, QuestionWord, Request, Propose, NameLead, Because, But];

/// Some of the user's words, as a field's value. It has yet to pass the rules.
#[derive(Debug, Clone)]
pub struct Fallback {
    pub field: FieldId,
    pub text: String,
    pub span: Span,
    /// Whether it is all of the reply.
    pub is_whole: bool,
}

pub fn find(reply: &Reply<'_>, analysis: &Analysis) -> Option<Fallback> {
    let (target, span) = match reply.focus() {
        _ if reply.is_opening() => return None,
        Some(focus) if focus.field.takes_any_text() => (focus, as_typed(reply, focus, analysis)?),
        _ => labelled(reply, analysis).or_else(|| attempt(reply, analysis))?,
    };
    let is_whole = span == reply.whole();
    let text = if is_whole || !reply.complete {
        reply.text.get(reply.word(span.start).start..)?
    } else {
        reply.written(span)
    };
    Some(Fallback {
        field: target.id,
        text: if is_whole { reply.text } else { text }.to_owned(),
        span,
        is_whole,
    })
}

/// The reply as typed, less its lead-in and other fields' values, unless it is no answer at all.
fn as_typed(reply: &Reply<'_>, focus: &Target<'_>, analysis: &Analysis) -> Option<Span> {
    let is_proper = focus.profile.label.has(&[Proper]);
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
    if is_proper {
        proper_name(reply, focus, span, analysis)
    } else {
        Some(span).filter(|span| span.len() > 0)
    }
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

/// The name of a person or a place, without "it's" or "please". A whole sentence is none.
fn proper_name(reply: &Reply<'_>, target: &Target<'_>, span: Span, analysis: &Analysis) -> Option<Span> {
    let words = &reply.words;
    // Within the reply, a capital sets a word apart: "it's The Swan".
    let stands_out = |at: usize| {
        at > span.start
            && !words.before(at).is(Break)
            && words.at(at).end - words.at(at).start > 1
            && reply.written(Span::word(at)).starts_with(char::is_uppercase)
            && !words.at(at).is(NameLead)
            && !words.at(at).is(Lone)
    };
    let is_lead = |at: usize| {
        let word = words.at(at);
        let is_harmless = word.is_any(&[
            Neutral, Polite, Break, Yes, Sure, Want, Have, Filler, Request, Propose, To, From, NameLead,
            NameWord, Depart, Arrive,
        ]);
        (is_harmless || echoes(&target.profile.label, words, at)) && !stands_out(at)
    };
    let start = span.places().find(|at| !is_lead(*at)).unwrap_or(span.start);
    // "The Swan" and "Will Smith" keep their first word.
    let keeps_first =
        start == span.start + 1 && !words.before(start).is_any(&[NameLead, Polite, Break, Yes, To, From, At]);
    let start = if keeps_first { span.start } else { start };
    let ends_sentence = |at: &usize| {
        words.at(*at).is_sign(b"!;?")
            || (words.at(*at).is_sign(b".") && words.before(*at).end - words.before(*at).start > 3)
    };
    let is_other_value = |at: &usize| {
        analysis.candidates.iter().any(|candidate| candidate.is_tied && candidate.overlaps(Span::word(*at)))
    };
    let end = (start + 1..span.end).find(|at| ends_sentence(at) || is_other_value(at)).unwrap_or(span.end);
    let end = (start..end)
        .rfind(|at| !words.at(*at).is_any(&[Break, Polite, Link, For, And]) || words.at(*at).is_sign(b")"))?
        + 1;
    let name = words.part(start, end);
    let is_sentence =
        name.len() > 1 && name.iter().any(|word| word.is_any(SENTENCE) && word.shape != Shape::Ideographs);
    let is_verdict = name.is_only(&[Yes, No, Not, Doubt, Polite]);
    (!is_sentence && !is_verdict).then_some(Span::new(start, end))
}

/// A free-text field's new value, given with its label: "no, the name is Durand".
fn labelled<'a>(reply: &'a Reply<'a>, analysis: &Analysis) -> Option<(&'a Target<'a>, Span)> {
    let value = |target: &'a Target<'a>| {
        let span = Span::new(after_label(reply, target, 0)?, reply.words.len());
        let is_remark = reply.words.of(span).is_only(&[Neutral, Break, Not, Good, Bad, Content, Yes])
            || reply.has(&[QuestionMark]);
        let span = if target.profile.label.has(&[Proper]) {
            proper_name(reply, target, span, analysis)?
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
            is_one_thing && reply.words.len() <= words.len() + 4 && !words.iter().all(|word| word.is_digits())
        }
        Some(Format::Email) => text.contains('@') || (!text.contains(' ') && text.contains('.')),
        Some(Format::Url) => !text.contains(' ') && text.contains('.'),
        Some(Format::Phone | Format::Iban) => digits >= 3,
        _ => focus.field.is_shaped() && (digits > 0 || !text.contains(' ')),
    };
    let is_valid = focus.field.is_shaped() && shape::conform(focus.field, text).is_some();
    (is_attempt && !is_valid && !focus.field.multiple).then_some((focus, span))
}
