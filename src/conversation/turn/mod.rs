//! The turn: plain data that is enough to build any chat interface on.

mod calendar;
mod progress;
mod questioner;
mod refusal;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::calendar::Calendar;
pub use self::{
    progress::FlowProgress,
    refusal::{Refused, screen},
};
use super::{Action, Conversation, FailureCode, state::Activity};
use crate::{
    Link,
    flow::{Choice, Field, FieldType, Format, Scale},
    json::{Map, Value},
    model_view::Secrets,
    questioner::Stage,
};

/// What the visitor sees after an input.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    /// What the conversation waits for.
    pub state: TurnState,
    /// A name for this question. It stays the same when a refused reply makes it be asked again.
    pub id: String,
    /// The id of the step that waits.
    pub step: Option<String>,
    /// What kind of question is open. There is none when done, or while an answer is held.
    pub prompt: Option<PromptKind>,
    /// The new messages. While waiting, the last is the question.
    pub messages: Vec<String>,
    /// The indexes of the messages that an agent wrote, which may use Markdown.
    pub markdown: Vec<usize>,
    /// For each message, the links that the flow's owner wrote in it.
    pub links: Vec<Vec<Link>>,
    /// The summary to confirm. The last message is the same summary as plain text.
    pub summary: Option<Summary>,
    /// What the visitor may do in place of answering.
    pub actions: Vec<Action>,
    /// Answers to offer.
    pub suggestions: Vec<Suggestion>,
    /// Whether only a suggestion is accepted.
    pub restricted: bool,
    /// For a restricted question, what an unlisted reply is told.
    pub refusal: Option<String>,
    /// Whether the visitor may quit.
    pub can_exit: bool,
    /// Whether an answer awaits approval, so that no reply is taken.
    pub held: bool,
    /// The fields of the current or last questioner.
    pub fields: Vec<FieldView>,
    /// What it has filled, with no defaults or nulls.
    pub values: Map,
    /// How far the visitor is through the whole flow.
    pub progress: FlowProgress,
    /// The model calls so far.
    pub model_calls: u32,
    /// When done, how the conversation ended.
    pub outcome: Option<Outcome>,
    /// When done, the `end` step's outputs, or else the values of all the questioners on the way.
    pub output: Option<Map>,
    /// When `completed`, the address to send the visitor to, if the `end` step has a `redirect`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redirect: Option<String>,
    /// When done, the last questioner's STATUS.
    pub status: Option<u16>,
    /// When done, why the conversation failed, if it did.
    pub error: Option<TurnError>,
    /// When done, the conversation's id, which is `sys.conversation_id`.
    pub conversation_id: Option<String>,
    /// The flow's language tag.
    pub locale: String,
}

/// What a conversation waits for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TurnState {
    /// An answer.
    #[default]
    Asking,
    /// A yes, a no or a correction of the summary.
    Confirming,
    /// Nothing more.
    Done,
}

/// The kinds of open question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum PromptKind {
    /// It asks for the fields that are marked `asked`.
    Question,
    /// It asks what the last reply meant. The suggestions are its possible readings.
    AskedBack,
    /// It asks to confirm the summary.
    Summary,
    /// It asks what to change, after a no to the summary.
    Change,
    /// An agent asks it.
    AgentQuestion,
    /// Any message will do.
    Open,
}

/// How a conversation ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It did its job.
    #[default]
    Completed,
    /// The visitor quit.
    Exited,
    /// The visitor asked for a person, or the `end` step hands over.
    Handoff,
    /// The visitor sent what they had, the rounds ran out, or the `end` step says so.
    Incomplete,
    /// A step failed, or the `end` step says so.
    Failed,
}

/// The answers that the visitor is asked to confirm.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Summary {
    /// The words before the rows.
    pub heading: String,
    /// One for each field, with or without a value. A reply with the row's `step` and a value for its `name` changes it.
    pub rows: Vec<FieldView>,
    /// The question after the rows.
    pub question: String,
}

