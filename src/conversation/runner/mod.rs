//! The step runner: it goes through the steps until one has to wait.

#[cfg(feature = "full")]
pub mod answer_log;
mod end;
mod going_back;
mod model_task;
mod questioner;
mod repeat;
#[cfg_attr(not(feature = "full"), path = "no_server_steps.rs")]
pub mod server_steps;

use std::sync::Arc;

use super::{
    Failure, FailureCode,
    state::{Activity, State, bump},
};
use crate::{
    Message, Role,
    flow::{Binding, Bindings, Flow, Reference, Source, Step, StepKind},
    json::{Map, Value},
    limits,
    moment::{Clock, Moment},
    questioner::{Form, Revisit},
    template::{Style, Template},
    wording,
};

/// A conversation's state, with what it takes to move it.
pub(super) struct Runner<'a> {
    pub flow: &'a Flow,
    pub state: &'a mut State,
    pub form: &'a mut Option<Arc<Form>>,
    pub trace: &'a mut super::inspection::Trace,
    pub clock: Clock,
    #[cfg(feature = "full")]
    pub check_schema: crate::agent::SchemaCheck,
    /// Why the conversation has just gone back to the step at the position, unless it is for changed values.
    pub reopened: Option<Revisit>,
    /// Whether each questioner waits to be ended from an [`super::AnswerLog`], instead of asking.
    pub is_following_log: bool,
}

/// What became of a step.
pub(super) enum StepResult {
    /// The position is at the next thing to run.
    Moved,
    /// It is finished, with this output.
    Finished(Map),
    /// It has set the activity: it waits, or the flow is over.
    Waiting,
}

/// Why the step at the position failed.
pub type StepError = (FailureCode, String);

