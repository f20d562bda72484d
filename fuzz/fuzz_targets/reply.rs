//! Any reply is read, in every language: as the opening message, as an answer, and at confirmation.
#![no_main]

use askback::{Conversation, Input, Setup, reading};
use askback_fuzz::{FLOWS, NOW, conversation, play};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|reply: &str| {
    let Some(flow) = FLOWS.get(reply.len() % FLOWS.len()) else { return };
    reading::spell_out(reply, &flow.locale);
    conversation(flow).handle(Input::Start { message: Some(reply.to_owned()) }, NOW).ok();
    // Each known value moves the focus on, and the last leads to the summary.
    let known = [("city", json!("Paris")), ("people", json!(2)), ("at", json!("2026-03-09 10:00"))];
    for count in 0..=known.len() {
        let values =
            known.iter().take(count).map(|(name, value)| ((*name).to_owned(), value.clone())).collect();
        let mut conversation =
            Conversation::new(flow.clone(), Setup { values, ..Setup::default() }).expect("no inputs");
        play(&mut conversation, 2, reply, "");
    }
});
