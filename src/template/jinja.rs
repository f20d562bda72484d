//! Real Jinja, by minijinja, with fuel and an output limit.

use std::io;

use minijinja::{
    AutoEscape, Environment, Error, ErrorKind, UndefinedBehavior, Value,
    syntax::SyntaxConfig,
    value::{Serde, ValueKind},
};

use super::{Fault, Output, Style};
use crate::{
    json::{self, Map},
    limits,
};

/// Enough for a loop with a few expressions over the longest list of choices.
const FUEL: u64 = 200_000;
/// Low enough for the wasm stack.
const RECURSION: usize = 50;

/// Compiles a template and tries it, so that as many faults as possible show when the flow loads.
pub(super) fn check(source: &str, sample: &Map, fixed: bool) -> Result<(), Fault> {
    if source.chars().count() > limits::JINJA_CHARS {
        return Err(Fault::Broken(format!(
            "a template with more Jinja than {{{{ name }}}} has at most {} characters",
            limits::JINJA_CHARS
        )));
    }
    let broken = |error: Error| Fault::Broken(describe(&error));
    let environment = environment(Style::Quoted).map_err(broken)?;
    let used = environment.template_from_str(source).map_err(broken)?.undeclared_variables(false);
    let known =
        |name: &String| sample.contains_key(name) || environment.globals().any(|(global, _)| global == name);
    if let Some(name) = used.into_iter().filter(|name| !known(name)).min() {
        let unsupported = Fault::Broken(
            "namespace is not available; use filters such as sum, map or selectattr".to_owned(),
        );
        return Err(if name == "namespace" { unsupported } else { Fault::Undefined(name) });
    }
    match render(source, sample, Style::Text(", ")) {
        // With `null` standing in for real values, these two say nothing about the template.
        Err(error)
            if !fixed && matches!(error.kind(), ErrorKind::InvalidOperation | ErrorKind::UndefinedError) =>
        {
            Ok(())
        }
        outcome => outcome.map(drop).map_err(broken),
    }
}

pub(super) fn render(source: &str, values: &Map, style: Style<'_>) -> Result<String, Error> {
    let mut output = Output::default();
    environment(style)?.template_from_str(source)?.render_captured_to(Serde(values), &mut output)?;
    Ok(output.text)
}

pub(super) fn describe(error: &Error) -> String {
    match error.kind() {
        ErrorKind::WriteFailure => super::too_long(),
        ErrorKind::OutOfFuel => format!("a template runs at most {FUEL} instructions"),
        kind => {
            let detail = error.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
            format!("{kind}{detail} (line {} of the template)", error.line().unwrap_or(1))
        }
    }
}

fn environment(style: Style<'_>) -> Result<Environment<'static>, Error> {
    let mut environment = Environment::new();
    environment.set_syntax(SyntaxConfig::builder().keep_trailing_newline(true).build()?);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    // A missing path gives nothing, as it does in a reference.
    environment.set_undefined_behavior(UndefinedBehavior::Chainable);
    environment.set_fuel(Some(FUEL));
    environment.set_recursion_limit(RECURSION);
    // A namespace lets a loop build a value that holds itself, or nests without end, and either
    // would overflow the stack.
    environment.remove_global("namespace");
    let separator = if let Style::Text(separator) = style { Some(separator.to_owned()) } else { None };
    environment.set_formatter(move |output, _, value| {
        let style = separator.as_deref().map_or(Style::Quoted, Style::Text);
        let value = bounded(value)?;
        Ok(output.write_str(&style.write(&value))?)
    });
    Ok(environment)
}

/// A value as JSON, unless it has more parts than could be rendered.
fn bounded(value: &Value) -> Result<json::Value, Error> {
    fn fits(value: &Value, depth: usize, room: &mut usize) -> Option<()> {
        *room = room.checked_sub(value.as_str().map_or(1, |text| 1 + text.len() / char::MAX.len_utf8()))?;
        if value.as_object().is_none() {
            return Some(());
        }
        value.try_iter().into_iter().flatten().try_for_each(|item| {
            let member = value.get_item(&item).ok().filter(|_| value.kind() == ValueKind::Map);
            [item].iter().chain(&member).try_for_each(|part| fits(part, depth.checked_sub(1)?, room))
        })
    }
    fits(value, limits::JSON_DEPTH, &mut { limits::RENDERED_CHARS }).ok_or(ErrorKind::WriteFailure)?;
    serde_json::to_value(value).map_err(|_| ErrorKind::BadSerialization.into())
}

impl io::Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(&String::from_utf8_lossy(bytes)).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::template::Template;

    #[test]
    fn plain_templates_give_the_same_text_as_jinja() {
        let sources =
            ["{{a}}", "x {{ a }} y\n", "{{\ta\n}}{{ a }}", "{ {{ a }} }} %}", "é\r\n{{ a }}\n\n", "no tags"];
        let values = json!([null, true, 0, 2.0, -1.5, 1e21, "<b>&{{ a }}", ["x", 1, null, [2]], { "k": "v", "b": [1] }, []]);
        for source in sources {
            for value in values.as_array().unwrap() {
                let inputs = Map::from_iter([("a".to_owned(), value.clone())]);
                let plain = Template::parse(source, &inputs, true).unwrap();
                assert!(plain.is_plain());
                for style in [Style::Text("、"), Style::Quoted] {
                    assert_eq!(
                        plain.render(&inputs, style).unwrap(),
                        render(source, &inputs, style).unwrap()
                    );
                }
            }
        }
    }
}
