//! Running a questioner step: it joins the questioner to the journal, the transcript and the wording.

use std::sync::Arc;

use super::{Runner, StepError, StepResult};
use crate::{
    Error, ErrorCode,
    conversation::{
        Action, FailureCode, Input, Outcome,
        state::{Activity, Kept, State, bump},
    },
    flow::{FieldType, Questioner, Step},
    json::{Map, Value},
    questioner::{Cue, Departure, Dialogue, Earlier, Form, Next, Progress, Revisit, Stage, Start, Status},
    reading::{Command, FieldId},
    wording::{self, MASK},
};

impl Runner<'_> {
    pub fn begin_questioner(
        &mut self,
        step: &Step,
        questioner: &Arc<Questioner>,
    ) -> Result<StepResult, StepError> {
        let refs = questioner.refs(&|reference| self.state.lookup(reference));
        let form = Form::new(questioner, self.flow, &refs, self.state.surroundings(self.flow));
        let form = Arc::new(form.map_err(|error| (FailureCode::InvalidValue, error.to_string()))?);
        let opening = self.state.query.clone().filter(|_| self.state.questioner.is_none());
        self.trace.note_ended(self.state, self.form.as_deref());
        let progress =
            Progress::new(&step.id, self.resolve(&questioner.inputs), refs, self.state.setup.has_model);
        self.state.questioner = Some(progress);
        self.state.activity = Activity::Questioning;
        *self.form = Some(form);
        if self.is_following_log {
            return Ok(StepResult::Waiting);
        }
        let next = match self.state.journal.take_kept(&self.state.position.visit(self.flow)) {
            Some(kept) => self.begin_again(kept),
            None => self.begin_anew(step, questioner, opening),
        };
        self.follow(next)
    }

    fn begin_anew(&mut self, step: &Step, questioner: &Questioner, opening: Option<String>) -> Option<Next> {
        let in_journal =
            self.state.journal.entries.iter().filter(|entry| entry.visit.step == step.id).count();
        let earlier_visits = in_journal.max(self.state.outputs.contains_key(&step.id).into());
        let known = self.state.setup.values_for(&step.id, earlier_visits);
        // A step that runs again does so to get other answers.
        let recalls = questioner.recall && earlier_visits == 0;
        let recalled = self.state.recallable.iter().filter(|_| recalls);
        let recalled: Vec<String> = recalled.map(|text| self.state.secrets.mask_typed(text)).collect();
        let start =
            Start { known: Some(&known), opening: opening.as_deref(), recalled: &recalled, before: None };
        let next = self.dialogue()?.begin(start);
        match opening {
            Some(_) if self.state.has_sensitive_reply() => self.state.mask_last_reply(),
            Some(opening) => self.keep_for_recall(opening),
            None => {}
        }
        Some(next)
    }

    /// Begins a step that the conversation has gone back past, with the answers that it had.
    fn begin_again(&mut self, Kept { progress: before, changes, .. }: Kept) -> Option<Next> {
        let (reopened, has_review) = (self.reopened.take(), self.state.journal.leads_to_review(self.flow));
        // The visitor once waited a turn here, so the limits of one turn do not reach across it.
        (self.state.counts.turn_steps, self.state.counts.turn_tool_calls) = (0, 0);
        let mut dialogue = self.dialogue()?;
        // A yes to "That makes €330, shall I book?" is no yes to another price.
        let is_yes_or_no = matches!(&*dialogue.form.fields, [field] if field.kind == FieldType::Boolean);
        let revisit = match reopened {
            Some(reopened) => reopened,
            None if !changes.is_empty() => Revisit::Change(changes),
            None if is_yes_or_no && dialogue.progress.inputs != before.inputs => Revisit::Reopen(None),
            None => Revisit::Keep,
        };
        let is_change = matches!(revisit, Revisit::Change(_));
        let next = dialogue.begin(Start { before: Some((&before, revisit)), ..Start::default() });
        // The review will show the change, so the step's own summary need not.
        if is_change && has_review && dialogue.progress.stage == Stage::Confirming {
            dialogue.progress.stage = Stage::Ended(Status::Confirmed);
            return Some(Next::End(Status::Confirmed));
        }
        Some(next)
    }

    pub fn answer_questioner(&mut self, input: Input) -> Result<StepResult, StepError> {
        let next = match input {
            Input::Reply { text } => self.hear_typed(text),
            Input::Values { values } => self.pick(None, values),
            Input::Change { step, values } => self.pick(Some(&step), values),
            Input::Action { action } => {
                let command = match action {
                    Action::Skip => Command::Skip,
                    Action::Back => Command::Back,
                    Action::Handoff => Command::Handoff,
                };
                let shown = self.flow.messages.get(action.message_key());
                self.hear(shown, |dialogue| dialogue.act(command, shown))
            }
            Input::TaskDone { result, tokens } => self.resume(Some(&result), tokens),
            _ => self.resume(None, 0),
        };
        self.follow(next)
    }

    fn hear_typed(&mut self, text: String) -> Option<Next> {
        let Dialogue { form, progress, .. } = self.dialogue()?;
        let focus = progress.focus(form).map(|(_, field)| field);
        let is_whole_value = focus.map_or(form.takes_any_reply(), |field| field.verbatim);
        let is_hidden = focus.is_some_and(|field| field.is_closed_list());
        // The reader does not know the numbered labels that "What would you like to change?" offers.
        let is_named = |earlier: &Earlier| earlier.pass.is_some() && earlier.field.label == text.trim();
        let named = form.all_earlier().find(|(_, earlier)| progress.is_confirming() && is_named(earlier));
        let next = match named.map(|(id, _)| id) {
            Some(id) => self.hear(&text, |dialogue| dialogue.act(Command::Revise(id), &text)),
            None => self.hear(&text, |dialogue| dialogue.reply(&text)),
        };
        // A reply that the reader accounted for holds nothing more, and its "4" is no other step's.
        let has_more = self.state.questioner.as_ref()?.reply.as_ref()?.unsettled.is_some() || is_whole_value;
        if self.state.has_sensitive_reply() {
            self.state.mask_last_reply();
        } else if has_more && !is_hidden {
            self.keep_for_recall(text);
        }
        next
    }

    fn pick(&mut self, step: Option<&str>, values: Map) -> Option<Next> {
        let form = self.form.clone()?;
        let values = self.state.picked_fields(&form, step, &values).ok()?;
        let shown = wording::picked(&self.flow.messages, &form, &values);
        self.hear(&shown, |dialogue| dialogue.pick(values, &shown))
    }

    /// Records a reply and has the step take it. A reply to a restricted field enters the history only as the
    /// choice that it picked, since the model is not to see it.
    fn hear(&mut self, text: &str, take: impl FnOnce(&mut Dialogue<'_>) -> Next) -> Option<Next> {
        self.state.hear(text);
        let flow = self.flow;
        let mut dialogue = self.dialogue()?;
        let restricted = dialogue.progress.focus(dialogue.form).filter(|(_, field)| field.is_closed_list());
        let next = take(&mut dialogue);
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

    pub fn dialogue(&mut self) -> Option<Dialogue<'_>> {
        Some(Dialogue {
            form: self.form.as_deref()?,
            progress: self.state.questioner.as_mut()?,
            clock: self.clock,
        })
    }

    /// Does what the questioner says comes next.
    fn follow(&mut self, next: Option<Next>) -> Result<StepResult, StepError> {
        self.note_secrets();
        match next {
            None | Some(Next::Relay) => Ok(StepResult::Waiting),
            Some(Next::Ask(cue)) => self.ask(cue),
            Some(Next::End(_)) => Ok(self.end_questioner(None)),
            Some(Next::Leave(Departure::Handoff)) => Ok(self.end_questioner(Some(Outcome::Handoff))),
            Some(Next::Leave(departure)) => {
                self.say_notices();
                self.go_back(departure)
            }
        }
    }

    fn ask(&mut self, cue: Cue) -> Result<StepResult, StepError> {
        let flow = self.flow;
        let Some(Dialogue { form, progress, .. }) = self.dialogue() else { return Ok(StepResult::Waiting) };
        let is_again = cue == Cue::Again;
        let texts = wording::question(&flow.messages, form, progress, cue)
            .map_err(|cause| (FailureCode::TemplateFailed, cause))?;
        let question = texts.last().cloned().unwrap_or_default();
        if is_again {
            self.state.refuse(&question);
            return Ok(StepResult::Waiting);
        }
        progress.question = question;
        // With one of its choices masked, a question would tell which that is.
        let is_private = progress.focus(form).is_some_and(|(_, field)| field.sensitive);
        let step = Arc::clone(&form.step);
        let is_private = is_private || self.state.model_view(flow).refers_to_sensitive(&step.inputs);
        bump(&mut self.state.counts.questions);
        texts.iter().for_each(|text| self.state.say_privately_if(is_private, text));
        Ok(StepResult::Waiting)
    }

    fn say_notices(&mut self) {
        let (Some(form), Some(progress)) = (self.form.as_deref(), &self.state.questioner) else { return };
        for notice in wording::notices(&self.flow.messages, form, progress) {
            self.state.say(&notice);
            bump(&mut self.state.counts.turn_notices);
        }
    }

    /// Enters the questioner that has ended in the journal, and goes on or stops. Without an `outcome`, its
    /// status tells which.
    pub fn end_questioner(&mut self, outcome: Option<Outcome>) -> StepResult {
        self.say_notices();
        let (Some(form), Some(progress)) = (self.form.as_deref(), self.state.questioner.clone()) else {
            return StepResult::Waiting;
        };
        let mut output = progress.output(form, self.clock.now);
        if let Some(Value::String(reply)) = output.get_mut("USER_RESPONSE") {
            *reply = if self.state.has_sensitive_reply() {
                MASK.to_owned()
            } else {
                self.state.secrets.mask_typed(reply)
            };
        }
        let outcome = outcome.unwrap_or(match progress.status() {
            _ if progress.is_complete(form, &output) => Outcome::Completed,
            Some(Status::Exited) => Outcome::Exited,
            Some(Status::OutOfRounds) => Outcome::Incomplete,
            _ => Outcome::Failed,
        });
        let State { journal, position, now, .. } = self.state;
        journal.add(position.visit(self.flow), progress, output.clone(), now.clone(), position.clone());
        if outcome == Outcome::Completed {
            self.state.outcome = outcome;
            return StepResult::Finished(output);
        }
        self.stop_step(outcome, output)
    }

    /// Notes the values that the questioner's sensitive fields hold.
    pub fn note_secrets(&mut self) {
        let (Some(form), Some(progress)) = (self.form.as_deref(), &self.state.questioner) else { return };
        for (id, field) in form.own().filter(|(_, field)| field.sensitive) {
            if let Some(value) = progress.slot(id).value() {
                self.state.secrets.add_value(field, value);
                // A date is typed in other words than its normal form.
                let typed =
                    progress.reply.as_ref().filter(|reply| reply.is_sensitive && field.kind.is_moment());
                if let Some(reply) = typed.filter(|reply| reply.text.contains(char::is_numeric)) {
                    self.state.secrets.add_value(field, &reply.text.as_str().into());
                }
            }
        }
    }
}

