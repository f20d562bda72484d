//! Chinese.

use crate::reading::{
    text::Class::Scale,
    values::{Cursor, Grammar},
};

#[derive(Debug)]
pub struct Chinese;

impl Grammar for Chinese {
    /// A last digit takes the next scale down: 两千五 is 2,500. In 五千一万 it begins another number,
    /// and 万一 is no number at all.
    fn digit_after_scale(&self, cursor: &Cursor<'_>, digit: f64, scale: f64) -> Option<f64> {
        let is_idiom = digit == 1.0 && scale == 10_000.0 && !cursor.look(-3).is_numeral();
        (scale == 10.0 || !(is_idiom || cursor.peek().is(Scale))).then_some(digit * scale / 10.0)
    }

    /// 一百八十 is 180, but 百八十 is "a hundred or so".
    fn allows_bare_scale(&self, cursor: &Cursor<'_>) -> bool {
        let has_lower_scale = cursor.look(1).is_numeral()
            && (1..=2).any(|ahead| {
                cursor.look(ahead).scale().is_some_and(|lower| Some(lower) < cursor.peek().scale())
            });
        !has_lower_scale
    }

    fn weekdays_name_weeks(&self) -> bool {
        true
    }
}
