//! Words that may be a name although the tagger found none. They are only ever asked back.

use super::{Candidate, Standing, fallback};
use crate::reading::{
    FieldId, names,
    reply::{Reply, Target},
    text::{Class::*, Run, Span, Word},
};

pub fn find(reply: &Reply<'_>) -> Option<Candidate> {
    whole_reply(reply).or_else(|| after_label(reply))
}

/// All of a short reply, if the tagger found no name for the field in focus but is not sure that there is none.
fn whole_reply(reply: &Reply<'_>) -> Option<Candidate> {
    let focus = reply.focus().filter(|focus| focus.profile.holds_a_name() && !reply.awaits_sentence())?;
    let has_word = reply.words.iter().any(Word::is_unknown);
    // Any everyday word may be the name of a place or a thing.
    let may_be_missed = reply.names.may_be_missed || (!focus.field.is_name() && reply.words.len() <= 2);
    (may_be_missed && has_word && names::could_be_one(&reply.words))
        .then(|| candidate(focus.id, reply.text, Standing::Asked))
}

/// What follows "change the name to", if the tagger found no name there: it may be made of everyday words.
fn after_label(reply: &Reply<'_>) -> Option<Candidate> {
    let may_change =
        |target: &&Target<'_>| target.profile.holds_a_name() && target.held.is_some() && reply.admits(target);
    let labelled = |target: &Target<'_>| Some((target.id, fallback::after_label(reply, target, 0)?));
    let (field, start) = reply.targets.iter().filter(may_change).find_map(labelled)?;
    let span = Span::new(start, reply.words.skip_back(reply.words.len(), &[Break, Polite]));
    let name = reply.written(span);
    let is_capitalised = name.split(' ').all(|word| word.starts_with(char::is_uppercase));
    (is_capitalised && reply.text.contains(char::is_lowercase) && names::could_be_one(reply.words.of(span)))
        .then(|| candidate(field, name, Standing::Changed))
}

fn candidate(field: FieldId, name: &str, standing: Standing) -> Candidate {
    Candidate {
        field,
        spans: Vec::new(),
        readings: vec![name.into()],
        is_tied: false,
        is_moment: false,
        standing,
    }
}
