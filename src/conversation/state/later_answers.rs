//! The answers that the visitor gave to later steps, before going back.
//!
//! If the conversation stops before it reaches those steps again, its result still has them. The owner may need the
//! visitor's address most of all when a new date has left no room to choose.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::State;
use crate::{flow::Flow, json::Map, reading::FieldId, rules};

/// The values that a step had when the visitor went back past it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LaterAnswers {
    /// The step's id.
    pub step: String,
    /// Its values, by name.
    pub values: Map,
}

impl State {
    /// The later answers, in the order in which they were given.
    ///
    /// A value is left out if it breaks its rules, or if those refer to other steps, which may have changed since.
    pub fn later_answers(&self, flow: &Flow) -> Vec<LaterAnswers> {
        let kept = self.journal.kept().filter_map(|progress| {
            let fields = flow.questioner(&progress.step)?.fields.iter().enumerate();
            let values = fields.filter_map(|(id, field)| {
                Some((field.name.clone(), progress.slot(FieldId(id)).value()?.clone()))
            });
            Some(LaterAnswers { step: progress.step.clone(), values: values.collect() })
        });
        let present = self.position.step(flow).map(|step| &step.id);
        let steps = flow.steps();
        let later_steps: Vec<&String> =
            steps.iter().map(|step| &step.id).skip_while(|id| Some(*id) != present).skip(1).collect();
        let is_ahead = |later: &LaterAnswers| {
            later_steps.contains(&&later.step) && self.journal.latest(&later.step).is_none()
        };
        let checked = |LaterAnswers { step, values }| {
            let fields = &flow.questioner(&step)?.fields;
            let applying =
                fields.iter().zip(rules::applicable(fields, &values)).filter(|(_, applies)| *applies);
            let values: Map = applying
                .filter(|(field, _)| field.references().next().is_none())
                .filter_map(|(field, _)| {
                    Some((
                        field.name.clone(),
                        rules::check(field, values.get(&field.name)?, &values, None).ok()?,
                    ))
                })
                .collect();
            (!values.is_empty()).then_some(LaterAnswers { step, values })
        };
        kept.chain(self.posted_later.iter().cloned()).filter(is_ahead).filter_map(checked).collect()
    }
}
