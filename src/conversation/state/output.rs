//! The flow's output when no `end` step gives one, and any output with its sensitive values masked.

use super::{Activity, State};
use crate::{
    flow::{Field, Flow, StepKind},
    json::{Map, Value},
};

impl State {
    /// The last questioner's output, which is empty if none has ended.
    pub fn questioner_output(&self) -> Map {
        let output =
            self.questioner.as_ref().and_then(|progress| self.outputs.get(&progress.step)?.as_object());
        output.cloned().unwrap_or_default()
    }

    /// The values of all the questioners on the way, a later name over an earlier one, and then the last `STATUS`
    /// and `USER_RESPONSE`.
    pub fn default_output(&self, flow: &Flow) -> Map {
        let mut output: Map =
            self.answers_on_the_way(flow).map(|(field, value)| (field.name.clone(), value.clone())).collect();
        let last = self
            .journal
            .entries()
            .last()
            .map_or_else(|| self.questioner_output(), |entry| entry.output.clone());
        output
            .extend(last.into_iter().filter(|(name, _)| matches!(name.as_str(), "STATUS" | "USER_RESPONSE")));
        output
    }

    /// The output of a flow that is done, with its sensitive values masked.
    pub fn masked_output(&self, flow: &Flow) -> Option<Map> {
        let Activity::Done(output) = &self.activity else { return None };
        let view = self.model_view(flow);
        if let Some(StepKind::End { outputs: Some(bindings), .. }) =
            self.position.step(flow).map(|step| &step.kind)
        {
            return Some(view.inputs(bindings, output));
        }
        let mask = |(name, value): (&String, &Value)| {
            (name.clone(), if name == "STATUS" { value.clone() } else { view.data(value) })
        };
        let mut masked: Map = output.iter().map(mask).collect();
        for (field, value) in self.answers_on_the_way(flow) {
            if output.get(&field.name) == Some(value) {
                masked.insert(field.name.clone(), view.answer(field, value));
            }
        }
        Some(masked)
    }

    /// Each answer, the oldest first. A snapshot of format 1 had no journal, so its steps have only their outputs.
    fn answers_on_the_way<'a>(&'a self, flow: &'a Flow) -> impl Iterator<Item = (&'a Field, &'a Value)> {
        let unlisted = self.outputs.iter().filter(|(step, _)| self.journal.latest(step).is_none());
        let unlisted =
            unlisted.filter_map(|(step, output)| Some((&flow.questioner(step)?.fields, output.as_object()?)));
        let listed = self.journal.entries().iter().map(|entry| (&entry.fields, &entry.output));
        unlisted.chain(listed).flat_map(|(fields, output)| {
            fields.iter().filter_map(|field| Some((field, output.get(&field.name)?)))
        })
    }
}
