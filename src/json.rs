//! JSON values, treated alike natively and in JavaScript, where `1` and `1.0` are one number.

use std::cmp::Ordering;

pub use serde_json::Value;

use crate::limits;

/// A JSON object, in the order of its keys.
pub type Map = serde_json::Map<String, Value>;

/// A number as JSON: an integer when it is whole, and `null` when it is not finite.
pub fn number(number: f64) -> Value {
    let whole = number as i64;
    if whole as f64 == number && whole.unsigned_abs() <= limits::INTEGER.unsigned_abs() {
        whole.into()
    } else {
        number.into()
    }
}

/// Reads a plain decimal such as `-12.5`, with no exponent.
pub fn decimal(text: &str) -> Option<f64> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'-' | b'.'));
    text.parse().ok().filter(|size: &f64| is_plain && size.is_finite())
}

/// Whether two values are equal, with numbers compared by size.
pub fn same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => left.as_f64() == right.as_f64(),
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| same(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left.iter().all(|(key, left)| right.get(key).is_some_and(|right| same(left, right)))
        }
        _ => left == right,
    }
}

/// The order of two numbers, or of two texts. Moments in normal form sort as texts do.
pub fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::String(left), Value::String(right)) => Some(left.cmp(right)),
        _ => left.as_f64()?.partial_cmp(&right.as_f64()?),
    }
}

/// The items of a list, or any other value as the only item.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// Whether a value is `null`, blank text, or an empty list or object. `0` and `false` are values.
pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// A value as text: `null` is empty, a list is joined with `separator`, and an object lists its entries.
pub fn text(value: &Value, separator: &str) -> String {
    let join = |items: Vec<String>| items.join(separator);
    match value {
        Value::Null => String::new(),
        Value::Bool(truth) => truth.to_string(),
        Value::Number(size) => match size.as_f64().map(number) {
            Some(Value::Number(plain)) if size.is_f64() => plain.to_string(),
            _ => size.to_string(),
        },
        Value::String(text) => text.clone(),
        Value::Array(items) => join(items.iter().map(|item| text(item, separator)).collect()),
        Value::Object(entries) => {
            join(entries.iter().map(|(key, item)| format!("{key}: {}", text(item, separator))).collect())
        }
    }
}

/// About how many bytes a value takes as compact JSON.
pub fn size(value: &Value) -> usize {
    match value {
        Value::String(text) => text_size(text),
        Value::Array(items) => 2 + items.iter().map(|item| size(item) + 1).sum::<usize>(),
        Value::Object(entries) => {
            2 + entries.iter().map(|(key, item)| text_size(key) + size(item) + 2).sum::<usize>()
        }
        _ => 4,
    }
}

/// At most how many bytes a text takes as a JSON string.
pub fn text_size(text: &str) -> usize {
    let escaped = |byte| match byte {
        b'"' | b'\\' | b'\n' => 2,
        ..b' ' => 6,
        _ => 1,
    };
    2 + text.bytes().map(escaped).sum::<usize>()
}

/// Whether a value nests more than `depth` lists and objects deep.
pub fn deeper_than(value: &Value, depth: usize) -> bool {
    match value {
        Value::Array(items) => depth == 0 || items.iter().any(|item| deeper_than(item, depth - 1)),
        Value::Object(entries) => depth == 0 || entries.values().any(|item| deeper_than(item, depth - 1)),
        _ => false,
    }
}

/// A hash of a value's content, whatever the order of its keys. It detects change, not forgery.
///
/// Flow versions and snapshot checksums are stored, so the result for a given value must never change.
pub fn fingerprint(value: &Value) -> String {
    format!("{:016x}", hash(value))
}

fn hash(value: &Value) -> u64 {
    match value {
        Value::Null => fnv(0, &[]),
        Value::Bool(truth) => fnv(1, &[u8::from(*truth)]),
        // Adding zero turns -0 into 0.
        Value::Number(size) => fnv(2, &(size.as_f64().unwrap_or_default() + 0.0).to_le_bytes()),
        Value::String(text) => fnv(3, text.as_bytes()),
        Value::Array(items) => {
            items.iter().fold(fnv(4, &[]), |sum, item| fnv(sum, &hash(item).to_le_bytes()))
        }
        Value::Object(entries) => {
            let entry =
                |(key, item): (&String, &Value)| fnv(fnv(5, key.as_bytes()), &hash(item).to_le_bytes());
            fnv(6, &entries.iter().map(entry).fold(0, u64::wrapping_add).to_le_bytes())
        }
    }
}

/// FNV-1a of `seed` followed by `bytes`.
fn fnv(seed: u64, bytes: &[u8]) -> u64 {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
    seed.to_le_bytes().iter().chain(bytes).fold(0xcbf2_9ce4_8422_2325, step)
}
