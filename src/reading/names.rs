//! Names of people, places and things. The tagger finds them; this asks it about the right fields, and
//! decides how far to trust it.

use std::ops::Range;

use super::{
    FieldId,
    profile::Keeps,
    reply::{Reply, Target, last_answered},
    text::{Block, Class::*, Lexicon, Run, Shape, Span, Strength, Word},
};
use crate::{
    flow::Field,
    tagger::{self, NameField},
};

/// A longer run of words is no name, unless the tagger says so. Each ideograph counts as half a word.
const MOST_WORDS: usize = 6;

/// The most characters of a Chinese name, with a compound surname.
const MOST_IDEOGRAPHS: usize = 4;

/// The names in one reply.
#[derive(Debug, Default)]
pub struct Names {
    pub found: Vec<Name>,
    /// Whether the field in focus may have a name here, although none was found.
    pub may_be_missed: bool,
    /// Whether a field that was not asked for may have one, or may not be the one that is meant.
    pub may_have_more: bool,
}

/// A name, by its bytes in the text.
#[derive(Debug, Clone, Copy)]
pub struct Name {
    pub field: FieldId,
    pub start: usize,
    pub end: usize,
    pub is_sure: bool,
    /// Where it ends if the words that touch it belong to it.
    pub longer_end: Option<usize>,
}

/// The names in a reply, outside the `blocks` whose meaning is known.
pub fn find(reply: &Reply<'_>, blocks: &[Block]) -> Names {
    let mut names = Names::default();
    let fields: Vec<(&Target<'_>, bool)> =
        reply.targets.iter().filter_map(|target| Some((target, is_awaited(reply, target)?))).collect();
    let is_worth_it =
        fields.iter().any(|(target, _)| target.asked) || reply.words.iter().any(Word::is_unknown);
    let tagger = tagger::for_language(reply.reader.parsers.lexicon.language);
    let Some(tagger) = tagger.filter(|_| !fields.is_empty() && is_worth_it && reply.complete) else {
        names.may_be_missed = true;
        return names;
    };
    let described = fields.iter().map(|(target, is_awaited)| NameField {
        is_person: target.profile.keeps == Some(Keeps::Person),
        ..name_field(target.field, *is_awaited)
    });
    // A summary or the next question says nothing of a name that is corrected.
    let question = if fields.iter().any(|(target, _)| target.asked) { reply.context.question } else { "" };
    let tagging = tagger.tag(reply.text, question, &described.collect::<Vec<_>>());
    for ((target, is_awaited), finding) in fields.into_iter().zip(&tagging.findings) {
        let is_either = target.profile.keeps == Some(Keeps::NameOrSentence);
        // A second name lowers the confidence in the first, but one after "my name is" is still worth a question.
        let has_lead =
            || finding.span.clone().is_some_and(|bytes| is_introduced(reply, reply.span_of(bytes)));
        let is_trusted =
            finding.is_sure() || (is_awaited && !is_either && (finding.is_likely() || has_lead()));
        let Some(bytes) = finding.span.clone().filter(|_| is_trusted) else {
            names.may_be_missed |= target.in_focus && !finding.is_sure();
            names.may_have_more |= finding.span.is_some() && finding.is_likely();
            continue;
        };
        let bytes = if finding.is_sure() { bytes } else { with_first_word(reply, bytes) };
        let span = reply.span_of(bytes.clone());
        let overlaps = |start: usize, end: usize| start < bytes.end && bytes.start < end;
        let is_taken = blocks.iter().any(|block| overlaps(block.bytes.start, block.bytes.end))
            || names.found.iter().any(|name| overlaps(name.start, name.end));
        // "Ty" and "Yah" are names only after a lead-in, or beside a word that the reader does not know.
        let is_chatter =
            reply.words.of(span).is_only(&[Polite, Yes, No]) && (!finding.is_sure() || is_all(reply, span));
        if is_taken || is_chatter || is_other_value(reply, target, span, finding.is_sure()) {
            continue;
        }
        // Which field a place or a thing is for is certain only if that field was asked for.
        names.may_have_more |= !is_awaited && target.profile.keeps != Some(Keeps::Person);
        let longer_end = longer_end(reply, target, span).filter(|end| *end > bytes.end);
        // Beside a yes to the summary, a name may be a signature or a greeting.
        let is_unprompted = reply.is_confirming() && !reply.has(&[No, Not, Bad, Change, Corrects, NameWord]);
        let is_in_doubt = longer_end.is_some()
            || starts_earlier(reply, target, span)
            || is_odd_sign(reply.word(span.end))
            || (is_unprompted && !is_named(reply, target))
            || (is_either && !is_all(reply, span))
            || may_answer_focus(reply, target, span);
        let is_repeated = target.held.is_some_and(|held| reply.text.get(bytes.clone()) == held.as_str());
        let is_sure = (finding.is_sure() && !is_in_doubt) || (is_repeated && longer_end.is_none());
        names.found.push(Name { field: target.id, start: bytes.start, end: bytes.end, is_sure, longer_end });
    }
    names
}

fn name_field(field: &Field, is_asked: bool) -> NameField<'_> {
    let description = field.description.as_deref().unwrap_or_default();
    NameField { is_person: field.is_name(), label: &field.label, description, is_asked }
}

