//! Finding a person's name, and the words that introduce it.

mod ideographs;
mod letters;

use super::{
    reply::Reply,
    text::{Class::*, Lexicon, Run, Shape, Span, Strength, Word},
};
use crate::language::Language;

/// No name has more words than this, with its title and its particles.
const MOST_WORDS: usize = 7;

/// A name in a reply.
#[derive(Debug, Clone, Copy)]
pub struct Name {
    pub words: Span,
    /// Where it starts in the text, in bytes.
    pub start: usize,
    pub end: usize,
    /// "my name is".
    pub lead: Span,
    /// "is my name".
    pub trail: Span,
    pub has_several_parts: bool,
    /// Whether the everyday word after it may be its last part, which no capital tells: "dante crow".
    pub may_go_on: bool,
}

impl Name {
    pub fn is_introduced(&self) -> bool {
        self.lead.len() + self.trail.len() > 0
    }
}

/// A text, cut into words.
#[derive(Clone, Copy)]
struct Passage<'a> {
    text: &'a str,
    words: &'a [Word],
    language: &'static Language,
}

impl<'a> Passage<'a> {
    fn of(reply: &'a Reply<'_>) -> Self {
        Self { text: reply.text, words: &reply.words, language: reply.reader.parsers.lexicon.language }
    }

    fn is_capitalised(self, at: usize) -> bool {
        self.written(at).starts_with(char::is_uppercase)
    }

    fn written(self, at: usize) -> &'a str {
        self.text.get(self.words.at(at).start..self.words.at(at).end).unwrap_or_default()
    }
}

/// A run of words that may be a name.
struct NameRun {
    /// The word after it.
    end: usize,
    /// What must introduce it before it is taken for a name, if anything.
    needs: Option<Strength>,
    has_several_parts: bool,
}

/// The name that starts at `start`, if the flow wants one and it is certain. `is_listed` says that a choice starts there too.
pub fn find(reply: &Reply<'_>, start: usize, is_listed: bool) -> Option<Name> {
    let mut fields = reply.targets.iter().filter(|target| target.field.is_name()).peekable();
    fields.peek()?;
    let passage = Passage::of(reply);
    let lead = lead_before(&reply.words, start);
    let opens_clause = lead.is_none() && is_opening(reply.words.before(start));
    if lead.is_none() && !opens_clause {
        return None;
    }
    // The "de" of "au nom de" is no particle, and the 是 of 名字是 no surname.
    let is_link = reply.word(start).is_any(&[Of, Copula]) && !passage.is_capitalised(start);
    if is_link && reply.before(start).is(NameWord) {
        return None;
    }
    let run = run_at(passage, start, lead.map(|(_, strength)| strength))?;
    let trail = trail_after(&reply.words, run.end);
    let strength =
        if trail.is_some() { Some(Strength::Certainly) } else { lead.map(|(_, strength)| strength) };
    // With no "my name is", a name must be what the reply is there to give.
    let is_rival = reply.targets.iter().any(|target| target.field.takes_any_text() && target.held.is_some());
    let corrects_summary = reply.is_confirming() && reply.has(&[No, Corrects, Change]) && !is_rival;
    let is_awaited = fields.any(|target| {
        target.in_focus
            || (target.asked && !reply.awaits_free_text() && reply.question().has(&[NameWord]))
            || reply.may_correct(target)
            || corrects_summary
    });
    let is_capitalised = passage.written(start).starts_with(|letter: char| !letter.is_lowercase());
    let is_meant = match strength {
        Some(Strength::Certainly) => true,
        Some(Strength::Likely) => !is_listed && (is_awaited || is_capitalised),
        Some(Strength::Possibly) => !is_listed && is_awaited,
        None => {
            !is_listed
                && is_awaited
                && is_closing(reply.word(run.end))
                && (is_first_thing_said(reply, start) || (is_capitalised && run.has_several_parts))
        }
    };
    let next = reply.word(run.end);
    (is_meant && run.needs <= strength).then(|| Name {
        words: Span::new(start, run.end),
        start: reply.word(start).start,
        end: reply.before(run.end).end,
        lead: lead.map_or(Span::default(), |(span, _)| span),
        trail: trail.unwrap_or_default(),
        has_several_parts: run.has_several_parts,
        may_go_on: !is_capitalised
            && next.is_unknown()
            && next.shape == Shape::Letters
            && is_closing(reply.word(run.end + 1)),
    })
}

/// The capitalised name that a sentence ends with, though nothing introduces it: "it's for my son Tom Baker".
pub fn at_end(reply: &Reply<'_>) -> Option<Span> {
    let passage = Passage::of(reply);
    let end = reply.words.skip_back(reply.words.len(), &[Break, Polite]);
    let is_name = |start: &usize| {
        passage.is_capitalised(*start)
            && run_at(passage, *start, None).is_some_and(|run| run.end == end && run.needs.is_none())
    };
    (end.saturating_sub(MOST_WORDS).max(1)..end).find(is_name).map(|start| Span::new(start, end))
}

