//! Spanish.

use super::{DateOrder, Language};

pub(super) static LANGUAGE: Language = Language {
    code: "es",
    name: "Spanish",
    texts: texts!(),
    has_reader: false,
    everyday_words: everyday!(none),
    variants: "",
    plurals: &[],
    endings: &[],
    decimal_mark: None,
    regional_marks: &[
        (',', &["ES", "AR", "BO", "CL", "CO", "CR", "EC", "PY", "UY", "VE"]),
        ('.', &["MX", "US", "DO", "GT", "HN", "NI", "PA", "PE", "PR", "SV"]),
    ],
    date_order: DateOrder::DayFirst,
    regions_in_order: None,
};
