//! Any snapshot is refused or can be run, even one whose checksum was forged to fit.
#![no_main]

use askback::{
    Conversation,
    json::{self, Value},
};
use askback_fuzz::{FLOWS, conversation, play};

const WRITTEN: &str = r#"{"values":{"city":"Paris"},"question":"Where?"}"#;

// A real snapshot is too long to be found by chance, so the input is a list of edits to one.
libfuzzer_sys::fuzz_target!(|input: (u8, Vec<(Vec<u8>, &str)>)| {
    let (inputs, edits) = input;
    let mut original = conversation(&FLOWS[0]);
    play(&mut original, usize::from(inputs % 24), "perhaps Paris", WRITTEN);
    let mut snapshot = original.snapshot();
    for (path, text) in edits {
        *descend(&mut snapshot, &path) = serde_json::from_str(text).unwrap_or_else(|_| text.into());
    }
    let checksum = json::fingerprint(&snapshot["state"]);
    if let Some(stored) = snapshot.get_mut("checksum") {
        *stored = checksum.into();
    }
    if let Ok(mut restored) = Conversation::restore(FLOWS[0].clone(), &snapshot) {
        restored.inspect();
        play(&mut restored, 6, "2", WRITTEN);
    }
});

fn descend<'a>(value: &'a mut Value, path: &[u8]) -> &'a mut Value {
    let Some((step, rest)) = path.split_first().filter(|_| !json::is_empty(value)) else { return value };
    let step = usize::from(*step);
    match value {
        Value::Array(items) => {
            let index = step % items.len();
            descend(&mut items[index], rest)
        }
        Value::Object(entries) => {
            let index = step % entries.len();
            descend(entries.values_mut().nth(index).expect("an index within it"), rest)
        }
        value => value,
    }
}
