//! A rating scale: an integer that is picked from one row of numbers or stars.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Field, FieldType,
    keys::{self, Object},
    node::Node,
    problem::{ProblemKind as Kind, Result},
    scope::Scope,
};
use crate::json::Map;

/// The most that fit in one row on a small phone: 0 to 10.
const MOST_POINTS: i64 = 11;

/// How a rating is offered. Its points are the integers from its field's `min` to its `max`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "ScaleView")]
pub struct Scale {
    /// How its points are drawn.
    pub style: ScaleStyle,
    /// What the lowest point means.
    pub low: Option<String>,
    /// What the highest point means.
    pub high: Option<String>,
}

keywords! {
    /// How a scale's points are drawn.
    #[derive(Default)]
    pub enum ScaleStyle {
        /// Each as its number.
        #[default]
        Numbers = "numbers",
        /// As stars, of which the first is 1.
        Stars = "stars",
    }
}

impl Scale {
    pub(super) fn parse(node: &Node<'_>, field: &Field, scope: &Scope<'_>) -> Result<Self> {
        let keys = keys::Scale::read(node)?;
        let style = keys.style().keyword_or_default()?;
        let is_plain_integer =
            field.kind == FieldType::Integer && !field.has_enum() && !field.has_moving_bound();
        let (min, max) = field.bounds(&Map::new(), None);
        let ends = min.and_then(|min| min.as_i64()).zip(max.and_then(|max| max.as_i64()));
        let Some((min, max)) = ends.filter(|_| is_plain_integer) else {
            return Err(node.refuse(Kind::ScaleNeedsRange, &[]));
        };
        if !(1..MOST_POINTS).contains(&max.saturating_sub(min)) {
            return Err(node.refuse(Kind::ScalePoints, &[&MOST_POINTS.to_string()]));
        }
        if style == ScaleStyle::Stars && min != 1 {
            return Err(keys.style().refuse(Kind::StarsFromOne, &[]));
        }
        Ok(Self { style, low: scope.texts.optional(&keys.low())?, high: scope.texts.optional(&keys.high())? })
    }
}