/// An answer to offer.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Suggestion {
    /// What the visitor sees.
    pub label: String,
    /// What it stands for.
    pub value: Value,
    /// The field that it fills. With none, send the label as the reply.
    pub field: Option<String>,
    /// Other names for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub synonyms: Vec<String>,
    /// What to show beside the label, such as a price.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// A field, as it stands.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FieldView {
    /// The `step` to send with a new value for it. For a step that ran several times, it also tells which time.
    pub step: String,
    /// Its key in the output.
    pub name: String,
    /// What the visitor sees it called.
    pub label: String,
    /// The type of its value.
    #[serde(rename = "type")]
    pub kind: FieldType,
    /// Its well-known shape.
    pub format: Option<Format>,
    /// Whether its value is a list.
    pub multiple: bool,
    /// Whether it must be filled.
    pub required: bool,
    /// Whether the visitor may skip it.
    pub skippable: bool,
    /// Whether it is kept from models, and masked in `display`.
    pub sensitive: bool,
    /// Whether a whole reply is its value, so that it may be long.
    pub verbatim: bool,
    /// Whether the question asks for it. The first that is asked is in focus.
    pub asked: bool,
    /// Its value, or `null`.
    pub value: Value,
    /// Its value as the visitor reads it.
    pub display: Option<String>,
    /// In a summary, the value that it had in the summary before, if that was another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous: Option<String>,
    /// Why the last reply's value for it was refused.
    pub error: Option<String>,
    /// The replies in a row that were meant to fill it, and did not.
    pub attempts: u32,
    /// Its lowest value.
    pub min: Option<Value>,
    /// Its highest value.
    pub max: Option<Value>,
    /// For a rating, how to offer the integers from `min` to `max`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Scale>,
    /// With opening hours, while it is asked or at a summary: the days and times that it can take.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open: Option<Calendar>,
    /// The most characters that it takes.
    pub max_length: Option<u32>,
    /// For the type `file`, which files it takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<crate::flow::FileRules>,
    /// While its step is open, the values to pick from: its `enum`, or yes and no.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Suggestion>,
}

/// Why a conversation failed, in words for a visitor.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct TurnError {
    /// The kind of failure.
    pub code: FailureCode,
    /// An apology in the flow's language.
    pub message: String,
    /// Present if a model or a tool was out of reach, so that a retry may go on from the failed call.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub retryable: bool,
}

impl Conversation {
    /// How it ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        match self.state.activity {
            Activity::Done(_) => Some(self.state.outcome),
            Activity::Failed(_) => Some(Outcome::Failed),
            _ => None,
        }
    }

    pub(super) fn turn(&self) -> Turn {
        let (state, messages) = (&self.state, &self.flow.messages);
        let fresh = state.turn_messages();
        let mut turn = Turn {
            id: format!("q{}", state.counts.questions),
            messages: fresh.iter().map(|message| message.text.clone()).collect(),
            markdown: (0..fresh.len()).filter(|&index| fresh[index].markdown).collect(),
            links: fresh.iter().map(|message| message.links.clone()).collect(),
            progress: self.flow_progress(),
            model_calls: state.usage.turns,
            locale: self.flow.locale.tag().to_owned(),
            ..Turn::default()
        };
        let questioner = self.form.as_deref().zip(state.questioner.as_ref());
        if let Some((form, progress)) = questioner {
            turn.show_questioner(messages, form, progress, &state.now);
            turn.mask_quoted(&state.secrets);
        }
        // A failure is always the last thing said.
        let error = |code| TurnError {
            code,
            message: state.transcript.last().map(|said| said.text.clone()).unwrap_or_default(),
            retryable: state.is_retryable(),
        };
        match &state.activity {
            Activity::Done(output) => {
                turn.output = Some(output.clone());
                turn.redirect = state.redirect.clone().filter(|_| state.outcome == Outcome::Completed);
                turn.error = state.is_retryable().then(|| error(FailureCode::ToolFailed));
            }
            Activity::Failed(failure) => {
                turn.output = Some(state.default_output(&self.flow));
                turn.error = Some(error(failure.code));
            }
            _ => state.show_agent(&self.flow, &mut turn),
        }
        turn.restricted = turn.refusal.is_some();
        turn.outcome = self.outcome();
        if turn.outcome.is_none() {
            turn.step = state.position.step(&self.flow).map(|step| step.id.clone());
        } else {
            turn.state = TurnState::Done;
            turn.conversation_id = Some(state.setup.id.clone());
            turn.id = "done".to_owned();
            if let Some(Stage::Ended(status)) = questioner.map(|(_, progress)| progress.stage.clone()) {
                turn.status = Some(status.code());
            }
        }
        turn
    }
}

impl Turn {
    /// Masks the sensitive values that other answers quote, where the visitor reads them.
    fn mask_quoted(&mut self, secrets: &Secrets) {
        let mut rows: Vec<&mut FieldView> = self.fields.iter_mut().collect();
        if let Some(summary) = &mut self.summary {
            summary.heading = secrets.mask_except_choices(&summary.heading);
            rows.extend(&mut summary.rows);
        }
        let is_own_words = |row: &&mut FieldView| {
            row.kind == FieldType::String
                && row.format.is_none()
                && row.value.as_str() == row.display.as_deref()
        };
        for display in rows
            .into_iter()
            .filter(is_own_words)
            .flat_map(|row| row.display.iter_mut().chain(&mut row.previous))
        {
            *display = secrets.mask_except_choices(display);
        }
    }
}

impl Suggestion {
    fn plain(label: &str, value: Value, field: Option<&Field>) -> Self {
        Self {
            label: label.to_owned(),
            value,
            field: field.map(|field| field.name.clone()),
            synonyms: Vec::new(),
            note: None,
        }
    }

    pub(super) fn new(choice: &Choice, field: Option<&Field>) -> Self {
        Self { synonyms: choice.synonyms.clone(), ..Self::plain(&choice.label, choice.value.clone(), field) }
    }
}
