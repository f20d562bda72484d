//! Finding a name in a reply: a person, a place, a company, a title or a category.
//!
//! The tagger is a linear-chain conditional random field. For one field at a time, it labels each token as
//! the field's name, as some other name, or as neither. `tools/tagger` trains it with this module's own
//! tokens and [`features`], and writes the files in `weights/`.

mod decoding;
pub mod features;
mod model;
pub mod tokens;
pub mod vocabulary;
mod weights;

use std::ops::Range;

pub use decoding::Label;
pub use model::{Model, WEIGHT_SCALE};
pub use weights::for_language;
#[cfg(target_arch = "wasm32")]
pub(crate) use weights::{is_available, supply};

/// The confidence from which a finding is settled. `tools/tagger` prints what each threshold gives on
/// held-out frames.
const SURE: f32 = 0.9;

/// The confidence from which a span is worth offering to the visitor.
const LIKELY: f32 = 0.3;

/// Finds names in a reply.
pub trait Tagger {
    /// Finds each field's name in `reply`, which answers `question`.
    ///
    /// `fields` holds every field that keeps a name and that the reply may fill, since what "Leeds" means
    /// depends on which of them were asked for.
    fn tag(&self, reply: &str, question: &str, fields: &[NameField<'_>]) -> Tagging;
}

/// A field that takes a name out of its sentence.
#[derive(Debug, Clone, Copy)]
pub struct NameField<'a> {
    /// Whether it has the format `name`. Otherwise its label says what it names.
    pub is_person: bool,
    /// Its label.
    pub label: &'a str,
    /// Its description, or an empty text.
    pub description: &'a str,
    /// Whether the open question asks for it.
    pub is_asked: bool,
}

/// The names in one reply.
#[derive(Debug, Clone, PartialEq)]
pub struct Tagging {
    /// One finding for each field, in their order.
    pub findings: Vec<Finding>,
    /// The bytes of each name that went to no field, as in "hi Sam" and "not Leeds".
    pub other_names: Vec<Range<usize>>,
}

/// What a reply gives one field.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// The bytes of the name, or `None` if the reply has no name for this field.
    pub span: Option<Range<usize>>,
    /// The probability of exactly that span, or of there being none.
    pub confidence: f32,
}

impl Finding {
    /// Whether it can be settled without a model or a question.
    pub fn is_sure(&self) -> bool {
        self.confidence >= SURE
    }

    /// Whether it is worth offering in a question that is asked back.
    pub fn is_likely(&self) -> bool {
        self.confidence >= LIKELY
    }
}
