//! German.

use super::{DateOrder, Language};

pub(super) static LANGUAGE: Language = Language {
    code: "de",
    name: "German",
    texts: texts!(),
    reader: None,
    decimal_mark: Some(','),
    regional_marks: &[('.', &["CH", "LI"])],
    date_order: DateOrder::DayFirst,
    regions_in_order: None,
};
