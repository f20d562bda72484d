//! Running a questioner step: it joins the questioner to the transcript, the wording and the tasks.

use std::sync::Arc;

use super::{
    FailureCode, Input,
    state::{Activity, State, bump},
    steps::{Runner, StepError, StepResult},
};
use crate::{
    flow::{Flow, Questioner, Step},
    history,
    json::{self, Map, Value},
    questioner::{Cue, Form, Next, Progress, Proposal, Round, Stage, Status},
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
        let form = Form::new(questioner, &self.flow.locale, &refs);
        let form = Arc::new(form.map_err(|error| (FailureCode::InvalidValue, error.to_string()))?);
        let opening = self.state.query.clone().filter(|_| self.state.questioner.is_none());
        let earlier_runs = usize::from(self.state.outputs.contains_key(&step.id));
        let known = super::known::for_step(&self.state.setup.values, &step.id, earlier_runs);
        #[cfg(feature = "full")]
        if self.ended.is_none() {
            *self.ended = super::inspection::EndedQuestioner::of(self.state, self.form.as_deref());
        }
        self.state.questioner = Some(Progress {
            step: step.id.clone(),
            inputs: self.resolve(&questioner.inputs),
            refs,
            has_model: self.state.setup.has_model,
            ..Progress::default()
        });
        self.state.activity = Activity::Questioning;
        *self.form = Some(form);
        let next = self.round().map(|mut round| round.begin(&known, opening.as_deref()));
        self.follow(next)
    }

    pub fn answer_questioner(&mut self, input: Input) -> Result<StepResult, StepError> {
        let next = match input {
            Input::Reply { text } => self.hear(&text, |round| round.reply(&text)),
            Input::Values { values } => {
                let shown =
                    self.form.as_ref().map(|form| wording::picked(&self.flow.messages, form, &values));
                let shown = shown.unwrap_or_default();
                self.hear(&shown, |round| round.pick(values, &shown))
            }
            Input::TaskDone { result, tokens } => self.resume(Some(&result), tokens),
            _ => self.resume(None, 0),
        };
        self.follow(next)
    }

    /// Records a reply and plays its round. A reply to a restricted field enters the history only as the
    /// choice that it picked, since the model is not to see it.
    fn hear(&mut self, text: &str, play: impl FnOnce(&mut Round<'_>) -> Next) -> Option<Next> {
        self.state.hear(text);
        let flow = self.flow;
        let mut round = self.round()?;
        let restricted = round.progress.focus(round.form).filter(|field| field.restricted);
        let next = play(&mut round);
        let picked = restricted.and_then(|field| {
            Some(wording::display(&flow.messages, field, round.progress.values.get(&field.name)?))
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
            Proposal { values, quotes, intent: intent.unwrap_or_default(), question, hints: Vec::new() }
        });
        Some(self.round()?.resume(proposal))
    }

    fn round(&mut self) -> Option<Round<'_>> {
        Some(Round {
            form: self.form.as_deref()?,
            progress: self.state.questioner.as_mut()?,
            now: self.clock.now,
        })
    }

    fn follow(&mut self, next: Option<Next>) -> Result<StepResult, StepError> {
        let flow = self.flow;
        let (Some(next), Some(Round { form, progress, now })) = (next, self.round()) else {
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
                let output = progress.output(form.sheet(now).close(&progress.values), status);
                return Ok(self.end_questioner(output, status));
            }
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
        let output = self.state.outputs.get(&progress.step);
        let is_output = |name: &str| {
            output.and_then(|output| output.get(name)).is_some_and(|value| !json::is_empty(value))
        };
        match progress.stage {
            Stage::Ended(Status::Filled | Status::Confirmed) => true,
            Stage::Ended(Status::OutOfRounds) => {
                !form.step.confirm
                    && form.fields.iter().all(|field| !field.required || is_output(&field.name))
            }
            _ => false,
        }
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
