//! French.

use super::{DateOrder, Language, ReaderData};

pub(super) static LANGUAGE: Language = Language {
    code: "fr",
    name: "French",
    texts: texts!(),
    reader: Some(ReaderData {
    everyday_words: everyday!(),
    variants: "",
    plurals: &["s", "x"],
    endings: &["ees", "ee", "es", "er", "ez", "s", "e", "x"],
    }),
    decimal_mark: Some(','),
    regional_marks: &[],
    date_order: DateOrder::DayFirst,
    regions_in_order: None,
};
