//! English.

use super::Language;

pub(super) static LANGUAGE: Language =
    Language { code: "en", name: "English", messages: include_str!("messages.txt") };
