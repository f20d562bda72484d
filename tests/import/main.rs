//! The importers, through `import_flow`.
#![cfg(feature = "full")]

mod bad_input;
mod elicitation;
mod formats;
mod rules;

use askback::import::{Imported, import_flow};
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
