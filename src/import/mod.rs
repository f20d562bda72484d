//! Turns other products' descriptions of what to ask into a flow.
//!
//! An importer only proposes keys. The flow loader decides which of them stand, so that no rule of the
//! flow file is written twice, and whatever it refuses becomes a [`Note`].

mod conditions;
mod document;
mod draft;
mod elicitation;
mod fields;
mod form;
mod jiuwen;
mod names;
mod openapi;
mod pattern;
mod rules;
mod schema;
mod tool;
mod yaml;

use schemars::JsonSchema;
use serde::Serialize;

pub use elicitation::{ElicitationResult, elicitation_result};

use crate::json::Value;
use crate::{Error, ErrorCode, Result};
use draft::Draft;

/// How many parts are tried for one that has something to ask, when none is named.
const TRIED_PARTS: usize = 50;

/// A valid flow, and what it lacks of the file that it was made from.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Imported {
    /// The flow file.
    pub flow: Value,
    /// What the file was taken for.
    pub format: ImportFormat,
    /// What could not be carried over, or was changed on the way.
    pub notes: Vec<Note>,
    /// The name of the tool, operation, request or workflow that was imported.
    pub part: String,
    /// The names of all that the file holds.
    pub parts: Vec<String>,
}

/// The formats that can be imported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ImportFormat {
    /// A flow, which is checked and left as it is.
    Flow,
    /// A JSON Schema of an object.
    JsonSchema,
    /// An OpenAI, Anthropic or MCP tool definition.
    Tool,
    /// An OpenAPI or Swagger operation.
    Openapi,
    /// An MCP elicitation request.
    Elicitation,
    /// A Huawei AgentArts or openJiuwen export.
    Jiuwen,
}

/// Something that was left out or changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Note {
    /// The parameter or node, by its name in the imported file.
    pub place: String,
    /// What happened to it, and why.
    pub message: String,
}

/// One thing in a file that can become a flow.
struct Part<'a> {
    name: String,
    format: ImportFormat,
    write: Box<Write<'a>>,
}

type Write<'a> = dyn Fn(&mut Draft) -> Result<()> + 'a;

/// Imports JSON, JSON Lines or YAML. Of a file with several parts, it takes the first that it can, and says so.
pub fn import_flow(text: &str) -> Result<Imported> {
    import_part(text, None)
}

/// Imports the part of a file that has this name, as listed in [`Imported::parts`], or else as [`import_flow`] does.
pub fn import_part(text: &str, wanted: Option<&str>) -> Result<Imported> {
    let documents = document::parse(text)?;
    if let [flow] = documents.as_slice()
        && flow.get("steps").is_some()
    {
        let part = draft::check(flow)?.id.clone();
        let parts = vec![part.clone()];
        return Ok(Imported { flow: flow.clone(), format: ImportFormat::Flow, notes: vec![], part, parts });
    }

    let found: Vec<Part> = documents.iter().flat_map(parts_of).collect();
    let mut taken = names::Taken::default();
    let parts: Vec<String> = found.iter().map(|part| taken.claim(&part.name)).collect();
    let import = |index: usize| {
        let mut draft = Draft::new(&parts[index]);
        (found[index].write)(&mut draft)?;
        let (flow, notes) = draft.finish()?;
        Ok(Imported {
            flow,
            format: found[index].format,
            notes,
            part: parts[index].clone(),
            parts: parts.clone(),
        })
    };
    match wanted {
        _ if found.is_empty() => Err(unknown_format(&documents)),
        Some(name) => import(parts.iter().position(|part| part == name).ok_or_else(|| {
            let message = format!("The file has no part \"{name}\". It has: {}.", names::some(&parts));
            Error::new(ErrorCode::InvalidInput, message)
        })?),
        // An API's first operation may be an upload, say, which is no reason to refuse the whole file.
        None => import(0)
            .or_else(|error| {
                (1..found.len().min(TRIED_PARTS)).find_map(|index| import(index).ok()).ok_or(error)
            })
            .map(Imported::noting_other_parts),
    }
}

impl Imported {
    fn noting_other_parts(mut self) -> Self {
        let others: Vec<String> = self.parts.iter().filter(|part| **part != self.part).cloned().collect();
        if !others.is_empty() {
            let message =
                format!("Only this part was imported. The file also has: {}.", names::some(&others));
            self.notes.insert(0, Note { place: self.part.clone(), message });
        }
        self
    }
}

/// The parts of a document, in the first format that finds any. The most distinctive formats come first.
fn parts_of(document: &Value) -> Vec<Part<'_>> {
    [elicitation::parts, openapi::parts, tool::parts, tool::bare_schema, jiuwen::parts]
        .iter()
        .map(|parts| parts(document))
        .find(|parts| !parts.is_empty())
        .unwrap_or_default()
}

fn unknown_format(documents: &[Value]) -> Error {
    let has = |key: &str| documents.iter().any(|document| document.get(key).is_some());
    refusal(if has("openapi") || has("swagger") {
        "This OpenAPI file has no operation with parameters or a request body."
    } else if has("dsl") || documents.iter().any(jiuwen::is_workflow) {
        "This workflow has no Questioner node."
    } else if has("exchanges") {
        "This is a saved transcript, not a flow. Replay it with `askback test`."
    } else {
        "This is not a flow, which has \"steps\", nor a JSON Schema with \"properties\", a tool definition, \
         an OpenAPI operation, an MCP elicitation request or an AgentArts / openJiuwen export."
    })
}

fn refusal(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidFlow, message)
}

/// The text under `key`, unless it is blank.
fn text_at<'a>(value: &'a Value, key: &str) -> Option<&'a str> {
    value.get(key)?.as_str().map(str::trim).filter(|text| !text.is_empty())
}

/// The items of a list. Anything else has none.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
