//! German.

use super::{DateOrder, Language};

pub(super) static LANGUAGE: Language = Language {
    code: "de",
    name: "German",
    texts: texts!(),
    has_reader: false,
    everyday_words: everyday!(none),
    variants: "",
    plurals: &[],
    endings: &[],
    decimal_mark: Some(','),
    regional_marks: &[('.', &["CH", "LI"])],
    date_order: DateOrder::DayFirst,
    regions_in_order: None,
};
