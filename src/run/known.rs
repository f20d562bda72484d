//! The values that are known before a conversation starts.
//!
//! A key is a field's name, for every step that has such a field, or else a questioner's id. That one holds the
//! step's own values, or a list of them for a step that runs several times.

use crate::json::{self, Map, Value};
#[cfg(feature = "full")]
use crate::{
    flow::{Field, Flow},
    task::has_room_for,
};

/// The known values of a step that has run so many times before.
pub(super) fn for_step(known: &Map, step: &str, earlier_runs: usize) -> Map {
    // A step that runs again does so to get other answers.
    let mut values = if earlier_runs == 0 { known.clone() } else { Map::new() };
    let own = known.get(step).and_then(|own| json::items(own).get(earlier_runs));
    values.extend(own.and_then(Value::as_object).cloned().unwrap_or_default());
    values
}

/// Those of the values that a field of the flow could take. A host need store no others.
#[cfg(feature = "full")]
pub fn known_values(flow: &Flow, mut values: Map) -> Map {
    let questioners = flow.steps().into_iter().filter_map(|step| flow.questioner(&step.id));
    let fields: Vec<&Field> = questioners.flat_map(|questioner| questioner.fields.iter()).collect();
    values.retain(|key, value| match flow.questioner(key) {
        Some(step) if json::items(value).first().is_some_and(Value::is_object) => {
            let own = |run: &Value| -> Map {
                let mut own = run.as_object().cloned().unwrap_or_default();
                own.retain(|name, value| step.fields.iter().any(|field| takes(field, name, value)));
                own
            };
            *value = json::items(value).iter().map(own).collect();
            true
        }
        _ => fields.iter().any(|field| takes(field, key, value)),
    });
    values
}

#[cfg(feature = "full")]
fn takes(field: &Field, name: &str, value: &Value) -> bool {
    field.name == name && has_room_for(field, value)
}
