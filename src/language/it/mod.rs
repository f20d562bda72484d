//! Italian.

use super::{DateOrder, Language};

pub(super) static LANGUAGE: Language = Language {
    code: "it",
    name: "Italian",
    texts: texts!(),
    reader: None,
    decimal_mark: Some(','),
    regional_marks: &[('.', &["CH"])],
    date_order: DateOrder::DayFirst,
    regions_in_order: None,
};
