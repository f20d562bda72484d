//! The rules that every value passes, whoever found it.

mod files;
mod hours;
mod step;
#[cfg(feature = "full")]
mod verify;

use chrono::NaiveDateTime;
pub(crate) use hours::OpenTimes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub(crate) use step::{StepRules, applicable, is_filled, join_halves, shared_date};
#[cfg(feature = "full")]
pub use verify::{FieldError, Verdict, verify};

use crate::{
    flow::{Field, FieldType},
    json::{self, Map, Value},
    language::fold::{fold, is_invisible},
    moment::Moment,
};

/// A broken rule.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Violation {
    pub field: String,
    pub rule: Rule,
    /// The bound or length that was passed.
    pub limit: Value,
}

/// The rules of a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// A required field has a value.
    Required,
    /// The value has the field's type.
    Type,
    /// It is one of the choices.
    Enum,
    /// It is not below `min`.
    Min,
    /// It is not above `max`.
    Max,
    /// It lies within the opening hours. The violation's `limit` is the closed moment.
    Closed,
    /// It is not shorter than `minLength`.
    MinLength,
    /// It is not longer than `maxLength`.
    MaxLength,
    /// It matches `pattern`.
    Pattern,
    /// It has the `format`.
    Format,
    /// The rules are known. `verify` cannot know those that refer to a step's output or to memory.
    Unverifiable,
    /// The host takes it. The violation's `limit` is the host's message.
    Host,
    /// A server has the file.
    Stored,
}

impl Violation {
    pub fn new(field: &Field, rule: Rule, limit: Value) -> Self {
        Self { field: field.name.clone(), rule, limit }
    }

    /// For a reply in which no value of the field could be found.
    pub fn unreadable(field: &Field) -> Self {
        Self::new(field, if field.has_enum() { Rule::Enum } else { Rule::Type }, Value::Null)
    }

    /// The rule in English, for a flow's authors and programs. What visitors read is in `wording`.
    pub fn describe(&self, field: &Field) -> String {
        let limit = json::text(&self.limit, "");
        match self.rule {
            Rule::Required => "is required".to_owned(),
            Rule::Type => format!("must be {}", field.kind.expectation()),
            Rule::Enum => "must be one of the choices".to_owned(),
            Rule::Min => format!("must be at least {limit}"),
            Rule::Max => format!("must be at most {limit}"),
            Rule::Closed => "must be within the opening hours".to_owned(),
            Rule::MinLength => format!("must have at least {limit} characters"),
            Rule::MaxLength => format!("must have at most {limit} characters"),
            Rule::Pattern => "must match the pattern".to_owned(),
            Rule::Format => "must have the format".to_owned(),
            Rule::Stored => "must be a file that the server has".to_owned(),
            Rule::Host => format!("was refused: {limit}"),
            Rule::Unverifiable => format!("has a rule that depends on {limit}, which only a run knows"),
        }
    }
}

/// A whole value in normal form, if it passes the field's rules beside the other `values`.
pub(crate) fn check(
    field: &Field,
    value: &Value,
    values: &Map,
    now: Option<NaiveDateTime>,
) -> Result<Value, Violation> {
    let value = normalise(field, value)?;
    if field.kind.is_half(&value) {
        return Err(Violation::unreadable(field));
    }
    check_bounds(field, &value, values, now).map(|()| value)
}

/// A value in normal form, if it passes the rules that depend on nothing else. It may be half a datetime.
pub(crate) fn normalise(field: &Field, value: &Value) -> Result<Value, Violation> {
    if let Some(rules) = &field.file {
        return files::normalise(field, rules, value);
    }
    if !field.multiple {
        return normalise_item(field, value);
    }
    let mut items: Vec<Value> = Vec::new();
    for item in json::items(value) {
        let item = normalise_item(field, item)?;
        if !items.contains(&item) {
            items.push(item);
        }
    }
    if items.is_empty() { Err(Violation::unreadable(field)) } else { Ok(items.into()) }
}

fn normalise_item(field: &Field, value: &Value) -> Result<Value, Violation> {
    let normal = if field.has_enum() { choose(field, value) } else { field.kind.cast(value) };
    let normal = normal.ok_or_else(|| Violation::unreadable(field))?;
    let Some(text) = normal.as_str().filter(|_| field.kind == FieldType::String) else { return Ok(normal) };
    // An address or a number that was pasted may have marks that nobody can see.
    let visible =
        || text.chars().filter(|letter| !is_invisible(*letter) || field.is_name()).collect::<String>();
    let text = &field.format.map_or_else(|| text.to_owned(), |format| format.normalise(&visible()));
    let length = text.chars().count();
    let longest = field.max_length.unwrap_or(crate::limits::REPLY_CHARS as u32);
    let (rule, limit) = match field.min_length {
        Some(shortest) if length < shortest as usize => (Rule::MinLength, shortest.into()),
        _ if length > longest as usize => (Rule::MaxLength, longest.into()),
        _ if field.format.is_some_and(|format| !format.matches(text)) => (Rule::Format, Value::Null),
        _ if field.pattern.as_ref().is_some_and(|pattern| !pattern.matches(text)) => {
            (Rule::Pattern, Value::Null)
        }
        _ if field.has_enum() => return Ok(normal),
        _ => return Ok(text.as_str().into()),
    };
    Err(Violation::new(field, rule, limit))
}

/// The value of the choice that `value` is, or that it alone names.
fn choose(field: &Field, value: &Value) -> Option<Value> {
    let choices = field.choices();
    let cast = field.kind.cast(value);
    let by_name = || {
        let name = value.as_str()?.trim();
        let folded = fold(name);
        let is_named = |choice: &&crate::flow::Choice| choice.names().any(|known| fold(known) == folded);
        let mut named = choices.iter().filter(is_named);
        choices
            .iter()
            .find(|choice| choice.label == name)
            .or_else(|| named.next().filter(|_| named.next().is_none()))
    };
    let choice = choices.iter().find(|choice| Some(&choice.value) == cast.as_ref()).or_else(by_name)?;
    Some(choice.value.clone())
}

/// Checks a value in normal form against `min`, `max` and the opening hours. A date alone must be a day that they allow.
pub(crate) fn check_bounds(
    field: &Field,
    value: &Value,
    values: &Map,
    now: Option<NaiveDateTime>,
) -> Result<(), Violation> {
    check_within(field, value, values, field.bounds(values, now))
}

fn check_within(
    field: &Field,
    value: &Value,
    values: &Map,
    (min, max): (Option<Value>, Option<Value>),
) -> Result<(), Violation> {
    for (bound, rule, beyond) in
        [(min, Rule::Min, std::cmp::Ordering::Less), (max, Rule::Max, std::cmp::Ordering::Greater)]
    {
        let Some(bound) = bound else { continue };
        let order = |item: &Value| {
            if field.kind.is_half(item) {
                let day = |value: &Value| Moment::parse(value.as_str()?)?.date;
                return Some(day(item)?.cmp(&day(&bound)?));
            }
            json::order(item, &bound)
        };
        if json::items(value).iter().any(|item| order(item) == Some(beyond)) {
            return Err(Violation::new(field, rule, bound));
        }
    }
    hours::check_open(field, value, values)
}
