use askback::flow::Flow;
use askback::import::import_flow;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Map, Value, json};

use crate::{fields, file, notes, schema};

const FILES: [&str; 8] = [
    "studio.json",
    "order.schema.json",
    "signup.schema.json",
    "openai-tool.json",
    "mcp-tools.json",
    "library.openapi.yaml",
    "elicitation.json",
    "repairs.jsonl",
];

#[test]
fn each_refusal_names_its_cause() {
    for (text, cause) in [
        (" \n", "empty"),
        ("{\n\"properties\": {", "cut short: it ends on line 2"),
        ("// A note\n{\"properties\" {}}", "expected `:` at line 2"),
        ("<!doctype html>", "HTML"),
        ("PK\u{3}\u{4}\0", "archive"),
        ("Dear reader,", "not a flow"),
        ("a: [1\nb: 2", "YAML"),
        ("{\"name\": \"my-package\"}", "not a flow"),
        ("{\"id\": \"x\", \"steps\": [{\"id\": \"a\", \"type\": \"sing\"}]}", "steps[0].type"),
        ("{\"openapi\": \"3.1.0\", \"paths\": {}}", "no operation"),
        ("{\"dsl\": {\"nodes\": [{\"type\": \"LLM\"}]}}", "no Questioner"),
        ("{\"name\": \"w\", \"schema\": {\"nodes\": [{\"type\": \"3\"}]}}", "no Questioner"),
        ("{\"properties\": {\"rows\": {\"type\": \"array\"}}}", "rows: Left out"),
        ("{\"$ref\": \"other.json\"}", "another file"),
        (&"[".repeat(100_000), "recursion limit"),
        (&"- ".repeat(100_000), "too deep"),
    ] {
        let error = import_flow(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_file_gives_the_same_flow_however_it_was_saved_or_copied() {
    for text in FILES.map(file) {
        let expected = import_flow(&text).unwrap().flow;
        for saved in [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), format!("```json\n{text}```\n")]
        {
            let text = askback::flow::decode(saved.as_bytes()).unwrap();
            assert_eq!(import_flow(&text).unwrap().flow, expected);
        }
    }
}

#[test]
fn comments_and_trailing_commas_are_passed_over_but_not_inside_texts() {
    let text = "// From the manual\n{ \"properties\": { /* où */ \"a\": { \"title\": \"b // c, }\", \"required\": true, }, } }";
    assert_eq!(*fields(&import_flow(text).unwrap()), json!([{ "name": "a", "label": "b // c, }" }]));
}

#[test]
fn cycles_of_references_end() {
    let imported = schema(json!({
        "name": {},
        "parent": { "$ref": "#" },
        "ping": { "$ref": "#/properties/pong" },
        "pong": { "allOf": [{ "$ref": "#/properties/ping" }, { "$ref": "#/properties/ping" }] },
    }));
    assert_eq!(*fields(&imported), json!([{ "name": "name", "label": "name" }]));
    assert!(notes(&imported).contains("parent: Left out, though it is required: it contains itself."));
    assert!(notes(&imported).contains("ping: Left out, though it is required: its references form a loop."));
}

#[test]
fn a_small_schema_that_stands_for_millions_of_properties_is_cut_off() {
    let level = |next: Value| json!({ "properties": (0..90).map(|n| (format!("p{n}"), next.clone())).collect::<Map<_, _>>() });
    let to = |name: &str| json!({ "$ref": format!("#/$defs/{name}") });
    let text = json!({ "$ref": "#/$defs/a", "$defs": { "a": level(to("b")), "b": level(to("c")), "c": level(to("d")), "d": level(json!({})) } });
    let imported = import_flow(&text.to_string()).unwrap();
    assert_eq!((fields(&imported).as_array().unwrap().len(), imported.notes.len()), (100, 201));
}

#[test]
fn fields_that_together_outgrow_a_flow_are_refused() {
    // Short as numbers, but long as text.
    let choices = json!({ "enum": (0..5000_u64).map(|n| 1_000_000_000_000_000 + n).collect::<Vec<_>>() });
    let properties: Map<_, _> = (0..13).map(|n| (format!("p{n}"), choices.clone())).collect();
    let error = import_flow(&json!({ "properties": properties }).to_string()).unwrap_err();
    assert!(error.message.contains("at most 1 MiB"), "{error}");
}

#[test]
fn yaml_aliases_cannot_fill_the_memory() {
    let layers = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1));
    let error = import_flow(&format!("a0: &a0 ha\n{}", layers.collect::<String>())).unwrap_err();
    assert!(error.message.contains("aliases expand"), "{error}");
}

/// Replaces the `nth` value of a document, counting depth first.
fn replace(value: &mut Value, nth: &mut usize, by: &Value) {
    if *nth == 0 {
        *value = by.clone();
    }
    *nth = nth.wrapping_sub(1);
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| replace(item, nth, by)),
        Value::Object(entries) => entries.values_mut().for_each(|item| replace(item, nth, by)),
        _ => {}
    }
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn whatever_a_value_is_replaced_by_the_result_is_an_error_or_a_valid_flow(
        name in prop::sample::select(FILES.to_vec()),
        mut nth in 0..160_usize,
        by in prop::sample::select(vec![json!(null), json!(""), json!("{{ ( é"), json!(-1e300), json!([[]]), json!({ "$ref": "#" }), json!(true)]),
    ) {
        let text = file(name);
        let last = serde_json::Deserializer::from_str(&text).into_iter::<Value>().flatten().last();
        let mut document = last.unwrap_or_else(|| json!({ "parameters": [{ "name": "a", "in": "query", "schema": { "enum": [1] } }] }));
        replace(&mut document, &mut nth, &by);
        if let Ok(imported) = import_flow(&document.to_string()) {
            prop_assert!(Flow::from_value(imported.flow).is_ok());
        }
    }
}
