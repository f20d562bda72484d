//! The importers and the replay of transcripts, for the full build.

use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

use super::conversation::load;
use super::convert::{Thrown, from_js, invalid, minutes_ahead, to_js};
use crate::transcript::{self, Transcript};
use crate::{Result, flow, import};

/// The text of a file, given as text or as bytes.
fn file_text(file: &JsValue) -> Result<String> {
    let bytes =
        file.dyn_ref::<Uint8Array>().map(Uint8Array::to_vec).or_else(|| Some(file.as_string()?.into()));
    flow::decode(&bytes.ok_or_else(|| invalid("a file is a string, a Uint8Array or parsed JSON"))?)
}

/// What a file comes to, as JSON text: a file may hold integers of any size.
#[wasm_bindgen(js_name = importFlow)]
pub fn import_flow(file: &JsValue, part: Option<String>) -> Result<String, Thrown> {
    let imported = import::import_part(&file_text(file)?, part.as_deref())?;
    Ok(serde_json::to_string(&imported).unwrap_or_default())
}

/// The same with phrases for its notes, as `{ Ok }`; or the phrase of its refusal, as `{ Err }`.
#[wasm_bindgen(js_name = explainImport)]
pub fn explain_import(file: &JsValue, part: Option<String>) -> Result<String, Thrown> {
    let explained = match file_text(file) {
        Err(_) if file.is_instance_of::<Uint8Array>() => Err(import::Remark::NotUnicode.into()),
        text => import::explain_import(&text?, part.as_deref()),
    };
    Ok(serde_json::to_string(&explained).unwrap_or_default())
}

/// The answer to an MCP elicitation. `offset` takes a wall-clock time, and gives its minutes ahead of UTC.
#[wasm_bindgen(js_name = elicitationResult)]
pub fn elicitation_result(
    request: &JsValue,
    part: Option<String>,
    output: &JsValue,
    offset: &Function,
) -> Result<JsValue, Thrown> {
    let minutes = minutes_ahead(offset);
    to_js(&import::elicitation_result(&file_text(request)?, part.as_deref(), &from_js(output)?, minutes)?)
}

/// The first mismatch of a replay, or `null`.
#[wasm_bindgen(js_name = replayTranscript)]
pub fn replay_transcript(flow: &JsValue, file: &JsValue) -> Result<JsValue, Thrown> {
    to_js(&transcript::replay(load(flow)?.into(), &Transcript::from_json(&file_text(file)?)?)?)
}
