//! A questioner's model tasks: the one that it waits for, and what its result asks of the step.

use super::Runner;
use crate::{
    conversation::state::State,
    flow::{Field, Flow},
    json::Value,
    questioner::{Form, Next, Proposal},
    reading::Command,
    task::{self, Grounding, ModelIntent, Task, TaskOutput, TaskResult},
};

impl State {
    /// The task that the questioner waits for.
    pub fn task(&self, flow: &Flow, form: &Form) -> Option<Task> {
        Task::new(self.model_view(flow), form, self.questioner.as_ref()?, &self.now)
    }
}

impl Runner<'_> {
    /// Gives the questioner the result of its task, or tells it that there is none.
    pub fn resume(&mut self, result: Option<&Value>, tokens: u64) -> Option<Next> {
        let form = self.form.clone()?;
        let task = self.state.task(self.flow, &form)?;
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
        let output = output.map(|output| grounding.check(output));
        self.trace.note_dropped(result, output.as_ref());
        Some(self.dialogue()?.resume(output.map(|output| proposal(&form, output))))
    }
}

fn proposal(form: &Form, mut output: TaskOutput) -> Proposal {
    let (mut values, mut quotes) =
        (output.values.take().unwrap_or_default(), output.quotes.take().unwrap_or_default());
    let mut commands = Vec::new();
    for (id, _, field) in task::earlier::answers(form) {
        quotes.shift_remove(&field.name);
        commands.extend(values.shift_remove(&field.name).map(|value| Command::Set(id, value)));
    }
    commands.extend(match output.intent {
        Some(ModelIntent::Skip) => Some(Command::Skip),
        Some(ModelIntent::Back) => Some(Command::Back),
        Some(ModelIntent::Handoff) => Some(Command::Handoff),
        Some(ModelIntent::Help) => Some(Command::Help),
        Some(ModelIntent::Question) => Some(Command::Question(output.faq)),
        _ => None,
    });
    let TaskResult { intent, question, .. } = output.into();
    Proposal { values, quotes, intent: intent.unwrap_or_default(), commands, question, ..Proposal::default() }
}
