//! A postal address, which is kept as it was typed, less its lead-in.

use crate::reading::{
    profile::echoes,
    reply::{Reply, Target},
    text::{Class::*, Run, Shape, Span},
};

/// Where an address starts, after "it's", "I live at" or "地址是".
pub fn start(reply: &Reply<'_>, focus: &Target<'_>) -> usize {
    let words = &reply.words;
    let is_lead = |at: &usize| {
        let word = words.at(*at);
        let is_known = word.is_slight()
            || word.is_any(&[Yes, Sure, Want, Filler, Request, Dwells, To, Describes])
            || echoes(&focus.profile.label, words, *at);
        // Within the reply, a capital belongs to the address: "it's The Old Forge".
        let stands_out =
            *at > 0 && word.key.len() > 1 && !word.key.contains(' ') && is_capitalised(reply, *at);
        is_known && !stands_out && !word.is_numeral()
    };
    let lead = reply.whole().places().take_while(is_lead);
    let ends_lead = |at: &usize| {
        let word = words.at(*at);
        let is_verb =
            word.is_any(&[Copula, Dwells]) || (word.is(Neutral) && word.key.contains(' ') && !word.is(The));
        is_verb
            || word.is_any(&[To, At, Break])
            || word.is_sign(b":")
            || (*at > 0 && word.is(Link) && !word.is(The))
    };
    lead.filter(ends_lead).last().map_or(0, |at| at + 1)
}

/// The address that all of a reply is for certain: it has a number, and no word that makes a sentence of it.
pub fn certain(reply: &Reply<'_>, focus: &Target<'_>) -> Option<Span> {
    let start = start(reply, focus);
    let end = reply.words.skip_back(reply.words.len(), &[Break, Thanks, Request]);
    let span = Span::new(start, end);
    let is_sentence_word = |at: usize| {
        let word = reply.word(at);
        let is_grammar = word.is_any(&[
            Not,
            No,
            Or,
            Doubt,
            If,
            But,
            Because,
            Copula,
            Want,
            Have,
            Corrects,
            Change,
            QuestionWord,
            QuestionMark,
        ]) || (word.is_any(&[At, To]) && word.shape == Shape::Letters);
        // One ideograph of a street's name may be a word too.
        let is_in_name =
            is_capitalised(reply, at) || (word.shape == Shape::Ideographs && word.end - word.start <= 3);
        (is_grammar && !is_in_name) || word.is_sign(b"@?")
    };
    let is_other_value = reply.mentions.iter().any(|mention| {
        let is_shaped = |field| reply.target(field).is_some_and(|target| target.field.is_shaped());
        mention.has_clock() || mention.listed_by().is_some_and(is_shaped)
    });
    let words = reply.words.of(span);
    let has_parts = words.iter().any(|word| word.is_digits()) && words.iter().any(|word| word.is_unknown());
    (has_parts && reply.complete && !is_other_value && !span.places().any(is_sentence_word)).then_some(span)
}

fn is_capitalised(reply: &Reply<'_>, at: usize) -> bool {
    reply.written(Span::word(at)).starts_with(char::is_uppercase)
}
