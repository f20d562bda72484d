//! The prompt for a task.
//!
//! The system message is built from the flow. Whatever the task brings goes into the user message as one
//! JSON object, or into `constraints` as JSON values, so it reaches the model only as quoted data.

use chrono::Datelike;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::{ModelIntent, Task, TaskKind, admission::admit, earlier};
use crate::{
    Error, ErrorCode, Result,
    flow::{Field, FieldType, Flow, FollowUp, Mode, Pattern, Prefer, Questioner},
    json::{self, Map, Value},
    limits,
    moment::Moment,
    template::Style,
};

/// Beyond this, choices cost more tokens than they help: the core matches a name against all of them.
const LISTED_CHOICES: usize = 200;

/// What to send to a chat model.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Prompt {
    /// A system message and a user message.
    pub messages: Vec<PromptMessage>,
    /// The JSON Schema of the result. Its objects are closed and every key is required, as strict modes want.
    pub schema: Value,
}

/// One message of a [`Prompt`].
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct PromptMessage {
    /// Whose it is.
    pub role: PromptRole,
    /// What it says.
    pub content: String,
}

/// Whose a [`PromptMessage`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PromptRole {
    /// The instructions.
    System,
    /// The data.
    User,
}

/// The prompt for a task, if the flow's step can produce that task.
pub fn prompt_for(flow: &Flow, task: &Task) -> Result<Prompt> {
    let flow = flow.translation(task.locale.as_deref().unwrap_or_default());
    let (step, resolved) = admit(flow, task)?;
    let is_about = |field: &&Field| match task.kind {
        TaskKind::Extract => !field.is_hidden_from_model(),
        TaskKind::Reflect => task.proposed.contains_key(&field.name),
        TaskKind::Ask => task.asked.contains(&field.name),
    };
    let earlier: Vec<Field> = task.values.keys().filter_map(|key| earlier::field(flow, key)).collect();
    let fields: Vec<&Field> = step.fields.iter().chain(&earlier).filter(is_about).collect();
    // A referenced input is the task's word; a fixed one is the flow's.
    let mut inputs = step.inputs.fixed_values();
    for (name, value) in inputs.iter_mut().filter(|(_, value)| value.is_null()) {
        *value = task.inputs.get(name).cloned().unwrap_or_default();
    }

    let mut sections = vec![instructions(flow, step, task)];
    sections.push(listed("Fields", fields.iter().map(|field| describe(field))));
    if task.kind == TaskKind::Extract {
        let questions = flow.faq.iter().enumerate();
        let questions = questions.map(|(index, entry)| json!({ "faq": index, "question": entry.question }));
        sections.push(listed("Questions that the site answers", questions));
    }
    let described =
        step.inputs.iter().filter_map(|input| Some(json!({ &input.name: input.description.as_ref()? })));
    sections.push(listed("What the entries of \"inputs\" mean", described));
    if let Some(constraints) = &step.constraints {
        let text = constraints.render(&inputs, Style::Quoted);
        let text =
            text.map_err(|cause| Error::new(ErrorCode::InvalidTask, format!("constraints: {cause}")))?;
        sections.push(format!(
            "The site's constraints. A value that breaks them is null. Quoted parts are data:\n{text}"
        ));
    }
    if task.kind != TaskKind::Ask {
        let examples =
            step.examples.iter().map(|example| json!({ "reply": example.query, "values": example.values }));
        sections.push(listed("Examples", examples));
    }
    sections.retain(|section| !section.is_empty());

    let system = PromptMessage { role: PromptRole::System, content: sections.join("\n\n") };
    let user = PromptMessage {
        role: PromptRole::User,
        content: written(&data(step, &earlier, &resolved, task, inputs)),
    };
    Ok(Prompt { messages: vec![system, user], schema: schema(flow, step, task, &fields) })
}

fn instructions(flow: &Flow, step: &Questioner, task: &Task) -> String {
    let mut parts = vec![match task.kind {
        TaskKind::Extract => include_str!("prompts/extract.txt"),
        TaskKind::Reflect => include_str!("prompts/reflect.txt"),
        TaskKind::Ask => include_str!("prompts/ask.txt"),
    }];
    if task.kind == TaskKind::Extract && task.values.keys().any(|name| name.contains('.')) {
        parts.push(include_str!("prompts/earlier.txt"));
    }
    if task.kind == TaskKind::Extract && !flow.faq.is_empty() {
        parts.push(include_str!("prompts/faq.txt"));
    }
    if task.kind == TaskKind::Extract && writes_question(step, task) {
        parts.push(include_str!("prompts/follow_up.txt"));
    }
    if task.kind != TaskKind::Ask && step.fields.iter().any(|field| field.kind.is_moment()) {
        parts.push(match step.mode {
            Mode::Effect => include_str!("prompts/time_effect.txt"),
            Mode::Speed => include_str!("prompts/time_speed.txt"),
        });
    }
    parts.push(include_str!("prompts/data.txt"));
    let language = format!("{} ({})", flow.locale.language().name, flow.locale.tag());
    let text = parts.concat().replace("{language}", &language);
    let text = text.replace("{limit}", &limits::MODEL_QUESTION_CHARS.to_string());
    text.trim_end().to_owned()
}

