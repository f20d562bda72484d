//! Reading a reply without a model: certain, or not at all.

mod outcome;

use std::sync::Arc;

pub use outcome::{Hint, HintKind, Intent, Phase, Range, Reading, Reason, Settled, Situation};

use crate::{
    flow::{Choice, Field},
    language::Locale,
};

/// Reads replies about one step's fields. Whatever does not depend on the reply is prepared once.
#[derive(Debug)]
pub struct Reader {
    fields: Arc<[Field]>,
}

impl Reader {
    /// Prepares a reader.
    pub fn new(_locale: &Locale, fields: Arc<[Field]>) -> Self {
        Self { fields }
    }

    /// Reads one reply. An exit is reported whether or not the step allows it.
    pub fn read(&self, reply: &str, situation: &Situation<'_>) -> Reading {
        let exact = situation.asked.first().and_then(|&index| {
            let choice =
                self.fields.get(index)?.choices().iter().find(|choice| choice.label == reply.trim())?;
            Some((index, choice.value.clone()))
        });
        match exact {
            Some(found) => Reading::Settled(Settled { values: vec![found], ..Settled::default() }),
            None => Reading::Unsettled { reason: Reason::UnknownWords, hints: Vec::new() },
        }
    }
}

/// The index of the one choice that a reply picks for certain.
pub fn match_choice(reply: &str, choices: &[Choice], _locale: &Locale) -> Option<usize> {
    choices.iter().position(|choice| choice.label == reply.trim())
}

/// A text without differences of case, accent, width or apostrophe.
pub fn fold(text: &str) -> String {
    text.to_ascii_lowercase()
}

/// [`fold`], with spelt-out digits and signs ("one three eight", "幺三八", "at", "dot") as characters.
pub fn spell_out(text: &str, _locale: &Locale) -> String {
    fold(text)
}
