//! English.

use super::{DateOrder, Language, ReaderData};

pub(super) static LANGUAGE: Language = Language {
    code: "en",
    name: "English",
    texts: texts!(),
    reader: Some(ReaderData {
    everyday_words: everyday!(),
    variants: "",
    plurals: &["s"],
    endings: &["ing", "ed", "es", "s", "e"],
    }),
    decimal_mark: Some('.'),
    regional_marks: &[],
    date_order: DateOrder::MonthFirst,
    regions_in_order: Some(&["US", "PH", "PR"]),
};