impl State {
    /// The last questioner's output, which is empty if none has ended.
    pub fn questioner_output(&self) -> Map {
        let output =
            self.questioner.as_ref().and_then(|progress| self.outputs.get(&progress.step)?.as_object());
        output.cloned().unwrap_or_default()
    }

    /// The fields that picked values are for: those of `step`, or else of the waiting step or review.
    pub fn picked_fields(
        &self,
        form: &Form,
        step: Option<&str>,
        values: &Map,
    ) -> crate::Result<Vec<(FieldId, Value)>> {
        let invalid = |message: String| Error::new(ErrorCode::InvalidInput, message);
        let step = step.filter(|step| self.questioner.as_ref().is_none_or(|progress| progress.step != *step));
        let earlier = form.all_earlier();
        let candidates: Vec<FieldId> = match step {
            Some(step) => {
                let name = self.journal.find(step).map(|index| self.journal.name(index));
                let name =
                    name.ok_or_else(|| invalid(format!("the step \"{step}\" has no answers to change")))?;
                earlier.filter(|(_, earlier)| earlier.step == name).map(|(id, _)| id).collect()
            }
            None if form.step.review => earlier.rev().map(|(id, _)| id).collect(),
            None => form.own().map(|(id, _)| id).collect(),
        };
        let names: Vec<&str> =
            candidates.iter().filter_map(|id| Some(form.field(*id)?.name.as_str())).collect();
        let mut picked = Vec::new();
        for (name, value) in values {
            let place = names.iter().position(|known| known == name);
            let id = candidates[place.ok_or_else(|| invalid(crate::flow::unknown("field", name, &names)))?];
            picked.insert(picked.iter().filter(|(other, _)| *other < id).count(), (id, value.clone()));
        }
        Ok(picked)
    }
}
