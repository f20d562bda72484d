//! What a visitor can ask for at any step: an answer from the flow's FAQ, or a person.

use super::{
    keys::{self, Object},
    locales::Texts,
    node::Node,
    problem::Result,
};

/// A question that visitors ask, and the owner's answer.
#[derive(Debug, Clone)]
pub struct FaqEntry {
    /// The question.
    pub question: String,
    /// Words that pick this entry when a visitor's question holds one.
    pub keywords: Vec<String>,
    /// The answer.
    pub answer: String,
}

/// How the flow ends when a visitor asks for a person.
#[derive(Debug, Clone)]
pub struct Handoff {
    /// The last message, which says how to reach one.
    pub text: String,
}

impl FaqEntry {
    pub(super) fn parse_all(faq: &Node<'_>, texts: Texts<'_>) -> Result<Vec<Self>> {
        let mut entries = Vec::new();
        for node in &faq.items()? {
            let keys = keys::FaqEntry::read(node)?;
            entries.push(Self {
                question: texts.filled(&keys.question())?,
                keywords: texts.list(&keys.keywords())?,
                answer: texts.filled(&keys.answer())?,
            });
        }
        Ok(entries)
    }
}

impl Handoff {
    pub(super) fn parse(node: &Node<'_>, texts: Texts<'_>) -> Result<Self> {
        Ok(Self { text: texts.filled(&keys::Handoff::read(node)?.text())? })
    }
}
