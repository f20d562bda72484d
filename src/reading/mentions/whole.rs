//! Replies that are nothing but the value in focus, whatever their words would mean otherwise.

use crate::{
    flow::{Field, Format},
    json::Value,
    reading::{
        FieldId,
        reply::Reply,
        text::{
            Class::{self, *},
            Run,
        },
        values::{choices, shape, spelling},
    },
};

/// A loose pattern matches "I don't know" too, so a value must be free of such words.
const SENTENCE_WORDS: &[Class] = &[
    Neutral,
    Polite,
    Filler,
    Want,
    Have,
    Yes,
    Good,
    Sure,
    No,
    Bad,
    Not,
    Nothing,
    Doubt,
    Stop,
    But,
    Or,
    Change,
    Request,
    Skip,
    Back,
    Help,
    Human,
    Pause,
    QuestionWord,
];

/// The field in focus and its value, if the reply is an exact label, or all of it has the field's shape.
pub fn whole_reply(reply: &Reply<'_>) -> Option<(FieldId, Value)> {
    let focus = reply.focus()?;
    let listed = focus.field.choices();
    let value = if listed.is_empty() {
        focus.field.is_shaped().then(|| shaped(reply, focus.field))??.into()
    } else {
        listed.get(choices::exactly(reply.text, listed)?)?.value.clone()
    };
    Some((focus.id, if focus.field.multiple { Value::Array(vec![value]) } else { value }))
}

fn shaped(reply: &Reply<'_>, field: &Field) -> Option<String> {
    // A link may hold any sign and any script, so nothing but a space or the sentence's end parts it from the rest.
    if field.format == Some(Format::Url)
        && !reply.text.contains(['，', '。'])
        && !reply.words.last()?.is(Break)
    {
        return shape::conform(field, reply.text);
    }
    if reply.words.len() > 2 && reply.words.is_only(&[Number, Scale, Joiner, Repeat, Symbol, Break]) {
        return shape::conform(field, &spelling::spell_out(reply.text, reply.reader.parsers));
    }
    if field.format == Some(Format::Email) && !reply.text.contains('@') && !reply.has(&[Number]) {
        return shape::conform(field, &dictated_address(reply));
    }
    let is_one_code = reply.text.is_ascii()
        && !reply.text.contains(' ')
        && shape::is_code(reply.text)
        && !reply.words.is_only(SENTENCE_WORDS);
    // Digits may run on into another field's number, so the mentions must sort those out.
    let is_name = reply
        .words
        .iter()
        .all(|word| word.is_punctuation() || !(word.is_digits() || word.is_any(SENTENCE_WORDS)));
    let is_punctuated = reply.words.last()?.is_any(&[Break, QuestionMark]);
    ((is_one_code || is_name) && !is_punctuated && field.pattern.is_some())
        .then(|| shape::conform(field, reply.text))?
}

/// "jo at example dot org", with its signs in place. Any other space stays, and makes it no address.
fn dictated_address(reply: &Reply<'_>) -> String {
    let spelt = spelling::spell_out(reply.text, reply.reader.parsers);
    spelt.replace(" @ ", "@").replace(" . ", ".")
}
