//! One reply, with all that bears on its meaning.

use std::cell::OnceCell;

use super::{
    Phase, Range, Reader, Situation,
    found::Found,
    profile::{Profile, roles_in},
    text::{Class, Cursor, Run, Word},
    values::{position::Position, when::When},
};
use crate::{
    flow::{Field, FieldType},
    json::Value,
    language::Language,
};

/// A longer reply is never wholly accounted for, so the rest of it is not worth the time.
const MOST_TOKENS: usize = 300;

pub struct Reply<'a> {
    pub text: &'a str,
    pub words: Vec<Word>,
    /// Whether the words are all of the text.
    pub complete: bool,
    pub spans: Vec<Span>,
    /// The choices and the shaped texts that the spans are.
    pub listed: Vec<Listed>,
    pub targets: Vec<Target<'a>>,
    pub reader: &'a Reader,
    pub situation: &'a Situation<'a>,
    question: OnceCell<Vec<Word>>,
}

/// A field, as it stands for this reply.
pub struct Target<'a> {
    pub index: usize,
    pub field: &'a Field,
    pub profile: &'a Profile,
    pub range: Option<&'a Range>,
    /// The value that it already has.
    pub known: Option<&'a Value>,
    /// Whether the open question asks for it.
    pub asked: bool,
    pub in_focus: bool,
}

/// A run of words that could be a value, with each thing that it could be.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub start: usize,
    pub end: usize,
    /// The first field whose choice or shaped text it is.
    pub listed_by: Option<usize>,
    pub when: Option<When>,
    pub number: Option<f64>,
    pub position: Option<Position>,
}

/// One field's reading of the span at `start`. A name of several choices has no value.
#[derive(Clone, Copy)]
pub struct Listed {
    pub start: usize,
    pub field: usize,
    pub value: Option<Found>,
}

impl<'a> Reply<'a> {
    pub fn new(reader: &'a Reader, text: &'a str, situation: &'a Situation<'a>) -> Self {
        let mut words = Vec::with_capacity(24);
        let complete = reader.lexicon.cut(text, MOST_TOKENS, &mut words);
        let asked = if situation.phase == Phase::Asking { situation.asked } else { &[] };
        let mut targets = Vec::with_capacity(reader.fields.len());
        for (field, profile) in reader.fields.iter().zip(&reader.profiles) {
            let index = targets.len();
            targets.push(Target {
                index,
                field,
                profile,
                range: situation.ranges.get(index),
                known: situation.values.get(&field.name).filter(|value| !value.is_null()),
                asked: asked.contains(&index),
                in_focus: asked.first() == Some(&index),
            });
        }
        let (spans, listed, question) = Default::default();
        Self { text, words, complete, spans, listed, targets, reader, situation, question }
    }

    #[inline(never)]
    pub fn word(&self, at: usize) -> &Word {
        self.words.at(at)
    }

    /// The word before the one at `at`.
    #[inline(never)]
    pub fn before(&self, at: usize) -> &Word {
        self.words.before(at)
    }

    #[inline(never)]
    pub fn has(&self, classes: &[Class]) -> bool {
        self.words.has(classes)
    }

    /// The user's own text for a run of words.
    pub fn written(&self, start: usize, end: usize) -> &'a str {
        self.text.get(self.word(start).start..self.before(end).end).unwrap_or_default()
    }

    pub fn language(&self) -> &'static Language {
        self.reader.lexicon.language
    }

    pub fn cursor(&self, at: usize) -> Cursor<'_> {
        Cursor { words: &self.words, at, language: self.language() }
    }

    /// The span that the word at `at` is part of.
    #[inline(never)]
    pub fn span_at(&self, at: usize) -> Option<&Span> {
        self.spans.iter().find(|span| (span.start..span.end).contains(&at))
    }

    /// Whether a span names a time of day.
    pub fn has_clock(&self) -> bool {
        self.spans.iter().any(Span::has_clock)
    }

    pub fn is_confirming(&self) -> bool {
        self.situation.phase == Phase::Confirming
    }

    #[inline(never)]
    pub fn focus(&self) -> Option<&Target<'a>> {
        self.targets.iter().find(|target| target.in_focus)
    }

    pub fn awaits_free_text(&self) -> bool {
        self.focus().is_some_and(|focus| focus.field.is_free_text())
    }

    pub fn awaits_boolean(&self) -> bool {
        self.focus().is_some_and(Target::is_boolean)
    }

    /// Whether a field holds all of these measures.
    pub fn wants(&self, measures: u32) -> bool {
        self.targets.iter().any(|target| target.profile.measures & measures == measures)
    }

    /// The words of the question, which most replies are read without.
    #[inline(never)]
    pub fn question(&self) -> &[Word] {
        self.question.get_or_init(|| self.reader.lexicon.words(self.situation.question))
    }

    /// Whether the question speaks of a field, by its label or by its role.
    pub fn question_names(&self, target: &Target<'_>) -> bool {
        let question = self.question();
        roles_in(question) & target.profile.roles != 0
            || (0..question.len()).any(|at| target.profile.is_named_by(question, at))
    }
}

impl Target<'_> {
    pub fn is_boolean(&self) -> bool {
        self.field.kind == FieldType::Boolean
    }

    /// A first value in the form that the field holds it.
    pub fn wrap(&self, value: Value) -> Value {
        if self.field.multiple { Value::Array(vec![value]) } else { value }
    }

    /// Whether it holds any of these measures.
    pub fn holds(&self, measures: u32) -> bool {
        self.profile.measures & measures != 0
    }
}

impl Span {
    pub fn has_clock(&self) -> bool {
        self.when.is_some_and(|when| when.clock.is_some() && !when.is_present())
    }

    /// Whether it is a word such as "one" or "now", which is as often no value at all.
    pub fn is_weak(&self, reply: &Reply<'_>) -> bool {
        let article = self.number == Some(1.0) && reply.word(self.start).is(Class::Article);
        (article && self.listed_by.is_none()) || self.when.is_some_and(|when| when.is_present())
    }
}
