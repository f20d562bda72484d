//! The flow's tools, and the step that calls one.

use schemars::JsonSchema;
use serde_json::json;

use super::{Bindings, node::Node, refusal::Result, scope::Scope};
use crate::json::Value;

/// The name of the built-in tool through which an agent asks.
pub const ASK_USER: &str = "ask_user";

/// An HTTP endpoint.
#[derive(Debug, Clone, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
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
    /// The HTTP method.
    #[serde(default)]
    pub method: Method,
    /// Whether calling it again does no harm. By default, that is so for `GET`.
    #[serde(default)]
    pub read_only: bool,
}

/// A tool's HTTP method.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Method {
    /// With the arguments as the JSON body.
    #[default]
    Post,
    /// With the arguments in the query.
    Get,
    /// With the arguments as the JSON body.
    Put,
    /// With the arguments as the JSON body.
    Patch,
    /// With the arguments in the query.
    Delete,
}

impl Method {
    /// Its name in HTTP.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Post => "POST",
            Self::Get => "GET",
            Self::Put => "PUT",
            Self::Patch => "PATCH",
            Self::Delete => "DELETE",
        }
    }

    /// Whether the arguments go in a JSON body, and not in the query.
    pub fn has_body(self) -> bool {
        !matches!(self, Self::Get | Self::Delete)
    }
}

/// A piece of a tool's address.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UrlPart<'a> {
    /// Text as written, which may hold `${NAME}`.
    Text(&'a str),
    /// The name of the argument that goes here.
    Argument(&'a str),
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
    /// Its address, split at each `{name}` in the path. Braces anywhere else are text.
    pub fn url_parts(&self) -> Vec<UrlPart<'_>> {
        let url = self.url.as_str();
        let end = url.find(['?', '#']).unwrap_or(url.len());
        let host = url[..end].find("://").map_or(0, |at| at + 3);
        let path = url[host..end].find('/').map_or(end, |at| host + at);
        let is_name_letter = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-');
        let (mut parts, mut copied) = (Vec::new(), 0);
        for open in url[path..end].match_indices('{').map(|(at, _)| path + at) {
            let Some((name, _)) = url[open + 1..end].split_once('}') else { break };
            if !url[..open].ends_with('$') && !name.is_empty() && name.chars().all(is_name_letter) {
                parts.extend([UrlPart::Text(&url[copied..open]), UrlPart::Argument(name)]);
                copied = open + name.len() + 2;
            }
        }
        parts.push(UrlPart::Text(&url[copied..]));
        parts
    }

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
        node.only("name description parameters url headers method readOnly")?;
        let methods = [Method::Post, Method::Get, Method::Put, Method::Patch, Method::Delete];
        let method = node.keyword("method", "POST GET PUT PATCH DELETE", &methods)?.unwrap_or_default();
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
            method,
            read_only: node.flag("readOnly", method == Method::Get)?,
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
