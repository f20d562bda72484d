//! Templates. Those that only use `{{ name }}` are rendered here; the rest need Jinja, in the full build.
//!
//! Only a flow's own text is ever a template. Values go in as data, and are never evaluated.

#[cfg(feature = "full")]
mod jinja;
#[cfg(feature = "full")]
mod metering;

use crate::{
    json::{self, Map, Value},
    limits,
};

/// A checked template.
#[derive(Debug, Clone)]
pub struct Template(Body);

#[derive(Debug, Clone)]
enum Body {
    /// Pieces of text, each with the variable that follows it; the last has none.
    Plain(Vec<(String, Option<String>)>),
    #[cfg(feature = "full")]
    Jinja(String),
}

/// Why a text is no template.
#[derive(Debug)]
pub(crate) enum Fault {
    #[cfg_attr(feature = "full", expect(dead_code, reason = "the full build has Jinja"))]
    NeedsJinja,
    Undefined(String),
    Broken(String),
}

/// How a value is written into the text.
#[derive(Debug, Clone, Copy)]
pub enum Style<'a> {
    /// For a person, with this separator in lists.
    Text(&'a str),
    /// For a model: as JSON, so that it reads as data and not as instructions.
    #[cfg(feature = "full")]
    Quoted,
}

impl Template {
    /// Checks a template whose variables are the keys of `sample`. If `fixed`, those are its very values.
    pub(crate) fn parse(source: &str, sample: &Map, fixed: bool) -> Result<Self, Fault> {
        let Some(pieces) = plain_pieces(source) else {
            #[cfg(feature = "full")]
            return jinja::check(source, sample, fixed).map(|()| Self(Body::Jinja(source.to_owned())));
            #[cfg(not(feature = "full"))]
            return Err(Fault::NeedsJinja);
        };
        if let Some(name) =
            pieces.iter().filter_map(|(_, name)| name.as_ref()).find(|name| !sample.contains_key(*name))
        {
            return Err(Fault::Undefined(name.clone()));
        }
        let template = Self(Body::Plain(pieces));
        if fixed {
            template.render(sample, Style::Text(", ")).map_err(Fault::Broken)?;
        }
        Ok(template)
    }

    /// Checks a template whose variables are not known yet.
    pub(crate) fn parse_open(source: &str) -> Result<Self, Fault> {
        let mut sample = Map::new();
        loop {
            match Self::parse(source, &sample, false) {
                Err(Fault::Undefined(name)) => sample.insert(name, Value::Null),
                checked => return checked,
            };
        }
    }

    /// Whether the lean build can render it.
    pub fn is_plain(&self) -> bool {
        matches!(self.0, Body::Plain(_))
    }

    /// The text for these values, or the cause of the failure.
    pub fn render(&self, values: &Map, style: Style<'_>) -> Result<String, String> {
        match &self.0 {
            Body::Plain(pieces) => {
                let mut output = Output::default();
                for (text, name) in pieces {
                    output.push(text)?;
                    if let Some(value) = name.as_ref().and_then(|name| values.get(name)) {
                        output.push(&style.write(value))?;
                    }
                }
                Ok(output.text)
            }
            #[cfg(feature = "full")]
            Body::Jinja(source) => {
                jinja::render(source, values, style).map_err(|error| jinja::describe(&error))
            }
        }
    }
}

impl Style<'_> {
    fn write(self, value: &Value) -> String {
        match self {
            Self::Text(separator) => json::text(value, separator),
            #[cfg(feature = "full")]
            Self::Quoted => value.to_string(),
        }
    }
}

/// Rendered text, within the limit.
#[derive(Default)]
struct Output {
    text: String,
    chars: usize,
}

impl Output {
    fn push(&mut self, text: &str) -> Result<(), String> {
        self.chars += text.chars().count();
        if self.chars > limits::RENDERED_CHARS {
            return Err(too_long());
        }
        self.text.push_str(text);
        Ok(())
    }
}

fn too_long() -> String {
    format!("a template renders at most {} characters", limits::RENDERED_CHARS)
}

/// Whether a name is letters, digits and `_`, and starts with no digit.
pub(crate) fn is_variable(name: &str) -> bool {
    name.starts_with(|letter: char| !letter.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Splits a template that has no other Jinja than `{{ name }}`.
fn plain_pieces(source: &str) -> Option<Vec<(String, Option<String>)>> {
    const KEYWORDS: [&str; 8] = ["true", "True", "false", "False", "none", "None", "not", "self"];
    if source.contains("{%") || source.contains("{#") {
        return None;
    }
    let mut pieces = Vec::new();
    let mut rest = source;
    while let Some((text, tag)) = rest.split_once("{{") {
        let (name, after) = tag.split_once("}}")?;
        let name = name.trim_ascii();
        if !is_variable(name) || KEYWORDS.contains(&name) {
            return None;
        }
        pieces.push((text.to_owned(), Some(name.to_owned())));
        rest = after;
    }
    pieces.push((rest.to_owned(), None));
    Some(pieces)
}
