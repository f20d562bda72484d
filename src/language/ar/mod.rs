//! Arabic.

use super::{DateOrder, Language};

pub(super) static LANGUAGE: Language = Language {
    code: "ar",
    name: "Arabic",
    texts: texts!(),
    reader: None,
    decimal_mark: Some('.'),
    regional_marks: &[(',', &["DZ", "LB", "LY", "MA", "MR", "TN"])],
    date_order: DateOrder::DayFirst,
    regions_in_order: None,
};
