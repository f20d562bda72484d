//! French.

use super::Language;

pub(super) static LANGUAGE: Language =
    Language { code: "fr", name: "French", messages: include_str!("messages.txt") };
