//! The settings of an `agent` step.

use super::{
    Bindings, ModelSettings,
    keys::{self, Object},
    node::Node,
    problem::{ProblemKind as Kind, Result},
    scope::Scope,
    tool::{json_schema, tool_name},
};
use crate::json::Value;

/// Lets a model answer, with tools and clarification questions.
#[derive(Debug, Clone)]
pub struct Agent {
    /// The system prompt, as plain text.
    pub system: String,
    /// Values that the model is given, as data.
    pub inputs: Bindings,
    /// The model's settings.
    pub model: ModelSettings,
    /// The names of the tools that it may call.
    pub tools: Vec<String>,
    /// The most model calls. Past it, the run fails.
    pub max_turns: u32,
    /// How often it starts over after a failure, unless it has asked a question.
    pub retries: u32,
    /// Where its answer goes.
    pub publish: Publish,
    /// A JSON Schema that the answer must follow.
    pub output_schema: Option<Value>,
    /// Whether it may ask the visitor.
    pub clarification: Clarification,
    /// Whether it waits for the next message after each answer.
    pub conversation: bool,
    /// Whether the visitor may quit.
    pub allow_exit: bool,
}

keywords! {
    /// Where an agent's answer goes, besides its `answer` output.
    #[derive(Default)]
    pub enum Publish {
        /// To the visitor.
        #[default]
        Channel = "channel",
        /// Nowhere.
        Silent = "silent",
        /// To the visitor, once it is approved.
        Approval = "approval",
    }
}

/// Whether an agent may ask the visitor.
#[derive(Debug, Clone, Copy)]
pub struct Clarification {
    /// Whether it may.
    pub enabled: bool,
    /// How many questions, each time that the step runs.
    pub max_questions: u32,
}

impl Default for Clarification {
    fn default() -> Self {
        Self { enabled: false, max_questions: 2 }
    }
}

impl Agent {
    pub(super) fn parse(node: &Node<'_>, scope: &mut Scope<'_>) -> Result<Self> {
        let keys = keys::Agent::read_step(node)?;
        let mut tools = Vec::new();
        for tool in &keys.tools().items()? {
            let name = tool_name(tool, scope)?;
            if tools.contains(&name) {
                return Err(tool.refuse(Kind::ListedTwice, &[]));
            }
            tools.push(name);
        }
        Ok(Self {
            system: keys.system().optional_text()?.unwrap_or_default(),
            inputs: Bindings::parse_variables(&keys.inputs(), scope)?,
            model: ModelSettings::parse(&keys.model())?,
            tools,
            max_turns: keys.max_turns().count(1..=100)?.unwrap_or(8),
            retries: keys.retries().count(0..=5)?.unwrap_or(0),
            publish: keys.publish().keyword_or_default()?,
            output_schema: keys.output_schema().optional(json_schema)?,
            clarification: keys.clarification().optional(Clarification::parse)?.unwrap_or_default(),
            conversation: keys.conversation().flag(false)?,
            allow_exit: keys.allow_exit().flag(false)?,
        })
    }
}

impl Clarification {
    fn parse(node: &Node<'_>) -> Result<Self> {
        let (keys, default) = (keys::Clarification::read(node)?, Self::default());
        Ok(Self {
            enabled: keys.enabled().flag(default.enabled)?,
            max_questions: keys.max_questions().count(1..=5)?.unwrap_or(default.max_questions),
        })
    }
}
