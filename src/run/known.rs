//! The values that are known before a conversation starts.
//!
//! A key is a field's name, for every step that has such a field, or else a step's id. That one holds the step's
//! own values, or a list of them for a step that runs several times.

use crate::{
    flow::Flow,
    json::{self, Map, Value},
};

/// The known values of a step that has run so many times before.
pub(super) fn for_step(known: &Map, step: &str, earlier_runs: usize) -> Map {
    // A step that runs again does so to get other answers.
    let mut values = if earlier_runs == 0 { known.clone() } else { Map::new() };
    values.extend(known.get(step).and_then(|own| of_run(own, earlier_runs)).cloned().unwrap_or_default());
    values
}

/// Lets a step's values follow their fields, after an edit that renamed the step or moved a field to another.
/// That is certain only for a name that one field has.
pub(super) fn follow_fields(flow: &Flow, known: &mut Map) {
    let fields = flow.fields();
    for (id, own) in &known.clone() {
        for (name, value) in of_run(own, 0).into_iter().flatten() {
            let mut steps = fields.iter().filter(|(_, field)| field.name == *name);
            if steps.next().is_some_and(|(step, _)| step != id) && steps.next().is_none() {
                known.insert(name.clone(), value.clone());
            }
        }
    }
}

fn of_run(own: &Value, earlier_runs: usize) -> Option<&Map> {
    json::items(own).get(earlier_runs)?.as_object()
}

/// Those of the values that a field of the flow could take. A host need store no others.
#[cfg(feature = "full")]
pub fn known_values(flow: &Flow, mut values: Map) -> Map {
    const LONGEST_ID: usize = 64;
    let fields = flow.fields();
    let is_taken = |name: &str, value: &Value| {
        fields.iter().any(|(_, field)| field.name == name && crate::task::has_room_for(field, value))
    };
    values.retain(|key, value| {
        if of_run(value, 0).is_none() {
            return is_taken(key, value);
        }
        let taken = |run: &Value| -> Map {
            let mut own = run.as_object().cloned().unwrap_or_default();
            own.retain(|name, value| is_taken(name, value));
            own
        };
        *value = json::items(value).iter().map(taken).collect();
        key.len() <= LONGEST_ID && !json::items(value).iter().all(json::is_empty)
    });
    values
}
