//! Where the conversation stands when a reply arrives.

use serde::{Deserialize, Serialize};

use crate::{json::Value, moment::Clock};

/// A field, by its place among those that a reader was given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct FieldId(pub usize);

/// All that bears on a reply's meaning, besides its words.
#[derive(Debug, Clone, Default)]
pub struct Context<'a> {
    /// The time.
    pub clock: Clock,
    /// What kind of reply is expected.
    pub phase: Phase,
    /// The open question, as the visitor saw it.
    pub question: &'a str,
    /// The visitor's reply before this one, if it was to this step.
    pub previous: &'a str,
    /// One for each field.
    pub fields: Vec<FieldContext>,
    /// The fields that the question asks for. The first is in focus.
    pub asked: Vec<FieldId>,
    /// If the question was asked back, the values that it offers for the field in focus.
    pub offered: &'a [Value],
    /// Whether a model reads the reply if the reader cannot.
    pub has_model: bool,
}

/// How one field stands.
#[derive(Debug, Clone, Default)]
pub struct FieldContext {
    /// Its value, or the half of a datetime that it has.
    pub held: Option<Value>,
    /// Its `min` and `max` as they stand. They help to tell fields apart; the rules refuse a value outside them.
    pub range: Range,
    /// If the visitor has answered it or tried to, a number that is higher for a later reply.
    pub answered: Option<u32>,
    /// Whether it belongs to an earlier step, so that only a correction changes it.
    pub is_earlier: bool,
    /// Whether it has been acted on, as by a booking, and can no longer be changed.
    pub is_closed: bool,
    /// The item of a list that it belongs to.
    pub item: Option<Item>,
}

/// One pass of a `repeat`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Item {
    /// Which of the flow's lists it is in.
    pub list: usize,
    /// Its place there, from 1.
    pub place: usize,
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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    /// Nothing was asked yet, so a position or a bare yes/no means nothing.
    Opening,
    /// An answer to a question.
    #[default]
    Asking,
    /// A yes, a no or a correction of the summary.
    Confirming,
}
