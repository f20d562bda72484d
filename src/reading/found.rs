//! A value as the reader holds it, until the values of a field are put together.

use super::{
    reply::{Reply, Target},
    text::{Run, Span},
    values::shape,
};
use crate::{
    flow::{FieldType, Format},
    json::{self, Value},
    moment::Moment,
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Found {
    /// By its index.
    Choice(usize),
    EveryChoice,
    Number(f64),
    Moment(Moment),
    /// One of two moments, which only the visitor can tell apart.
    Either([Moment; 2]),
    Truth(bool),
    /// A text with the field's pattern or format.
    Shaped(Span),
    /// A name, by where it starts and ends in the text. In Chinese, that may be within a word.
    Name(usize, usize),
    /// The value is removed.
    Nothing,
}

impl Found {
    /// Its value, which is `null` unless it is a single one.
    pub fn value(self, reply: &Reply<'_>, target: &Target<'_>) -> Value {
        match self {
            Self::Choice(index) => {
                target.field.choices().get(index).map_or(Value::Null, |choice| choice.value.clone())
            }
            Self::Number(number) => json::number(number),
            Self::Moment(moment) => moment.text().into(),
            Self::Truth(truth) => truth.into(),
            Self::Shaped(span) => shaped(reply, target, span).into(),
            Self::Name(start, end) => reply.text.get(start..end).into(),
            Self::EveryChoice | Self::Either(_) | Self::Nothing => Value::Null,
        }
    }

    /// Whether the field already has this value, or a moment of which it is half.
    pub fn repeats(self, reply: &Reply<'_>, target: &Target<'_>) -> bool {
        match self {
            Self::Moment(moment) => covers(target.held_moment(), moment),
            _ => target.held.is_some_and(|held| json::same(held, &self.value(reply, target))),
        }
    }

    /// Whether it is within the field's bounds, as far as it can be compared with them.
    pub fn fits(self, target: &Target<'_>) -> bool {
        let (min, max) = (target.range.min.as_ref(), target.range.max.as_ref());
        let moment_in = |bound: Option<&Value>| bound.and_then(Moment::in_value).unwrap_or_default();
        match self {
            Self::Number(number) => {
                let size = |bound: Option<&Value>| bound.and_then(Value::as_f64).unwrap_or(number);
                let is_whole = target.field.kind != FieldType::Integer || number.fract() == 0.0;
                is_whole && size(min) <= number && number <= size(max)
            }
            Self::Moment(moment) => !is_later(moment_in(min), moment) && !is_later(moment, moment_in(max)),
            _ => true,
        }
    }
}

/// The text in the field's own form. A telephone number keeps its extension.
fn shaped(reply: &Reply<'_>, target: &Target<'_>, span: Span) -> Option<String> {
    let text = shape::conform(target.field, reply.written(span))?;
    let extension =
        shape::extension(&reply.words, span.end).filter(|_| target.field.format == Some(Format::Phone));
    Some(match extension.and_then(|at| reply.text.get(reply.words.at(at).start..reply.words.at(at).end)) {
        Some(digits) => format!("{text}{}{digits}", Format::EXTENSION),
        None => text,
    })
}

/// Whether `part` says nothing that `whole` does not.
pub fn covers(whole: Moment, part: Moment) -> bool {
    (part.date.is_none() || part.date == whole.date) && (part.time.is_none() || part.time == whole.time)
}

/// Whether one moment is later than another, going by the halves that both have.
fn is_later(one: Moment, other: Moment) -> bool {
    if one.date == other.date {
        other.time.is_some() && one.time > other.time
    } else {
        other.date.is_some() && one.date > other.date
    }
}
