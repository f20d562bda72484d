//! Portuguese.

use super::{DateOrder, Language};

pub(super) static LANGUAGE: Language = Language {
    code: "pt",
    name: "Portuguese",
    texts: texts!(),
    reader: None,
    decimal_mark: Some(','),
    regional_marks: &[],
    date_order: DateOrder::DayFirst,
    regions_in_order: None,
};
