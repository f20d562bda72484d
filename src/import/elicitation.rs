//! MCP elicitation: a server's request as a flow, and the flow's output as the answer to it.

use chrono::NaiveDateTime;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::draft::{Draft, Proposal};
use super::fields::{Fields, Purpose};
use super::form::Asked;
use super::{ImportFormat, Part, Remark, document, items, phrase, rules, text_at};
use crate::json::{Map, Value};
use crate::language::Locale;
use crate::moment::Moment;
use crate::reading::{Command, Context, Phase, lone_command};
use crate::{Error, ErrorCode, Result, limits};

/// The one field of a request that asks for nothing but agreement.
const AGREED: &str = "agreed";

/// The answer to an elicitation request.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum ElicitationResult {
    /// The user gave the values and confirmed them.
    Accept {
        /// The values, under the request's own names.
        content: Map,
    },
    /// The user quit, or said no to a request that requires no value.
    Decline,
    /// The conversation ended, or was closed, without the user deciding.
    Cancel,
}

/// Every request in a document.
pub(super) fn parts(document: &Value) -> Vec<Part<'_>> {
    let part = |(name, params): (&str, _)| Part {
        name: name.to_owned(),
        format: ImportFormat::Elicitation,
        write: Box::new(move |draft| write(params, draft).map(drop)),
    };
    requests(document).into_iter().map(part).collect()
}

/// Answers `request` from the `output` of the flow that was imported from it; `null` if that never ended.
///
/// `part` picks among several requests, as in [`import_part`](super::import_part). `offset_minutes` gives
/// the user's offset from UTC at a wall-clock time, which a `date-time` needs.
pub fn elicitation_result(
    request: &str,
    part: Option<&str>,
    output: &Value,
    offset_minutes: impl Fn(NaiveDateTime) -> i32,
) -> Result<ElicitationResult> {
    let documents = document::parse(request)?;
    let (_, params) = (documents.iter().flat_map(requests))
        .find(|(name, _)| part.is_none_or(|part| part == *name))
        .ok_or_else(|| invalid("This holds no such MCP elicitation request.".into()))?;
    let asked = write(params, &mut Draft::new(""))?;

    // Values need STATUS 10, since MCP has the user review them. With none, there is nothing to review.
    let gave_nothing = asked.iter().all(|asked| value_of(asked, output).is_null());
    match (output["STATUS"].as_f64().map(|status| status as u16), asked.is_empty()) {
        (Some(100), _) => return Ok(ElicitationResult::Decline),
        (Some(0 | 10), true) if output[AGREED] != true => return Ok(ElicitationResult::Decline),
        (Some(0), false) if gave_nothing && says_no(&output["USER_RESPONSE"]) => {
            return Ok(ElicitationResult::Decline);
        }
        (Some(0), _) if gave_nothing => {}
        (Some(10), _) => {}
        _ => return Ok(ElicitationResult::Cancel),
    }
    let mut content = Map::new();
    for asked @ Asked { path, field, .. } in &asked {
        let value = value_of(asked, output);
        let moment = value.as_str().and_then(Moment::parse).and_then(Moment::whole);
        match moment.filter(|_| field["type"] == "datetime") {
            Some(moment) => insert(&mut content, path, rfc3339(moment, offset_minutes(moment)).into()),
            None if value.is_null() => {}
            None => insert(&mut content, path, value.clone()),
        }
    }
    check(&params["requestedSchema"], &content)?;
    Ok(ElicitationResult::Accept { content })
}

fn value_of<'a>(asked: &Asked, output: &'a Value) -> &'a Value {
    &output[asked.field["name"].as_str().unwrap_or_default()]
}

/// Whether a reply is a plain no, in any language.
fn says_no(reply: &Value) -> bool {
    let context = Context { phase: Phase::Confirming, ..Context::default() };
    Locale::codes().into_iter().filter_map(Locale::parse).any(|locale| {
        lone_command(reply.as_str().unwrap_or_default(), &locale, &context) == Some(Command::Deny)
    })
}

