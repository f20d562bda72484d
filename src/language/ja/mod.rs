//! Japanese.

use super::{DateOrder, Language};

pub(super) static LANGUAGE: Language = Language {
    code: "ja",
    name: "Japanese",
    texts: texts!(),
    reader: None,
    decimal_mark: Some('.'),
    regional_marks: &[],
    date_order: DateOrder::YearFirst,
    regions_in_order: None,
};
