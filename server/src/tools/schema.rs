//! Checks an agent's tool arguments and structured answers against the flow's JSON Schemas, formats included.

use askback::agent::check_required_keys;
use askback::flow::{Flow, StepKind};
use jsonschema::{Draft, Validator};
use serde_json::{Value, json};

/// The most of an error that the model is told. An error quotes the value, which may be long.
const ERROR_CHARS: usize = 400;

/// The first way in which `value` breaks `schema`.
pub fn check(schema: &Value, value: &Value) -> Result<(), String> {
    let Ok(validator) = compile(schema) else { return check_required_keys(schema, value) };
    validator.validate(value).map_err(|error| {
        let place = error.instance_path().to_string();
        let cause = if place.is_empty() { error.to_string() } else { format!("at {place}, {error}") };
        cause.chars().take(ERROR_CHARS).collect()
    })
}

/// Warns of the schemas that are invalid. Their flow is still served, since a model may make sense of them.
pub fn review(flow: &Flow) -> Vec<String> {
    let parameters = flow.tools.iter().map(|tool| (&tool.name, &tool.parameters));
    let answers = flow.steps().into_iter().filter_map(|step| match &step.kind {
        StepKind::Agent(agent) => Some((&step.id, agent.output_schema.as_ref()?)),
        _ => None,
    });
    let warning = |(name, schema): (&String, &Value)| {
        let cause = compile(schema).err()?;
        let warning = format!("only the required keys of the schema of {name:?} are checked: {cause}");
        tracing::warn!(flow = flow.id, "{warning}");
        Some(warning)
    };
    parameters.chain(answers).filter_map(warning).collect()
}

/// Tool schemas seldom name their draft, so one that the latest draft refuses is read as an older one.
fn compile(schema: &Value) -> Result<Validator, String> {
    let schema = with_null_types(schema);
    let options = || jsonschema::options().should_validate_formats(true);
    options().build(&schema).or_else(|error| {
        let mut older = [Draft::Draft7, Draft::Draft4].into_iter();
        older.find_map(|draft| options().with_draft(draft).build(&schema).ok()).ok_or(error.to_string())
    })
}

/// A schema with OpenAPI's `"nullable": true` written as JSON Schema has it.
fn with_null_types(schema: &Value) -> Value {
    match schema {
        Value::Array(items) => items.iter().map(with_null_types).collect(),
        Value::Object(members) => {
            let mut members: Value =
                members.iter().map(|(key, inner)| (key.clone(), with_null_types(inner))).collect();
            if schema["nullable"] == true {
                if let Some(name) = schema["type"].as_str().filter(|name| *name != "null") {
                    members["type"] = json!([name, "null"]);
                }
                if let Some(Value::Array(allowed)) =
                    members.get_mut("enum").filter(|_| !has_null(&schema["enum"]))
                {
                    allowed.push(Value::Null);
                }
            }
            members
        }
        other => other.clone(),
    }
}

fn has_null(list: &Value) -> bool {
    askback::json::items(list).contains(&Value::Null)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::check;

    #[test]
    fn each_keyword_takes_what_it_allows_and_refuses_the_rest() {
        let one_of = json!({ "oneOf": [{ "type": "integer" }, { "minimum": 5 }] });
        for (schema, valid, invalid) in [
            (json!({ "format": "date" }), json!("2031-05-06"), json!("next Friday")),
            (json!({ "format": "email" }), json!("jo@example.org"), json!("jo")),
            (one_of, json!(2), json!(7)),
            (json!({ "not": { "const": 0 } }), json!(1), json!(0)),
            (json!({ "pattern": "^(?!_)\\p{L}+$" }), json!("Zoé"), json!("_Zoé")),
            (json!({ "type": "string", "enum": ["a"], "nullable": true }), json!(null), json!(1)),
            (
                json!({ "items": [{ "type": "string" }], "additionalItems": false }),
                json!(["a"]),
                json!(["a", "b"]),
            ),
            (json!({ "minimum": 0, "exclusiveMinimum": true }), json!(0.5), json!(0)),
            (
                json!({ "$defs": { "n": { "maximum": 1 } }, "items": { "$ref": "#/$defs/n" } }),
                json!([1]),
                json!([2]),
            ),
            (json!({ "type": "thing", "required": ["a"] }), json!({ "a": 1 }), json!({})),
        ] {
            assert_eq!(check(&schema, &valid), Ok(()), "{schema}");
            assert!(check(&schema, &invalid).is_err(), "{schema} took {invalid}");
        }
    }

    #[test]
    fn an_error_names_its_place() {
        let schema = json!({ "properties": { "day": { "format": "date" } } });
        assert!(check(&schema, &json!({ "day": "soon" })).is_err_and(|cause| cause.starts_with("at /day, ")));
    }

    #[test]
    fn a_reference_to_itself_ends() {
        let schema = json!({ "type": "string", "anyOf": [{ "$ref": "#" }, { "$ref": "#" }] });
        assert!(check(&schema, &json!(1)).is_err());
    }
}
