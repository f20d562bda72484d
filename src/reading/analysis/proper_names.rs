//! The name of a person or a place in a free-text field, without the words around it.

use super::Analysis;
use crate::reading::{
    measures::Roles,
    profile::echoes,
    reply::{Reply, Target},
    text::{
        Class::{self, *},
        FromUse, Run, Shape, Span, ToUse,
    },
};

/// What may come before a name.
const LEADING: &[Class] = &[
    Neutral, Polite, Break, Yes, Sure, Want, Have, Filler, Request, Propose, To, From, NameLead, NameWord,
    Depart, Arrive, Noun,
];

/// Words that make a sentence of what should be a name.
const SENTENCE: &[Class] =
    &[Copula, Want, Have, Not, Doubt, If, QuestionWord, Request, Propose, NameLead, Because, But, Corrects];

/// The name for the field in focus within `span`. "From Leeds to York" gives both ends of a journey.
pub fn find<'a>(
    reply: &'a Reply<'a>,
    focus: &'a Target<'a>,
    span: Span,
    analysis: &Analysis,
) -> Vec<(&'a Target<'a>, Span)> {
    let end_with = |role: Roles| {
        reply.targets.iter().find(|target| {
            target.field.takes_any_text()
                && target.profile.roles.is_only(role)
                && (target.in_focus || target.held.is_none())
        })
    };
    let parts = match (end_with(Roles::START), end_with(Roles::END), journey(reply, span)) {
        (Some(start), Some(end), Some([from, to])) if start.in_focus || end.in_focus => {
            vec![(start, from), (end, to)]
        }
        _ => vec![(focus, span)],
    };
    let named =
        parts.into_iter().map(|(target, span)| Some((target, trimmed(reply, target, span, analysis)?)));
    named.collect::<Option<_>>().unwrap_or_default()
}

/// Where the start and the end are in "from A to B", "A to B" and "to B from A".
fn journey(reply: &Reply<'_>, span: Span) -> Option<[Span; 2]> {
    let names_something = |span: Span| span.places().any(|at| !reply.word(at).is_any(LEADING));
    let from = span.places().find(|at| reply.word(*at).from() == Some(FromUse::Always));
    let is_to = |at: &usize| {
        reply.word(*at).to() >= Some(ToUse::Before)
            && !reply.word(at + 1).is_any(&[Filler, Want, Depart, Arrive])
    };
    let mut marks = span.places().filter(is_to);
    let between = marks.clone().find(|to| names_something(Span::new(from.unwrap_or(span.start), *to)));
    match (from, between) {
        (_, Some(to)) => Some([Span::new(from.unwrap_or(span.start), to), Span::new(to, span.end)]),
        (Some(from), None) => {
            marks.rfind(|to| *to < from).map(|to| [Span::new(from, span.end), Span::new(to, from)])
        }
        (None, None) => None,
    }
}

/// A name without "it's" or "please". A whole sentence is none.
pub fn trimmed(reply: &Reply<'_>, target: &Target<'_>, span: Span, analysis: &Analysis) -> Option<Span> {
    let words = &reply.words;
    let start = start_of(reply, target, span);
    let ends_sentence = |at: usize| {
        let follows_word = words.before(at).end - words.before(at).start > 3;
        words.at(at).is_sign(b"!;?")
            || words.at(at).shape == Shape::Sign('。')
            || (words.at(at).is_sign(b".") && follows_word)
    };
    let is_other_value = |at: usize| {
        analysis.candidates.iter().any(|candidate| candidate.is_tied && candidate.overlaps(Span::word(at)))
    };
    let is_end = |at: &usize| ends_sentence(*at) || is_other_value(*at) || opens_moment(reply, *at);
    let end = (start + 1..span.end).find(is_end).unwrap_or(span.end);
    let is_trailing = |at: usize| {
        let is_verb = words.at(at).is_any(&[Filler, Depart, Arrive]) && is_lower_than(reply, at, start);
        is_verb
            || (words.at(at).is_any(&[Break, Polite, Link, For, From, With, And, Now])
                && !words.at(at).is_sign(b")"))
    };
    let end = (start..end).rfind(|at| !is_trailing(*at))? + 1;
    let start = capitalised_place(reply, Span::new(start, end)).unwrap_or(start);
    let name = words.part(start, end);
    // One character of a Chinese name may be a word too, but a clause after a comma is a sentence.
    let is_sentence_word = |at: usize| {
        let word = name.at(at);
        let is_verb = word.is_any(SENTENCE)
            || (word.is(Neutral) && word.is(Lone))
            || (name.before(at).is(And) && word.is(Neutral) && !word.is(The));
        is_verb && (word.shape != Shape::Ideographs || name.part(0, at).has(&[Break]))
    };
    let is_sentence = name.len() > 1 && (0..name.len()).any(is_sentence_word);
    (!is_sentence && !name.is_only(&[Yes, No, Not, Doubt, Polite])).then_some(Span::new(start, end))
}

