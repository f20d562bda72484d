//! Chinese.

use super::{DateOrder, Language, ReaderData};

pub(super) static LANGUAGE: Language = Language {
    code: "zh",
    name: "Chinese",
    texts: texts!(),
    reader: Some(ReaderData {
    everyday_words: everyday!(),
    variants: include_str!("variants.txt"),
    plurals: &[],
    endings: &[],
    }),
    decimal_mark: Some('.'),
    regional_marks: &[],
    date_order: DateOrder::YearFirst,
    regions_in_order: None,
};
