//! Any file is refused or loads, and a flow that loads can be run.
#![no_main]

use askback::flow::{self, Flow};
use askback_fuzz::{assert_restores, conversation, play};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(flow) = flow::decode(bytes).and_then(|text| Flow::from_json(&text)) else { return };
    flow.warnings();
    if let Some(published) = flow.describe(true).flow {
        Flow::from_value(published).expect("what a browser is sent loads too");
    }
    let mut conversation = conversation(&flow.into());
    play(&mut conversation, 6, "tomorrow 2", r#"{"values":{}}"#);
    assert_restores(&conversation);
});
