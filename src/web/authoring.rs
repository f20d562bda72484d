//! What people with their own backend, and the preview, need from the full build.

use wasm_bindgen::prelude::*;

use super::{
    conversation::load,
    convert::{Thrown, map_from_js, to_js, typed, wall_clock},
};
use crate::{Error, ErrorCode, Result, flow::Flow, task};

/// The warnings about a flow's text. It throws the first error.
#[wasm_bindgen(js_name = checkFlow)]
pub fn check_flow(text: &str) -> Result<JsValue, Thrown> {
    to_js(
        &Flow::check(&crate::flow::decode(text.as_bytes())?)
            .map_err(|problem| Thrown::new(&problem))?
            .warnings(),
    )
}

/// Checks values against a step's rules.
#[wasm_bindgen]
pub fn verify(
    flow: &JsValue,
    step: &str,
    values: &JsValue,
    inputs: &JsValue,
    now: &str,
) -> Result<JsValue, Thrown> {
    let (values, inputs) = (map_from_js(values, "values")?, map_from_js(inputs, "inputs")?);
    to_js(&crate::verify(&load(flow)?, step, &values, &inputs, wall_clock(now)?)?)
}

/// The prompt for a task.
#[wasm_bindgen(js_name = promptFor)]
pub fn prompt_for(flow: &JsValue, task: &JsValue) -> Result<JsValue, Thrown> {
    to_js(&task::prompt_for(&load(flow)?, &read_task(task)?)?)
}

/// The result of a task in a model's text, as JSON text: a model may write integers of any size.
#[wasm_bindgen(js_name = parseResult)]
pub fn parse_result(task: &JsValue, text: &str) -> Result<String, Thrown> {
    Ok(serde_json::to_string(&task::parse_output(&read_task(task)?, text)?).unwrap_or_default())
}

fn read_task(task: &JsValue) -> Result<task::Task> {
    typed(task, "the task").map_err(|error| Error { code: ErrorCode::InvalidTask, ..error })
}
