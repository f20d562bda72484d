//! The state of a questioner step.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Form, Relay};
use crate::{
    flow::Field,
    json::{Map, Value},
    reading::Reason,
    rules::{Violation, is_filled},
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
    /// The valid values so far, with halves of datetimes.
    pub values: Map,
    /// Who found each value, by the field's index.
    pub origins: Vec<Option<Origin>>,
    /// What was refused in the last reply.
    pub violations: Vec<Violation>,
    /// The replies counted so far. Confirmation starts again from none.
    pub rounds: u32,
    /// The replies in a row that were not counted because they said nothing usable.
    pub retries: u32,
    /// Whether the summary has been shown.
    pub summarised: bool,
    /// Whether there is a model to relay to. A failure may end that.
    pub has_model: bool,
    /// The open question.
    pub question: String,
    /// The last reply, untouched.
    pub reply: Option<String>,
    /// Why the last reply was not settled in place.
    pub unsettled: Option<Reason>,
    /// The model task that is under way.
    pub relay: Option<Relay>,
}

/// What the step is waiting for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    /// Nothing has been asked yet.
    #[default]
    Opening,
    /// The missing fields.
    Asking,
    /// A yes or a no to the summary.
    Confirming,
    /// What to change, after a bare no.
    Changing,
    /// A new value for the field at this index.
    Revising(usize),
    /// Nothing: it is over.
    Ended(Status),
}

/// How a questioner step ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Every required field is filled.
    Filled = 0,
    /// Every required field is filled, and the user confirmed.
    Confirmed = 10,
    /// The user quit.
    Exited = 100,
    /// The rounds ran out.
    OutOfRounds = 101,
    /// An `extract` task failed.
    ExtractFailed = 201,
    /// A `reflect` task failed.
    ReflectFailed = 202,
}

/// Who found a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// The site passed it in.
    Known,
    /// The core read it, or the user picked it.
    Browser,
    /// The model proposed it.
    Model,
    /// It is the field's default.
    Default,
}

impl Status {
    /// The number that is output as `STATUS`.
    pub fn code(self) -> u16 {
        self as u16
    }
}

impl Progress {
    /// The required fields with no whole value, by index.
    pub fn missing(&self, form: &Form) -> Vec<usize> {
        let missing = |(index, field): (usize, &Field)| {
            (field.required && !is_filled(field, &self.values)).then_some(index)
        };
        form.fields.iter().enumerate().filter_map(missing).collect()
    }

    /// The fields that the open question asks for, by index. The first is in focus.
    pub fn asked(&self, form: &Form) -> Vec<usize> {
        match self.stage {
            Stage::Opening | Stage::Asking => {
                let mut asked = self.missing(form);
                if asked.is_empty() {
                    // Only a step with no required field is still asking.
                    asked = (0..form.fields.len()).collect();
                }
                let restricted =
                    |index: &usize| form.fields.get(*index).is_some_and(|field| field.restricted);
                if asked.first().is_some_and(restricted) || !self.has_model {
                    asked.truncate(1);
                } else {
                    asked.retain(|index| !restricted(index));
                }
                asked
            }
            Stage::Revising(index) => vec![index],
            Stage::Confirming | Stage::Changing | Stage::Ended(_) => Vec::new(),
        }
    }

    /// The field that suggestions and positions are about.
    pub fn focus<'a>(&self, form: &'a Form) -> Option<&'a Field> {
        form.fields.get(*self.asked(form).first().filter(|_| self.stage != Stage::Opening)?)
    }

    /// Whether the user is looking at the summary, or has just refused it.
    pub fn is_confirming(&self) -> bool {
        matches!(self.stage, Stage::Confirming | Stage::Changing)
    }

    /// The whole values, in the order of the fields.
    pub fn filled(&self, form: &Form) -> Map {
        let mut filled = Map::new();
        for field in form.fields.iter().filter(|field| is_filled(field, &self.values)) {
            filled.insert(field.name.clone(), self.values.get(&field.name).cloned().unwrap_or_default());
        }
        filled
    }

    /// The step's output, given its fields' final values.
    pub fn output(&self, mut values: Map, status: Status) -> Map {
        values.insert("STATUS".to_owned(), status.code().into());
        values.insert("USER_RESPONSE".to_owned(), self.reply.clone().map_or(Value::Null, Value::from));
        values
    }
}
