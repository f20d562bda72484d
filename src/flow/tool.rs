//! The flow's tools, and the step that calls one.

use schemars::JsonSchema;
use serde_json::json;

use super::{Bindings, node::Node, refusal::Result, scope::Scope};
use crate::json::Value;

/// The name of the built-in tool through which an agent asks.
pub const ASK_USER: &str = "ask_user";

/// An HTTP endpoint that takes its arguments as a JSON POST.
#[derive(Debug, Clone, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tool {
    /// What steps and the model call it.
    #[schemars(pattern(r"^[A-Za-z0-9_-]{1,64}$"))]
    pub name: String,
    /// What it does, for the model.
    #[serde(default)]
    pub description: String,
    /// A JSON Schema of its arguments.
    #[schemars(with = "Option<crate::json::Map>")]
    pub parameters: Value,
    /// Its address. `${NAME}` is the server's environment variable.
    pub url: String,
    /// Headers to send. `${NAME}` is the server's environment variable.
    #[schemars(with = "Option<std::collections::BTreeMap<String, String>>")]
    pub headers: Vec<(String, String)>,
}

/// Calls one of the flow's tools.
#[derive(Debug, Clone, JsonSchema)]
pub struct ToolStep {
    /// The tool's name.
    pub tool: String,
    /// Its arguments.
    #[serde(default)]
    pub inputs: Bindings,
}

impl Tool {
    pub(super) fn parse_all(flow: Node<'_>, scope: &mut Scope) -> Result<Vec<Self>> {
        let mut tools = Vec::new();
        for node in flow.items_of("tools")? {
            let tool = Self::parse(node)?;
            if tool.name == ASK_USER || scope.tools.contains(&tool.name) {
                return Err(node.require("name")?.refuse("this name is taken; give each tool its own"));
            }
            scope.tools.push(tool.name.clone());
            tools.push(tool);
        }
        Ok(tools)
    }

    fn parse(node: Node<'_>) -> Result<Self> {
        node.only("name description parameters url headers")?;
        let url = node.require("url")?;
        if !["http://", "https://", "${"]
            .iter()
            .any(|start| url.value.as_str().is_some_and(|url| url.starts_with(start)))
        {
            return Err(url.expected("an address that starts with http://, https:// or ${NAME}"));
        }
        let mut headers = Vec::new();
        for (name, value) in node.entries_of("headers")? {
            value.check_name(name)?;
            if value.text()?.contains(char::is_control) {
                return Err(value.refuse("a header has no line breaks or control characters"));
            }
            headers.push((name.to_owned(), value.text()?.to_owned()));
        }
        Ok(Self {
            name: node.name("name")?.to_owned(),
            description: node.optional_text("description")?.unwrap_or_default(),
            parameters: node
                .optional("parameters", json_schema)?
                .unwrap_or_else(|| json!({ "type": "object" })),
            url: url.text()?.to_owned(),
            headers,
        })
    }
}

impl ToolStep {
    pub(super) fn parse(node: Node<'_>, scope: &mut Scope) -> Result<Self> {
        Ok(Self {
            tool: tool_name(node.require("tool")?, scope)?,
            inputs: Bindings::parse(node, "inputs", scope)?,
        })
    }
}

/// Reads the name of a declared tool.
pub(super) fn tool_name(node: Node<'_>, scope: &Scope) -> Result<String> {
    let name = node.text()?;
    node.among("tool", name, &mut scope.tools.iter().map(String::as_str))?;
    Ok(name.to_owned())
}

pub(super) fn json_schema(node: Node<'_>) -> Result<Value> {
    node.entries().map(|_| node.value.clone())
}
