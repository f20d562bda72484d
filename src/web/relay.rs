//! The relay: the one request that the browser makes for a turn.

use gloo_net::http::Request;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

#[wasm_bindgen]
extern "C" {
    fn fetch(request: &web_sys::Request) -> Promise;
}

/// Posts JSON text, and gives the promise of the response; or nothing, if `url` is no address. `signal`
/// carries both the deadline and a disposal.
///
/// The caller awaits the promise: awaiting it here would add an executor to the download.
#[wasm_bindgen]
pub fn relay(
    url: &str,
    header: &str,
    value: &str,
    accept: &str,
    body: &str,
    signal: &AbortSignal,
) -> Option<Promise> {
    let mut request = Request::post(url)
        .abort_signal(Some(signal))
        .header("content-type", "application/json")
        .header("accept", accept);
    if !header.is_empty() {
        request = request.header(header, value);
    }
    Some(fetch(&request.body(body).ok()?.into()))
}
