//! How a field is handled in a conversation. Several keys may have the same effect, so the rest of the core
//! asks for the effect.

use super::{Field, Format, Keep};

impl Field {
    /// Whether no question asks for it together with another field.
    pub(crate) fn is_asked_alone(&self) -> bool {
        self.restricted || self.verbatim || self.sensitive || self.file.is_some()
    }

    /// Whether any reply but one of its choices is refused, for free.
    pub(crate) fn is_closed_list(&self) -> bool {
        self.restricted
    }

    /// Whether a model neither reads the replies to it nor fills it.
    pub(crate) fn is_hidden_from_model(&self) -> bool {
        self.restricted || self.verbatim || self.sensitive || self.file.is_some()
    }

    /// Whether the visitor may leave it without a value.
    pub(crate) fn may_be_empty(&self) -> bool {
        self.skippable || !self.required
    }

    pub(crate) fn is_name(&self) -> bool {
        self.format == Some(Format::Name) && !self.has_enum()
    }

    /// Whether its value is the visitor's own words, which may quote a sensitive value.
    pub(crate) fn holds_own_words(&self) -> bool {
        self.verbatim || self.takes_any_text()
    }

    /// Whether its `format` or `pattern` tells its values from ordinary words, numbers and dates.
    pub(crate) fn has_distinctive_shape(&self) -> bool {
        let words = ["appointments", "Appointments", "APPOINTMENTS"];
        let numbers = ["20310506", "19191919", "07081930"];
        let beginnings =
            words.iter().chain(&numbers).flat_map(|text| (1..=text.len()).map(|end| &text[..end]));
        let phrases =
            ["a table for four", "Two of us, at 7 please", "2031-05-06", "06/05/2031", "19:30", "12.50"];
        match self.format {
            Some(Format::Iban | Format::Email | Format::Phone | Format::Uuid) => true,
            _ => self.is_shaped() && !beginnings.chain(phrases).any(|text| self.fits_shape(text)),
        }
    }

    /// Whether it may take a name out of a sentence, so that a page needs the tagger's weights for it.
    pub fn may_keep_name(&self) -> bool {
        self.is_free_text() && !self.verbatim && self.keep != Some(Keep::Sentence)
    }

    /// Whether the reader has no way to tell its value from other words.
    pub(crate) fn takes_any_text(&self) -> bool {
        self.is_free_text() && !self.is_name()
    }
}
