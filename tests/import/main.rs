//! The importers, through their public functions.
#![cfg(feature = "full")]

mod bad_input;
mod elicitation;
mod formats;
mod lists;
mod phrases;
mod rules;

use std::sync::Arc;

use askback::flow::Flow;
use askback::import::{Imported, import_flow};
use askback::moment::Moment;
use askback::{Conversation, Effect, Input, Setup, Turn};
use serde_json::{Value, json};

fn file(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/import/files/{name}", env!("CARGO_MANIFEST_DIR"))).expect(name)
}

/// Imports a schema with these properties, all required.
fn schema(properties: Value) -> Imported {
    let required: Vec<&String> = properties.as_object().expect("an object").keys().collect();
    import_flow(&json!({ "properties": properties, "required": required }).to_string()).expect("a flow")
}

fn fields(imported: &Imported) -> &Value {
    &imported.flow["steps"][0]["fields"]
}

fn places(imported: &Imported) -> Vec<&str> {
    imported.notes.iter().map(|note| note.place.as_str()).collect()
}

fn notes(imported: &Imported) -> String {
    imported.notes.iter().map(|note| format!("{}: {}\n", note.place, note.message)).collect()
}

/// The last turn of the flow that a file is imported as, after these replies.
fn converse(text: &str, replies: &[&str]) -> Turn {
    let flow = Flow::from_value(import_flow(text).expect("a flow").flow).expect("a valid flow");
    let mut conversation = Conversation::new(Arc::new(flow), Setup::default()).expect("a conversation");
    let now = Moment::parse("2026-03-08 09:00").and_then(Moment::whole).expect("a time");
    let inputs = replies.iter().map(|reply| Input::Reply { text: (*reply).into() });
    let effects = [Input::Start { message: None }]
        .into_iter()
        .chain(inputs)
        .map(|input| conversation.handle(input, now));
    match effects.collect::<Result<Vec<_>, _>>().expect("accepted replies").pop() {
        Some(Effect::Turn { turn }) => turn,
        other => panic!("{other:?} is no turn"),
    }
}
