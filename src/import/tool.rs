//! A tool's parameters, from its definition or from their JSON Schema alone.

use super::fields::{Fields, Purpose};
use super::{ImportFormat, Part, items, text_at};
use crate::json::Value;

/// Where the schema is: for OpenAI, MCP, Anthropic, and an OpenAI response format.
const SCHEMA_KEYS: [&str; 4] = ["parameters", "inputSchema", "input_schema", "schema"];
/// What may be around a definition: a request, an MCP `tools/list` answer, or OpenAI's own wrapper.
const WRAPPER_KEYS: [&str; 6] =
    ["result", "tools", "functions", "functionDeclarations", "function", "json_schema"];

/// Every tool definition in a document.
pub fn parts(document: &Value) -> Vec<Part<'_>> {
    let schema = SCHEMA_KEYS.iter().find_map(|key| document.get(key).filter(|schema| schema.is_object()));
    match (text_at(document, "name"), schema) {
        _ if super::jiuwen::is_workflow(document) => Vec::new(),
        (Some(name), Some(schema)) => vec![part(name, ImportFormat::Tool, document, schema)],
        _ => {
            let wrapped = WRAPPER_KEYS.iter().filter_map(|key| document.get(key));
            wrapped.chain(items(document)).flat_map(parts).collect()
        }
    }
}

/// The document itself, if it is the schema of an object.
pub fn bare_schema(document: &Value) -> Vec<Part<'_>> {
    let is_schema = ["properties", "allOf", "$ref"].iter().any(|key| document.get(key).is_some());
    let name = text_at(document, "title").unwrap_or("imported");
    is_schema.then(|| part(name, ImportFormat::JsonSchema, document, document)).into_iter().collect()
}

fn part<'a>(name: &'a str, format: ImportFormat, about: &'a Value, schema: &'a Value) -> Part<'a> {
    let write = move |draft: &mut super::Draft| {
        draft.describe(text_at(about, "title"), text_at(about, "description"));
        let mut fields = Fields::new(schema, draft, Purpose::Flow);
        fields.add_object(name, schema);
        fields.finish_for_tool(name);
        Ok(())
    };
    Part { name: name.to_owned(), format, write: Box::new(write) }
}