/// Whether the reply is there to give this field's name, or `None` if it may not fill the field at all.
fn is_awaited(reply: &Reply<'_>, target: &Target<'_>) -> Option<bool> {
    let is_last = || last_answered(&reply.targets).is_some_and(|last| last.id == target.id);
    let is_correction = reply.corrects == Some(Strength::Certainly);
    match target.profile.keeps? {
        Keeps::Sentence => None,
        _ if !reply.admits(target) => None,
        _ if target.held.is_some() && !target.asked => {
            let is_corrected = (reply.corrects >= Some(Strength::Likely) && is_last())
                || (reply.is_confirming()
                    && target.profile.keeps == Some(Keeps::Person)
                    && target.item.is_none());
            (is_corrected || is_named(reply, target)).then_some(true)
        }
        _ if is_correction && target.answered.is_none() => None,
        Keeps::NameOrSentence => target.in_focus.then_some(true),
        // A name in a story is a part of the story.
        _ if reply.focus().is_some_and(|focus| focus.profile.keeps == Some(Keeps::Sentence)) => None,
        _ => (target.asked || !target.is_earlier).then_some(target.asked),
    }
}

/// Whether a name that is all of the reply may be meant for another field, which is in focus: an unlisted room
/// or a holiday looks like a surname.
fn may_answer_focus(reply: &Reply<'_>, target: &Target<'_>, name: Span) -> bool {
    let could_be_meant = |focus: &Target<'_>| name.len() == 1 || focus.field.has_enum();
    !target.in_focus && is_all(reply, name) && reply.focus().is_some_and(could_be_meant)
}

/// Whether the reply has a word of the field's label.
fn is_named(reply: &Reply<'_>, target: &Target<'_>) -> bool {
    reply.whole().places().any(|at| target.profile.is_named_by(&reply.words, at))
        || (target.profile.keeps == Some(Keeps::Person) && reply.has(&[NameWord, NameLead]))
}

/// Whether the words are some other field's value. Only a name that is asked for, and sure, wins over one.
fn is_other_value(reply: &Reply<'_>, target: &Target<'_>, span: Span, is_sure: bool) -> bool {
    reply.mentions.iter().filter(|mention| mention.span.overlaps(span)).any(|mention| {
        let is_inside = mention.span.through(span) == span && mention.span != span;
        let is_expected = target.in_focus && is_sure;
        match mention.is_listed() {
            true => !(is_inside && is_expected),
            false => !(is_inside || is_expected || mention.is_weak(reply)),
        }
    })
}

/// Whether the reply introduces the name in focus, no other field is empty, and it speaks of none that is filled.
pub fn is_all_that_is_wanted(reply: &Reply<'_>) -> bool {
    let ([name], Some(focus)) = (reply.names.found.as_slice(), reply.focus()) else { return false };
    let is_untouched = |target: &Target<'_>| {
        (target.held.is_some() || target.is_earlier)
            && !is_named(reply, target)
            && !reply.is_marked_as_change()
    };
    name.field == focus.id
        && is_introduced(reply, reply.span_of(name.start..name.end))
        && reply.targets.iter().all(|target| target.id == focus.id || is_untouched(target))
}

/// Whether "my name is", "under" or the like stands just before a name.
pub fn is_introduced(reply: &Reply<'_>, name: Span) -> bool {
    let lead = reply.words.skip_back(name.start, &[Neutral]).saturating_sub(1);
    reply.words.part(lead, name.start).has(&[NameWord, NameLead])
}

/// Whether only punctuation lies outside a span.
pub fn is_all(reply: &Reply<'_>, span: Span) -> bool {
    reply.whole().places().all(|at| span.contains(at) || reply.word(at).is_punctuation())
}

/// Whether a word is a sign such as "#" or "{", with which a name may go on.
fn is_odd_sign(word: &Word) -> bool {
    matches!(word.shape, Shape::Sign(sign) if sign.is_ascii()) && word.senses.is_empty()
}

