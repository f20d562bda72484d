//! Reading the templates of a flow file.

use super::{
    Bindings, Source,
    locales::Texts,
    node::Node,
    problem::{Problem, ProblemKind as Kind, Result},
};
use crate::{
    json::Map,
    limits,
    template::{Template, TemplateError},
};

/// Reads a template over a step's inputs.
pub(super) fn required(node: &Node<'_>, inputs: &Bindings, texts: Texts<'_>) -> Result<Template> {
    let node = texts.pick(node)?;
    let is_fixed = inputs.iter().all(|input| matches!(input.source, Source::Value(_)));
    let sample = inputs.fixed_values();
    Template::parse(node.filled_text()?, &sample, is_fixed, texts.locale)
        .map_err(|error| refuse(&node, error, &sample))
}

/// Like [`required`], for a template that may be absent or blank.
pub(super) fn optional(node: &Node<'_>, inputs: &Bindings, texts: Texts<'_>) -> Result<Option<Template>> {
    match texts.optional(node)? {
        Some(text) if !text.trim().is_empty() => required(node, inputs, texts).map(Some),
        _ => Ok(None),
    }
}

/// Like [`optional`], within the limit on a question's length.
pub(super) fn question(node: &Node<'_>, inputs: &Bindings, texts: Texts<'_>) -> Result<Option<Template>> {
    if texts.optional(node)?.is_some_and(|text| text.chars().count() > limits::QUESTION_CHARS) {
        return Err(node.exceeds(Kind::QuestionTooLong, limits::QUESTION_CHARS));
    }
    optional(node, inputs, texts)
}

/// Reads an `end` step's `redirect`. Its host is written out, so that no value can change it.
pub(super) fn redirect(node: &Node<'_>, inputs: &Bindings, texts: Texts<'_>) -> Result<Option<Template>> {
    let Some(text) = texts.optional(node)? else { return Ok(None) };
    let fixed = text.split('{').next().unwrap_or_default();
    let address =
        fixed.strip_prefix("https://").or_else(|| fixed.strip_prefix("http://")).unwrap_or_default();
    let host = address.split(['/', '?', '#']).next().unwrap_or_default();
    let is_plain = |letter: char| letter.is_alphanumeric() || ".-:[]".contains(letter);
    if host.is_empty() || !host.chars().all(is_plain) || (host == address && fixed != text) {
        return Err(texts.pick(node)?.refuse(Kind::ExpectedRedirect, &[]));
    }
    required(node, inputs, texts).map(Some)
}

/// Reads a template over a row, whose keys are not known yet.
pub(super) fn over_row(node: &Node<'_>, texts: Texts<'_>) -> Result<Option<Template>> {
    texts.pick(node)?.optional(|node| {
        Template::parse_open(node.filled_text()?, texts.locale)
            .map_err(|error| refuse(node, error, &Map::new()))
    })
}

pub(super) fn refuse(node: &Node<'_>, error: TemplateError, variables: &Map) -> Box<Problem> {
    match error {
        TemplateError::NeedsJinja => node.refuse(Kind::NeedsJinja, &[]),
        TemplateError::TooLong => node.exceeds(Kind::TemplateTooLong, limits::JINJA_CHARS),
        TemplateError::RendersTooMuch => node.exceeds(Kind::RendersTooMuch, limits::RENDERED_CHARS),
        TemplateError::RunsTooLong => node.exceeds(Kind::RunsTooLong, limits::JINJA_INSTRUCTIONS),
        TemplateError::Invalid(cause) => node.refuse(Kind::InvalidTemplate, &[&cause]),
        TemplateError::Undefined(name) if name == "namespace" => node.refuse(Kind::NoNamespace, &[]),
        TemplateError::Undefined(name) => {
            let known: Vec<&str> = variables.keys().map(String::as_str).collect();
            Problem::unknown(Kind::UnknownVariable, &node.path(), &[&name], &known)
        }
    }
}