/// The `params` of each request: alone, in a JSON-RPC message, among a result's `inputRequests`, or in an error.
fn requests(document: &Value) -> Vec<(&str, &Value)> {
    fn params(request: &Value) -> Option<&Value> {
        let is_bare = request.get("requestedSchema").is_some()
            || (request["mode"] == "url" && request["url"].is_string());
        if request["method"] == "elicitation/create" {
            request.get("params")
        } else {
            is_bare.then_some(request)
        }
    }
    let listed =
        document.get("result").unwrap_or(document)["inputRequests"].as_object().into_iter().flatten();
    let unnamed = items(&document["error"]["data"]["elicitations"]).iter().chain([document]);
    (listed
        .map(|(name, request)| (name.as_str(), request))
        .chain(unnamed.map(|request| ("elicitation", request))))
    .filter_map(|(name, request)| Some((name, params(request)?)))
    .collect()
}

/// Writes the questioner, and returns the fields that stand for properties.
fn write(params: &Value, draft: &mut Draft) -> phrase::Result<Vec<Asked>> {
    const PLACE: &str = "requestedSchema";
    if params["mode"] == "url" {
        return Err(Remark::UrlElicitation.into());
    }
    let schema = params.get(PLACE).ok_or(Remark::NoRequestedSchema)?;
    let message = text_at(params, "message");
    let mut settings = message.map(question).unwrap_or_default();
    settings.push(("allowExit", true.into()));

    if schema["properties"].as_object().is_none_or(Map::is_empty) {
        let is_chinese = message.is_some_and(super::names::is_chinese);
        let label = if is_chinese { "是否同意" } else { "agreement" };
        let field = json!({ "name": AGREED, "label": label, "type": "boolean" });
        draft.questioner(PLACE, "details", vec![field], settings);
        return Ok(Vec::new());
    }
    settings.push(("confirm", true.into()));
    let mut fields = Fields::new(schema, draft, Purpose::Elicitation);
    fields.add_object(PLACE, schema);
    for Asked { path, field, .. } in &mut fields.form.asked {
        if field.as_object_mut().and_then(|field| field.shift_remove("default")).is_some() {
            fields.draft.note(&path.join("."), Remark::UnseenDefault);
        }
    }
    if fields.form.asked.is_empty() {
        return Err(Remark::NoPlainProperty.into());
    }
    Ok(fields.finish(PLACE, settings))
}

/// The message is another program's text, so any of it that could pass for Jinja goes in as an input.
fn question(message: &str) -> Proposal {
    if message.contains('{') || message.chars().count() > limits::QUESTION_CHARS {
        vec![("inputs", json!({ "message": { "value": message } })), ("question", "{{ message }}".into())]
    } else {
        vec![("question", message.into())]
    }
}

fn insert(content: &mut Map, path: &[String], value: Value) {
    match path {
        [] => {}
        [name] => drop(content.insert(name.clone(), value)),
        [name, rest @ ..] => {
            if let Value::Object(inner) = content.entry(name).or_insert_with(|| json!({})) {
                insert(inner, rest, value);
            }
        }
    }
}

fn rfc3339(moment: NaiveDateTime, offset_minutes: i32) -> String {
    let (sign, size) = (if offset_minutes < 0 { '-' } else { '+' }, offset_minutes.unsigned_abs());
    format!("{}{sign}{:02}:{:02}", Moment::from(moment).text().replace(' ', "T"), size / 60, size % 60)
}

/// Refuses content that breaks the rules of MCP's schemas that a flow cannot hold.
fn check(schema: &Value, content: &Map) -> Result<()> {
    let mut required = items(&schema["required"]).iter().filter_map(Value::as_str);
    if let Some(name) = required.find(|name| !content.contains_key(*name)) {
        return Err(invalid(format!("The request requires \"{name}\", and the output has no value for it.")));
    }
    for (name, chosen) in
        content.iter().filter_map(|(name, value)| Some((name, value.as_array()?.len() as u64)))
    {
        let limit = |keyword| rules::whole_size(&schema["properties"][name][keyword]);
        if let Some(least) = limit("minItems").filter(|least| chosen < *least) {
            return Err(invalid(format!("\"{name}\" takes at least {least} choices, and has {chosen}.")));
        }
        if let Some(most) = limit("maxItems").filter(|most| chosen > *most) {
            return Err(invalid(format!("\"{name}\" takes at most {most} choices, and has {chosen}.")));
        }
    }
    Ok(())
}

fn invalid(message: String) -> Error {
    Error::new(ErrorCode::InvalidInput, message)
}
