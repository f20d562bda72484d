//! Running a questioner step: it joins the questioner to the journal, the transcript and the wording.

use std::{collections::BTreeMap, sync::Arc};

use super::{Runner, StepError, StepResult};
use crate::{
    conversation::{
        Action, FailureCode, Input, Outcome,
        state::{Activity, Entry, Kept, Reached, Remark, bump},
    },
    flow::{FieldType, Questioner, Step},
    json::{Map, Value},
    questioner::{Cue, Departure, Dialogue, Earlier, Next, Progress, Revisit, Stage, Start, Status},
    reading::Command,
    wording::{self, MASK},
};

impl Runner<'_> {
    pub fn begin_questioner(
        &mut self,
        step: &Step,
        questioner: &Questioner,
    ) -> Result<StepResult, StepError> {
        let refs = questioner.refs(&|reference| self.state.lookup(reference));
        let progress =
            Progress::new(&step.id, self.resolve(&questioner.inputs)?, refs, self.state.setup.has_model);
        self.state.in_view = (!questioner.review).then(|| self.state.entries_for(self.flow, ""));
        let form = self.state.form_for(self.flow, &progress);
        let form = form.map_err(|error| (FailureCode::InvalidValue, error.to_string()))?;
        let opening = self.state.query.clone().filter(|_| self.state.questioner.is_none());
        self.trace.note_ended(self.state, self.form.as_deref());
        self.state.questioner = Some(progress);
        self.state.activity = Activity::Questioning;
        self.state.failed_call = None;
        self.state.step_start = if opening.is_some() { 0 } else { self.state.transcript.len() };
        *self.form = Some(Arc::new(form));
        if self.is_following_log {
            return Ok(StepResult::Waiting);
        }
        let next = match self.state.journal.take_kept(&self.state.position.visit(self.flow)) {
            Some(kept) => self.begin_again(kept),
            None => self.begin_anew(step, questioner, opening),
        };
        self.follow(next)
    }

    fn begin_anew(&mut self, step: &Step, questioner: &Questioner, opening: Option<String>) -> Next {
        let in_journal = self.state.journal.visits(&step.id).len();
        let earlier_visits = in_journal.max(self.state.outputs.contains_key(&step.id).into());
        let known = self.state.setup.values_for(&step.id, earlier_visits);
        // A step that runs again does so to get other answers.
        let recalls = questioner.recall && earlier_visits == 0;
        let recalled = self.state.recallable.iter().filter(|_| recalls);
        let recalled: Vec<String> =
            recalled.map(|text| self.state.secrets.mask_except_choices(text)).collect();
        let start =
            Start { known: Some(&known), opening: opening.as_deref(), recalled: &recalled, before: None };
        let next = self.dialogue().begin(start);
        match opening {
            Some(_) if self.state.has_sensitive_reply() => self.state.mask_last_reply(),
            Some(opening) => self.keep_for_recall(opening),
            None => {}
        }
        next
    }

    /// Begins a step that the conversation has gone back past, with the answers that it had.
    fn begin_again(&mut self, mut kept: Kept) -> Next {
        let (reopened, changes) = (self.reopened.take(), std::mem::take(&mut kept.changes));
        let leads_to_review = !changes.is_empty() && self.state.journal.leads_to_review(self.flow);
        // The visitor once waited a turn here, so the limits of one turn do not reach across it.
        (self.state.counts.turn_steps, self.state.counts.turn_tool_calls) = (0, 0);
        let mut dialogue = self.dialogue();
        // A yes to "That makes €330, shall I book?" is no yes to another price.
        let is_yes_or_no = matches!(&*dialogue.form.fields, [field] if field.kind == FieldType::Boolean);
        let revisit = match reopened {
            Some(reopened) => reopened,
            None if !changes.is_empty() => Revisit::Change(changes),
            None if is_yes_or_no && !kept.had_inputs(&dialogue.progress.inputs) => Revisit::Reopen(None),
            None => Revisit::Keep,
        };
        let next = dialogue.begin(Start { before: Some((&kept.progress, revisit)), ..Start::default() });
        // The review will show the change, so the step's own summary need not.
        if leads_to_review && dialogue.progress.stage == Stage::Confirming {
            dialogue.progress.stage = Stage::Ended(Status::Confirmed);
            return Next::End(Status::Confirmed);
        }
        next
    }

    pub fn answer_questioner(&mut self, input: Input) -> Result<StepResult, StepError> {
        let next = match input {
            Input::Reply { text } => self.hear_typed(text),
            Input::Values { values } => self.pick(None, &values),
            Input::Change { step, values } => self.pick(Some(&step), &values),
            Input::Action { action } => {
                let command = match action {
                    Action::Skip => Command::Skip,
                    Action::Back => Command::Back,
                    Action::Handoff => Command::Handoff,
                    Action::Stop => Command::Stop,
                    Action::Send => Command::Send,
                };
                let shown = self.flow.messages.get(action.message_key());
                self.hear(shown, |dialogue| dialogue.act(command, shown))
            }
            Input::TaskDone { result, tokens } => self.resume(Some(&result), tokens),
            Input::TaskFailed => self.resume(None, 0),
            other => unreachable!("a questioner was given {other:?}"),
        };
        self.follow(next)
    }

    fn hear_typed(&mut self, text: String) -> Next {
        self.choose_view(&text);
        let Dialogue { form, progress, .. } = self.dialogue();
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
        let is_unsettled =
            self.dialogue().progress.reply.as_ref().is_some_and(|reply| reply.unsettled.is_some());
        if self.state.has_sensitive_reply() {
            self.state.mask_last_reply();
        } else if (is_unsettled || is_whole_value) && !is_hidden {
            self.keep_for_recall(text);
        }
        next
    }

    /// Shows the questioner the old answers that a reply mentions. That renumbers the earlier fields, so it waits
    /// for a stage that names none of them.
    fn choose_view(&mut self, reply: &str) {
        let progress = self.dialogue().progress;
        let names_no_field = progress.check.is_none()
            && matches!(
                progress.stage,
                Stage::FirstQuestion | Stage::Asking | Stage::Confirming | Stage::Changing
            );
        if !names_no_field || self.state.in_view.is_none() {
            return;
        }
        let entries = self.state.entries_for(self.flow, reply);
        let is_partial =
            entries.len() < self.state.journal.entries().len() && reply.contains(char::is_alphabetic);
        self.set_view(Some(entries));
        if is_partial && self.changes_several_steps(reply) {
            self.set_view(None);
        }
    }

    /// Removing an item from a list moves all the later ones, which is right only if they are all in view.
    fn changes_several_steps(&mut self, reply: &str) -> bool {
        let Dialogue { form, progress, clock } = self.dialogue();
        let next = Dialogue { form, progress: &mut progress.clone(), clock }.reply(reply);
        matches!(next, Next::Leave(Departure::Change(amendments)) if amendments.len() > 1)
    }

    fn set_view(&mut self, entries: Option<Vec<usize>>) {
        if self.state.in_view != entries {
            self.state.in_view = entries;
            let progress = self.state.questioner.as_ref().expect("a questioner is open");
            let form = self.state.form_for(self.flow, progress).expect("the step was prepared before");
            *self.form = Some(Arc::new(form));
        }
    }

    fn pick(&mut self, step: Option<&str>, values: &Map) -> Next {
        if let Some(entries) = self.state.view_with(step) {
            self.set_view(Some(entries));
        }
        let form = self.form.clone().expect("a questioner is open");
        let values = self.state.picked_fields(&form, step, values).expect("the values were admitted");
        let shown = wording::picked(&self.flow.messages, &form, &values);
        self.hear(&shown, |dialogue| dialogue.pick(values, &shown))
    }

    /// Records a reply and has the step take it. A reply to a restricted field enters the history only as the
    /// choice that it picked, since the model is not to see it.
    fn hear(&mut self, text: &str, take: impl FnOnce(&mut Dialogue<'_>) -> Next) -> Next {
        self.state.hear(text);
        let flow = self.flow;
        let mut dialogue = self.dialogue();
        let restricted = dialogue.progress.focus(dialogue.form).filter(|(_, field)| field.is_closed_list());
        let next = take(&mut dialogue);
        let picked = restricted.and_then(|(id, field)| {
            Some(wording::display(&flow.messages, field, dialogue.progress.slot(id).value()?))
        });
        let is_refused = restricted.is_some();
        match (picked, &next) {
            (_, Next::Ask(Cue::Again)) => {}
            (Some(choice), _) => self.state.accept(choice),
            (None, _) => self.state.transcript.last_mut().expect("it was just heard").refused = is_refused,
        }
        next
    }

    /// The current questioner, ready to take an input.
    pub fn dialogue(&mut self) -> Dialogue<'_> {
        let open = self.form.as_deref().zip(self.state.questioner.as_mut());
        let (form, progress) = open.expect("a questioner has begun");
        Dialogue { form, progress, clock: self.clock }
    }

    /// Does what the questioner says comes next.
    fn follow(&mut self, next: Next) -> Result<StepResult, StepError> {
        self.note_secrets();
        let progress = self.dialogue().progress;
        let remarks: Vec<_> =
            progress.remarks.drain(..).map(|text| Remark { step: progress.step.clone(), text }).collect();
        self.state.remarks.extend(remarks);
        Ok(match next {
            Next::Relay => StepResult::Waiting,
            Next::Ask(cue) => return self.ask(cue).map(|()| StepResult::Waiting),
            Next::End(_) if self.dialogue().progress.is_sent => {
                self.end_questioner(Some(Outcome::Incomplete))
            }
            Next::End(_) => self.end_questioner(None),
            Next::Leave(Departure::Handoff) => self.end_questioner(Some(Outcome::Handoff)),
            Next::Leave(departure) => {
                self.say_notices();
                self.go_back(departure)
            }
        })
    }

    fn ask(&mut self, cue: Cue) -> Result<(), StepError> {
        let flow = self.flow;
        let Dialogue { form, progress, .. } = self.dialogue();
        let is_again = cue == Cue::Again;
        let mut texts = wording::question(&flow.messages, form, progress, cue)
            .map_err(|cause| (FailureCode::TemplateFailed, cause))?;
        // A closed day refuses its date and its time in the same words.
        texts.dedup();
        let question = texts.last().cloned().unwrap_or_default();
        if is_again {
            self.state.refuse(&question);
            return Ok(());
        }
        progress.question = question;
        // With one of its choices masked, a question would tell which that is.
        let is_private = progress.focus(form).is_some_and(|(_, field)| field.sensitive);
        let step = Arc::clone(&form.step);
        let is_private = is_private || self.state.model_view(flow).refers_to_sensitive(&step.inputs);
        bump(&mut self.state.counts.questions);
        texts.iter().for_each(|text| self.state.say_privately_if(is_private, text));
        Ok(())
    }

    fn say_notices(&mut self) {
        let flow = self.flow;
        let Dialogue { form, progress, .. } = self.dialogue();
        for notice in wording::notices(&flow.messages, form, progress) {
            self.state.say(&notice);
            bump(&mut self.state.counts.turn_notices);
        }
    }

    /// Enters the questioner that has ended in the journal, and goes on or stops. `departure` is the outcome if the
    /// visitor has left the flow, which no branch takes over. Without it, the step's status tells the outcome.
    pub fn end_questioner(&mut self, departure: Option<Outcome>) -> StepResult {
        self.say_notices();
        let (form, progress) =
            (self.form.clone().expect("a questioner is open"), self.dialogue().progress.clone());
        let valid_at = self.time_that_fits(&form.fields, &progress.filled(&form));
        let mut output = progress.output(&form, valid_at.unwrap_or(self.clock.now));
        if let Some(Value::String(reply)) = output.get_mut("USER_RESPONSE") {
            let is_sensitive = self.state.has_sensitive_reply();
            *reply = if is_sensitive { MASK.to_owned() } else { self.state.secrets.mask_text(reply) };
        }
        let outcome = departure.unwrap_or(match progress.status() {
            _ if progress.is_complete(&form, &output) => Outcome::Completed,
            Some(Status::Exited) => Outcome::Exited,
            Some(Status::OutOfRounds) => Outcome::Incomplete,
            _ => Outcome::Failed,
        });
        let state = &mut *self.state;
        let reached = Reached { messages: state.transcript.len(), replies: state.counts.replies };
        let entry =
            Entry::new(self.flow, &state.position, progress, output.clone(), state.now.clone(), reached);
        let index = state.journal.entries().len();
        state.journal.add(self.flow, entry);
        state.is_sent = departure == Some(Outcome::Incomplete);
        if outcome != Outcome::Completed {
            return self.stop_step(outcome, output);
        }
        // Run again, the step refuses its stale value and asks for another.
        if !self.is_following_log
            && let Some(stale) = self.first_stale_entry().or(valid_at.is_none().then_some(index))
        {
            self.state.go_back_to(stale, BTreeMap::new());
            return StepResult::Moved;
        }
        self.state.outcome = outcome;
        StepResult::Finished(output)
    }

    /// Notes which of the questioner's values are secrets.
    pub fn note_secrets(&mut self) {
        let open = self.form.as_deref().zip(self.state.questioner.as_ref());
        let (form, progress) = open.expect("a questioner has begun");
        for (id, field) in form.own() {
            let Some(value) = progress.slot(id).value() else { continue };
            self.state.secrets.note_value(self.flow, field, value);
            // A date is typed in other words than its normal form.
            let typed = progress.reply.as_ref().filter(|reply| reply.is_sensitive);
            let typed = typed.filter(|reply| reply.text.contains(char::is_numeric));
            if let Some(reply) = typed.filter(|_| field.sensitive && field.kind.is_moment()) {
                self.state.secrets.add_text(&reply.text);
            }
        }
    }
}
