//! What a conversation is given before it starts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    flow::{Flow, UploadedFile},
    json::{self, Map, Value},
};

/// What a conversation is given before it starts.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Setup {
    /// A name that no other conversation has. It is `sys.conversation_id`, and part of the tools' idempotency keys.
    pub id: String,
    /// `sys.user_id`.
    pub user_id: Option<String>,
    /// The flow's inputs.
    pub inputs: Map,
    /// Field values that are already known. A key is a field's name, for every step that has such a field. Or it
    /// is a step's id, and holds that step's values, or a list of them for a step that runs several times.
    pub values: Map,
    /// Where the visitor is.
    pub channel: Channel,
    /// Whether tasks can be run.
    pub has_model: bool,
    /// Whether anyone could have written the inputs, as in a link's query. They then never become a link.
    #[serde(default)]
    pub visitor_inputs: bool,
}

/// Where the visitor is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    /// The widget or the npm package.
    #[default]
    Webchat,
    /// A program.
    Api,
    /// A terminal.
    Console,
    /// Slack.
    Slack,
    /// Microsoft Teams.
    Teams,
    /// WhatsApp.
    Whatsapp,
}

impl Setup {
    /// The known values of a step that has run so many times before.
    pub(crate) fn values_for(&self, step: &str, earlier_visits: usize) -> Map {
        // A step that runs again does so to get other answers.
        let mut values = if earlier_visits == 0 { self.values.clone() } else { Map::new() };
        let own = self.values.get(step).and_then(|own| of_visit(own, earlier_visits));
        values.extend(own.cloned().unwrap_or_default());
        values
    }
}

/// Lets a step's values follow their fields, after an edit that renamed the step or moved a field to another.
/// That is certain only for a name that one field has.
pub fn follow_fields(flow: &Flow, known: &mut Map) {
    let fields = flow.fields();
    for (id, own) in &known.clone() {
        for (name, value) in of_visit(own, 0).into_iter().flatten() {
            let mut steps = fields.iter().filter(|(_, field)| field.name == *name);
            if steps.next().is_some_and(|(step, _)| step != id) && steps.next().is_none() {
                known.insert(name.clone(), value.clone());
            }
        }
    }
}

fn of_visit(own: &Value, earlier_visits: usize) -> Option<&Map> {
    // A file's value is an object too, but one field's.
    let is_file = |value: &&Value| UploadedFile::of(value).is_some_and(|file| file.has_id());
    json::items(own).get(earlier_visits).filter(|value| !is_file(value))?.as_object()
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
        if of_visit(value, 0).is_none() {
            return is_taken(key, value);
        }
        let taken = |visit: &Value| -> Map {
            let mut own = visit.as_object().cloned().unwrap_or_default();
            own.retain(|name, value| is_taken(name, value));
            own
        };
        *value = json::items(value).iter().map(taken).collect();
        key.len() <= LONGEST_ID && !json::items(value).iter().all(json::is_empty)
    });
    values
}
