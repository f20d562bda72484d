use askback::import::{explain_import, import_flow};
use serde_json::{json, to_value};

use crate::file;

#[test]
fn a_note_keeps_its_kind_and_that_of_its_reason() {
    let properties =
        json!({ "city": { "type": "string" }, "photo": { "type": "string", "format": "binary" } });
    let text = json!({ "properties": properties, "required": ["city", "photo"] }).to_string();
    assert_eq!(
        to_value(explain_import(&text, None).unwrap().phrases).unwrap(),
        json!([{
            "remark": "required_left_out",
            "args": [{ "remark": "file", "args": [], "message": "it is a file" }],
            "message": "Left out, though it is required: it is a file.",
        }])
    );
}

#[test]
fn each_note_has_the_phrase_that_says_it() {
    for name in ["signup.schema.json", "mcp-tools.json", "library.openapi.yaml", "repairs.jsonl"] {
        let phrases = explain_import(&file(name), None).unwrap().phrases;
        let said: Vec<String> = phrases.iter().map(|phrase| phrase.message()).collect();
        let notes = import_flow(&file(name)).unwrap().notes;
        assert!(!said.is_empty(), "{name}");
        assert_eq!(said, notes.into_iter().map(|note| note.message).collect::<Vec<_>>(), "{name}");
    }
}

#[test]
fn a_refusal_has_its_kind_and_arguments() {
    let refusal = to_value(explain_import("{\n\"properties\": {", None).unwrap_err()).unwrap();
    assert_eq!((&refusal["remark"], &refusal["args"]), (&json!("json_cut_short"), &json!(["2"])));
}
