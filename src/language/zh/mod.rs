//! Chinese.

use super::Language;

pub(super) static LANGUAGE: Language =
    Language { code: "zh", name: "Chinese", messages: include_str!("messages.txt") };
