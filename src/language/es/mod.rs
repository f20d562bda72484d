//! Spanish.

use super::{DateOrder, Language};

pub(super) static LANGUAGE: Language = Language {
    code: "es",
    name: "Spanish",
    texts: texts!(),
    reader: None,
    decimal_mark: None,
    regional_marks: &[
        (',', &["ES", "AR", "BO", "CL", "CO", "CR", "EC", "PY", "UY", "VE"]),
        ('.', &["MX", "US", "DO", "GT", "HN", "NI", "PA", "PE", "PR", "SV"]),
    ],
    date_order: DateOrder::DayFirst,
    regions_in_order: None,
};
