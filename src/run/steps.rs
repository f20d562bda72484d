//! The step runner: it goes through the steps until one has to wait.

use std::sync::Arc;

use super::{
    Failure, FailureCode,
    state::{Activity, State, bump},
};
use crate::{
    Message, Role,
    flow::{Bindings, Extent, Flow, Repeat, Step, StepKind},
    json::{Map, Value},
    limits,
    moment::Clock,
    questioner::{Form, Stage, Status},
    template::{Style, Template},
    wording,
};

/// A conversation's state, with what it takes to move it.
pub(super) struct Runner<'a> {
    pub flow: &'a Flow,
    pub state: &'a mut State,
    pub form: &'a mut Option<Arc<Form>>,
    #[cfg(feature = "full")]
    pub ended: &'a mut Option<super::inspection::EndedQuestioner>,
    pub clock: Clock,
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
pub(super) type StepError = (FailureCode, String);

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
                (Ok(StepResult::Moved), None) => Ok(self.end_list()),
                (Err((code, message)), _) => {
                    let step = step.map(|step| step.id.clone()).unwrap_or_default();
                    let key = if code == FailureCode::Rejected { "declined" } else { "failed" };
                    // If the run may go on, its apology is kept out of the history that a model is given.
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
            StepKind::End { text, inputs, outputs } => {
                if let Some(text) = text {
                    self.say(text, inputs)?;
                }
                self.record(Some(step), Map::new());
                Ok(self.finish(outputs.as_ref().map(|outputs| self.resolve(outputs))))
            }
            StepKind::Set { memory } => {
                for (name, value) in self.resolve(memory) {
                    self.state.memory.insert(name, value);
                }
                Ok(StepResult::Finished(Map::new()))
            }
            StepKind::Branch(branch) => {
                let case = branch
                    .cases
                    .iter()
                    .position(|case| case.when.holds(&self.state.lookup(&case.when.reference)));
                self.record(Some(step), Map::new());
                self.state.position.enter(case.unwrap_or(branch.cases.len()), Vec::new());
                Ok(StepResult::Moved)
            }
            StepKind::Repeat(repeat) => self.begin_repeat(step, repeat),
            #[cfg(feature = "full")]
            StepKind::Tool(tool) => self.begin_tool(tool),
            #[cfg(feature = "full")]
            StepKind::Agent(agent) => self.begin_agent(agent),
            #[cfg(not(feature = "full"))]
            StepKind::Tool(_) | StepKind::Agent(_) => unreachable!("only the full build loads these steps"),
        }
    }

    fn say(&mut self, text: &Template, inputs: &Bindings) -> Result<(), StepError> {
        let style = Style::Text(self.flow.messages.get("separator"));
        let text = text
            .render(&self.resolve(inputs), style)
            .map_err(|cause| (FailureCode::TemplateFailed, cause))?;
        self.state.say(&text);
        // A loop that repeats the history back would otherwise grow it without bound.
        if self.state.transcript.iter().map(|message| message.text.len()).sum::<usize>()
            > limits::TRANSCRIPT_BYTES
        {
            self.state.transcript.pop();
            return Err((
                FailureCode::LimitExceeded,
                "a conversation holds at most 4 MiB of text".to_owned(),
            ));
        }
        Ok(())
    }

    fn begin_repeat(&mut self, step: &Step, repeat: &Repeat) -> Result<StepResult, StepError> {
        let items = match &repeat.extent {
            Extent::Times(_) => Vec::new(),
            Extent::TimesOf(count) => match self.state.lookup(count) {
                Value::Null => Vec::new(),
                times => match times.as_u64().filter(|times| *times <= limits::STEPS_PER_TURN.into()) {
                    Some(times) => (0..times).map(Value::from).collect(),
                    None => {
                        let most = limits::STEPS_PER_TURN;
                        let cause = format!("{} must be a whole number from 0 to {most}", count.text());
                        return Err((FailureCode::InvalidValue, cause));
                    }
                },
            },
            Extent::Over(list) => match self.state.lookup(list) {
                Value::Array(items) => items,
                Value::Null => Vec::new(),
                _ => return Err((FailureCode::InvalidValue, format!("{} must be a list", list.text()))),
            },
        };
        self.record(Some(step), Map::new());
        self.state.position.enter(0, items);
        self.begin_pass(step, repeat);
        Ok(StepResult::Moved)
    }

    /// Starts a repeat's next pass, or leaves it if there is none.
    fn begin_pass(&mut self, step: &Step, repeat: &Repeat) {
        let Some(frame) = self.state.position.frame() else { return };
        let item = match repeat.extent {
            Extent::Times(times) => (frame.pass < times as usize).then(|| frame.pass.into()),
            Extent::TimesOf(_) | Extent::Over(_) => frame.items.get(frame.pass).cloned(),
        };
        let Some(item) = item else { return self.state.position.leave() };
        frame.index = 0;
        let mut output = Map::new();
        output.insert("item".to_owned(), item);
        output.insert("index".to_owned(), frame.pass.into());
        self.record(Some(step), output);
    }

    fn end_list(&mut self) -> StepResult {
        let Some(parent) = self.state.position.path(self.flow).pop() else { return self.finish(None) };
        match &parent.kind {
            StepKind::Repeat(repeat)
                if !repeat
                    .until
                    .as_ref()
                    .is_some_and(|until| until.holds(&self.state.lookup(&until.reference))) =>
            {
                if let Some(frame) = self.state.position.frame() {
                    frame.pass = frame.pass.saturating_add(1);
                }
                self.begin_pass(parent, repeat);
            }
            _ => self.state.position.leave(),
        }
        StepResult::Moved
    }

    /// Ends the flow with an `end` step's outputs, or else the last questioner's.
    fn finish(&mut self, outputs: Option<Map>) -> StepResult {
        // A last reply that is met with silence would look lost.
        if let Some(progress) =
            self.state.questioner.as_ref().filter(|_| self.state.counts.turn_messages == 0)
            && let Stage::Ended(status) = progress.stage
        {
            let status = if self.is_complete() { Status::Filled } else { status };
            self.state.say(wording::closing(&self.flow.messages, status));
        }
        self.state.activity = Activity::Done(outputs.unwrap_or_else(|| self.state.questioner_output()));
        StepResult::Waiting
    }

    pub fn record(&mut self, step: Option<&Step>, output: Map) {
        if let Some(step) = step {
            self.state.outputs.insert(step.id.clone(), output.into());
        }
    }

    pub fn resolve(&self, bindings: &Bindings) -> Map {
        bindings.resolve(&|reference| self.state.lookup(reference))
    }
}
