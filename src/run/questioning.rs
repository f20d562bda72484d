//! Running a questioner step: it joins the questioner to the transcript, the wording and the tasks.

use std::sync::Arc;

use super::{
    Action, FailureCode, Input,
    state::{Activity, State, bump},
    steps::{Runner, StepError, StepResult},
};
use crate::{
    flow::{Flow, Questioner, Step},
    history,
    json::{Map, Value},
    questioner::{Cue, Departure, Dialogue, Form, Next, Progress, Proposal, Start, Status, Surroundings},
    reading::Command,
    task::{self, Task, TaskResult},
    wording,
};

impl Runner<'_> {
    pub fn begin_questioner(
        &mut self,
        step: &Step,
        questioner: &Arc<Questioner>,
    ) -> Result<StepResult, StepError> {
        let refs = questioner.refs(&|reference| self.state.lookup(reference));
        let form = Form::new(questioner, self.flow, &refs, Surroundings::default());
        let form = Arc::new(form.map_err(|error| (FailureCode::InvalidValue, error.to_string()))?);
        let opening = self.state.query.clone().filter(|_| self.state.questioner.is_none());
        let earlier_runs = usize::from(self.state.outputs.contains_key(&step.id));
        let known = super::known::for_step(&self.state.setup.values, &step.id, earlier_runs);
        #[cfg(feature = "full")]
        if self.ended.is_none() {
            *self.ended = super::inspection::EndedQuestioner::of(self.state, self.form.as_deref());
        }
        let inputs = self.resolve(&questioner.inputs);
        self.state.questioner = Some(Progress::new(&step.id, inputs, refs, self.state.setup.has_model));
        self.state.activity = Activity::Questioning;
        *self.form = Some(form);
        let start = Start { known: Some(&known), opening: opening.as_deref(), ..Start::default() };
        let next = self.dialogue().map(|mut dialogue| dialogue.begin(start));
        self.follow(next)
    }

    pub fn answer_questioner(&mut self, input: Input) -> Result<StepResult, StepError> {
        let next = match input {
            Input::Reply { text } => self.hear(&text, |dialogue| dialogue.reply(&text)),
            Input::Values { values } | Input::Change { values, .. } => self.pick(values),
            Input::Action { action } => {
                let (command, key) = match action {
                    Action::Skip => (Command::Skip, "skip"),
                    Action::Back => (Command::Back, "back"),
                    Action::Handoff => (Command::Handoff, "handoff"),
                };
                let shown = self.flow.messages.get(key);
                self.hear(shown, |dialogue| dialogue.act(command, shown))
            }
            Input::TaskDone { result, tokens } => self.resume(Some(&result), tokens),
            _ => self.resume(None, 0),
        };
        self.follow(next)
    }

    fn pick(&mut self, mut values: Map) -> Option<Next> {
        let form = self.form.clone()?;
        let values: Vec<_> =
            form.own().filter_map(|(id, field)| Some((id, values.swap_remove(&field.name)?))).collect();
        let shown = wording::picked(&self.flow.messages, &form, &values);
        self.hear(&shown, |dialogue| dialogue.pick(values, &shown))
    }

    /// Records a reply and has the step take it. A reply to a restricted field enters the history only as the
    /// choice that it picked, since the model is not to see it.
    fn hear(&mut self, text: &str, play: impl FnOnce(&mut Dialogue<'_>) -> Next) -> Option<Next> {
        self.state.hear(text);
        let flow = self.flow;
        let mut dialogue = self.dialogue()?;
        let restricted = dialogue.progress.focus(dialogue.form).filter(|(_, field)| field.is_closed_list());
        let next = play(&mut dialogue);
        let picked = restricted.and_then(|(id, field)| {
            Some(wording::display(&flow.messages, field, dialogue.progress.slot(id).value()?))
        });
        match (picked, &next) {
            (_, Next::Ask(Cue::Again)) => {}
            (Some(choice), _) => self.state.accept(choice),
            (None, _) => self.state.transcript.last_mut()?.refused = restricted.is_some(),
        }
        Some(next)
    }

    fn resume(&mut self, result: Option<&Value>, tokens: u64) -> Option<Next> {
        let form = self.form.clone()?;
        let task = self.state.task(self.flow, &form)?;
        self.state.spend(tokens);
        let proposal = result.and_then(|result| TaskResult::read(task.kind, result)).map(|result| {
            let TaskResult { values, quotes, intent, question } =
                task::ground(&self.flow.locale, &form.fields, &task, result);
            let (values, quotes) = (values.unwrap_or_default(), quotes.unwrap_or_default());
            Proposal { values, quotes, intent: intent.unwrap_or_default(), question, ..Proposal::default() }
        });
        Some(self.dialogue()?.resume(proposal))
    }

    fn dialogue(&mut self) -> Option<Dialogue<'_>> {
        Some(Dialogue {
            form: self.form.as_deref()?,
            progress: self.state.questioner.as_mut()?,
            clock: self.clock,
        })
    }

    fn follow(&mut self, next: Option<Next>) -> Result<StepResult, StepError> {
        let flow = self.flow;
        let (Some(next), Some(Dialogue { form, progress, clock })) = (next, self.dialogue()) else {
            return Ok(StepResult::Waiting);
        };
        match next {
            Next::Relay => {}
            Next::Ask(cue) => {
                let again = cue == Cue::Again;
                let texts = wording::question(&flow.messages, form, progress, cue)
                    .map_err(|cause| (FailureCode::TemplateFailed, cause))?;
                let question = texts.last().cloned().unwrap_or_default();
                if again {
                    self.state.refuse(&question);
                } else {
                    progress.question = question;
                    bump(&mut self.state.counts.questions);
                    texts.iter().for_each(|text| self.state.say(text));
                }
            }
            Next::End(status) => {
                let (output, notices) =
                    (progress.output(form, clock.now), wording::notices(&flow.messages, form, progress));
                notices.iter().for_each(|text| self.state.say(text));
                return Ok(self.end_questioner(output, status));
            }
            Next::Leave(Departure::Handoff) => return self.follow(Some(Next::End(Status::Exited))),
            Next::Leave(_) => return self.follow(Some(Next::Ask(Cue::New))),
        }
        Ok(StepResult::Waiting)
    }

    /// Goes on, or stops the flow so that no later step acts on what the user did not agree to.
    fn end_questioner(&mut self, output: Map, status: Status) -> StepResult {
        self.record(self.state.position.step(self.flow), output);
        if self.is_complete() || self.state.position.is_before_branch(self.flow) {
            self.state.position.advance();
            return StepResult::Moved;
        }
        self.state.say(wording::closing(&self.flow.messages, status));
        self.state.activity = Activity::Done(self.state.questioner_output());
        StepResult::Waiting
    }

    /// Whether the last questioner ended with values that may be acted on.
    pub fn is_complete(&self) -> bool {
        let (Some(form), Some(progress)) = (self.form.as_deref(), &self.state.questioner) else {
            return false;
        };
        progress.is_complete(form, &self.state.questioner_output())
    }
}

impl State {
    /// The task that the questioner waits for.
    pub fn task(&self, flow: &Flow, form: &Form) -> Option<Task> {
        let progress = self.questioner.as_ref().filter(|progress| progress.relay.is_some())?;
        Task::new(flow, form, progress, history::history(&self.transcript), &self.now)
    }

    /// The last questioner's output, which is empty if none has ended.
    pub fn questioner_output(&self) -> Map {
        let output =
            self.questioner.as_ref().and_then(|progress| self.outputs.get(&progress.step)?.as_object());
        output.cloned().unwrap_or_default()
    }
}
