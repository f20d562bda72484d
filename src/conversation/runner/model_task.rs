//! A questioner's model tasks: the one that it waits for, and what its result asks of the step.

use super::Runner;
use crate::{
    conversation::state::State,
    flow::{Field, Flow},
    json::Value,
    questioner::{Form, Next},
    task::{self, Grounding, Task, TaskOutput},
    wording::MASK,
};

impl State {
    /// The task that the questioner waits for.
    pub fn task(&self, flow: &Flow, form: &Form) -> Option<Task> {
        Task::new(self.model_view(flow), form, self.questioner.as_ref()?, &self.now)
    }
}

impl Runner<'_> {
    /// Gives the questioner the result of its task, or tells it that there is none.
    pub fn resume(&mut self, result: Option<&Value>, tokens: u64) -> Next {
        let form = self.form.clone().expect("a questioner is open");
        let task = self.state.task(self.flow, &form).expect("the questioner waits for a task");
        self.state.spend(tokens);
        let earlier = task::earlier::answers(&form).into_iter().map(|(_, _, field)| field);
        let fields: Vec<Field> = form.fields.iter().cloned().chain(earlier).collect();
        let grounding = Grounding {
            flow: self.flow,
            step: &form.step,
            fields: &fields,
            task: &task,
            now: Some(self.clock.now),
        };
        let output = result.and_then(|result| TaskOutput::read(task.kind, result));
        let output = output.map(|output| grounding.check(without_echoed_masks(output, &task)));
        self.trace.note_dropped(result, output.as_ref());
        self.dialogue().resume(output.map(|output| output.into_proposal(&form)))
    }
}

/// A model that repeats a masked value means no change to it.
fn without_echoed_masks(mut output: TaskOutput, task: &Task) -> TaskOutput {
    let is_masked = |value: &Value| value.as_str().is_some_and(|text| text.contains(MASK));
    if let Some(values) = &mut output.values {
        values.retain(|name, value| !(is_masked(value) && task.values.get(name) == Some(value)));
    }
    output
}
