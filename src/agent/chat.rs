//! A chat with a model, in no provider's shape.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{flow::ModelSettings, json::Value};

/// One call of an agent to its model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ModelRequest {
    /// The id of the agent step.
    #[serde(default)]
    pub step: String,
    /// The step's settings.
    #[serde(default)]
    pub settings: ModelSettings,
    /// The system prompt.
    pub system: String,
    /// The chat so far. It starts with a visitor's message, and every call in it has its result.
    pub messages: Vec<ChatMessage>,
    /// The tools on offer.
    #[serde(default)]
    pub tools: Vec<ToolSpec>,
    /// The JSON Schema of the final answer, if it has one.
    pub schema: Option<Value>,
}

/// One message of a chat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "role", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum ChatMessage {
    /// The visitor's.
    User {
        /// What it says.
        text: String,
    },
    /// The model's.
    Assistant {
        /// What it says and calls.
        message: AssistantMessage,
    },
    /// The result of a call.
    Tool {
        /// The call's id.
        call_id: String,
        /// The result, as JSON text.
        content: String,
        /// Whether the call failed.
        is_error: bool,
    },
}

/// What a model replied.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AssistantMessage {
    /// Its text.
    #[serde(default)]
    pub text: String,
    /// The tools that it calls. With none, the text is the final answer.
    #[serde(default)]
    pub calls: Vec<Call>,
    /// The message in the provider's own shape. Some refuse the next request without their reasoning.
    pub original: Option<Value>,
}

/// A model's call of a tool.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Call {
    /// The provider's id for it.
    pub id: String,
    /// The tool's name.
    pub name: String,
    /// The arguments, as JSON text that may be malformed.
    pub arguments: String,
}

/// A tool, as a model is told of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ToolSpec {
    /// Its name.
    pub name: String,
    /// What it does.
    pub description: String,
    /// A JSON Schema of its arguments.
    pub parameters: Value,
}
