//! The result of a task.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{TaskKind, earlier};
use crate::{
    json::{Map, Value},
    limits,
    questioner::{Form, Proposal},
    reading::{Check, Command},
};

/// What a model returns: `values` for `extract` and `reflect`, and `question` for `ask`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "TaskResult")]
pub struct TaskOutput {
    /// Values by field name, which for an earlier step's field is `STEP.NAME`. For `extract` a `null` changes
    /// nothing; for `reflect` it withdraws a proposal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Map>,
    /// The visitor's words for each value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quotes: Option<Map>,
    /// What the reply does, besides giving values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub intent: Option<ModelIntent>,
    /// With the intent `question`, the index of the flow's `faq` entry that answers it, if one does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub faq: Option<usize>,
    /// The question to ask next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// The values that grounding took out. Only a flow's author is shown them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<DroppedValue>,
}

/// What a model says that a reply does, besides giving values.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ModelIntent {
    /// Nothing more.
    #[default]
    Answer,
    /// It accepts the summary.
    Confirm,
    /// It refuses the summary.
    Deny,
    /// It quits.
    Exit,
    /// It declines to answer the question.
    Skip,
    /// It asks for the question before.
    Back,
    /// It asks for a person.
    Handoff,
    /// It asks what the question means, or why it is asked.
    Help,
    /// It asks something else.
    Question,
}

/// A model's value that was not believed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DroppedValue {
    /// The field's name.
    pub name: String,
    /// What the model gave.
    pub value: Value,
    /// Why it does not count.
    pub reason: DropReason,
}

/// Why a model's value was not believed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DropReason {
    /// The visitor wrote neither it nor words that bear on it.
    NotSaid,
    /// It only says that there is no value.
    Placeholder,
    /// The quote reads as another value.
    Disagrees,
    /// The same words were given to another field.
    Duplicate,
    /// The field is restricted, sensitive or verbatim, so no model fills it.
    Restricted,
}

impl ModelIntent {
    /// Each intent, by its name in a result.
    pub(super) const NAMED: [(&str, Self); 9] = [
        ("answer", Self::Answer),
        ("confirm", Self::Confirm),
        ("deny", Self::Deny),
        ("exit", Self::Exit),
        ("skip", Self::Skip),
        ("back", Self::Back),
        ("handoff", Self::Handoff),
        ("help", Self::Help),
        ("question", Self::Question),
    ];
}

impl TaskOutput {
    /// Reads a result for a kind of task, if it has the part that is required. The optional parts are
    /// left out where they are malformed.
    pub fn read(kind: TaskKind, result: &Value) -> Option<Self> {
        let object = |key| result.get(key)?.as_object().cloned();
        let text = |key| result.get(key)?.as_str().map(str::trim);
        let question = text("question")
            .filter(|question| (1..=limits::MODEL_QUESTION_CHARS).contains(&question.chars().count()))
            .map(str::to_owned);
        if kind == TaskKind::Ask {
            return Some(Self { question: Some(question?), ..Self::default() });
        }
        let found = Self { values: Some(object("values")?), quotes: object("quotes"), ..Self::default() };
        if kind == TaskKind::Reflect {
            return Some(found);
        }
        let intent = ModelIntent::NAMED.iter().find(|(name, _)| Some(*name) == text("intent"));
        let faq = result["faq"].as_u64().and_then(|index| index.try_into().ok());
        Some(Self { intent: intent.map(|(_, intent)| *intent), faq, question, ..found })
    }

    /// What a result that has been grounded asks of the step.
    pub(crate) fn into_proposal(self, form: &Form) -> Proposal {
        let (mut values, mut quotes) = (self.values.unwrap_or_default(), self.quotes.unwrap_or_default());
        let mut commands = Vec::new();
        for (id, _, field) in earlier::answers(form) {
            quotes.shift_remove(&field.name);
            commands.extend(values.shift_remove(&field.name).map(|value| Command::Set(id, value)));
        }
        commands.extend(match self.intent.unwrap_or_default() {
            ModelIntent::Answer => None,
            ModelIntent::Confirm => Some(Command::Confirm),
            ModelIntent::Deny => Some(Command::Deny),
            ModelIntent::Exit => Some(Command::Check(Check::Exit)),
            ModelIntent::Skip => Some(Command::Skip),
            ModelIntent::Back => Some(Command::Back),
            ModelIntent::Handoff => Some(Command::Handoff),
            ModelIntent::Help => Some(Command::Help),
            ModelIntent::Question => Some(Command::Question(self.faq)),
        });
        Proposal { values, quotes, commands, question: self.question, ..Proposal::default() }
    }
}
