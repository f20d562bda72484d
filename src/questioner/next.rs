//! The one choice of what a step does next.

use super::{Dialogue, Notice, Relay, SlotState, Stage, Status, rounds::Cost};
use crate::{
    flow::FollowUp,
    json::{Map, Value},
    reading::{Check, FieldId},
};

/// What the step does next. Except with `Relay`, the visitor is first told [`super::Progress::notices`].
#[derive(Debug, PartialEq)]
pub(crate) enum Next {
    /// It puts a question to the visitor. The [`Stage`] says what it is about.
    Ask(Cue),
    /// It waits for the model task in [`super::Progress::relay`].
    Relay,
    /// It is over.
    End(Status),
    /// It leaves the rest to the run.
    Leave(Departure),
}

/// Whose words a question is in.
#[derive(Debug, PartialEq)]
pub(crate) enum Cue {
    /// The flow's, or the built-in ones.
    New,
    /// It is the open one again, after a reply that was refused for free.
    Again,
    /// The model's.
    Written(String),
}

/// What the visitor wants that lies beyond the step.
#[derive(Debug, PartialEq)]
pub(crate) enum Departure {
    /// The last answer of the step before.
    Back,
    /// To answer this field of an earlier step again.
    Reopen { step: String, field: String },
    /// These changes to earlier steps. They have passed those steps' rules.
    Change(Vec<Amendment>),
    /// A person. The step has ended with [`Status::Exited`].
    Handoff,
}

/// New values for an earlier step, by name. A `null` removes one.
#[derive(Debug, PartialEq)]
pub(crate) struct Amendment {
    pub step: String,
    pub values: Map,
}

/// Where a reply would have the step go. The slots and the rounds have the last word.
#[derive(Debug, PartialEq)]
pub(super) enum Wish {
    /// To whatever the slots call for.
    GoOn,
    /// Nowhere: the open question has yet to be answered.
    Stay,
    /// To the question of what to change.
    Change,
    Revise(FieldId),
    AskBack(FieldId, Vec<Value>),
    /// To a yes/no question, with the open one left as it is.
    Check(Check),
    End(Status),
    Leave(Departure),
}

impl Dialogue<'_> {
    pub(super) fn choose_next(&mut self, wish: Wish) -> Next {
        match self.move_on(wish) {
            Next::Ask(_) if self.model_words_question() => self.wait_for(Relay::Ask),
            next => next,
        }
    }

    /// Sets the next stage.
    pub(super) fn move_on(&mut self, wish: Wish) -> Next {
        let Self { form, progress, .. } = self;
        let is_opening = progress.stage == Stage::Opening;
        let is_missing = !progress.missing(form).is_empty();
        let has_summary = !progress.summary(form).is_empty();
        // With nothing required, a step still asks once, unless it has nothing to say or already has a value.
        let asks_once = is_opening
            && !has_summary
            && !form.step.review
            && (form.fields.is_empty() || form.step.question.is_some());
        // A first question gives way to a follow-up, unless it is all that there is to ask the step's one field by.
        let is_only_question = form.step.question.is_some()
            && matches!(&*form.fields, [field] if field.question.is_none())
            && !progress.notices.is_empty();
        let gives_way = is_missing && progress.stage == Stage::FirstQuestion && !is_only_question;
        let stage = match wish {
            Wish::End(status) => return self.end(status),
            Wish::Leave(departure) => {
                if departure == Departure::Handoff {
                    progress.stage = Stage::Ended(Status::Exited);
                }
                return Next::Leave(departure);
            }
            Wish::AskBack(field, values) if progress.rounds.allows_asking_back(&form.step) => {
                progress.stage = Stage::AskingBack(field, values);
                return Next::Ask(Cue::New);
            }
            Wish::Check(check) => {
                progress.check = Some(check);
                return Next::Ask(Cue::New);
            }
            Wish::Revise(field) => Stage::Revising(field),
            Wish::Stay if !is_opening && !gives_way => progress.stage.clone(),
            _ if is_opening && (is_missing || asks_once) => self.first_stage(),
            _ if is_missing => Stage::Asking,
            _ if form.step.review && !has_summary => return self.end(Status::Confirmed),
            _ if !form.step.confirm || !has_summary => return self.end(Status::Filled),
            Wish::Change => Stage::Changing,
            _ => Stage::Confirming,
        };
        if stage == Stage::Confirming {
            self.progress.rounds.begin_confirming();
            self.note_summary();
        }
        if self.progress.rounds.left(&self.form.step) == Some(0) {
            return self.end(Status::OutOfRounds);
        }
        self.progress.stage = stage;
        Next::Ask(Cue::New)
    }

    /// Notes the rows of the summary that is about to be shown, and which of them differ from the last one's.
    fn note_summary(&mut self) {
        let Self { form, progress, .. } = self;
        let rows = progress.summary(form).into_iter().filter(|(_, field, _)| !field.sensitive);
        let rows: Map = rows.filter_map(|(id, _, value)| Some((form.row_key(id)?, value.clone()))).collect();
        let old = std::mem::replace(&mut progress.summarised, rows);
        let differs = |(key, value): (&String, &Value)| {
            let before = old.get(key).unwrap_or(&Value::Null);
            (!old.is_empty() && before != value).then(|| (key.clone(), before.clone()))
        };
        progress.changed_rows = progress.summarised.iter().filter_map(differs).collect();
    }

    /// The step's first question may ask for what the visitor has already said. The next field's own is better then.
    fn first_stage(&self) -> Stage {
        let next = self.progress.missing(self.form).first().and_then(|id| self.form.field(*id));
        let has_own_question = next.is_some_and(|field| field.question.is_some());
        if has_own_question && self.progress.previous_answer(self.form).is_some() {
            Stage::Asking
        } else {
            Stage::FirstQuestion
        }
    }

    /// Whether the question of the present stage is the model's to word.
    pub(super) fn model_words_question(&self) -> bool {
        let Self { form, progress, .. } = self;
        let is_wanted = match progress.stage {
            Stage::FirstQuestion => form.step.question.is_none(),
            Stage::Asking => form.step.follow_up == FollowUp::Smart,
            _ => false,
        };
        // The built-in wording is exact about a closed list, and about the missing half of a datetime.
        let is_open = progress.focus(form).is_some_and(|(id, field)| {
            !field.is_asked_alone() && field.question.is_none() && *progress.slot(id) == SlotState::Empty
        });
        let is_usual = progress.check.is_none() && progress.field_without_choices(form).is_none();
        is_wanted && is_open && is_usual && progress.has_model()
    }

    /// Refuses a reply for free, and puts the open question again.
    pub(super) fn ask_again(&mut self) -> Next {
        if self.progress.stage == Stage::Opening {
            self.choose_next(Wish::GoOn)
        } else if self.form.step.max_rounds.is_none() {
            self.progress.rounds.charge(Cost::Round, &self.form.step);
            Next::Ask(Cue::Again)
        } else if self.progress.rounds.take_free() {
            Next::Ask(Cue::Again)
        } else {
            self.end(Status::OutOfRounds)
        }
    }

    pub(super) fn end(&mut self, status: Status) -> Next {
        // With no question to follow, only what became of the visitor's values and questions is worth saying.
        self.progress.notices.retain(|notice| match notice {
            Notice::Taken(_) | Notice::Changed(_) => status == Status::Filled,
            Notice::Refused(..) | Notice::Answer(_) | Notice::NoAnswer | Notice::Closed(_) => true,
            _ => false,
        });
        self.progress.stage = Stage::Ended(status);
        (self.progress.summarised, self.progress.changed_rows) = Default::default();
        Next::End(status)
    }
}
