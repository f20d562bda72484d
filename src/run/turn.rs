//! The turn: plain data that is enough to build any chat interface on.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Conversation, FailureCode, state::Activity};
use crate::{
    flow::{Choice, Field, FieldType, Format, Messages},
    json::{Map, Value},
    moment::Moment,
    questioner::{Form, Progress, Stage},
    rules::is_filled,
    wording,
};

/// What the user sees after an input.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    /// What the conversation waits for.
    pub state: TurnState,
    /// A name for this question. It stays the same when a refused reply makes it be asked again.
    pub id: String,
    /// The new messages. While waiting, the last is the question.
    pub messages: Vec<String>,
    /// The indexes of the messages that are an agent's answer, which may use Markdown.
    pub markdown: Vec<usize>,
    /// Answers to offer.
    pub suggestions: Vec<Suggestion>,
    /// Whether only a suggestion is accepted.
    pub restricted: bool,
    /// For a restricted question, what an unlisted reply is told.
    pub refusal: Option<String>,
    /// Whether the user may quit.
    pub can_exit: bool,
    /// Whether an answer awaits approval, so that no reply is taken.
    pub held: bool,
    /// The fields of the current or last questioner.
    pub fields: Vec<FieldView>,
    /// What it has filled, with no defaults or nulls.
    pub values: Map,
    /// The model calls so far.
    pub model_calls: u32,
    /// When done, the `end` step's outputs, or else the last questioner's.
    pub output: Option<Map>,
    /// When done, the last questioner's STATUS.
    pub status: Option<u16>,
    /// When done, why the run failed, if it did.
    pub error: Option<TurnError>,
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

/// An answer to offer.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Suggestion {
    /// What the user sees.
    pub label: String,
    /// What it stands for.
    pub value: Value,
    /// The field that it fills. With none, send the label as the reply.
    pub field: Option<String>,
    /// Other names for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub synonyms: Vec<String>,
}

/// A field, as it stands.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct FieldView {
    /// Its key in the output.
    pub name: String,
    /// What the user sees it called.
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
    /// Whether the question asks for it. The first that is asked is in focus.
    pub asked: bool,
    /// Its value, or `null`.
    pub value: Value,
    /// Its value as the user reads it.
    pub display: Option<String>,
    /// Why the last reply's value for it was refused.
    pub error: Option<String>,
    /// Its lowest value.
    pub min: Option<Value>,
    /// Its highest value.
    pub max: Option<Value>,
    /// At confirmation, what it can be changed to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Suggestion>,
}

/// Why a run failed, in words for a visitor.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct TurnError {
    /// The kind of failure.
    pub code: FailureCode,
    /// An apology in the flow's language.
    pub message: String,
}

impl Conversation {
    pub(super) fn turn(&self) -> Turn {
        let (state, messages) = (&self.state, &self.flow.messages);
        let fresh =
            &state.transcript[state.transcript.len().saturating_sub(state.counts.turn_messages as usize)..];
        let mut turn = Turn {
            id: format!("q{}", state.counts.questions),
            messages: fresh.iter().map(|message| message.text.clone()).collect(),
            markdown: (0..fresh.len()).filter(|&index| fresh[index].markdown).collect(),
            model_calls: state.usage.turns,
            locale: self.flow.locale.tag().to_owned(),
            ..Turn::default()
        };
        let questioner = self.form.as_deref().zip(state.questioner.as_ref());
        if let Some((form, progress)) = questioner {
            turn.show_questioner(messages, form, progress, &state.now);
        }
        match &state.activity {
            Activity::Done(output) => turn.output = Some(output.clone()),
            Activity::Failed(failure) => {
                turn.output = Some(state.questioner_output());
                turn.error =
                    Some(TurnError { code: failure.code, message: messages.get("failed").to_owned() });
            }
            #[cfg(feature = "full")]
            Activity::Agent(_) => match state.agent_question() {
                Some(question) => {
                    turn.suggestions =
                        question.choices().iter().map(|choice| Suggestion::new(choice, None)).collect();
                    turn.refusal = question.restricted.then(|| super::acting::refusal(messages, question));
                }
                None => turn.held = true,
            },
            _ => {}
        }
        turn.restricted = turn.refusal.is_some();
        if turn.output.is_some() {
            turn.state = TurnState::Done;
            turn.id = "done".to_owned();
            if let Some(Stage::Ended(status)) = questioner.map(|(_, progress)| progress.stage) {
                turn.status = Some(status.code());
            }
        }
        turn
    }
}

impl Turn {
    fn show_questioner(&mut self, messages: &Messages, form: &Form, progress: &Progress, now: &str) {
        let asked = progress.asked(form);
        let now = Moment::parse(now).and_then(Moment::whole);
        for (index, field) in form.fields.iter().enumerate() {
            let value = progress.values.get(&field.name).filter(|_| is_filled(field, &progress.values));
            let violation = progress.violations.iter().find(|violation| violation.field == field.name);
            let (min, max) = field.bounds(&progress.values, now);
            self.fields.push(FieldView {
                name: field.name.clone(),
                label: field.label.clone(),
                kind: field.kind,
                format: field.format,
                multiple: field.multiple,
                required: field.required,
                asked: asked.contains(&index),
                value: value.cloned().unwrap_or_default(),
                display: value.map(|value| wording::display(messages, field, value)),
                error: violation.map(|violation| wording::reason(messages, field, violation)),
                min,
                max,
                choices: if progress.is_confirming() {
                    Suggestion::of_field(messages, field)
                } else {
                    Vec::new()
                },
            });
        }
        self.values = progress.filled(form);
        self.can_exit = form.step.allow_exit && !matches!(progress.stage, Stage::Ended(_));
        if progress.is_confirming() {
            self.state = TurnState::Confirming;
        }
        self.suggestions = match (progress.stage, progress.focus(form)) {
            (Stage::Confirming, _) => {
                Suggestion::yes_and_no([messages.get("confirm"), messages.get("deny")], None)
            }
            (Stage::Changing, _) => form
                .fields
                .iter()
                .map(|field| Suggestion::plain(&field.label, field.name.as_str().into(), None))
                .collect(),
            (_, Some(field)) => {
                self.refusal = field.restricted.then(|| wording::unlisted(messages, field.choices()));
                Suggestion::of_field(messages, field)
            }
            (_, None) => Vec::new(),
        };
    }
}

impl Suggestion {
    fn plain(label: &str, value: Value, field: Option<&Field>) -> Self {
        Self {
            label: label.to_owned(),
            value,
            field: field.map(|field| field.name.clone()),
            synonyms: Vec::new(),
        }
    }

    fn new(choice: &Choice, field: Option<&Field>) -> Self {
        Self { synonyms: choice.synonyms.clone(), ..Self::plain(&choice.label, choice.value.clone(), field) }
    }

    fn yes_and_no([yes, no]: [&str; 2], field: Option<&Field>) -> Vec<Self> {
        vec![Self::plain(yes, true.into(), field), Self::plain(no, false.into(), field)]
    }

    fn of_field(messages: &Messages, field: &Field) -> Vec<Self> {
        if field.kind == FieldType::Boolean && !field.has_enum() {
            return Self::yes_and_no([messages.get("yes"), messages.get("no")], Some(field));
        }
        field.choices().iter().map(|choice| Self::new(choice, Some(field))).collect()
    }
}
