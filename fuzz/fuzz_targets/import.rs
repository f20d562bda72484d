//! Any text is refused or imported, and what is imported is a valid flow.
#![no_main]

use askback::{flow::Flow, import::import_flow, transcript::Transcript};

libfuzzer_sys::fuzz_target!(|text: &str| {
    Transcript::from_json(text).ok();
    if let Ok(imported) = import_flow(text) {
        Flow::from_value(imported.flow).expect("a valid flow");
    }
});
