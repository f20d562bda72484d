//! The settings of an `agent` step.

use schemars::JsonSchema;

use super::{
    Bindings, ModelSettings,
    node::Node,
    refusal::Result,
    scope::Scope,
    tool::{json_schema, tool_name},
};
use crate::json::Value;

/// Lets a model answer, with tools and clarification questions.
#[derive(Debug, Clone, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Agent {
    /// The system prompt, as plain text.
    #[serde(default)]
    pub system: String,
    /// Values that the model is given, as data.
    #[serde(default)]
    pub inputs: Bindings,
    /// The model's settings.
    #[serde(default)]
    pub model: ModelSettings,
    /// The names of the tools that it may call.
    #[serde(default)]
    pub tools: Vec<String>,
    /// The most model calls. Past it, the run fails.
    #[schemars(default, range(min = 1, max = 100), extend("default" = 8))]
    pub max_turns: u32,
    /// How often it starts over after a failure, unless it has asked a question.
    #[schemars(default, range(max = 5))]
    pub retries: u32,
    /// Where its answer goes.
    #[serde(default)]
    pub publish: Publish,
    /// A JSON Schema that the answer must follow.
    #[schemars(with = "Option<crate::json::Map>")]
    pub output_schema: Option<Value>,
    /// Whether it may ask the user.
    #[serde(default)]
    pub clarification: Clarification,
    /// Whether it waits for the next message after each answer.
    #[serde(default)]
    pub conversation: bool,
    /// Whether the visitor may quit.
    #[serde(default)]
    pub allow_exit: bool,
}

/// Where an agent's answer goes, besides its `answer` output.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Publish {
    /// To the user.
    #[default]
    Channel,
    /// Nowhere.
    Silent,
    /// To the user, once it is approved.
    Approval,
}

/// Whether an agent may ask the user.
#[derive(Debug, Clone, Copy, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Clarification {
    /// Whether it may.
    pub enabled: bool,
    /// How many questions, each time that the step runs.
    #[schemars(range(min = 1, max = 5))]
    pub max_questions: u32,
}

impl Default for Clarification {
    fn default() -> Self {
        Self { enabled: false, max_questions: 2 }
    }
}

impl Agent {
    pub(super) const KEYS: &str = "system inputs model tools maxTurns retries publish outputSchema clarification conversation allowExit";

    pub(super) fn parse(node: Node<'_>, scope: &mut Scope) -> Result<Self> {
        let mut tools = Vec::new();
        for tool in node.items_of("tools")? {
            let name = tool_name(tool, scope)?;
            if tools.contains(&name) {
                return Err(tool.refuse("is listed twice; remove one"));
            }
            tools.push(name);
        }
        let places = [Publish::Channel, Publish::Silent, Publish::Approval];
        Ok(Self {
            system: node.optional_text("system")?.unwrap_or_default(),
            inputs: Bindings::parse_variables(node, scope)?,
            model: node.optional("model", ModelSettings::parse)?.unwrap_or_default(),
            tools,
            max_turns: node.count("maxTurns", 1..=100)?.unwrap_or(8),
            retries: node.count("retries", 0..=5)?.unwrap_or(0),
            publish: node.keyword("publish", "channel silent approval", &places)?.unwrap_or_default(),
            output_schema: node.optional("outputSchema", json_schema)?,
            conversation: node.flag("conversation", false)?,
            allow_exit: node.flag("allowExit", false)?,
            clarification: node.optional("clarification", Clarification::parse)?.unwrap_or_default(),
        })
    }
}

impl Clarification {
    fn parse(node: Node<'_>) -> Result<Self> {
        node.only("enabled maxQuestions")?;
        let default = Self::default();
        Ok(Self {
            enabled: node.flag("enabled", default.enabled)?,
            max_questions: node.count("maxQuestions", 1..=5)?.unwrap_or(default.max_questions),
        })
    }
}
