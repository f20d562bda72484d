//! How a field is handled in a conversation. Several keys may have the same effect, so the rest of the core
//! asks for the effect.

use super::{Field, Format};

impl Field {
    /// Whether no question asks for it together with another field.
    pub(crate) fn is_asked_alone(&self) -> bool {
        self.restricted || self.verbatim || self.sensitive
    }

    /// Whether any reply but one of its choices is refused, for free.
    pub(crate) fn is_closed_list(&self) -> bool {
        self.restricted
    }

    /// Whether a model neither reads the replies to it nor fills it.
    pub(crate) fn is_hidden_from_model(&self) -> bool {
        self.restricted || self.verbatim || self.sensitive
    }

    /// Whether the user may leave it without a value.
    pub(crate) fn may_be_empty(&self) -> bool {
        self.skippable || !self.required
    }

    pub(crate) fn is_name(&self) -> bool {
        self.format == Some(Format::Name) && !self.has_enum()
    }

    /// Whether the reader has no way to tell its value from other words.
    pub(crate) fn takes_any_text(&self) -> bool {
        self.is_free_text() && !self.is_name()
    }
}