impl Runner<'_> {
    pub fn start(&mut self, message: Option<String>) -> StepResult {
        self.state.query = message.filter(|message| !message.trim().is_empty());
        if let Some(message) = self.state.query.clone() {
            self.state.hear(&message);
        }
        StepResult::Moved
    }

    /// Goes on from the result of the step at the position, until a step waits or the flow is over.
    pub fn run(&mut self, mut result: Result<StepResult, StepError>) {
        loop {
            let step = self.state.position.step(self.flow);
            result = match (result, step) {
                (Ok(StepResult::Waiting), _) => return,
                (Ok(StepResult::Finished(output)), _) => {
                    self.record(step, output);
                    self.state.position.advance();
                    Ok(StepResult::Moved)
                }
                (Ok(StepResult::Moved), Some(step)) => self.begin(step),
                (Ok(StepResult::Moved), None) => self.end_list(),
                (Err((code, message)), _) => {
                    let step = step.map(|step| step.id.clone()).unwrap_or_default();
                    let key = match code {
                        _ if self.state.has_acted => "failedAfterAction",
                        FailureCode::Rejected => "declined",
                        _ => "failed",
                    };
                    // If the conversation may go on, its apology is kept out of the history that a model is given.
                    let apology = Message::new(Role::Assistant, self.flow.messages.get(key));
                    self.state.publish(Message { refused: self.state.interrupted.is_some(), ..apology });
                    self.state.activity = Activity::Failed(Failure { code, message, step });
                    return;
                }
            };
        }
    }

    fn begin(&mut self, step: &Step) -> Result<StepResult, StepError> {
        bump(&mut self.state.counts.activations);
        if bump(&mut self.state.counts.turn_steps) > limits::STEPS_PER_TURN {
            return Err((
                FailureCode::LimitExceeded,
                format!("one turn runs at most {} steps", limits::STEPS_PER_TURN),
            ));
        }
        match &step.kind {
            StepKind::Questioner(questioner) => self.begin_questioner(step, questioner),
            StepKind::Say { text, inputs } => {
                self.say(text, inputs).map(|()| StepResult::Finished(Map::new()))
            }
            StepKind::End { text, inputs, outputs, outcome, redirect } => {
                if let Some(text) = text {
                    self.say(text, inputs)?;
                }
                self.record(Some(step), Map::new());
                let outputs = outputs.as_ref().map(|outputs| self.resolve(outputs)).transpose()?;
                let redirect = redirect.as_ref().map(|address| self.render(address, inputs, Style::Encoded));
                self.state.redirect = redirect.transpose()?;
                Ok(self.finish(outputs, *outcome))
            }
            StepKind::Set { memory } => {
                for (name, value) in self.resolve(memory)? {
                    self.state.write_memory(name, value);
                }
                Ok(StepResult::Finished(Map::new()))
            }
            StepKind::Branch(branch) => {
                let case = branch
                    .cases
                    .iter()
                    .position(|case| case.when.holds(&|reference| self.state.lookup(reference)));
                self.record(Some(step), Map::new());
                self.state.position.enter(case.unwrap_or(branch.cases.len()), Vec::new());
                Ok(StepResult::Moved)
            }
            StepKind::Repeat(repeat) => self.begin_repeat(step, repeat),
            StepKind::Tool(_) | StepKind::Agent(_) => self.begin_server_step(&step.kind),
        }
    }

    fn render(&self, template: &Template, inputs: &Bindings, style: Style<'_>) -> Result<String, StepError> {
        template.render(&self.resolve(inputs)?, style).map_err(|cause| (FailureCode::TemplateFailed, cause))
    }

    fn say(&mut self, text: &Template, inputs: &Bindings) -> Result<(), StepError> {
        let style = Style::Text(self.flow.messages.get("separator"));
        let text = self.render(text, inputs, style)?;
        if !self.state.journal.note_message(self.state.position.visit(self.flow), &text) {
            return Ok(());
        }
        let is_private = self.state.model_view(self.flow).refers_to_sensitive(inputs);
        // A loop that repeats the history back would otherwise grow it without bound.
        if !self.state.has_room_for(&text) {
            return Err((
                FailureCode::LimitExceeded,
                "a conversation holds at most 4 MiB of text".to_owned(),
            ));
        }
        self.state.say_privately_if(is_private, &text);
        Ok(())
    }

    /// Goes on from the end of a list of steps.
    fn end_list(&mut self) -> Result<StepResult, StepError> {
        let Some(parent) = self.state.position.path(self.flow).pop() else {
            return Ok(self.finish(None, None));
        };
        if let StepKind::Repeat(repeat) = &parent.kind {
            return self.end_pass(parent, repeat);
        }
        self.state.leave_list();
        Ok(StepResult::Moved)
    }

    pub fn record(&mut self, step: Option<&Step>, output: Map) {
        if let Some(step) = step {
            self.state.write_output(&step.id, output);
        }
    }

    /// The value of each bound name.
    pub fn resolve(&self, bindings: &Bindings) -> Result<Map, StepError> {
        let value = |Binding { name, source, display, .. }: &Binding| match source {
            Source::Value(value) => Ok(value.clone()),
            Source::Ref(reference) if *display => Ok(self.display(reference)),
            Source::Ref(reference) => Ok(self.state.lookup(reference)),
            Source::Expr(expression) => expression
                .evaluate(&|reference| self.state.lookup(reference))
                .map_err(|cause| (FailureCode::TemplateFailed, format!("the expr of \"{name}\": {cause}"))),
        };
        bindings.iter().map(|binding| Ok((binding.name.clone(), value(binding)?))).collect()
    }

    /// Keeps a message of the visitor's for the steps that recall, if the flow has any.
    pub fn keep_for_recall(&mut self, text: String) {
        if self.flow.outline().has_recall {
            let recallable = &mut self.state.recallable;
            recallable.push(text);
            recallable.drain(..recallable.len().saturating_sub(limits::TASK_HISTORY));
        }
    }

    /// The value of a reference to a field as a summary shows it, or else the value itself.
    pub fn display(&self, reference: &Reference) -> Value {
        let (value, (step, name)) = (self.state.lookup(reference), reference.head());
        let journal = &self.state.journal;
        let fields = journal.latest(step).map_or(&[][..], |index| &journal.entries()[index].fields);
        match fields.iter().find(|field| field.name == name) {
            Some(field) if !value.is_null() => wording::display(&self.flow.messages, field, &value).into(),
            _ => value,
        }
    }

    pub fn set_clock(&mut self, clock: Clock) {
        (self.clock, self.state.now) = (clock, Moment::from(clock.now).text());
    }
}
