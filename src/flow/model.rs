//! A step's settings for the model.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    keys::{self, Object},
    node::Node,
    problem::{ProblemKind as Kind, Result},
};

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

impl ModelSettings {
    pub(super) fn parse(node: &Node<'_>) -> Result<Self> {
        if !node.is_given() {
            return Ok(Self::default());
        }
        let keys = keys::ModelSettings::read(node)?;
        let up_to = |node: Node<'_>, most: u8| {
            node.optional(|node| {
                let number = node.value().as_f64().filter(|number| (0.0..=f64::from(most)).contains(number));
                number.ok_or_else(|| node.refuse(Kind::ExpectedNumberWithin, &["0", &most.to_string()]))
            })
        };
        Ok(Self {
            name: keys.name().optional(Node::filled_text)?.map(str::to_owned),
            temperature: up_to(keys.temperature(), 2)?,
            top_p: up_to(keys.top_p(), 1)?,
            max_tokens: keys.max_tokens().count(1..=1_000_000)?,
        })
    }
}
