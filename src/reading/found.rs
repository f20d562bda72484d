//! A value as the reader holds it. It becomes JSON only once the whole reply is settled.

use super::{
    reply::{Reply, Target},
    values::shape,
};
use crate::{
    json::{self, Value},
    moment::Moment,
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Found {
    /// By its index.
    Choice(usize),
    /// It is no one value, and is put down as each of the choices.
    EveryChoice,
    Number(f64),
    Moment(Moment),
    Truth(bool),
    /// A shaped text, by the words that it starts at and ends before.
    Text(usize, usize),
}

impl Found {
    pub fn value(self, reply: &Reply<'_>, target: &Target<'_>) -> Value {
        let choices = target.field.choices();
        match self {
            Self::Choice(index) => choices.get(index).map_or(Value::Null, |choice| choice.value.clone()),
            Self::EveryChoice => Value::Null,
            Self::Number(number) => json::number(number),
            Self::Moment(moment) => moment.text().into(),
            Self::Truth(truth) => truth.into(),
            Self::Text(start, end) => shape::conform(target.field, reply.written(start, end)).into(),
        }
    }

    /// Whether the field already has this value, or a moment of which it is half.
    pub fn repeats(self, reply: &Reply<'_>, target: &Target<'_>) -> bool {
        match self {
            Self::Moment(moment) => covers(moment_in(target.known), moment),
            _ => target.known.is_some_and(|known| json::same(known, &self.value(reply, target))),
        }
    }

    /// Whether it is within the field's bounds, as far as it can be compared with them.
    pub fn fits(self, target: &Target<'_>) -> bool {
        let Some(range) = target.range else { return true };
        let (min, max) = (range.min.as_ref(), range.max.as_ref());
        match self {
            Self::Number(number) => {
                let size = |bound: Option<&Value>| bound.and_then(Value::as_f64).unwrap_or(number);
                size(min) <= number && number <= size(max)
            }
            Self::Moment(moment) => !is_later(moment_in(min), moment) && !is_later(moment, moment_in(max)),
            _ => true,
        }
    }
}

/// The moment that a value is. It has neither half if the value is no moment.
pub fn moment_in(value: Option<&Value>) -> Moment {
    value.and_then(Value::as_str).and_then(Moment::parse).unwrap_or_default()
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
