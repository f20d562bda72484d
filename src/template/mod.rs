//! Templates. Those that only use `{{ name }}` are rendered here; the rest need the feature `jinja`.
//!
//! Only a flow's own text is ever a template. Values go in as data, and are never evaluated.

#[cfg_attr(feature = "jinja", path = "jinja/mod.rs")]
#[cfg_attr(not(feature = "jinja"), path = "no_jinja.rs")]
mod jinja;

use crate::{
    json::{self, Map, Value},
    language::Locale,
    limits,
};

/// A checked template.
#[derive(Debug, Clone)]
pub struct Template(Body);

#[derive(Debug, Clone)]
enum Body {
    /// Pieces of text, each with the variable that follows it; the last has none.
    Plain(Vec<(String, Option<String>)>),
    /// The source, and the locale in which it writes money.
    Jinja(String, Locale),
}

/// Why a text is no template, or could not be rendered.
#[derive(Debug)]
#[allow(dead_code, reason = "a build has Jinja's errors or `NeedsJinja`, never both")]
pub(crate) enum TemplateError {
    NeedsJinja,
    TooLong,
    RendersTooMuch,
    RunsTooLong,
    /// It uses a variable of this name, which it is not given.
    Undefined(String),
    /// In Jinja's own words.
    Invalid(String),
}

/// How a value is written into the text.
#[derive(Debug, Clone, Copy)]
pub enum Style<'a> {
    /// For a person, with this separator in lists.
    Text(&'a str),
    /// For a model: as JSON, so that it reads as data and not as instructions.
    #[cfg(feature = "jinja")]
    Quoted,
    /// For an address: percent-encoded, so that it cannot leave its place there.
    Encoded,
}

impl Template {
    /// Checks a template whose variables are the keys of `sample`. If `fixed`, those are its very values.
    pub(crate) fn parse(
        source: &str,
        sample: &Map,
        fixed: bool,
        locale: &Locale,
    ) -> Result<Self, TemplateError> {
        let Some(pieces) = plain_pieces(source) else {
            return jinja::check(source, sample, fixed, locale)
                .map(|()| Self(Body::Jinja(source.to_owned(), locale.clone())));
        };
        if let Some(name) =
            pieces.iter().filter_map(|(_, name)| name.as_ref()).find(|name| !sample.contains_key(*name))
        {
            return Err(TemplateError::Undefined(name.clone()));
        }
        let template = Self(Body::Plain(pieces));
        if fixed {
            template.try_render(sample, Style::Text(", "))?;
        }
        Ok(template)
    }

    /// Checks a template whose variables are not known yet.
    pub(crate) fn parse_open(source: &str, locale: &Locale) -> Result<Self, TemplateError> {
        let mut sample = Map::new();
        loop {
            match Self::parse(source, &sample, false, locale) {
                Err(TemplateError::Undefined(name)) => sample.insert(name, Value::Null),
                checked => return checked,
            };
        }
    }

    /// The variables that a template reads and does not define, each with the keys that follow it: `booking.guests`.
    pub(crate) fn paths(source: &str) -> Result<Vec<String>, TemplateError> {
        jinja::paths(source)
    }

    /// Whether the lean build can render it.
    pub fn is_plain(&self) -> bool {
        matches!(self.0, Body::Plain(_))
    }

    /// The text for these values, or the cause of the failure.
    pub fn render(&self, values: &Map, style: Style<'_>) -> Result<String, String> {
        self.try_render(values, style).map_err(|error| match error {
            TemplateError::Invalid(cause) => cause,
            TemplateError::RunsTooLong => format!(
                "a template runs at most {} instructions, and large values count as many",
                limits::JINJA_INSTRUCTIONS
            ),
            _ => format!("a template renders at most {} characters", limits::RENDERED_CHARS),
        })
    }

    fn try_render(&self, values: &Map, style: Style<'_>) -> Result<String, TemplateError> {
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
            Body::Jinja(source, locale) => jinja::render(source, values, style, locale),
        }
    }
}

/// A checked Jinja expression.
#[derive(Debug, Clone)]
pub(crate) struct Formula(Template);

impl Formula {
    /// Checks an expression, and gives the dotted names of the variables in it.
    pub fn parse(source: &str, locale: &Locale) -> Result<(Self, Vec<String>), TemplateError> {
        let names = jinja::variables_in(source, locale)?;
        // As a template that writes its value as JSON, it runs within the same limits as any other.
        Ok((Self(Template::parse_open(&format!("{{{{ ({source}) }}}}"), locale)?), names))
    }

    /// Its value, or the cause of the failure.
    pub fn evaluate(&self, values: &Map) -> Result<Value, String> {
        jinja::value_of(&self.0, values)
    }
}

impl Style<'_> {
    fn write(self, value: &Value) -> String {
        match self {
            Self::Text(separator) => json::text(value, separator),
            #[cfg(feature = "jinja")]
            Self::Quoted => value.to_string(),
            Self::Encoded => json::text(value, ",").bytes().map(percent_encoded).collect(),
        }
    }
}

fn percent_encoded(byte: u8) -> String {
    if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
        char::from(byte).into()
    } else {
        format!("%{byte:02X}")
    }
}

/// Rendered text, within the limit.
#[derive(Default)]
struct Output {
    text: String,
    chars: usize,
}

impl Output {
    fn push(&mut self, text: &str) -> Result<(), TemplateError> {
        self.chars += text.chars().count();
        if self.chars > limits::RENDERED_CHARS {
            return Err(TemplateError::RendersTooMuch);
        }
        self.text.push_str(text);
        Ok(())
    }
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
