//! The only Rust that touches JavaScript. Calls are synchronous, and take and give plain objects.

#[cfg(feature = "full")]
mod authoring;
mod convert;
#[cfg(feature = "full")]
mod importing;
mod packing;
mod relay;
mod session;

use wasm_bindgen::prelude::*;

use self::convert::{Thrown, from_js, to_js, wall_clock};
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
    let locale = Locale::parse(locale).ok_or_else(|| {
        Error::new(ErrorCode::InvalidInput, crate::flow::unknown("locale", locale, &Locale::codes()))
    })?;
    let choices = Choice::list(&from_js(choices)?, None, "choices").map_err(invalid)?;
    crate::limits::check_reply(reply)?;
    to_js(&reading::match_choice(reply, &choices, &locale).and_then(|index| Some(&choices.get(index)?.value)))
}

/// Whether the server that sent `turn` would refuse this reply as unlisted.
#[wasm_bindgen]
pub fn refuses(turn: &JsValue, reply: &str, now: &str) -> Result<bool, Thrown> {
    Ok(crate::refuses(&from_js(turn)?, reply, wall_clock(now)?)?)
}

/// Smaller and faster in wasm than the default allocator.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
