//! The settings of a `questioner` step.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Bindings, Field, node::Node, refusal::Result, scope::Scope, step::parse_template};
use crate::{
    json::{Map, Value},
    limits, rules,
    template::Template,
};

/// Asks until its fields are filled.
#[derive(Debug, Clone, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Questioner {
    /// The first question, in Jinja over `inputs`. Without it, the model writes one.
    #[schemars(with = "Option<String>", length(max = 3000))]
    pub question: Option<Template>,
    /// Values for the templates and the model.
    #[serde(default)]
    pub inputs: Bindings,
    /// What to collect. With none, the step asks once.
    #[schemars(with = "Option<Vec<Field>>", length(max = 100))]
    pub fields: Arc<[Field]>,
    /// How much care the model takes.
    #[serde(default)]
    pub mode: Mode,
    /// The model's settings.
    #[serde(default)]
    pub model: ModelSettings,
    /// How many replies it reads.
    #[schemars(default, range(min = 1, max = 50), extend("default" = 3))]
    pub max_rounds: u32,
    /// Whether the user may quit.
    #[serde(default)]
    pub allow_exit: bool,
    /// Whether the user confirms a summary.
    #[serde(default)]
    pub confirm: bool,
    /// Whether follow-ups list the choices.
    #[serde(default)]
    pub show_enums: bool,
    /// How follow-ups are worded.
    #[serde(default)]
    pub follow_up: FollowUp,
    /// Instructions for the model, in Jinja over `inputs`.
    #[schemars(with = "Option<String>")]
    pub constraints: Option<Template>,
    /// Worked examples for the model.
    #[serde(default)]
    pub examples: Vec<Example>,
    /// What a failed model call leads to.
    #[serde(default)]
    pub on_model_error: OnModelError,
    /// Whether it starts by reading what the visitor said earlier.
    #[serde(default)]
    pub recall: bool,
    /// Whether the flow sets `maxRounds`.
    #[serde(skip)]
    pub max_rounds_set: bool,
    /// Whether it is a `review` step, which confirms the answers of earlier steps.
    #[serde(skip)]
    pub review: bool,
}

/// How much care the model takes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// It is given the time, and checks its own values in a second call.
    #[default]
    Effect,
    /// Neither.
    Speed,
}

/// How follow-ups are worded.
#[derive(Debug, Clone, Default, PartialEq, Eq, JsonSchema)]
#[serde(tag = "mode", rename_all = "lowercase")]
pub enum FollowUp {
    /// By the built-in text.
    #[default]
    Default,
    /// By the model.
    Smart,
    /// By a template.
    Custom {
        /// A text that holds `{unextracted_cn_field_names}`.
        template: String,
    },
}

/// What a failed model call leads to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OnModelError {
    /// The step ends, with STATUS 201 or 202.
    #[default]
    End,
    /// The step carries on as without a model.
    Ask,
}

/// A worked example for the model.
#[derive(Debug, Clone, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Example {
    /// What a user says.
    pub query: String,
    /// The values in it, by field name.
    pub values: Map,
}

/// A step's settings for the model. What is left out is the server's or the provider's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ModelSettings {
    /// A model that the server's operator allows.
    pub name: Option<String>,
    /// The sampling temperature.
    #[schemars(range(min = 0, max = 2))]
    pub temperature: Option<f64>,
    /// The nucleus sampling share.
    #[schemars(range(min = 0, max = 1))]
    pub top_p: Option<f64>,
    /// The most tokens in a reply.
    #[schemars(range(min = 1))]
    pub max_tokens: Option<u32>,
}

impl Questioner {
    pub(super) const KEYS: &str = "question inputs fields mode model maxRounds allowExit confirm showEnums \
                                   followUp constraints examples onModelError recall";

    pub(super) fn parse_review(node: Node<'_>, scope: &mut Scope) -> Result<Self> {
        if !scope.has_fields {
            return Err(node.refuse("a review needs an earlier questioner with fields"));
        }
        let step = Self::parse(node, scope)?;
        Ok(Self {
            question: parse_template(node, "text", &step.inputs)?,
            confirm: true,
            allow_exit: true,
            on_model_error: OnModelError::Ask,
            review: true,
            ..step
        })
    }

