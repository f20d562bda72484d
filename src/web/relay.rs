//! The relay: the one request that the browser makes for a turn.

use gloo_net::http::Request;
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

/// Posts JSON text, and gives `[status, text]`, or `undefined` if no answer came. `signal` carries both
/// the deadline and a disposal. `headers` holds names and values in turn.
#[wasm_bindgen]
pub async fn relay(url: String, headers: Vec<String>, body: String, signal: AbortSignal) -> Option<Array> {
    let mut request =
        Request::post(&url).abort_signal(Some(&signal)).header("content-type", "application/json");
    for [name, value] in headers.as_chunks().0 {
        request = request.header(name, value);
    }
    let response = request.body(body).ok()?.send().await.ok()?;
    let text = response.text().await.ok()?;
    Some(Array::of2(&response.status().into(), &text.into()))
}
