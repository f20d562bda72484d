//! The conditions of an object's schema that a field's `when` can hold.

use super::items;
use super::schema::Schema;
use crate::json::Value;

/// Keywords that tie an object's properties together, as no field rule does.
const UNCHECKED: [&str; 3] = ["not", "dependentSchemas", "minProperties"];

/// A property that is required only while another passes a test.
pub struct Condition<'a> {
    /// The property that is then required.
    pub required: &'a str,
    /// What the condition's own branch says of that property.
    pub schema: Option<&'a Value>,
    /// The property under test.
    pub tested: &'a str,
    /// The test, as in a `when`.
    pub op: &'static str,
    /// What it is compared with.
    pub value: Value,
}

/// The conditions of an object, and the keywords that say more than those do.
pub fn of<'a>(object: &Schema<'a>) -> (Vec<Condition<'a>>, Vec<&'static str>) {
    let mut conditions = Vec::new();
    let mut unchecked: Vec<_> =
        UNCHECKED.into_iter().filter(|keyword| object.get(keyword).is_some()).collect();
    for layer in object.layers().filter(|layer| layer.get("if").is_some()) {
        match from_if(layer) {
            Some(found) => conditions.extend(found),
            None => unchecked.push("if"),
        }
    }
    for keyword in ["dependentRequired", "dependencies"] {
        for (tested, required) in object.all(keyword).filter_map(Value::as_object).flatten() {
            unchecked.extend((!required.is_array()).then_some(keyword));
            conditions.extend(names(required).map(|required| Condition {
                required,
                schema: None,
                tested,
                op: "empty",
                value: false.into(),
            }));
        }
    }
    unchecked.dedup();
    (conditions, unchecked)
}

/// An `if` that tests one property for listed values, and whose branches only require properties.
fn from_if(layer: &Value) -> Option<Vec<Condition<'_>>> {
    let only = |schema: &Value, keys: &[&str]| {
        schema.as_object().into_iter().flatten().all(|(key, _)| keys.contains(&key.as_str()))
    };
    let properties = layer["if"]["properties"].as_object().filter(|properties| properties.len() == 1)?;
    let (tested, test) = properties.iter().next()?;
    let values = test.get("const").map(std::slice::from_ref).or(test.get("enum").map(items))?;
    if names(&layer["if"]["required"]).any(|name| name != tested) {
        return None;
    }
    let mut conditions = Vec::new();
    for (key, branch) in ["then", "else"].into_iter().filter_map(|key| Some((key, layer.get(key)?))) {
        let (op, value) = match (key, values) {
            ("then", [value]) => ("==", value.clone()),
            ("then", _) => ("in", values.into()),
            (_, [value]) => ("!=", value.clone()),
            _ => return None,
        };
        let required: Vec<&str> = names(&branch["required"]).collect();
        if !only(branch, &["required", "properties"]) || !only(&branch["properties"], &required) {
            return None;
        }
        conditions.extend(required.into_iter().map(|required| Condition {
            required,
            schema: branch["properties"].get(required),
            tested,
            op,
            value: value.clone(),
        }));
    }
    Some(conditions)
}

fn names(list: &Value) -> impl Iterator<Item = &str> {
    items(list).iter().filter_map(Value::as_str)
}
