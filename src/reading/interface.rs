//! The reader's public types: a simpler face over its context, its analysis and its commands.

use chrono::NaiveDateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Analysis, Command, Context, FieldContext, FieldId};
use crate::{
    flow::Field,
    json::{Map, Value},
};

/// Where the conversation stands when a reply arrives.
#[derive(Debug, Clone, Copy)]
pub struct Situation<'a> {
    /// The wall-clock time.
    pub now: NaiveDateTime,
    /// What kind of reply is expected.
    pub phase: Phase,
    /// The open question, as the user saw it. At confirmation, the summary.
    pub question: &'a str,
    /// The values so far, by name. Half a datetime is here as a date or a time.
    pub values: &'a Map,
    /// The fields that the question asks for, by index. The first is in focus.
    pub asked: &'a [usize],
    /// Each field's `min` and `max` as they stand now, by index. They help to tell fields apart; the
    /// rules, not the reader, refuse a value outside them.
    pub ranges: &'a [Range],
}

/// Inclusive bounds: numbers, or moments in their normal form.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Range {
    /// The lowest value.
    pub min: Option<Value>,
    /// The highest value.
    pub max: Option<Value>,
}

/// What kind of reply is expected.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Nothing was asked yet, so a position or a bare yes/no means nothing.
    Opening,
    /// An answer to a question.
    Asking,
    /// A yes, a no or a correction of the summary.
    Confirming,
}

/// What a reply says.
#[derive(Debug, Clone, PartialEq)]
pub enum Reading {
    /// The whole reply is accounted for.
    Settled(Settled),
    /// Some of it is not, so nothing is taken.
    Unsettled {
        /// What stands in the way.
        reason: Reason,
        /// The spans that were recognised all the same.
        hints: Vec<Hint>,
    },
}

/// A reply that is certain. With no values and [`Intent::Answer`], it says nothing, as a greeting does.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settled {
    /// What the user wants. A yes or a no to a boolean field is a value, not an intent.
    pub intent: Intent,
    /// Field indexes and their values, not yet checked against the rules. A datetime field may get
    /// only a date or only a time, and a `multiple` one gets a list.
    pub values: Vec<(usize, Value)>,
    /// At confirmation, a field that the user named for change without giving a value.
    pub revise: Option<usize>,
}

/// What a reply does, besides giving values.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Intent {
    /// Nothing more.
    #[default]
    Answer,
    /// It accepts the summary.
    Confirm,
    /// It refuses the summary.
    Deny,
    /// It quits.
    Exit,
}

/// Why a reply was not settled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// Some words are not accounted for.
    UnknownWords,
    /// It may hold the value of a free-text field.
    FreeText,
    /// It negates something.
    Negation,
    /// It doubts, or asks about a value.
    Doubt,
    /// It has two candidates for a field, or a value that fits two fields or has two meanings.
    Ambiguous,
    /// It contradicts itself, or names a day that does not exist.
    Contradiction,
    /// The step has `constraints`, which only a model can apply.
    Constraints,
}

/// A recognised span of an unsettled reply, for the model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hint {
    /// The user's words.
    pub text: String,
    /// What they are.
    pub kind: HintKind,
    /// What they stand for.
    pub value: Value,
}

/// The kinds of [`Hint`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum HintKind {
    /// A listed choice.
    Choice,
    /// A number.
    Number,
    /// A date, a time or both, in normal form.
    Moment,
    /// A text with a field's pattern or format.
    Text,
}

impl<'a> Situation<'a> {
    pub(super) fn context(&self, fields: &[Field]) -> Context<'a> {
        let standing = |(index, field): (usize, &Field)| FieldContext {
            held: self.values.get(&field.name).filter(|value| !value.is_null()).cloned(),
            range: self.ranges.get(index).cloned().unwrap_or_default(),
            ..FieldContext::default()
        };
        Context {
            clock: self.now.into(),
            phase: self.phase,
            question: self.question,
            previous: "",
            fields: fields.iter().enumerate().map(standing).collect(),
            asked: self.asked.iter().copied().map(FieldId).collect(),
            offered: &[],
        }
    }
}

impl Reading {
    /// A reply whose commands this type cannot express, such as a skip, is unsettled.
    pub(super) fn of(analysis: &Analysis) -> Self {
        let add = |mut settled: Settled, command| {
            match command {
                Command::Set(field, value) => settled.values.push((field.0, value)),
                Command::Revise(field) => (settled.intent, settled.revise) = (Intent::Deny, Some(field.0)),
                Command::Confirm => settled.intent = Intent::Confirm,
                Command::Deny => settled.intent = Intent::Deny,
                Command::Exit => settled.intent = Intent::Exit,
                _ => return None,
            }
            Some(settled)
        };
        match analysis.certain().and_then(|commands| commands.into_iter().try_fold(Settled::default(), add)) {
            Some(settled) => Self::Settled(settled),
            None => Self::Unsettled {
                reason: analysis.reason().unwrap_or(Reason::UnknownWords),
                hints: analysis.hints(),
            },
        }
    }
}

impl Intent {
    pub(crate) fn command(self) -> Option<Command> {
        match self {
            Self::Answer => None,
            Self::Confirm => Some(Command::Confirm),
            Self::Deny => Some(Command::Deny),
            Self::Exit => Some(Command::Exit),
        }
    }
}

impl Hint {
    /// The hint that these words give a field this value.
    pub(crate) fn of(field: &Field, text: &str, value: Value) -> Self {
        let kind = match field.kind {
            kind if kind.is_moment() => HintKind::Moment,
            kind if kind.is_number() => HintKind::Number,
            _ => HintKind::Text,
        };
        Self { text: text.to_owned(), kind, value }
    }
}
