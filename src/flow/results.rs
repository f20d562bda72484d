//! Where the server delivers a flow's results.

use schemars::JsonSchema;

use super::{node::Node, refusal::Result};

/// That the server keeps each finished conversation, and where it sends it.
#[derive(Debug, Clone, Default, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Results {
    /// An address to post each result to.
    pub webhook: Option<Webhook>,
    /// Whom to mail each result to.
    pub email: Option<Email>,
}

/// An address to post each result to.
#[derive(Debug, Clone, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Webhook {
    /// The address. `${NAME}` is the server's environment variable.
    pub url: String,
    /// The key that signs each delivery. `${NAME}` is the server's environment variable.
    pub secret: Option<String>,
    /// Whether sensitive values are sent in clear.
    #[serde(default)]
    pub include_sensitive: bool,
}

/// Whom to mail each result to.
#[derive(Debug, Clone, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Email {
    /// The addresses. `${NAME}` is the server's environment variable.
    #[schemars(with = "crate::json::Value")]
    pub to: Vec<String>,
    /// Whether sensitive values are sent in clear.
    #[serde(default)]
    pub include_sensitive: bool,
}

impl Results {
    pub(super) fn parse(node: Node<'_>) -> Result<Option<Self>> {
        if let Some(kept) = node.value.as_bool() {
            return Ok(kept.then(Self::default));
        }
        node.only("webhook email")?;
        let webhook = node.optional("webhook", |node| {
            node.only("url secret includeSensitive")?;
            Ok(Webhook {
                url: node.require("url")?.filled_text()?.to_owned(),
                secret: node.optional_text("secret")?,
                include_sensitive: node.flag("includeSensitive", false)?,
            })
        })?;
        let email = node.optional("email", |node| {
            node.only("to includeSensitive")?;
            let to = crate::json::items(node.require("to")?.value).iter();
            Ok(Email {
                to: to.map(|to| Node::new(to).filled_text().map(str::to_owned)).collect::<Result<_>>()?,
                include_sensitive: node.flag("includeSensitive", false)?,
            })
        })?;
        Ok(Some(Self { webhook, email }))
    }
}
