//! The rules of a schema that no field has a key for.

use crate::flow::{Field, Messages};
use crate::import::shape::Leaf;
use crate::json::{self, Value};
use crate::wording;

/// What the visitor is told if a field's value breaks one of them.
pub fn broken(leaf: &Leaf, field: &Field, value: &Value, messages: &Messages) -> Option<String> {
    let (key, limit) = match value {
        Value::Array(chosen) => {
            let count = chosen.len() as u64;
            let too_few = Some(leaf.min_items).filter(|least| count < *least).map(|least| ("tooFew", least));
            let too_many = leaf.max_items.filter(|most| count > *most).map(|most| ("tooMany", most));
            too_few.or(too_many).map(|(key, limit)| (key, limit.to_string()))?
        }
        _ => {
            let number = value.as_f64()?;
            let rules = [
                ("notAbove", leaf.above.filter(|bound| number <= *bound)),
                ("notBelow", leaf.below.filter(|bound| number >= *bound)),
                ("notMultiple", leaf.multiples_of.iter().copied().find(|step| !is_multiple(number, *step))),
            ];
            let (key, limit) = rules.into_iter().find_map(|(key, limit)| Some((key, limit?)))?;
            (key, wording::display(messages, field, &json::number(limit)))
        }
    };
    Some(messages.fill(key, &[("label", &field.label), ("limit", &limit)]))
}

/// Decimals such as 0.1 have no exact binary form, so the quotient may be off by a few units in its last place.
fn is_multiple(number: f64, step: f64) -> bool {
    let quotient = number / step;
    (quotient - quotient.round()).abs() <= 2.0 * f64::EPSILON * quotient.abs()
}
