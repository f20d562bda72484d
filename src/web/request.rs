//! A request of `ask`, held for JavaScript.

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::convert::{Thrown, from_js, minutes_ahead, to_js, typed, wall_clock};
use crate::{Error, ErrorCode, Result, StepAnswers, import::request::Request};

/// A request, with the flow that asks for it.
#[wasm_bindgen]
pub struct PreparedRequest(Request);

#[wasm_bindgen]
impl PreparedRequest {
    /// It refuses a schema that cannot be asked for.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &JsValue) -> Result<Self, Thrown> {
        let options = typed(options, "the request")
            .map_err(|error| Error { code: ErrorCode::InvalidSchema, ..error })?;
        Ok(Self(Request::new(&options)?))
    }

    /// The flow file.
    pub fn flow(&self) -> Result<JsValue, Thrown> {
        to_js(self.0.flow().source())
    }

    /// The values to start its conversation with.
    #[wasm_bindgen(js_name = knownValues)]
    pub fn known_values(&self) -> Result<JsValue, Thrown> {
        to_js(&self.0.known_values())
    }

    /// A conversation's `stepAnswers` in the schema's shape. `offset` gives a wall-clock time's minutes ahead of UTC.
    pub fn content(&self, answers: &JsValue, now: &str, offset: &Function) -> Result<JsValue, Thrown> {
        let answers: Vec<StepAnswers> = typed(answers, "the list of answers")?;
        to_js(&self.0.content(&answers, wall_clock(now)?, &minutes_ahead(offset)))
    }

    /// Throws unless the request's fields allow this content.
    pub fn verify(&self, content: &JsValue) -> Result<(), Thrown> {
        Ok(self.0.verify(&from_js(content)?)?)
    }
}