/// The name in what a model gave as one. The model has judged that it is a name, so an everyday word will do.
pub fn in_proposal<'a>(lexicon: &'static Lexicon, text: &'a str) -> Option<&'a str> {
    let words = lexicon.words(text);
    let passage = Passage { text, words: &words, language: lexicon.language };
    let led = (1..words.len()).find(|at| {
        !words.at(*at).is_any(&[Of, Copula])
            && lead_before(&words, *at).is_some()
            && run_at(passage, *at, Some(Strength::Certainly)).is_some()
    });
    let start = led.unwrap_or_else(|| words.skip(0, &[Polite, Yes, Break]));
    let end = (start + 1..words.len()).find(|at| trail_after(&words, *at).is_some()).unwrap_or(words.len());
    let end = (start..end).rfind(|at| !words.at(*at).is_any(&[Break, Thanks, Request]))? + 1;
    let is_grammar = run_at(passage, start, Some(Strength::Certainly)).is_none()
        && words
            .part(start, end)
            .iter()
            .all(|word| word.is_slight() || word.is_any(&[Yes, No, Not, Doubt, Skip, Want, Have, Nothing]));
    text.get(words.at(start).start..words.before(end).end).filter(|_| !is_grammar)
}

/// Whether some words are few enough, and free of digits and signs.
pub fn could_be_one(words: &[Word]) -> bool {
    let is_part =
        |word: &Word| matches!(word.shape, Shape::Letters | Shape::Ideographs) || word.is_sign(b".-'");
    words.len() <= 4 && words.iter().all(is_part)
}

fn run_at(passage: Passage<'_>, start: usize, lead: Option<Strength>) -> Option<NameRun> {
    match passage.words.at(start).shape {
        Shape::Letters => letters::run_at(passage, start, lead),
        Shape::Ideographs => ideographs::run_at(passage, start, lead),
        _ => None,
    }
}

/// "My name is", "au nom de", "I'm", "我叫".
fn lead_before(words: &[Word], start: usize) -> Option<(Span, Strength)> {
    let end = start - usize::from(words.before(start).is_sign(b"\"'"));
    let is_link =
        |word: &Word| word.is_any(&[Copula, Of, To, Change, Corrects, NameLead]) || word.is_sign(b":=");
    let linked =
        (end.saturating_sub(3)..end).rev().take_while(|at| is_link(words.at(*at))).last().unwrap_or(end);
    // "The restaurant's name is" introduces no person.
    let is_possessive =
        words.before(linked.saturating_sub(1)).glued && words.before(linked.saturating_sub(1)).is(Copula);
    let owner = words.before(linked.saturating_sub(1 + usize::from(is_possessive)));
    if words.before(linked).is(NameWord) && !(owner.is_unknown() || (owner.is(Noun) && !owner.is(Seat))) {
        let is_qualified = owner.is_any(&[Ordinal, Final, NameLead]);
        return Some((Span::new(linked - 1 - usize::from(is_qualified), start), Strength::Certainly));
    }
    let lead = words.skip_back(end, &[Corrects]).min(end);
    let at = if words.before(end).is(NameLead) { end } else { lead };
    let strength = words.before(at).name_lead().or((lead < end).then_some(Strength::Possibly))?;
    Some((Span::new(at - usize::from(words.before(at).is(NameLead)), start), strength))
}

/// "Is my name", ", that's the name".
fn trail_after(words: &[Word], end: usize) -> Option<Span> {
    let first = end + usize::from(words.at(end).is_sign(b","));
    let last = words.skip(first, &[Neutral, Ordinal, Final]);
    let is_trail = words.at(last).is(NameWord)
        && words.part(first, last).has(&[Copula, NameLead])
        && is_closing(words.at(last + 1));
    is_trail.then_some(Span::new(end, last + 1))
}

fn is_opening(before: &Word) -> bool {
    before.shape == Shape::Edge || before.is_any(&[Break, Polite, Yes, Sure]) || before.is_sign(b"\"'")
}

fn is_closing(after: &Word) -> bool {
    after.shape == Shape::Edge
        || after.is_joint()
        || after.is_any(&[Polite, At, For, NameLead])
        || after.is_digits()
        || after.is_punctuation()
        || (after.shape == Shape::Ideographs && !after.is_unknown())
}

/// Whether only greetings and other fields' values come before. After a sentence, a lone word is a remark.
fn is_first_thing_said(reply: &Reply<'_>, start: usize) -> bool {
    let before = reply.words.part(0, start);
    before.iter().all(|word| !word.is_unknown()) || before.iter().any(|word| word.is_sign(b"@"))
}
