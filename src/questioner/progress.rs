//! The state of a questioner step, and what follows from it.

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use super::{Form, Notice, Relay, SlotState, rounds::Rounds, slot::Slot};
use crate::{
    flow::Field,
    json::{self, Map, Value},
    reading::{Check, Command, FieldId, Objection, Reason},
    rules::{StepRules, Violation},
};

/// How far a questioner step has got. This is stored, so a change to it needs a new snapshot format.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// The step's id.
    pub step: String,
    /// The step's inputs, as they were when it began.
    pub inputs: Map,
    /// The values of the references in its fields' rules, as they were when it began.
    pub refs: Map,
    pub stage: Stage,
    /// One for each of its own fields.
    pub(super) slots: Vec<Slot>,
    /// How many messages it has read.
    pub(super) replies: u32,
    pub rounds: Rounds,
    pub(super) readers: Readers,
    /// The open question.
    pub question: String,
    /// The last reply.
    pub reply: Option<LastReply>,
    /// What the visitor is told about that reply.
    pub notices: Vec<Notice>,
    /// The model task that is under way.
    pub relay: Option<Relay>,
    /// Whether the visitor ended it by sending the answers so far, so that no later step is to run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_sent: bool,
    /// The yes/no question that stands before the open one. Any other reply answers the open one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
    /// What the last reply does if the visitor says no to the value that is asked back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) if_denied: Vec<Command>,
    /// The replies that said more than was taken from them, as typed, until the conversation collects them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    /// The rows of the last summary, by [`Form::row_key`]. Sensitive ones are left out.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub(super) summarised: Map,
    /// Of those rows, the ones that differed in the summary before it, with the values that they had then.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub(super) changed_rows: Map,
}

/// Who reads the replies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Readers {
    /// There is no model, or it has failed.
    #[default]
    ReaderAlone,
    ReaderThenModel,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct LastReply {
    /// Untouched.
    pub text: String,
    /// Whether it answers a sensitive field, or holds a value for one.
    pub is_sensitive: bool,
    /// Why the reader did not settle it.
    pub unsettled: Option<Reason>,
    /// The vetoes behind that.
    pub objections: Vec<Objection>,
}

/// What the step is waiting for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    /// Nothing has been asked yet.
    #[default]
    Opening,
    /// An answer to the step's first question.
    FirstQuestion,
    /// The missing fields.
    Asking,
    /// Which of these values was meant.
    AskingBack(FieldId, Vec<Value>),
    /// A yes or a no to the summary.
    Confirming,
    /// What to change, after a bare no.
    Changing,
    /// A new value for this field, which keeps its old one meanwhile.
    Revising(FieldId),
    /// Nothing: it is over.
    Ended(Status),
}

/// How a questioner step ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Every required field is filled.
    Filled = 0,
    /// Every required field is filled, and the visitor confirmed.
    Confirmed = 10,
    /// The visitor quit.
    Exited = 100,
    /// The rounds ran out.
    OutOfRounds = 101,
    /// An `extract` task failed.
    ExtractFailed = 201,
    /// A `reflect` task failed.
    ReflectFailed = 202,
}

impl Status {
    #[cfg(feature = "full")]
    pub(crate) const ALL: [Self; 6] = [
        Self::Filled,
        Self::Confirmed,
        Self::Exited,
        Self::OutOfRounds,
        Self::ExtractFailed,
        Self::ReflectFailed,
    ];

    /// The number that is output as `STATUS`.
    pub fn code(self) -> u16 {
        self as u16
    }
}

impl Progress {
    /// A step that has yet to begin.
    pub fn new(step: &str, inputs: Map, refs: Map, has_model: bool) -> Self {
        let readers = if has_model { Readers::ReaderThenModel } else { Readers::ReaderAlone };
        Self { step: step.to_owned(), inputs, refs, readers, ..Self::default() }
    }

    pub fn has_model(&self) -> bool {
        self.readers == Readers::ReaderThenModel
    }

    /// How it ended, if it has.
    pub fn status(&self) -> Option<Status> {
        if let Stage::Ended(status) = self.stage { Some(status) } else { None }
    }

    /// Whether the visitor is looking at the summary, or has just refused it.
    pub fn is_confirming(&self) -> bool {
        matches!(self.stage, Stage::Confirming | Stage::Changing)
    }

    pub fn slot(&self, field: FieldId) -> &SlotState {
        self.slots.get(field.0).map_or(&SlotState::Empty, |slot| &slot.state)
    }

    pub fn attempts(&self, field: FieldId) -> u32 {
        self.slots.get(field.0).map_or(0, |slot| slot.attempts)
    }

