//! What is only worth asking back: a choice that was misspelt or typed in part.

use super::candidates::{Candidate, MOST_READINGS, Standing};
use crate::{
    json::Value,
    language::fold::fold,
    reading::{
        reply::Reply,
        text::{Class::*, Run, Span, TheUse},
        values::choices::without_note,
    },
};

/// The choices in focus that the reply's one run of unknown words nearly spells, or is a part of.
pub fn find(reply: &Reply<'_>, candidates: &[Candidate], leftovers: &[Span]) -> Option<Candidate> {
    let focus = reply
        .focus()
        .filter(|focus| !focus.field.multiple && candidates.iter().all(|other| other.field != focus.id))?;
    let [span] = leftovers else { return None };
    // The slip may be in any word of the name.
    let is_inside = |at: usize| {
        reply.word(at).is_alphanumeric()
            && !reply.word(at).is_slight()
            && !reply.word(at).is_any(&[Want, Yes])
    };
    let wide = Span::new(
        span.start - usize::from(is_inside(span.start.wrapping_sub(1))),
        span.end + usize::from(is_inside(span.end)),
    );
    let typed = [*span, wide].map(|span| fold(reply.written(span)));
    let is_near = |name: &str| {
        let name = fold(name);
        // Short names differ from each other, and from other words, by a letter anyway.
        let allowed = match name.chars().count() {
            ..5 => 0,
            5..9 => 1,
            _ => 2,
        };
        let is_slip = |typed: &String| {
            typed.len().abs_diff(name.len()) <= 2 * allowed && strsim::osa_distance(typed, &name) <= allowed
        };
        let is_part = typed[0].len() > 3
            && if name.is_ascii() {
                name.split(' ').any(|word| word == typed[0])
            } else {
                name.contains(&typed[0])
            };
        !reply.words.of(*span).iter().any(|word| word.is_digits())
            && (is_part || (allowed > 0 && typed.iter().any(is_slip)))
    };
    let near = focus
        .field
        .choices()
        .iter()
        .filter(|choice| choice.names().chain(without_note(&choice.label)).any(is_near));
    let readings: Vec<Value> = near.map(|choice| choice.value.clone()).take(MOST_READINGS + 1).collect();
    (1..=MOST_READINGS).contains(&readings.len()).then(|| Candidate {
        field: focus.id,
        spans: vec![*span],
        readings,
        is_tied: false,
        is_moment: false,
        standing: Standing::Asked,
    })
}

/// Whether the candidate is a whole word of one label, pointed at as one of those shown: "the suite" for
/// "Garden Suite". "York" by itself need not be New York.
pub fn is_pointed_at(reply: &Reply<'_>, candidate: &Candidate) -> bool {
    let ([span], [value], Some(focus)) = (&candidate.spans[..], &candidate.readings[..], reply.focus())
    else {
        return false;
    };
    let typed = fold(reply.written(*span));
    let has_word = |label: &str| fold(label).split(' ').any(|word| word == typed);
    reply.before(span.start).the() == Some(TheUse::Definite)
        && focus.field.choices().iter().any(|choice| choice.value == *value && has_word(&choice.label))
}
