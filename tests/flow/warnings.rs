//! What loads, but is unlikely to be meant.

use askback::json::Value;
use serde_json::json;

use crate::common;

fn warnings(source: Value) -> Vec<String> {
    common::flow(source).unwrap().warnings().iter().map(ToString::to_string).collect()
}

fn of_case(name: &str, op: &str, value: Value) -> String {
    let fields = json!([
        { "name": "pet", "label": "pet", "type": "boolean" },
        { "name": "room", "label": "room", "enum": ["5", { "value": "s", "label": "Suite" }] },
        { "name": "extras", "label": "extras", "enum": "spa, gym", "multiple": true },
        { "name": "guests", "label": "guests", "type": "integer" },
        { "name": "at", "label": "time", "type": "time" },
    ]);
    let case = json!({ "when": { "ref": format!("q.{name}"), "op": op, "value": value } });
    let steps = json!([{ "id": "q", "type": "questioner", "fields": fields }, { "id": "b", "type": "branch", "cases": [case] }]);
    warnings(json!({ "steps": steps })).join("\n")
}

#[test]
fn a_case_that_can_never_match_is_named() {
    assert_eq!(
        of_case("pet", "==", "yes".into()),
        r#"steps[1].cases[0].when.value: "yes" can never match, since q.pet is of the type "boolean""#
    );
    let cases = [
        ("room", "==", json!(5), r#"type "string""#),
        ("room", "!=", json!("Suite"), r#"values of q.room: "5", "s""#),
        ("room", "in", json!(["s", "x"]), r#": "x" can never"#),
        ("extras", "==", json!("spa"), "a list of choices"),
        ("guests", ">", json!("4"), r#"type "integer""#),
        ("at", "==", json!(12), r#"type "time""#),
        ("STATUS", "==", json!("100"), r#"type "integer""#),
    ];
    for (name, op, value, cause) in cases {
        assert!(of_case(name, op, value).contains(cause), "{name} {op}");
    }
}

#[test]
fn a_case_that_can_match_is_left_alone() {
    let cases = [
        ("pet", "==", json!(true)),
        ("pet", "==", Value::Null),
        ("room", "in", json!(["5", "s"])),
        ("room", "empty", json!(false)),
        ("extras", "==", json!(["spa"])),
        ("guests", ">", json!(4.5)),
        ("guests", "==", json!(4.0)),
        ("at", "<", json!("12:00")),
        ("at", "==", json!("9:30")),
        ("STATUS", "==", json!(100)),
    ];
    for (name, op, value) in cases {
        assert_eq!(of_case(name, op, value), "", "{name} {op}");
    }
}

#[test]
fn a_step_after_every_end_is_named() {
    let end = |id: &str| json!({ "id": id, "type": "end" });
    let branch = |otherwise: Value| {
        let case = json!({ "when": { "ref": "sys.query", "op": "empty" }, "steps": [end("a")] });
        json!({ "steps": [{ "id": "b", "type": "branch", "cases": [case], "otherwise": otherwise }, end("z")] })
    };
    assert!(warnings(branch(json!([]))).is_empty());
    assert_eq!(
        warnings(branch(json!([end("c"), end("d")]))),
        ["steps[0].otherwise[1]", "steps[1]"]
            .map(|path| format!("{path}: never runs, since the flow has ended by then"))
    );
}

#[cfg(feature = "full")]
#[test]
fn an_argument_that_cannot_reach_a_tools_address_is_named() {
    let tools = json!([{ "name": "t", "url": "https://${HOST}/{id}?q={q}" }]);
    assert_eq!(
        warnings(json!({ "tools": tools, "steps": [{ "id": "a", "type": "tool", "tool": "t" }] })),
        [
            "tools[0].url: {q} is sent as it is written, since only the path takes arguments",
            "steps[0].inputs: lacks \"id\", which the tool's address takes",
        ]
    );
}

#[cfg(feature = "full")]
#[test]
fn free_text_in_a_confirmation_is_named() {
    let fields = json!([
        { "name": "email", "label": "e-mail", "format": "email" },
        { "name": "name", "label": "name", "format": "name" },
        { "name": "note", "label": "note" },
    ]);
    let confirmation =
        json!({ "to": { "ref": "q.email" }, "subject": "{{ q.name }}", "text": "{{ q.note }}" });
    let results = json!({ "email": { "to": "desk@example.org", "confirmation": confirmation } });
    assert_eq!(
        warnings(
            json!({ "results": results, "steps": [{ "id": "q", "type": "questioner", "fields": fields }] })
        ),
        [
            r#"results.email.confirmation.text: q.note is a visitor's own text, so the confirmation shows "…" in its place"#
        ]
    );
}

#[test]
fn a_language_with_no_texts_lists_the_messages_that_are_still_in_english() {
    let steps = json!([{ "id": "q", "type": "questioner", "fields": [{ "name": "n", "label": "liczba" }] }]);
    let of = |locale, messages| warnings(json!({ "locale": locale, "messages": messages, "steps": steps }));
    let [warning] = &of("pl", json!({ "askFields": "Proszę podać: {labels}." }))[..] else { panic!() };
    assert!(warning.starts_with("messages: there are no built-in texts for pl"), "{warning}");
    assert!(warning.contains("askChoice") && !warning.contains("askFields"), "{warning}");
    assert_eq!(of("de", json!({})), Vec::<String>::new());
}
