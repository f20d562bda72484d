//! Names in letters: "Hana Novak", "anne-marie le gall", "Dr J. O'Neil".

use super::{MOST_WORDS, NameRun, Passage};
use crate::{
    language::{Everyday, fold::fold},
    reading::text::{Class::*, Run, Shape, Strength},
};

/// What a word is to a name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Piece {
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

pub(super) fn run_at(passage: Passage<'_>, start: usize, lead: Option<Strength>) -> Option<NameRun> {
    let words = passage.words;
    let (mut at, mut end, mut parts) = (start, start, Vec::new());
    while at < start + MOST_WORDS && words.at(at).shape == Shape::Letters && !runs_into_code(passage, at) {
        let Some(part) = part_at(passage, at).filter(|part| belongs(passage, at, *part, &parts, lead)) else {
            break;
        };
        parts.push(part);
        at += 1;
        if part == Piece::Prefix {
            at += usize::from(words.at(at).is_sign(b".") && words.at(at).glued);
        } else {
            end = at;
        }
    }
    // "Maria K" ends with an initial.
    if end > start && at == end + 1 && passage.written(end).len() == 1 && !words.at(end).is(Neutral) {
        end = at;
    }
    let has = |wanted: Piece| parts.contains(&wanted);
    let count = parts.iter().filter(|part| **part != Piece::Prefix).count();
    let stands_alone = has(Piece::Unusual)
        || has(Piece::Both)
        || words.at(start).is(Title)
        || (has(Piece::Doubtful) && count > 1);
    let is_likely =
        has(Piece::Doubtful) && passage.is_capitalised(start) && !words.at(start).is_any(&[Month, Weekday]);
    let needs = (!stands_alone).then_some(if is_likely { Strength::Possibly } else { Strength::Certainly });
    (end > start).then_some(NameRun { end, needs, has_several_parts: count > 1 })
}

fn part_at(passage: Passage<'_>, at: usize) -> Option<Piece> {
    let word = passage.words.at(at);
    let folded = fold(passage.written(at));
    let is_initial = folded.len() == 1
        && (!word.is(Neutral) || passage.words.at(at + 1).is_sign(b".") || passage.words.at(at + 1).glued);
    let leads_on = passage.words.at(at + 1).shape == Shape::Letters || passage.words.at(at + 1).is_sign(b".");
    if is_initial || (word.is_any(&[Title, Particle]) && leads_on) {
        return Some(Piece::Prefix);
    }
    // A listed phrase of several words, and a run of consonants, are no names.
    let is_sayable = folded.contains(['a', 'e', 'i', 'o', 'u', 'y'])
        || !folded.is_ascii()
        || (folded.len() == 2 && passage.is_capitalised(at));
    if folded.len() == 1 || word.is(NameLead) || folded.contains([' ', '\'']) || !is_sayable {
        return None;
    }
    let everyday = passage.language.everyday(&folded).unwrap_or(Everyday::Word);
    let is_content =
        word.is_unknown() || (word.is_any(&[Term, Noun, Filler, Unit, Seat, Proper]) && !word.is_slight());
    match everyday {
        Everyday::Unknown if word.is_unknown() => Some(Piece::Unusual),
        Everyday::WordOrName if word.is_unknown() => Some(Piece::Both),
        Everyday::Word if is_content => Some(Piece::Word),
        Everyday::Word if !word.is(Month) => None,
        _ if word.is_any(&[
            Polite, Yes, No, Not, And, Or, To, For, At, Link, The, Copula, Day, Weekday, Number,
        ]) =>
        {
            None
        }
        _ => Some(Piece::Doubtful),
    }
}

/// Whether a word goes on with the parts before it. An everyday word does so by its capital, or by its hyphen.
fn belongs(passage: Passage<'_>, at: usize, part: Piece, before: &[Piece], lead: Option<Strength>) -> bool {
    let (word, next) = (passage.words.at(at), passage.words.at(at + 1));
    let is_joined = word.glued && !before.is_empty();
    let is_first = before.iter().all(|part| *part == Piece::Prefix);
    let has_mixed_case = passage.text.contains(char::is_lowercase);
    let stands_out = passage.is_capitalised(at) && has_mixed_case;
    let is_before_name = next.shape == Shape::Letters
        && matches!(part_at(passage, at + 1), Some(Piece::Unusual | Piece::Both));
    match part {
        // In "Hana thx", the capitals say where the name ends.
        Piece::Unusual | Piece::Both => {
            is_first
                || is_joined
                || passage.is_capitalised(at)
                || !passage.is_capitalised(at - 1)
                || (part == Piece::Unusual && next.shape == Shape::Edge)
        }
        Piece::Prefix => !word.is(Title) || before.is_empty(),
        Piece::Doubtful if is_first => {
            !next.is_digits()
                && (stands_out || is_before_name || lead == Some(Strength::Certainly))
                && !(word.is(Neutral) && next.is(Neutral))
        }
        Piece::Doubtful => is_joined || (stands_out && !next.is_digits()),
        // A capital at the start of a sentence says nothing.
        Piece::Word if is_first && lead.is_none() && before.is_empty() => {
            stands_out && is_before_name && passage.is_capitalised(at + 1)
        }
        Piece::Word => is_joined || stands_out,
    }
}

/// "jo@example.org" and "B205" begin with letters too.
fn runs_into_code(passage: Passage<'_>, at: usize) -> bool {
    let (next, then) = (passage.words.at(at + 1), passage.words.at(at + 2));
    let is_address = passage
        .text
        .get(passage.words.at(at).start..)
        .and_then(|rest| rest.split([' ', ',']).next())
        .is_some_and(|run| run.contains(['@', '/']));
    is_address
        || (next.glued && (next.is_digits() || (next.is_sign(b"-_") && then.glued && then.is_digits())))
}