fn is_capitalised(reply: &Reply<'_>, at: usize) -> bool {
    reply.written(Span::word(at)).starts_with(char::is_uppercase)
}

/// Whether a word is in lower case although the name that starts at `start` is not.
fn is_lower_than(reply: &Reply<'_>, at: usize, start: usize) -> bool {
    is_capitalised(reply, start) && reply.written(Span::word(at)).starts_with(char::is_lowercase)
}

/// Whether a day or a time follows the name, as in "Leeds on 3 May" and "Leeds today", but not "Ruby Tuesday".
fn opens_moment(reply: &Reply<'_>, at: usize) -> bool {
    let is_moment = reply.mentions.iter().any(|mention| {
        mention.span.start == at && mention.when.is_some_and(|when| when.has_day() || mention.has_clock())
    });
    let is_led = reply.before(at).is_any(&[Link, For, From]) && !reply.before(at).is(Of);
    is_moment && (is_led || (reply.word(at).is(Day) && !is_capitalised(reply, at)))
}

/// Where the place starts in "headed to New York". In "the station in Leeds", all the words name it.
fn capitalised_place(reply: &Reply<'_>, name: Span) -> Option<usize> {
    let place = name.places().find(|at| is_capitalised(reply, *at)).filter(|at| *at > name.start)?;
    let preposition = reply.before(place);
    let is_led = preposition.is_any(&[To, From]) || (preposition.is(Link) && !preposition.is_any(&[The, Of]));
    let is_described = reply.before(name.start).is(The) || reply.word(name.start).is(The);
    (is_led && !is_described && !reply.word(name.start).is_digits()).then_some(place)
}

fn start_of(reply: &Reply<'_>, target: &Target<'_>, span: Span) -> usize {
    let words = &reply.words;
    // Within the reply, a capital sets a word apart: "it's The Swan".
    let stands_out = |at: usize| {
        let written = reply.written(Span::word(at));
        at > span.start
            && !words.before(at).is(Break)
            && written.len() > 1
            && written.starts_with(char::is_uppercase)
            && !written.contains(['\'', '’', ' '])
    };
    let is_lead = |at: usize| {
        (words.at(at).is_any(LEADING) || echoes(&target.profile.label, words, at)) && !stands_out(at)
    };
    let is_preposition = |at: usize| {
        words.at(at).is_any(&[To, From, At]) || (words.at(at).is(Link) && !words.at(at).is_any(&[The, Break]))
    };
    let mut start = span.places().find(|at| !is_lead(*at)).unwrap_or(span.start);
    // One verb may stand between "I" and "in".
    if start > span.start
        && words.before(start).is(Neutral)
        && !is_preposition(start - 1)
        && !words.before(start).is_any(&[The, Copula, NameLead])
        && !stands_out(start)
        && is_preposition(start + 1)
    {
        start = (start + 1..span.end).find(|at| !is_lead(*at)).unwrap_or(start);
    }
    // "The Swan" and "Will Smith" keep their first word.
    let first = words.at(span.start);
    let keeps_first = start == span.start + 1
        && (is_capitalised(reply, span.start) || first.is(Noun) || first.shape == Shape::Ideographs)
        && first.shape != Shape::Sign('\'')
        && !first.is_any(&[NameLead, Polite, Break, Yes, To, From, At])
        && (first.is(The) || !first.is(Link));
    if keeps_first { span.start } else { start }
}
