//! Whatever a model writes, as a task's result, a tool call's arguments or an answer, is dealt with.
#![no_main]

use askback_fuzz::{FLOWS, assert_restores, conversation, play};

libfuzzer_sys::fuzz_target!(|written: &str| {
    let mut conversation = conversation(&FLOWS[0]);
    play(&mut conversation, 14, "perhaps Paris, 3 of us, tomorrow 14:30, kim@example.org", written);
    assert_restores(&conversation);
});
