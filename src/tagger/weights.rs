//! Each language's trained model. A visitor's wasm holds none, and is given one only for a flow that needs it.

use std::sync::OnceLock;

use super::{Model, Tagger};
use crate::language::Language;

struct Weights {
    code: &'static str,
    embedded: Option<&'static str>,
    model: OnceLock<Model<'static>>,
}

impl Weights {
    const fn new(code: &'static str, file: &'static str) -> Self {
        let is_supplied = cfg!(all(target_arch = "wasm32", not(feature = "full")));
        Self { code, embedded: if is_supplied { None } else { Some(file) }, model: OnceLock::new() }
    }

    fn of(language: &Language) -> Option<&'static Self> {
        WEIGHTS.iter().find(|weights| weights.code == language.code)
    }

    fn load(&self, language: &'static Language, file: impl FnOnce() -> &'static str) -> &Model<'static> {
        self.model.get_or_init(|| Model::parse(language, file()).expect("tools/tagger wrote the weights"))
    }
}

static WEIGHTS: [Weights; 3] = [
    Weights::new("en", include_str!("weights/en.txt")),
    Weights::new("fr", include_str!("weights/fr.txt")),
    Weights::new("zh", include_str!("weights/zh.txt")),
];

/// The language's tagger, or `None` if the browser has not fetched its weights.
pub fn for_language(language: &'static Language) -> Option<&'static dyn Tagger> {
    let weights = Weights::of(language)?;
    Some(match weights.embedded {
        Some(file) => weights.load(language, || file),
        None => weights.model.get()?,
    })
}

/// Whether a language has its tagger. Unlike [`for_language`], this parses nothing.
#[cfg(target_arch = "wasm32")]
pub(crate) fn is_available(language: &Language) -> bool {
    Weights::of(language).is_some_and(|weights| weights.embedded.is_some() || weights.model.get().is_some())
}

/// Gives a language its weights and its everyday words, unless it has them already.
#[cfg(target_arch = "wasm32")]
pub(crate) fn supply(language: &'static Language, file: String, everyday_words: String) {
    if let Some(reader) = &language.reader {
        reader.everyday_words.supply(everyday_words);
    }
    if let Some(weights) = Weights::of(language) {
        weights.load(language, || file.leak());
    }
}
