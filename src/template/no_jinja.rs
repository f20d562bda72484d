//! What stands in for Jinja in the lean build.

use super::{Style, Template, TemplateError};
use crate::{
    json::{Map, Value},
    language::Locale,
};

pub(super) fn check(
    _source: &str,
    _sample: &Map,
    _fixed: bool,
    _locale: &Locale,
) -> Result<(), TemplateError> {
    Err(TemplateError::NeedsJinja)
}

pub(super) fn render(
    _source: &str,
    _values: &Map,
    _style: Style<'_>,
    _locale: &Locale,
) -> Result<String, TemplateError> {
    Err(TemplateError::NeedsJinja)
}

pub(super) fn paths(_source: &str) -> Result<Vec<String>, TemplateError> {
    Err(TemplateError::NeedsJinja)
}

pub(super) fn variables_in(_source: &str, _locale: &Locale) -> Result<Vec<String>, TemplateError> {
    Err(TemplateError::NeedsJinja)
}

pub(super) fn value_of(_template: &Template, _values: &Map) -> Result<Value, String> {
    unreachable!("this build loads no expression")
}
