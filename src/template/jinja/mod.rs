//! Real Jinja, by minijinja, with fuel and an output limit.

mod metering;
mod money;

use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior, syntax::SyntaxConfig, value::Serde};

use super::{Style, Template, TemplateError};
use crate::{
    json::{self, Map, Value},
    language::Locale,
    limits,
};

/// Low enough for the wasm stack.
const RECURSION: usize = 50;

/// Compiles a template and tries it, so that as many faults as possible show when the flow loads.
pub(super) fn check(source: &str, sample: &Map, fixed: bool, locale: &Locale) -> Result<(), TemplateError> {
    if source.chars().count() > limits::JINJA_CHARS {
        return Err(TemplateError::TooLong);
    }
    let environment = environment(Style::Quoted, locale)?;
    let used = environment.template_from_str(source)?.undeclared_variables(false);
    let known =
        |name: &String| sample.contains_key(name) || environment.globals().any(|(global, _)| global == name);
    if let Some(name) = used.into_iter().filter(|name| !known(name)).min() {
        return Err(TemplateError::Undefined(name));
    }
    match run(source, sample, Style::Text(", "), locale) {
        // With `null` standing in for real values, these two say nothing about the template.
        Err(error)
            if !fixed && matches!(error.kind(), ErrorKind::InvalidOperation | ErrorKind::UndefinedError) =>
        {
            Ok(())
        }
        rendered => Ok(rendered.map(drop)?),
    }
}

pub(super) fn paths(source: &str) -> Result<Vec<String>, TemplateError> {
    if source.chars().count() > limits::JINJA_CHARS {
        return Err(TemplateError::TooLong);
    }
    let environment = environment(Style::Quoted, &Locale::default())?;
    let mut paths = Vec::from_iter(environment.template_from_str(source)?.undeclared_variables(true));
    paths.retain(|path| environment.globals().all(|(global, _)| global != path));
    paths.sort();
    Ok(paths)
}

pub(super) fn render(
    source: &str,
    values: &Map,
    style: Style<'_>,
    locale: &Locale,
) -> Result<String, TemplateError> {
    Ok(run(source, values, style, locale)?)
}

/// The dotted names of the variables in an expression, in order.
pub(super) fn variables_in(source: &str, locale: &Locale) -> Result<Vec<String>, TemplateError> {
    if source.chars().count() > limits::JINJA_CHARS {
        return Err(TemplateError::TooLong);
    }
    let environment = environment(Style::Quoted, locale)?;
    // Compiling would work out products of constants with no limit, so it is given what a template is.
    let source = metering::without_constant_products(&format!("{{{{ {source} }}}}"))?;
    let source = &source[2..source.len() - 2];
    let mut names: Vec<String> =
        environment.compile_expression(source)?.undeclared_variables(true).into_iter().collect();
    names.retain(|name| environment.globals().all(|(global, _)| global != name));
    names.sort();
    Ok(names)
}

/// The value that a template writes.
pub(super) fn value_of(template: &Template, values: &Map) -> Result<Value, String> {
    let value =
        serde_json::from_str(&template.render(values, Style::Quoted)?).map_err(|error| error.to_string())?;
    if json::deeper_than(&value, limits::JSON_DEPTH) {
        return Err(format!("a value nests at most {} levels deep", limits::JSON_DEPTH));
    }
    Ok(tidied(value))
}

fn tidied(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(tidied).collect(),
        Value::Object(entries) => entries.into_iter().map(|(key, item)| (key, tidied(item))).collect(),
        // An integer that JavaScript cannot hold becomes a float, so that a page and a server agree.
        Value::Number(size)
            if size.as_i64().is_none_or(|whole| whole.unsigned_abs() > limits::INTEGER.unsigned_abs()) =>
        {
            json::number(without_float_noise(size.as_f64().unwrap_or(f64::NAN)))
        }
        other => other,
    }
}

/// A number to 15 significant digits, so that 3 × 28.1 is 84.3 and not 84.30000000000001.
fn without_float_noise(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

fn run(source: &str, values: &Map, style: Style<'_>, locale: &Locale) -> Result<String, Error> {
    let text = metering::render(environment(style, locale)?, source, Serde(values).into())?;
    if text.chars().count() > limits::RENDERED_CHARS {
        return Err(ErrorKind::WriteFailure.into());
    }
    Ok(text)
}

impl From<Error> for TemplateError {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::WriteFailure => Self::RendersTooMuch,
            ErrorKind::OutOfFuel => Self::RunsTooLong,
            kind => {
                let detail = error.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
                Self::Invalid(format!("{kind}{detail} (line {} of the template)", error.line().unwrap_or(1)))
            }
        }
    }
}

