//! What a visitor can ask for at any step: an answer from the flow's FAQ, or a person.

use schemars::JsonSchema;

use super::{node::Node, refusal::Result};

/// A question that visitors ask, and the owner's answer.
#[derive(Debug, Clone, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FaqEntry {
    /// The question.
    pub question: String,
    /// Words that pick this entry when a visitor's question holds one.
    #[serde(default)]
    pub keywords: Vec<String>,
    /// The answer.
    pub answer: String,
}

/// How the flow ends when a visitor asks for a person.
#[derive(Debug, Clone, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Handoff {
    /// The last message, which says how to reach one.
    pub text: String,
}

impl FaqEntry {
    pub(super) fn parse(node: Node<'_>) -> Result<Self> {
        node.only("question keywords answer")?;
        let keywords = node.items_of("keywords")?.map(|word| word.filled_text().map(str::to_owned));
        Ok(Self {
            question: node.require("question")?.filled_text()?.to_owned(),
            keywords: keywords.collect::<Result<_>>()?,
            answer: node.require("answer")?.filled_text()?.to_owned(),
        })
    }
}

impl Handoff {
    pub(super) fn parse(node: Node<'_>) -> Result<Self> {
        node.only("text")?;
        Ok(Self { text: node.require("text")?.filled_text()?.to_owned() })
    }
}
