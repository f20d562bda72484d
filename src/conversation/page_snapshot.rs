//! The snapshot that a page keeps. Its storage may outlive the visit, so it can be had without sensitive values.

use super::{
    Conversation, Setup,
    state::{Activity, State},
};
use crate::{
    Message,
    flow::Field,
    json::{self, Map, Value},
    questioner::Progress,
    wording::MASK,
};

impl Conversation {
    /// A snapshot with two more keys, which a page can read without the core. `underWay` says whether it is to be
    /// finished on its own version of the flow. `answers` is in the form of [`Setup::values`], so that an edited flow
    /// can begin where this one stands.
    pub fn page_snapshot(&self, with_sensitive: bool) -> Value {
        let scrubbed = (!with_sensitive && self.holds_sensitive()).then(|| self.scrubbed_state());
        let state = scrubbed.as_ref().unwrap_or(&self.state);
        let answers = match state.activity {
            Activity::NotStarted => state.setup.values.clone(),
            _ if scrubbed.is_some() => Map::new(),
            _ => self.answers_by_step(|_, values| values),
        };
        let mut snapshot = self.snapshot_of(state);
        snapshot["underWay"] = (self.outcome().is_none() && state.counts.replies > 0).into();
        snapshot["answers"] = answers.into();
        snapshot
    }

    /// If the conversation is over, its output is masked. Otherwise it has yet to start, and has the other answers as
    /// known values, so that it asks for the sensitive ones again.
    fn scrubbed_state(&self) -> State {
        let (flow, old) = (&*self.flow, &self.state);
        let mut state = State::new(flow, Setup { values: Map::new(), ..old.setup.clone() });
        state.transcript = old.transcript.iter().map(|message| self.scrubbed(message)).collect();
        (state.counts, state.usage, state.outcome) = (old.counts, old.usage, old.outcome);
        if self.outcome().is_some() {
            state.activity = old.masked_output(flow).map_or_else(|| old.activity.clone(), Activity::Done);
            state.questioner = old.questioner.as_ref().map(|last| {
                let mut ended = Progress::new(&last.step, Map::new(), Map::new(), false);
                ended.stage = last.stage.clone();
                ended
            });
        } else {
            state.setup.values = self.without_sensitive(&old.setup.values);
            let view = old.model_view(flow);
            state.setup.values.extend(self.answers_by_step(|fields, values| view.values(fields, values)));
            state.remarks = self.remarks();
            state.begin_turn();
        }
        state
    }

    /// For each step, a list of the values that it has taken at each visit.
    fn answers_by_step(&self, filter: impl Fn(&[Field], Map) -> Map) -> Map {
        let entries = self.state.journal.entries().iter();
        let ended = entries.map(|entry| (&entry.visit.step, &entry.fields, entry.output.clone()));
        let open = self
            .open_questioner()
            .map(|(form, progress)| (&progress.step, &form.fields, progress.filled(form)));
        let mut answers = Map::new();
        for (step, fields, mut values) in ended.chain(open) {
            values.retain(|name, value| !value.is_null() && fields.iter().any(|field| field.name == *name));
            if let Value::Array(visits) = answers.entry(step).or_insert(Value::Array(Vec::new())) {
                visits.push(filter(fields, values).into());
            }
        }
        answers
    }

    fn holds_sensitive(&self) -> bool {
        let state = &self.state;
        // A yes, a no and a refused answer are not among the secrets.
        let was_asked = state.transcript.iter().any(|message| message.text == MASK);
        self.flow.has_sensitive_fields()
            && (was_asked
                || !state.secrets.is_empty()
                || self.without_sensitive(&state.setup.values) != state.setup.values)
    }

    /// Known values, by name or by step, without any that has a sensitive field's name.
    fn without_sensitive(&self, known: &Map) -> Map {
        let is_sensitive =
            |name: &str| self.flow.outline().sensitive_fields.iter().any(|field| field.name == name);
        let keep = |(key, value): (&String, &Value)| {
            let filter = |visit: &Value| {
                visit.as_object().map_or(Value::Null, |own| self.without_sensitive(own).into())
            };
            let value = match value {
                Value::Object(_) => filter(value),
                _ if json::items(value).iter().any(Value::is_object) => {
                    json::items(value).iter().map(filter).collect()
                }
                _ if is_sensitive(key) => return None,
                _ => value.clone(),
            };
            Some((key.clone(), value))
        };
        known.iter().filter_map(keep).collect()
    }

    /// A message that was made from a sensitive value may show it, if it is a choice.
    fn scrubbed(&self, message: &Message) -> Message {
        let is_private = message.accepted.as_deref() == Some(MASK);
        if is_private && self.state.secrets.mask_text(&message.text) != message.text {
            Message::new(message.role, MASK)
        } else {
            message.clone()
        }
    }
}