fn environment(style: Style<'_>, locale: &Locale) -> Result<Environment<'static>, Error> {
    let mut environment = Environment::new();
    environment.set_syntax(SyntaxConfig::builder().keep_trailing_newline(true).build()?);
    // A missing path gives nothing, as it does in a reference.
    environment.set_undefined_behavior(UndefinedBehavior::Chainable);
    environment.set_fuel(Some(limits::JINJA_INSTRUCTIONS as u64));
    environment.set_recursion_limit(RECURSION);
    // A namespace lets a loop build a value that holds itself, or nests without end, and either
    // would overflow the stack.
    environment.remove_global("namespace");
    let locale = locale.clone();
    environment.add_filter("money", move |amount: &minijinja::Value, currency: &str| {
        money::write(&locale, amount, currency)
    });
    let separator = if let Style::Text(separator) = style { Some(separator.to_owned()) } else { None };
    let otherwise = if matches!(style, Style::Encoded) { Style::Encoded } else { Style::Quoted };
    environment.set_formatter(move |output, _, value| {
        let style = separator.as_deref().map_or(otherwise, Style::Text);
        let value = serde_json::to_value(value).map_err(|_| ErrorKind::BadSerialization)?;
        Ok(output.write_str(&style.write(&value))?)
    });
    Ok(environment)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn metering_changes_no_text() {
        let values = json!({ "rooms": [{ "name": "A", "seats": 4, "in": [{ "name": "a" }] }, { "name": "B", "seats": 9 }], "n": 3 });
        for source in [
            "é{{ 2 * 3 }} {{ -2*n }} {{ 2 ** 3 * 2 }} {{ '*' * n }} * {{ (n + 1) * 2|int }} {{ ([1] * 2)|join }}{# * #}",
            "{% for room in rooms if room.seats > 4 %}{{ room.name }}{% else %}none{% endfor %}",
            "{% for room in rooms %}{{ loop.cycle('x', 'y') }}{{ loop.index }}{% if not loop.last %}, {% endif %}{% endfor %}",
            "{% for room in rooms recursive %}{{ room.name }}({{ loop(room.in or []) }}){% endfor %}",
            "{% for i in range(9) %}{% if i == 1 %}{% continue %}{% elif i > n %}{% break %}{% endif %}{{ i }}{% endfor %}",
            "{{ n and rooms[0].name }} {{ rooms.missing.deeper or n }} {{ 'few' if 1 < n < 3 else 'many' }}",
            "{% macro tag(a, b=n) %}<{{ a }}{{ b }}{{ caller() if caller }}>{% endmacro %}{{ tag(*[1, 2]) }}{% call tag(n) %}!{% endcall %}",
            "{% set all %}{{ rooms|map(attribute='name')|join('+') }}{% endset %}{% filter lower %}{{ all }}{% endfilter %}",
            "{% if n > 5 %}{{ n }}{% endif %}",
        ] {
            let style = Style::Text(", ");
            let unmetered =
                environment(style, &Locale::default()).unwrap().render_str(source, Serde(&values)).unwrap();
            assert_eq!(
                render(source, values.as_object().unwrap(), style, &Locale::default()).unwrap(),
                unmetered,
                "{source}"
            );
        }
    }

    #[test]
    fn the_fuel_lasts_for_the_longest_list_of_choices() {
        let room =
            |index| json!({ "value": index, "label": format!("Room {index}"), "synonyms": ["a", "b"] });
        let values = Map::from_iter([("rooms".to_owned(), (0..limits::CHOICES).map(room).collect())]);
        let source = "{% for room in rooms %}{{ loop.index }}. {{ room.label|upper }}{% if not loop.last %}; {% endif %}{% endfor %}";
        assert!(
            render(source, &values, Style::Text(", "), &Locale::default())
                .unwrap()
                .ends_with("; 5000. ROOM 4999")
        );
    }

    #[test]
    fn plain_templates_give_the_same_text_as_jinja() {
        let sources =
            ["{{a}}", "x {{ a }} y\n", "{{\ta\n}}{{ a }}", "{ {{ a }} }} %}", "é\r\n{{ a }}\n\n", "no tags"];
        let values = json!([null, true, 0, 2.0, -1.5, 1e21, "<b>&{{ a }}", ["x", 1, null, [2]], { "k": "v", "b": [1] }, []]);
        for source in sources {
            for value in values.as_array().unwrap() {
                let inputs = Map::from_iter([("a".to_owned(), value.clone())]);
                let plain = Template::parse(source, &inputs, true, &Locale::default()).unwrap();
                assert!(plain.is_plain());
                for style in [Style::Text("、"), Style::Quoted, Style::Encoded] {
                    assert_eq!(
                        plain.render(&inputs, style).unwrap(),
                        render(source, &inputs, style, &Locale::default()).unwrap()
                    );
                }
            }
        }
    }
}
