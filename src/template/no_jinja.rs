//! What stands in for Jinja in the lean build.

use super::{Style, TemplateError};
use crate::json::Map;

pub(super) fn check(_source: &str, _sample: &Map, _fixed: bool) -> Result<(), TemplateError> {
    Err(TemplateError::NeedsJinja)
}

pub(super) fn render(_source: &str, _values: &Map, _style: Style<'_>) -> Result<String, TemplateError> {
    Err(TemplateError::NeedsJinja)
}

pub(super) fn paths(_source: &str) -> Result<Vec<String>, TemplateError> {
    Err(TemplateError::NeedsJinja)
}
