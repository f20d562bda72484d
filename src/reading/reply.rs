//! One reply, with all that bears on its meaning.

use std::cell::OnceCell;

use super::{
    Phase, Reader, Situation,
    profile::{Profile, roles_in},
    text::{Class, Cursor, Word, word_at},
};
use crate::{
    flow::Field,
    json::{self, Value},
    moment::Moment,
};

/// A longer reply is never wholly accounted for, so the rest of it is not worth the time.
const MOST_TOKENS: usize = 400;

pub struct Reply<'a> {
    pub text: &'a str,
    pub words: Vec<Word>,
    /// Whether the words are all of the text.
    pub complete: bool,
    pub reader: &'a Reader,
    pub situation: &'a Situation<'a>,
    pub targets: Vec<Target<'a>>,
    question: OnceCell<Vec<Word>>,
}

/// A field, as it stands for this reply.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub index: usize,
    pub field: &'a Field,
    pub profile: &'a Profile,
    /// Whether the open question asks for it.
    pub asked: bool,
    pub in_focus: bool,
}

impl<'a> Reply<'a> {
    pub fn new(reader: &'a Reader, text: &'a str, situation: &'a Situation<'a>) -> Self {
        let mut words = Vec::with_capacity(24);
        let complete = reader.lexicon.cut(text, MOST_TOKENS, &mut words);
        let asked = if situation.phase == Phase::Asking { situation.asked } else { &[] };
        let target = |(index, (field, profile))| Target {
            index,
            field,
            profile,
            asked: asked.contains(&index),
            in_focus: asked.first() == Some(&index),
        };
        let targets = reader.fields.iter().zip(&reader.profiles).enumerate().map(target).collect();
        Self { text, words, complete, reader, situation, targets, question: OnceCell::new() }
    }

    pub fn word(&self, at: usize) -> &Word {
        word_at(&self.words, at)
    }

    /// The word before the one at `at`.
    pub fn before(&self, at: usize) -> &Word {
        self.word(at.wrapping_sub(1))
    }

    pub fn between(&self, start: usize, end: usize) -> &[Word] {
        self.words.get(start..end).unwrap_or_default()
    }

    /// The user's own text for a run of words.
    pub fn written(&self, start: usize, end: usize) -> &'a str {
        self.text.get(self.word(start).start..self.before(end).end).unwrap_or_default()
    }

    pub fn has(&self, classes: &[Class]) -> bool {
        self.words.iter().any(|word| word.is_any(classes))
    }

    pub fn cursor(&self, at: usize) -> Cursor<'_> {
        Cursor { words: &self.words, at, language: self.reader.lexicon.language }
    }

    pub fn is_confirming(&self) -> bool {
        self.situation.phase == Phase::Confirming
    }

    pub fn focus(&self) -> Option<&Target<'a>> {
        self.targets.iter().find(|target| target.in_focus)
    }

    pub fn awaits_free_text(&self) -> bool {
        self.focus().is_some_and(|focus| focus.field.is_free_text())
    }

    /// Whether a field holds any of these measures.
    pub fn wants(&self, measures: u32) -> bool {
        self.targets.iter().any(|target| target.profile.measures & measures != 0)
    }

    /// The words of the question, which most replies are read without.
    pub fn question(&self) -> &[Word] {
        self.question.get_or_init(|| self.reader.lexicon.words(self.situation.question))
    }

    pub fn question_has(&self, classes: &[Class]) -> bool {
        self.question().iter().any(|word| word.is_any(classes))
    }

    /// Whether the question speaks of a field, by its label or by its role.
    pub fn question_names(&self, target: &Target<'_>) -> bool {
        let question = self.question();
        roles_in(question) & target.profile.roles != 0
            || (0..question.len()).any(|at| target.profile.is_named_by(question, at))
    }

    /// The value that a field already has.
    pub fn known(&self, target: &Target<'_>) -> Option<&'a Value> {
        self.situation.values.get(&target.field.name).filter(|value| !value.is_null())
    }

    /// Whether a field already has this value, or a moment of which it is half.
    pub fn repeats(&self, target: &Target<'_>, value: &Value) -> bool {
        self.known(target)
            .is_some_and(|known| json::same(known, value) || covers(moment_in(known), moment_in(value)))
    }

    /// Whether a value is within a field's bounds, as far as the two can be compared.
    pub fn fits(&self, target: &Target<'_>, value: &Value) -> bool {
        let ordered = |low: &Value, high: &Value| match (low.as_f64(), high.as_f64()) {
            (Some(low), Some(high)) => low <= high,
            _ => match (moment_in(low), moment_in(high)) {
                (low, high) if low.date.is_some() != high.date.is_some() => true,
                (low, high) if low.time.is_some() != high.time.is_some() => low.date <= high.date,
                (low, high) => low <= high,
            },
        };
        self.situation.ranges.get(target.index).is_none_or(|range| {
            range.min.as_ref().is_none_or(|min| ordered(min, value))
                && range.max.as_ref().is_none_or(|max| ordered(value, max))
        })
    }
}

/// The moment that a value is. It has neither half if the value is no moment.
pub fn moment_in(value: &Value) -> Moment {
    value.as_str().and_then(Moment::parse).unwrap_or_default()
}

/// Whether `part` says something, and nothing that `whole` does not.
pub fn covers(whole: Moment, part: Moment) -> bool {
    part != Moment::default()
        && (part.date.is_none() || part.date == whole.date)
        && (part.time.is_none() || part.time == whole.time)
}