    /// Every value and half of a datetime, by name, whether or not its field applies.
    pub(super) fn all_held(&self, form: &Form) -> Map {
        form.own().filter_map(|(id, field)| Some((field.name.clone(), self.slot(id).held()?))).collect()
    }

    /// The fields whose `when` holds.
    pub fn applicable<'a>(&self, form: &'a Form) -> impl Iterator<Item = (FieldId, &'a Field)> + use<'a> {
        let holds = self.conditions(form);
        form.own().filter(move |(id, _)| holds[id.0])
    }

    /// Whether each field's `when` holds. A skipped field counts with its default.
    fn conditions(&self, form: &Form) -> Vec<bool> {
        let value = |(id, field): (FieldId, &Field)| {
            let slot = self.slot(id);
            let default = field.default.as_ref().filter(|_| *slot == SlotState::Skipped);
            Some((field.name.clone(), slot.value().or(default)?.clone()))
        };
        crate::rules::applicable(&form.fields, &form.own().filter_map(value).collect())
    }

    /// The values and halves of datetimes of the fields that apply, by name.
    pub fn held(&self, form: &Form) -> Map {
        let held = |(id, field): (FieldId, &Field)| Some((field.name.clone(), self.slot(id).held()?));
        self.applicable(form).filter_map(held).collect()
    }

    /// The whole values of the fields that apply, by name.
    pub fn filled(&self, form: &Form) -> Map {
        let value =
            |(id, field): (FieldId, &Field)| Some((field.name.clone(), self.slot(id).value()?.clone()));
        self.applicable(form).filter_map(value).collect()
    }

    /// The fields that still have to be asked for, in order.
    pub fn missing(&self, form: &Form) -> Vec<FieldId> {
        let (mut missing, mut refused) = (Vec::new(), 0);
        for (id, field) in self.applicable(form) {
            if !(field.required || field.skippable) || self.slot(id).missing_halves() == 0 {
                continue;
            }
            // A field whose value was refused comes first, since the next reply is likely to try again.
            let was_tried = self.slots.get(id.0).is_some_and(|slot| slot.reply.is_some());
            if was_tried && (matches!(self.slot(id), SlotState::Empty) || self.violation(id).is_some()) {
                missing.insert(refused, id);
                refused += 1;
            } else {
                missing.push(id);
            }
        }
        missing
    }

    /// The fields that the open question asks for. The first is in focus.
    pub fn asked(&self, form: &Form) -> Vec<FieldId> {
        let mut asked = self.answerable(form);
        let has_own_question = |id: &FieldId| form.field(*id).is_some_and(|field| field.question.is_some());
        let is_steps_question = self.stage == Stage::FirstQuestion && form.step.question.is_some();
        if !self.has_model() || (!is_steps_question && asked.first().is_some_and(has_own_question)) {
            asked.truncate(1);
        }
        asked
    }

    /// The fields that one question could ask for together.
    pub(super) fn answerable(&self, form: &Form) -> Vec<FieldId> {
        match self.stage {
            Stage::Opening | Stage::FirstQuestion | Stage::Asking => {
                let mut fields = self.missing(form);
                if fields.is_empty() {
                    // Only a step with no required field is still asking.
                    fields = self.applicable(form).map(|(id, _)| id).collect();
                }
                let is_alone = |id: &FieldId| form.field(*id).is_some_and(Field::is_asked_alone);
                if fields.first().is_some_and(is_alone) {
                    fields.truncate(1);
                } else {
                    fields.retain(|id| !is_alone(id));
                }
                fields
            }
            Stage::AskingBack(field, _) | Stage::Revising(field) => vec![field],
            Stage::Confirming | Stage::Changing | Stage::Ended(_) => Vec::new(),
        }
    }

    /// The field that suggestions and positions are about.
    pub fn focus<'a>(&self, form: &'a Form) -> Option<(FieldId, &'a Field)> {
        let id = *self.answerable(form).first().filter(|_| self.stage != Stage::Opening)?;
        Some((id, form.field(id)?))
    }

    /// Whether the step's own question has to be followed by one for the field in focus alone. It may ask
    /// for several things, and the next reply will be taken as typed.
    pub fn needs_pointing(&self, form: &Form) -> bool {
        let is_taken_as_typed = |field: &Field| {
            field.verbatim || field.sensitive || (field.takes_any_text() && !self.has_model())
        };
        self.focus(form).is_some_and(|(_, field)| is_taken_as_typed(field))
            && form.fields.iter().filter(|field| field.required || field.skippable).count() > 1
    }

    /// The rows of the summary: this step's values, or at a review the earlier ones that are open.
    pub fn summary<'a>(&'a self, form: &'a Form) -> Vec<(FieldId, &'a Field, &'a Value)> {
        let own = self.applicable(form);
        let own = own.filter_map(|(id, field)| Some((id, field, self.slot(id).value()?)));
        let earlier = form.all_earlier().filter(|(_, earlier)| earlier.is_open && !earlier.value.is_null());
        let earlier = earlier.map(|(id, earlier)| (id, &earlier.field, &earlier.value));
        own.chain(earlier.filter(|_| form.step.review)).collect()
    }

    /// The value that a row had in the summary before this one, if it has changed since.
    pub fn previous_value(&self, form: &Form, field: FieldId) -> Option<&Value> {
        self.changed_rows.get(&form.row_key(field)?)
    }

    /// A field that needs a value, and has no choices to give it one.
    pub fn field_without_choices(&self, form: &Form) -> Option<FieldId> {
        let has_none =
            |field: &Field| !field.may_be_empty() && field.has_enum() && field.choices().is_empty();
        self.applicable(form).find(|(_, field)| has_none(field)).map(|(id, _)| id)
    }

    /// Whether the visitor is getting nowhere, and so is offered to stop, or to send the answers so far.
    pub fn is_stuck(&self, form: &Form) -> bool {
        self.status().is_none()
            && (self.rounds.is_stuck(&form.step) || self.field_without_choices(form).is_some())
    }

    /// Whether the answers so far may be sent as they are.
    pub fn can_send(&self, form: &Form) -> bool {
        form.keeps_results && self.is_stuck(form)
    }

    /// How many answers the visitor has given, in this step and before it.
    pub(super) fn answer_count(&self, form: &Form) -> usize {
        let own = form.own().filter(|(id, _)| self.answered_in(*id).is_some());
        own.count() + form.all_earlier().filter(|(_, earlier)| earlier.was_answered()).count()
    }

    /// Whether "skip" would move on.
    pub fn can_skip(&self, form: &Form) -> bool {
        self.focus(form).is_some_and(|(_, field)| field.may_be_empty())
    }

    /// Whether "go back" would reopen an answer.
    pub fn can_go_back(&self, form: &Form) -> bool {
        self.status().is_none() && (self.previous_answer(form).is_some() || form.surroundings.can_go_back)
    }

    /// The answer of this step that "go back" reopens.
    pub(super) fn previous_answer(&self, form: &Form) -> Option<FieldId> {
        let answers = self.applicable(form).filter_map(|(id, _)| Some((self.answered_in(id)?, id)));
        let reopened = if let Stage::Revising(id) = self.stage {
            self.answered_in(id).map(|reply| (reply, id))
        } else {
            None
        };
        answers.filter(|answer| reopened.is_none_or(|reopened| *answer < reopened)).max().map(|(_, id)| id)
    }

    /// The number of the reply that answered or skipped a field. A later reply has a higher one.
    pub fn answered_in(&self, field: FieldId) -> Option<u32> {
        self.slots.get(field.0).filter(|slot| slot.state != SlotState::Empty)?.reply
    }

    /// The rule that the last reply's value for a field broke.
    pub fn violation(&self, field: FieldId) -> Option<&Violation> {
        self.notices.iter().find_map(|notice| match notice {
            Notice::Refused(id, violation) if *id == field => Some(violation),
            _ => None,
        })
    }

    /// Who found a field's value, which once the step has ended may be its default.
    pub fn origin(&self, field: FieldId, value: &Value) -> Option<super::Origin> {
        let slot = self.slot(field);
        let origin =
            if slot.held().as_ref() == Some(value) { slot.origin() } else { Some(super::Origin::Default) };
        origin.filter(|_| !value.is_null())
    }

    /// The step's output, once it has ended.
    pub fn output(&self, form: &Form, now: NaiveDateTime) -> Map {
        let mut output = StepRules { fields: &form.fields, now }.close(self.filled(form));
        output.insert("STATUS".to_owned(), self.status().map(Status::code).into());
        output
            .insert("USER_RESPONSE".to_owned(), self.reply.as_ref().map(|reply| reply.text.as_str()).into());
        output
    }

    /// Whether it ended with an `output` that later steps may act on.
    pub fn is_complete(&self, form: &Form, output: &Map) -> bool {
        let is_lacking = |(field, applies): (&Field, bool)| {
            applies && !field.may_be_empty() && output.get(&field.name).is_none_or(json::is_empty)
        };
        match self.status() {
            Some(Status::Filled | Status::Confirmed) => true,
            Some(Status::OutOfRounds) if !self.is_sent => {
                let applicable = crate::rules::applicable(&form.fields, output);
                !form.step.confirm && !form.fields.iter().zip(applicable).any(is_lacking)
            }
            _ => false,
        }
    }
}
