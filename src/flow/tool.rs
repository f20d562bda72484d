//! The flow's tools, and the step that calls one.

use serde_json::json;

use super::{
    Bindings,
    keys::{self, Keyword, Object},
    node::{Node, is_name},
    problem::{ProblemKind as Kind, Result},
    scope::Scope,
};
use crate::json::Value;

/// The name of the built-in tool through which an agent asks.
pub const ASK_USER: &str = "ask_user";

/// An HTTP endpoint.
#[derive(Debug, Clone)]
pub struct Tool {
    /// What steps and the model call it.
    pub name: String,
    /// What it does, for the model.
    pub description: String,
    /// A JSON Schema of its arguments.
    pub parameters: Value,
    /// Its address. `${NAME}` is the server's environment variable.
    pub url: String,
    /// Headers to send. `${NAME}` is the server's environment variable.
    pub headers: Vec<(String, String)>,
    /// The HTTP method.
    pub method: Method,
    /// Whether calling it again does no harm. By default, that is so for `GET`.
    pub read_only: bool,
}

keywords! {
    /// A tool's HTTP method.
    #[derive(Default)]
    pub enum Method {
        /// With the arguments as the JSON body.
        #[default]
        Post = "POST",
        /// With the arguments in the query.
        Get = "GET",
        /// With the arguments as the JSON body.
        Put = "PUT",
        /// With the arguments as the JSON body.
        Patch = "PATCH",
        /// With the arguments in the query.
        Delete = "DELETE",
    }
}

impl Method {
    /// Its name in HTTP.
    pub fn as_str(self) -> &'static str {
        self.word()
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
#[derive(Debug, Clone)]
pub struct ToolStep {
    /// The tool's name.
    pub tool: String,
    /// Its arguments.
    pub inputs: Bindings,
}

impl Tool {
    /// Its address, split at each `{name}` in the path. Braces anywhere else are text.
    pub fn url_parts(&self) -> Vec<UrlPart<'_>> {
        let url = self.url.as_str();
        let end = url.find(['?', '#']).unwrap_or(url.len());
        let host = url[..end].find("://").map_or(0, |at| at + 3);
        let path = url[host..end].find('/').map_or(end, |at| host + at);
        let (mut parts, mut copied) = (Vec::new(), 0);
        for open in url[path..end].match_indices('{').map(|(at, _)| path + at) {
            let Some((name, _)) = url[open + 1..end].split_once('}') else { break };
            if !url[..open].ends_with('$') && is_name(name) {
                parts.extend([UrlPart::Text(&url[copied..open]), UrlPart::Argument(name)]);
                copied = open + name.len() + 2;
            }
        }
        parts.push(UrlPart::Text(&url[copied..]));
        parts
    }

    pub(super) fn parse_all(node: &Node<'_>, scope: &mut Scope<'_>) -> Result<Vec<Self>> {
        let mut tools = Vec::new();
        for node in &node.items()? {
            if !super::IS_FULL {
                return Err(node.refuse(Kind::NeedsFull, &[]));
            }
            tools.push(Self::parse(node, scope)?);
        }
        Ok(tools)
    }

    fn parse(node: &Node<'_>, scope: &mut Scope<'_>) -> Result<Self> {
        let keys = keys::Tool::read(node)?;
        let url = keys.url().url()?.to_owned();
        let mut headers = Vec::new();
        for (name, value) in &keys.headers().entries()? {
            value.check_name(name)?;
            if value.text()?.contains(char::is_control) {
                return Err(value.refuse(Kind::InvalidHeader, &[]));
            }
            headers.push(((*name).to_owned(), value.text()?.to_owned()));
        }
        let name = keys.name().name()?.to_owned();
        if name == ASK_USER || scope.tools.contains(&name) {
            return Err(keys.name().refuse(Kind::ToolNameTaken, &[]));
        }
        scope.tools.push(name.clone());
        let method = keys.method().keyword_or_default()?;
        Ok(Self {
            name,
            description: keys.description().optional_text()?.unwrap_or_default(),
            parameters: keys
                .parameters()
                .optional(json_schema)?
                .unwrap_or_else(|| json!({ "type": "object" })),
            url,
            headers,
            method,
            read_only: keys.read_only().flag(method == Method::Get)?,
        })
    }
}

impl ToolStep {
    pub(super) fn parse(node: &Node<'_>, scope: &mut Scope<'_>) -> Result<Self> {
        let keys = keys::ToolStep::read_step(node)?;
        Ok(Self { tool: tool_name(&keys.tool(), scope)?, inputs: Bindings::parse(&keys.inputs(), scope)? })
    }
}

/// Reads the name of a declared tool.
pub(super) fn tool_name(node: &Node<'_>, scope: &Scope<'_>) -> Result<String> {
    let name = node.text()?;
    node.among(Kind::UnknownTool, name, &scope.tools.iter().map(String::as_str).collect::<Vec<_>>())?;
    Ok(name.to_owned())
}

pub(super) fn json_schema(node: &Node<'_>) -> Result<Value> {
    node.require_object().map(|()| node.value().clone())
}