    pub(super) fn parse(node: Node<'_>, scope: &mut Scope) -> Result<Self> {
        let inputs = Bindings::parse_variables(node, scope)?;
        if let Some(question) = node.get("question")
            && question.text()?.chars().count() > limits::QUESTION_CHARS
        {
            return Err(
                question.refuse(&format!("a question has at most {} characters", limits::QUESTION_CHARS))
            );
        }
        let fields = parse_fields(node, &inputs, scope)?;
        scope.has_fields |= !fields.is_empty();
        let mut examples = Vec::new();
        for example in node.items_of("examples")? {
            examples.push(Example::parse(example, &fields)?);
        }
        Ok(Self {
            question: parse_template(node, "question", &inputs)?,
            constraints: parse_template(node, "constraints", &inputs)?,
            inputs,
            fields: fields.into(),
            mode: node.keyword("mode", "effect speed", &[Mode::Effect, Mode::Speed])?.unwrap_or_default(),
            model: node.optional("model", ModelSettings::parse)?.unwrap_or_default(),
            max_rounds: node.count("maxRounds", 1..=50)?.unwrap_or(3),
            allow_exit: node.flag("allowExit", false)?,
            confirm: node.flag("confirm", false)?,
            show_enums: node.flag("showEnums", false)?,
            follow_up: node.optional("followUp", FollowUp::parse)?.unwrap_or_default(),
            examples,
            recall: node.flag("recall", false)?,
            max_rounds_set: node.get("maxRounds").is_some(),
            review: false,
            on_model_error: node
                .keyword("onModelError", "end ask", &[OnModelError::End, OnModelError::Ask])?
                .unwrap_or_default(),
        })
    }

    /// The values of the references in its fields' rules, by their text.
    pub fn refs(&self, lookup: &dyn Fn(&super::Reference) -> Value) -> Map {
        let mut refs = Map::new();
        for reference in self.fields.iter().flat_map(Field::references) {
            refs.insert(reference.text().to_owned(), lookup(reference));
        }
        refs
    }

    /// Its fields, with their references replaced by the values in `refs`.
    pub fn resolve(&self, refs: &Map) -> crate::Result<Arc<[Field]>> {
        if self.fields.iter().all(|field| field.references().next().is_none()) {
            return Ok(Arc::clone(&self.fields));
        }
        let mut fields = Vec::new();
        for field in self.fields.iter() {
            fields.push(field.resolve(refs)?);
        }
        Ok(fields.into())
    }
}

fn parse_fields(step: Node<'_>, inputs: &Bindings, scope: &mut Scope) -> Result<Vec<Field>> {
    let nodes = step.items_of("fields")?;
    if nodes.len() > limits::FIELDS {
        return Err(step.require("fields")?.refuse(&format!("a step has at most {} fields", limits::FIELDS)));
    }
    let mut fields: Vec<Field> = Vec::new();
    for node in nodes.clone() {
        let field = Field::parse(node, inputs, scope)?;
        if fields.iter().any(|other| other.name == field.name) {
            return Err(node.require("name")?.refuse("another field has this name; give each its own"));
        }
        // Choices that come by reference are not known yet; such a default is checked when it is used.
        if let Some(default) = node.get("default").filter(|_| field.choices_ref().is_none())
            && let Err(violation) = rules::check(&field, default.value, &Map::new(), None)
        {
            return Err(
                default.refuse(&format!("breaks the field's own rules: it {}", violation.describe(&field)))
            );
        }
        fields.push(field);
    }
    for (field, node) in fields.iter().zip(nodes) {
        field.check_links(node, &fields)?;
    }
    Ok(fields)
}

impl FollowUp {
    /// The two spellings of the place where a custom template takes the missing labels.
    pub const SLOTS: [&str; 2] = ["{unextracted_cn_field_names}", "<unextracted_cn_field_names>"];

    fn parse(node: Node<'_>) -> Result<Self> {
        node.only("mode template")?;
        match node.require("mode")?.word("default smart custom")? {
            0 => Ok(Self::Default),
            1 => Ok(Self::Smart),
            _ => {
                let node = node.require("template")?;
                let template = node.text()?.replace(Self::SLOTS[1], Self::SLOTS[0]);
                if !template.contains(Self::SLOTS[0]) {
                    return Err(
                        node.refuse(&format!("must hold {}, where the missing labels go", Self::SLOTS[0]))
                    );
                }
                Ok(Self::Custom { template })
            }
        }
    }
}

impl Example {
    fn parse(node: Node<'_>, fields: &[Field]) -> Result<Self> {
        node.only("query values")?;
        let mut values = Map::new();
        for (name, value) in node.require("values")?.entries()? {
            value.among("field", name, &mut fields.iter().map(|field| field.name.as_str()))?;
            values.insert(name.to_owned(), value.value.clone());
        }
        Ok(Self { query: node.require("query")?.filled_text()?.to_owned(), values })
    }
}

impl ModelSettings {
    pub(super) fn parse(node: Node<'_>) -> Result<Self> {
        node.only("name temperature topP maxTokens")?;
        let share = |key, max: u8| {
            node.optional(key, |node| {
                let share = node.value.as_f64().filter(|share| (0.0..=f64::from(max)).contains(share));
                share.ok_or_else(|| node.expected(&format!("a number from 0 to {max}")))
            })
        };
        Ok(Self {
            name: node.optional("name", Node::filled_text)?.map(str::to_owned),
            temperature: share("temperature", 2)?,
            top_p: share("topP", 1)?,
            max_tokens: node.count("maxTokens", 1..=1_000_000)?,
        })
    }
}
