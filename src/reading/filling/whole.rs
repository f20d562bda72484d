//! Replies that are nothing but the value in focus, whatever their words would mean otherwise.

use crate::{
    json::Value,
    reading::{
        reply::Reply,
        text::Class::{self, *},
        values::{choices, shape, spelling},
    },
};

/// The field in focus and its value, if the reply is an exact label, or all of it has the field's shape.
pub fn whole_reply(reply: &Reply<'_>) -> Option<(usize, Value)> {
    let focus = reply.focus()?;
    let listed = focus.field.choices();
    let value = if let Some(index) = choices::exactly(reply.text, listed) {
        listed.get(index)?.value.clone()
    } else if focus.field.is_shaped() && listed.is_empty() {
        shaped(reply)?.into()
    } else {
        return None;
    };
    Some((focus.index, if focus.field.multiple { Value::Array(vec![value]) } else { value }))
}

/// A loose pattern matches "I don't know" too, so the reply must be free of a sentence's words.
fn shaped(reply: &Reply<'_>) -> Option<String> {
    let field = reply.focus()?.field;
    let dictated = reply.words.len() > 2
        && reply.words.iter().all(|word| word.is_numeral() || word.is_punctuation() || word.is(Repeat));
    if dictated && reply.has(&[Number]) {
        return shape::conform(field, &spelling::spell_out(reply.text, reply.reader.lexicon));
    }
    let in_sentence = reply.words.iter().any(|word| !word.is_punctuation() && word.is_any(SENTENCE_WORDS));
    let one_code = reply.text.is_ascii()
        && !reply.text.contains(' ')
        && reply.text.bytes().any(|byte| matches!(byte, b'0'..=b'9' | b'@' | b'/'));
    let punctuated = reply.words.last().is_some_and(|word| word.is_any(&[Break, Query]));
    let counts = reply.words.windows(2).any(
        |pair| matches!(pair, [number, next] if !next.glued && number.is_digits() && !next.senses.is_empty()),
    );
    let several_numbers =
        reply.words.iter().filter(|word| word.is_digits()).count() > 1 && reply.targets.len() > 1;
    let clear = one_code || !(in_sentence || counts || several_numbers);
    (clear && !punctuated && !reply.words.is_empty()).then(|| shape::conform(field, reply.text))?
}

const SENTENCE_WORDS: &[Class] = &[
    Light, Polite, Filler, Want, Have, Yes, Good, Sure, No, Bad, Not, Nothing, Doubt, Stop, But, Or, Change,
    Request,
];
