//! The only Rust that touches JavaScript. Calls are synchronous, and take and give plain objects.

#[cfg(feature = "full")]
mod authoring;
mod conversation;
mod convert;
#[cfg(feature = "full")]
mod importing;
mod relay;
#[cfg(feature = "ask")]
mod request;
mod rollback;

use wasm_bindgen::prelude::*;

use self::convert::{Thrown, from_js, to_js};
use crate::{Error, ErrorCode, flow::Choice, language::Locale, reading};

/// Gives the lean build a language's `messages.txt` and `words.txt`, which it needs before any other call
/// in that language.
#[wasm_bindgen(js_name = supplyLanguage)]
pub fn supply_language(code: &str, messages: String, words: String) {
    if let Some(locale) = Locale::parse(code) {
        locale.language().texts.supply(messages, words);
    }
}

/// The value of the one choice that a reply picks for certain, or `null`.
#[wasm_bindgen(js_name = matchChoice)]
pub fn match_choice(reply: &str, choices: &JsValue, locale: &str) -> Result<JsValue, Thrown> {
    let invalid = |error| Error { code: ErrorCode::InvalidInput, ..error };
    let locale =
        Locale::parse(locale).ok_or_else(|| Error::new(ErrorCode::InvalidInput, Locale::EXPECTED))?;
    let choices = Choice::list(&from_js(choices)?, None, "choices").map_err(invalid)?;
    crate::limits::check_reply(reply)?;
    to_js(&reading::match_choice(reply, &choices, &locale).and_then(|index| Some(&choices.get(index)?.value)))
}

/// The `turn` and the two `messages` with which the server that sent `turn` would refuse this reply, or `null`.
#[wasm_bindgen]
pub fn screen(turn: &JsValue, reply: &str) -> Result<JsValue, Thrown> {
    to_js(&crate::screen(&from_js(turn)?, reply)?)
}

/// Makes a panic throw an error that says what went wrong and where, in place of a bare trap.
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let error = serde_json::json!({ "code": "crashed", "message": panic.to_string() });
        wasm_bindgen::throw_val(Thrown::new(&error).into());
    }));
}

/// Smaller and faster in wasm than the default allocator.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