/// Whether the question after an `extract` task is the model's: a smart follow-up, or the step's first.
fn writes_question(step: &Questioner, task: &Task) -> bool {
    let is_opening = task.asked.is_empty() && !task.confirming;
    if is_opening { step.question.is_none() } else { step.follow_up == FollowUp::Smart && !task.confirming }
}

fn listed(title: &str, items: impl Iterator<Item = impl Serialize>) -> String {
    let lines: Vec<String> = items.map(|item| written(&item)).collect();
    if lines.is_empty() { String::new() } else { format!("{title}:\n{}", lines.join("\n")) }
}

fn written(data: &impl Serialize) -> String {
    // Only a key that is no text could fail.
    serde_json::to_string(data).unwrap_or_default()
}

fn describe(field: &Field) -> impl Serialize {
    Present([
        ("name", json!(field.name)),
        ("label", json!(field.label)),
        ("description", json!(field.description)),
        ("type", json!(if field.multiple { "a list of choices" } else { field.kind.expectation() })),
        ("required", json!(field.required)),
        ("choices", choices(field)),
        ("opening hours", json!(field.hours().map(crate::flow::Hours::describe))),
        ("format", json!(field.format)),
        ("pattern", json!(field.pattern.as_ref().map(Pattern::source))),
        ("note", json!((field.prefer == Prefer::Past).then_some("usually in the past"))),
    ])
}

fn choices(field: &Field) -> Value {
    let mut choices = Vec::new();
    for choice in field.choices().iter().take(LISTED_CHOICES) {
        let is_bare = choice.synonyms.is_empty() && choice.label == json::text(&choice.value, "");
        let detailed = || {
            json!(Present([
                ("value", json!(choice.value)),
                ("label", json!(choice.label)),
                ("synonyms", json!(choice.synonyms)),
            ]))
        };
        choices.push(if is_bare { choice.value.clone() } else { detailed() });
    }
    if field.choices().len() > LISTED_CHOICES {
        choices.push("(and more: give the visitor's own word)".into());
    }
    choices.into()
}

fn data(
    step: &Questioner,
    earlier: &[Field],
    resolved: &[Field],
    task: &Task,
    inputs: Map,
) -> impl Serialize {
    let by_ref = step
        .fields
        .iter()
        .chain(earlier)
        .zip(resolved)
        .filter(|(field, _)| field.choices_ref().is_some() && !field.is_hidden_from_model());
    let now = task.now.as_deref().filter(|_| step.mode == Mode::Effect).and_then(Moment::parse);
    Present([
        ("now", json!(now.and_then(|now| Some(format!("{} ({})", now.text(), now.date?.weekday()))))),
        ("inputs", inputs.into()),
        ("choices", by_ref.map(|(_, field)| (field.name.clone(), choices(field))).collect()),
        ("history", json!(task.history)),
        ("values", json!(task.values)),
        ("asked", json!(task.asked)),
        ("confirming", json!(task.confirming.then_some(true))),
        ("reply", json!(task.reply)),
        ("hints", json!(task.hints)),
        ("proposed", json!(task.proposed)),
        ("quotes", json!(task.quotes)),
    ])
}

/// An object of the entries that are not empty, since every key costs tokens.
struct Present<const N: usize>([(&'static str, Value); N]);

impl<const N: usize> Serialize for Present<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let present = self.0.iter().filter(|(_, value)| !json::is_empty(value));
        serializer.collect_map(present.map(|(key, value)| (key, value)))
    }
}

fn schema(flow: &Flow, step: &Questioner, task: &Task, fields: &[&Field]) -> Value {
    let closed = |properties: Map| {
        let required = properties.keys().map(String::as_str).collect();
        let entries = [
            ("type", "object".into()),
            ("properties", properties.into()),
            ("required", required),
            ("additionalProperties", false.into()),
        ];
        Value::from_iter::<[(&str, Value); 4]>(entries)
    };
    let by_field = |schema: &dyn Fn(&Field) -> Value| {
        closed(fields.iter().map(|field| (field.name.clone(), schema(field))).collect())
    };
    let text = json!({ "type": ["string", "null"] });
    let mut properties = Map::new();
    if task.kind == TaskKind::Ask {
        properties.insert("question".to_owned(), json!({ "type": "string" }));
        return closed(properties);
    }
    // Quotes come first, so that the model finds the words before it commits to a value.
    properties.insert("quotes".to_owned(), by_field(&|_| text.clone()));
    properties.insert("values".to_owned(), by_field(&value_schema));
    if task.kind == TaskKind::Extract {
        let intents = ModelIntent::NAMED.map(|(name, _)| name);
        properties.insert("intent".to_owned(), json!({ "type": "string", "enum": intents }));
        if !flow.faq.is_empty() {
            properties.insert("faq".to_owned(), json!({ "type": ["integer", "null"] }));
        }
        if writes_question(step, task) {
            properties.insert("question".to_owned(), text);
        }
    }
    closed(properties)
}

/// Only the type: a list of choices or a pattern here would force an invalid answer into a valid, wrong one.
fn value_schema(field: &Field) -> Value {
    let kind = match field.kind {
        FieldType::Integer | FieldType::Number => "number",
        FieldType::Boolean => "boolean",
        _ => "string",
    };
    if field.multiple {
        json!({ "type": ["array", "null"], "items": { "type": kind } })
    } else {
        json!({ "type": [kind, "null"] })
    }
}
