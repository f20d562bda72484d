//! Where the server delivers a flow's results.

use super::{
    Confirmation, Flow, Format, MailTemplate,
    keys::{self, Object},
    node::Node,
    problem::{ProblemKind as Kind, Result},
    scope::Scope,
};
use crate::json::Value;

/// That the server keeps each finished conversation, and where it sends it.
#[derive(Debug, Clone, Default)]
pub struct Results {
    /// An address to post each result to.
    pub webhook: Option<Webhook>,
    /// Whom to mail each result to.
    pub email: Option<Email>,
    /// Whether the answers so far are kept after each turn, without the sensitive ones.
    pub partial: bool,
}

/// An address to post each result to.
#[derive(Debug, Clone)]
pub struct Webhook {
    /// The address. `${NAME}` is the server's environment variable.
    pub url: String,
    /// The key that signs each delivery. `${NAME}` is the server's environment variable.
    pub secret: Option<String>,
    /// Whether sensitive values are sent in clear.
    pub include_sensitive: bool,
}

/// Whom to mail each result to.
#[derive(Debug, Clone)]
pub struct Email {
    /// The addresses. `${NAME}` is the server's environment variable.
    pub to: Vec<String>,
    /// The subject, in place of the built-in one.
    pub subject: Option<MailTemplate>,
    /// A mail to the visitor.
    pub confirmation: Option<Confirmation>,
    /// Whether sensitive values are sent in clear.
    pub include_sensitive: bool,
}

impl Results {
    pub(super) fn parse(node: &Node<'_>, flow: &Flow, scope: &mut Scope<'_>) -> Result<Option<Self>> {
        match node.value() {
            Value::Null | Value::Bool(false) => Ok(None),
            Value::Bool(true) => Ok(Some(Self::default())),
            Value::Object(_) => {
                let keys = keys::Delivery::read(node)?;
                let mut results = Self { partial: keys.partial().flag(false)?, ..Self::default() };
                // Only a server delivers, so the smaller builds leave out the code that reads where to.
                if super::IS_FULL {
                    results.webhook = keys.webhook().optional(Webhook::parse)?;
                    results.email = keys.email().optional(|node| Email::parse(node, flow, scope))?;
                }
                Ok(Some(results))
            }
            _ => Err(node.refuse(Kind::ExpectedResults, &[])),
        }
    }
}

impl Webhook {
    fn parse(node: &Node<'_>) -> Result<Self> {
        let keys = keys::Webhook::read(node)?;
        Ok(Self {
            url: keys.url().url()?.to_owned(),
            secret: keys.secret().optional(|secret| secret.filled_text().map(str::to_owned))?,
            include_sensitive: keys.include_sensitive().flag(false)?,
        })
    }
}

impl Email {
    fn parse(node: &Node<'_>, flow: &Flow, scope: &mut Scope<'_>) -> Result<Self> {
        let keys = keys::Email::read(node)?;
        let written = keys.to();
        let recipients = if written.value().is_array() {
            written.require_items()?;
            written.items()?
        } else {
            vec![written]
        };
        let mut to = Vec::new();
        for node in &recipients {
            let text = node.text()?;
            if !text.contains("${")
                && !text.split([',', '<', '>']).any(|part| Format::Email.matches(part.trim()))
            {
                return Err(node.refuse(Kind::ExpectedEmail, &[]));
            }
            to.push(text.to_owned());
        }
        Ok(Self {
            to,
            subject: keys.subject().optional(|node| MailTemplate::parse(node, scope))?,
            confirmation: keys.confirmation().optional(|node| Confirmation::parse(node, flow, scope))?,
            include_sensitive: keys.include_sensitive().flag(false)?,
        })
    }
}
