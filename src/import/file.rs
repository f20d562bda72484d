//! Importing a file: finding its format and its parts, and making a flow of one part.

use schemars::JsonSchema;
use serde::Serialize;

use super::draft::{self, Draft, Notes};
use super::{Phrase, Remark, document, elicitation, jiuwen, names, openapi, phrase, tool};
use crate::Result;
use crate::json::Value;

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

/// An import, with its notes in a form that an editor can word in its own language.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Explained {
    /// The import.
    pub imported: Imported,
    /// What each of its notes says.
    pub phrases: Vec<Phrase>,
}

/// One thing in a file that can become a flow.
pub(super) struct Part<'a> {
    pub name: String,
    pub format: ImportFormat,
    pub write: Box<Write<'a>>,
}

type Write<'a> = dyn Fn(&mut Draft) -> phrase::Result<()> + 'a;

/// Imports JSON, JSON Lines or YAML. Of a file with several parts, it takes the first that it can, and says so.
pub fn import_flow(text: &str) -> Result<Imported> {
    import_part(text, None)
}

/// Imports the part of a file that has this name, as listed in [`Imported::parts`], or else as [`import_flow`] does.
pub fn import_part(text: &str, wanted: Option<&str>) -> Result<Imported> {
    Ok(explain_import(text, wanted)?.imported)
}

/// Like [`import_part`], with each note and any refusal as a [`Phrase`].
pub fn explain_import(text: &str, wanted: Option<&str>) -> Result<Explained, Phrase> {
    let documents = document::parse(text)?;
    if let [flow] = documents.as_slice()
        && flow.get("steps").is_some()
    {
        let part = draft::check(flow)?.id.clone();
        return Ok(explained(flow.clone(), ImportFormat::Flow, Notes::new(), 0, vec![part]));
    }

    let found: Vec<Part> = documents.iter().flat_map(parts_of).collect();
    let mut taken = names::Taken::default();
    let parts: Vec<String> = found.iter().map(|part| taken.claim(&part.name)).collect();
    let import = |index: usize| -> phrase::Result<_> {
        let mut draft = Draft::new(&parts[index]);
        (found[index].write)(&mut draft)?;
        Ok((index, draft.finish()?))
    };
    let (index, (flow, mut notes)) = match wanted {
        _ if found.is_empty() => return Err(unknown_format(&documents).into()),
        Some(name) => {
            let index = parts.iter().position(|part| part == name);
            import(index.ok_or_else(|| Remark::NoSuchPart.with([name.into(), names::some(&parts)]))?)?
        }
        // An API's first operation may be an upload, say, which is no reason to refuse the whole file.
        None => import(0).or_else(|refusal| {
            (1..found.len().min(TRIED_PARTS)).find_map(|index| import(index).ok()).ok_or(refusal)
        })?,
    };
    if wanted.is_none() && parts.len() > 1 {
        let others = [&parts[..index], &parts[index + 1..]].concat();
        notes.insert(0, (parts[index].clone(), Remark::OtherParts.with([names::some(&others)])));
    }
    Ok(explained(flow, found[index].format, notes, index, parts))
}

/// `index` is that of the imported part among `parts`.
fn explained(flow: Value, format: ImportFormat, notes: Notes, index: usize, parts: Vec<String>) -> Explained {
    let note = |(place, phrase): (String, Phrase)| (Note { place, message: phrase.message() }, phrase);
    let (notes, phrases) = notes.into_iter().map(note).unzip();
    Explained { imported: Imported { flow, format, notes, part: parts[index].clone(), parts }, phrases }
}

/// The parts of a document, in the first format that finds any. The most distinctive formats come first.
fn parts_of(document: &Value) -> Vec<Part<'_>> {
    [elicitation::parts, openapi::parts, tool::parts, tool::bare_schema, jiuwen::parts]
        .iter()
        .map(|parts| parts(document))
        .find(|parts| !parts.is_empty())
        .unwrap_or_default()
}

fn unknown_format(documents: &[Value]) -> Remark {
    let has = |key: &str| documents.iter().any(|document| document.get(key).is_some());
    if has("openapi") || has("swagger") {
        Remark::NoOperation
    } else if has("dsl") || documents.iter().any(jiuwen::is_workflow) {
        Remark::NoQuestioner
    } else if has("exchanges") {
        Remark::Transcript
    } else {
        Remark::UnknownFormat
    }
}
