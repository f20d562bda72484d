//! Names in letters: "Hana Novak", "anne-marie le gall", "Dr J. O'Neil".

use super::{Candidate, MOST_WORDS, Source};
use crate::{
    language::{Everyday, fold::fold},
    reading::text::{Class::*, Run, Shape, Strength},
};

/// What a word is to a name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// No dictionary has it.
    Unusual,
    /// An everyday word that is a name too: "Mark", "Petit".
    Both,
    /// The same, but one that the reader would otherwise take for grammar or a value: "Will", "June".
    Doubtful,
    /// An everyday word.
    Word,
    /// A title, an initial or a particle, which needs more of the name after it.
    Prefix,
}

pub(super) fn candidate(source: Source<'_>, start: usize, lead: Option<Strength>) -> Option<Candidate> {
    let words = source.words;
    let (mut at, mut end, mut parts) = (start, start, Vec::new());
    while at < start + MOST_WORDS && words.at(at).shape == Shape::Letters && !runs_into_code(source, at) {
        let Some(part) = part_at(source, at).filter(|part| belongs(source, at, *part, &parts, lead)) else {
            break;
        };
        parts.push(part);
        at += 1;
        if part == Part::Prefix {
            at += usize::from(words.at(at).is_sign(b".") && words.at(at).glued);
        } else {
            end = at;
        }
    }
    // "Maria K" ends with an initial.
    if end > start && at == end + 1 && source.written(end).len() == 1 && !words.at(end).is(Neutral) {
        end = at;
    }
    let has = |wanted: Part| parts.contains(&wanted);
    let count = parts.iter().filter(|part| **part != Part::Prefix).count();
    let needs = match () {
        () if has(Part::Unusual) || has(Part::Both) || (words.at(start).is(Title) && count > 0) => None,
        () if has(Part::Doubtful) && count > 1 => None,
        () if has(Part::Doubtful)
            && is_capitalised(source, start)
            && !words.at(start).is_any(&[Month, Weekday]) =>
        {
            Some(Strength::Possibly)
        }
        () => Some(Strength::Certainly),
    };
    (end > start).then_some(Candidate { end, needs, has_several_parts: count > 1 })
}

fn part_at(source: Source<'_>, at: usize) -> Option<Part> {
    let word = source.words.at(at);
    let folded = fold(source.written(at));
    let is_initial = folded.len() == 1
        && (!word.is(Neutral) || source.words.at(at + 1).is_sign(b".") || source.words.at(at + 1).glued);
    let leads_on = source.words.at(at + 1).shape == Shape::Letters || source.words.at(at + 1).is_sign(b".");
    if is_initial || (word.is_any(&[Title, Particle]) && leads_on) {
        return Some(Part::Prefix);
    }
    // A listed phrase of several words, and a run of consonants, are no names.
    let is_sayable = folded.contains(['a', 'e', 'i', 'o', 'u', 'y'])
        || !folded.is_ascii()
        || (folded.len() == 2 && is_capitalised(source, at));
    if folded.len() == 1 || word.is(NameLead) || folded.contains([' ', '\'']) || !is_sayable {
        return None;
    }
    let everyday = source.language.everyday(&folded).unwrap_or(Everyday::Word);
    let is_content =
        word.is_unknown() || (word.is_any(&[Term, Noun, Filler, Unit, Seat, Proper]) && !word.is_slight());
    match everyday {
        Everyday::Unknown if word.is_unknown() => Some(Part::Unusual),
        Everyday::WordOrName if word.is_unknown() => Some(Part::Both),
        Everyday::Word if is_content => Some(Part::Word),
        Everyday::Word if !word.is(Month) => None,
        _ if word.is_any(&[
            Polite, Yes, No, Not, And, Or, To, For, At, Link, The, Copula, Day, Weekday, Number,
        ]) =>
        {
            None
        }
        _ => Some(Part::Doubtful),
    }
}

/// Whether a word goes on with the parts before it. An everyday word does so by its capital, or by its hyphen.
fn belongs(source: Source<'_>, at: usize, part: Part, before: &[Part], lead: Option<Strength>) -> bool {
    let (word, next) = (source.words.at(at), source.words.at(at + 1));
    let is_joined = word.glued && !before.is_empty();
    let is_first = before.iter().all(|part| *part == Part::Prefix);
    let has_mixed_case = source.text.contains(char::is_lowercase);
    let stands_out = is_capitalised(source, at) && has_mixed_case;
    let is_before_name =
        next.shape == Shape::Letters && matches!(part_at(source, at + 1), Some(Part::Unusual | Part::Both));
    match part {
        // In "Hana thx", the capitals say where the name ends.
        Part::Unusual | Part::Both => {
            is_first
                || is_joined
                || is_capitalised(source, at)
                || !is_capitalised(source, at - 1)
                || (part == Part::Unusual && next.shape == Shape::Edge)
        }
        Part::Prefix => !word.is(Title) || before.is_empty(),
        Part::Doubtful if is_first => {
            !next.is_digits()
                && (stands_out || is_before_name || lead == Some(Strength::Certainly))
                && !(word.is(Neutral) && next.is(Neutral))
        }
        Part::Doubtful => is_joined || (stands_out && !next.is_digits()),
        // A capital at the start of a sentence says nothing.
        Part::Word if is_first && lead.is_none() && before.is_empty() => {
            stands_out && is_before_name && is_capitalised(source, at + 1)
        }
        Part::Word => is_joined || stands_out,
    }
}

fn is_capitalised(source: Source<'_>, at: usize) -> bool {
    source.written(at).starts_with(char::is_uppercase)
}

/// "jo@example.org" and "B205" begin with letters too.
fn runs_into_code(source: Source<'_>, at: usize) -> bool {
    let (next, then) = (source.words.at(at + 1), source.words.at(at + 2));
    let is_address = source
        .text
        .get(source.words.at(at).start..)
        .and_then(|rest| rest.split([' ', ',']).next())
        .is_some_and(|run| run.contains(['@', '/']));
    is_address
        || (next.glued && (next.is_digits() || (next.is_sign(b"-_") && then.glued && then.is_digits())))
}