fn is_capitalised(reply: &Reply<'_>, at: usize) -> bool {
    let written = reply.written(Span::word(at));
    let is_plain_word = !written.contains(['\'', '’', ' ']) && written.chars().count() > 1;
    is_plain_word && written.starts_with(char::is_uppercase) && reply.text.contains(char::is_lowercase)
}

/// All of a reply such as "Long Sutton", if the name that was found leaves out only its first word, and that is
/// capitalised and unknown. Otherwise the name as it was found.
fn with_first_word(reply: &Reply<'_>, name: Range<usize>) -> Range<usize> {
    let span = reply.span_of(name.clone());
    let is_run = span.start == 1
        && reply.word(0).is_unknown()
        && [0, 1].into_iter().all(|at| is_capitalised(reply, at))
        && is_all(reply, Span::new(0, span.end));
    if is_run { reply.word(0).start..name.end } else { name }
}

/// Where the run of words ends that a name is only the start of: "Anna True", "Fifth and Main", "孙美好".
fn longer_end(reply: &Reply<'_>, target: &Target<'_>, span: Span) -> Option<usize> {
    let is_person = target.profile.keeps == Some(Keeps::Person);
    let goes_on = |at: &usize| match reply.word(*at) {
        _ if reply.mention_at(*at).is_some_and(|mention| mention.has_clock() || mention.is_listed()) => false,
        word if word.shape == Shape::Ideographs => {
            is_person && word.glued && !word.is_any(&[Polite, NameLead])
        }
        word if word.is(And) => is_capitalised(reply, at + 1) && reply.mention_at(at + 1).is_none(),
        word => {
            word.shape == Shape::Letters
                && is_capitalised(reply, *at)
                && !word.is_any(&[Request, Day, Weekday])
        }
    };
    let end = (span.end..reply.words.len()).take_while(goes_on).last().map_or(span.end, |last| last + 1);
    let longer = reply.written(Span::new(span.start, end));
    let fits = reply.word(span.start).shape != Shape::Ideographs || longer.chars().count() <= MOST_IDEOGRAPHS;
    fits.then(|| reply.before(end).end)
}

/// Whether a capitalised word comes right before a name, and so may be its first part. At the start of a
/// sentence that holds only for a person, and a word that could not be leading the name in: "Ty Brooks".
fn starts_earlier(reply: &Reply<'_>, target: &Target<'_>, span: Span) -> bool {
    let (at, word) = (span.start.wrapping_sub(1), reply.before(span.start));
    let leads_in =
        word.is_any(&[NameLead, NameWord, Yes, No, Sure, For, Filler, Request]) || word.key.contains(' ');
    word.shape == Shape::Letters
        && is_capitalised(reply, at)
        && (reply.before(at).is_alphanumeric() || (target.profile.keeps == Some(Keeps::Person) && !leads_in))
}

/// The name in what a model gave as one. The model has judged that it is a name, so only words that the
/// tagger is sure of are cut off, and only mere grammar is refused.
pub fn in_proposal<'a>(lexicon: &'static Lexicon, field: &Field, text: &'a str) -> Option<&'a str> {
    let words = lexicon.words(text);
    let tagging =
        tagger::for_language(lexicon.language).map(|tagger| tagger.tag(text, "", &[name_field(field, true)]));
    let found = tagging.and_then(|mut tagging| tagging.findings.pop()).filter(|finding| finding.is_sure());
    let is_grammar =
        |word: &Word| word.is_slight() || word.is_any(&[Yes, No, Not, Doubt, Skip, Want, Have, Nothing]);
    match found.and_then(|finding| finding.span) {
        Some(bytes) if words.has(&[Copula, NameLead, NameWord, Aged, Thanks, Request]) => text.get(bytes),
        Some(_) => Some(text),
        None => (!words.iter().all(is_grammar)).then_some(text),
    }
}

/// Whether some words are few enough to be a name, with no digits, odd signs or lead-in.
pub fn could_be_one(words: &[Word]) -> bool {
    let is_part = |word: &Word| {
        let is_sign = word.is_sign(b".,-'") || word.shape == Shape::Sign('·');
        (matches!(word.shape, Shape::Letters | Shape::Ideographs) || is_sign) && !word.is(NameWord)
    };
    let halves = |word: &Word| if word.shape == Shape::Letters { 2 } else { 1 };
    words.iter().map(halves).sum::<usize>() <= 2 * MOST_WORDS && words.iter().all(is_part)
}
