//! A note or a refusal, in pieces that an editor can word in its own language.

use schemars::JsonSchema;
use serde::Serialize;

use super::Remark;
use crate::{Error, ErrorCode, flow::Problem, sentence::filled};

/// Within the importers, an error is the phrase that gives its cause.
pub type Result<T> = std::result::Result<T, Phrase>;

/// What an importer says, or a piece of that.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Phrase {
    /// The same in every language: a name, a number, or a parser's own words.
    Text(String),
    /// One of the importers' sentences.
    Remark {
        /// Which one.
        remark: Remark,
        /// What stands for `{0}`, `{1}` and so on in it.
        args: Vec<Phrase>,
        /// The whole of it, in English.
        message: String,
    },
    /// What the flow loader refused.
    Problem(Box<Problem>),
    /// Several pieces, one after another.
    Pieces(Vec<Phrase>),
}

impl Phrase {
    /// Its English wording.
    pub fn message(&self) -> String {
        match self {
            Self::Text(message) | Self::Remark { message, .. } => message.clone(),
            Self::Problem(problem) => problem.message.clone(),
            Self::Pieces(pieces) => pieces.iter().map(Self::message).collect(),
        }
    }
}

impl Remark {
    /// Its sentence, with these for `{0}`, `{1}` and so on.
    pub(super) fn with<const N: usize>(self, args: [impl Into<Phrase>; N]) -> Phrase {
        let args: [Phrase; N] = args.map(Into::into);
        let english = args.each_ref().map(Phrase::message);
        let message = filled(self.sentence(), &english.each_ref().map(String::as_str));
        Phrase::Remark { remark: self, args: args.into(), message }
    }
}

impl From<Remark> for Phrase {
    fn from(remark: Remark) -> Self {
        remark.with([""; 0])
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<usize> for Phrase {
    fn from(number: usize) -> Self {
        Self::Text(number.to_string())
    }
}

impl From<Phrase> for Error {
    fn from(refusal: Phrase) -> Self {
        match refusal {
            Phrase::Problem(problem) => problem.into(),
            Phrase::Remark { remark: Remark::NoSuchPart, message, .. } => {
                Self::new(ErrorCode::InvalidInput, message)
            }
            other => Self::new(ErrorCode::InvalidFlow, other.message()),
        }
    }
}
