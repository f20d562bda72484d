//! How far the visitor is through the whole flow.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    conversation::Conversation,
    flow::{Field, Step, StepKind},
};

/// A count of the fields that are asked for, in all the steps.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct FlowProgress {
    /// Those that are filled or skipped.
    pub answered: usize,
    /// Those, and the ones that are sure to follow. It grows when a condition, a branch or a list adds some.
    pub total: usize,
}

impl Conversation {
    pub(super) fn flow_progress(&self) -> FlowProgress {
        let in_ended_steps = self.state.journal.entries().iter().map(|entry| {
            entry.fields.iter().filter(|field| is_asked_for(field) && field.applies(&entry.output)).count()
        });
        let (in_open_step, missing) = self.open_questioner().map_or((0, 0), |(form, progress)| {
            (
                progress.applicable(form).filter(|(_, field)| is_asked_for(field)).count(),
                progress.missing(form).len(),
            )
        });
        let reached = in_ended_steps.sum::<usize>() + in_open_step;
        let later = self.state.position.later_steps(&self.flow);
        let ahead = if self.outcome().is_none() { fewest_fields(later) } else { 0 };
        FlowProgress { answered: reached - missing, total: reached + ahead }
    }
}

fn is_asked_for(field: &Field) -> bool {
    field.required || field.skippable
}

/// The fields that these steps ask for, whichever way their branches go. A list counts once.
fn fewest_fields<'a>(steps: impl IntoIterator<Item = &'a Step>) -> usize {
    let in_step = |step: &Step| match &step.kind {
        StepKind::Questioner(questioner) => {
            questioner.fields.iter().filter(|field| is_asked_for(field) && field.when.is_none()).count()
        }
        _ => (0..).map_while(|arm| step.arm(arm)).map(|arm| fewest_fields(arm.iter())).min().unwrap_or(0),
    };
    steps.into_iter().take_while(|step| !matches!(step.kind, StepKind::End { .. })).map(in_step).sum()
}
