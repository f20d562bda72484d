//! Names in Chinese characters: a surname, then one or two characters or a title. Nothing marks where one
//! ends, so it must end where the reply does, or at a word that the reader knows.

use super::{NameRun, Passage};
use crate::{
    language::{Everyday, fold::fold},
    reading::text::{Class::*, Run, Shape, Strength},
};

/// A compound surname with a title has this many characters.
const MOST_CHARACTERS: usize = 4;

pub(super) fn run_at(passage: Passage<'_>, start: usize, lead: Option<Strength>) -> Option<NameRun> {
    let words = passage.words;
    let is_common =
        |text: &str| passage.language.everyday(text).is_none_or(|everyday| everyday == Everyday::Word);
    // One character may be a number or a filler and still be part of a name, as in 张三.
    let ends_name = |at: usize| {
        let (word, written) = (words.at(at), fold(passage.written(at)));
        let is_listed =
            !word.is_unknown() && !word.is(Title) && (written.chars().count() > 1 || is_common(&written));
        word.shape != Shape::Ideographs
            || (at > start && (is_listed || !word.glued || words.before(at).is(Title)))
    };
    let end = (start..).find(|at| ends_name(*at))?;
    let has_title = words.before(end).is(Title) && end > start + 1;
    let text =
        |end: usize| fold(passage.text.get(words.at(start).start..words.before(end).end).unwrap_or_default());
    let name = text(end - usize::from(has_title));
    let letters: Vec<String> = name.chars().map(String::from).collect();
    let surname = passage
        .language
        .surname_length(&name)
        .and_then(|length| name.get(..length))
        .map(|surname| surname.chars().count());
    let given = letters.get(surname.unwrap_or(1)..)?;
    if letters.len() > MOST_CHARACTERS
        || given.len() > 2 + usize::from(surname.is_none())
        || given.iter().any(|letter| is_common(letter))
    {
        return None;
    }
    let is_word = |text: &str| {
        passage.language.everyday(text) != Some(Everyday::Unknown)
            && passage.language.everyday(text) != Some(Everyday::WordOrName)
    };
    // 高兴 begins with a surname, and so does 高兴点.
    let reads_as_words =
        letters.len() > 1 && (is_word(&name) || (surname == Some(1) && is_word(&letters.get(..2)?.concat())));
    let is_listed = words.part(start, end).iter().all(|word| !word.is_unknown());
    let needs = match surname {
        Some(_) if has_title => None,
        Some(_) if !given.is_empty() && !reads_as_words && !is_listed => None,
        Some(_) if !is_listed || given.is_empty() => Some(Strength::Certainly),
        None if !given.is_empty() && !reads_as_words && !is_listed && lead == Some(Strength::Certainly) => {
            Some(Strength::Certainly)
        }
        _ => return None,
    };
    Some(NameRun { end, needs, has_several_parts: !given.is_empty() })
}
