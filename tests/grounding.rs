//! Which of a model's values and intents are believed, one case a line.
#![cfg(feature = "full")]

mod common;

use askback::{
    json::Value,
    moment::Moment,
    task::{self, Task, TaskKind, TaskOutput},
};
use serde_json::json;

/// The grounded result of an `extract` task for a step that has these keys and asks for the field `v`.
fn ground(mut step: Value, held: Value, reply: &str, result: &Value) -> Value {
    step["fields"][0]["name"] = "v".into();
    let flow = common::flow(step).expect("a valid flow");
    let task = Task {
        step: "q".into(),
        flow_version: flow.version().into(),
        now: Some(Moment::from(common::time(common::NOW)).text()),
        reply: Some(reply.into()),
        asked: vec!["v".into()],
        values: held.as_object().cloned().unwrap_or_default(),
        ..Task::default()
    };
    json!(task::vet_output(&flow, &task, TaskOutput::read(TaskKind::Extract, result).expect("a result")))
}

/// Checks cases of a reply, the model's value, its quote, and why it is dropped if it is.
fn check(step: &Value, held: &Value, cases: &Value) {
    for case in askback::json::items(cases) {
        let result = json!({ "values": { "v": case[1] }, "quotes": { "v": case[2] } });
        let grounded = ground(step.clone(), held.clone(), case[0].as_str().unwrap_or_default(), &result);
        assert_eq!(grounded["dropped"][0]["reason"], case[3], "{case}");
        assert_eq!(grounded["values"].get("v").is_some(), case[3].is_null(), "{case}");
    }
}

fn check_field(field: Value, cases: Value) {
    check(&json!({ "fields": [field] }), &Value::Null, &cases);
}

#[test]
fn free_text_is_the_users_words() {
    let cases = json!([
        ["we ended up in Great Snoring", "Great Snoring", null],
        ["none, thankfully", "none", "none"],
        ["I would prefer not to", "Shelbyville", "I would prefer", "not_said"],
        ["the town is unknown to most", "Unknown", "unknown", "placeholder"],
        ["这个不方便说", "未提供", "不方便说", "placeholder"],
    ]);
    check_field(json!({ "label": "town" }), cases);
}

#[test]
fn a_step_may_ask_for_a_rewording() {
    let cases = json!([
        ["my screen went black", "Display fault", "screen went black"],
        ["my screen went black", "N/A", "screen", "placeholder"]
    ]);
    let fields = json!([{ "label": "subject" }]);
    check(&json!({ "fields": fields, "constraints": "Sum it up." }), &Value::Null, &cases);
    let examples = json!([{ "query": "it will not start", "values": { "v": "Boot fault" } }]);
    check(&json!({ "fields": fields, "examples": examples }), &Value::Null, &cases);
}

#[test]
fn a_number_agrees_with_its_quote() {
    let cases = json!([
        ["the tag read 8.75, I reckon", 8.75, null],
        ["the tag read 8.75, I reckon", 875, null, "not_said"],
        ["the tag read 8.75, I reckon", 8, "8", "not_said"],
        ["the tag read 8.75, I reckon", 30, "8.75", "disagrees"],
        ["the tag read 8.75, I reckon", 30, "it is 8.75", "not_said"],
        // The reader cannot read all of these quotes, so it does not overrule the model.
        ["me with my teenager", 1, "me with my teenager"],
        ["two score and ten", 50, "two score and ten"],
        ["granny and her three pals", 4, "granny and her three pals"],
        ["a whole quintet", 5, "quintet"],
        ["the usual crowd", 5, "the", "not_said"],
    ]);
    check_field(json!({ "label": "amount", "type": "number" }), cases);
}

#[test]
fn a_moment_agrees_with_its_quote() {
    let cases = json!([
        ["gran fancies tomorrow", "2026-03-09", "tomorrow"],
        ["gran fancies tomorrow", "2026-03-10", "tomorrow", "disagrees"],
        ["gran fancies tomorrow", "2026-03-09 19:00:00", "tomorrow", "disagrees"],
        ["tomorrow, and gran fancies 7 pm", "2026-03-09 19:00:00", "tomorrow"],
        ["on Pancake Day", "2027-02-09", "Pancake Day"],
    ]);
    check_field(json!({ "label": "time", "type": "datetime" }), cases);
}

#[test]
fn a_choice_agrees_with_its_quote_and_a_list_can_grow() {
    let cases = json!([
        ["gran fancies the garden", "hall", "the garden", "disagrees"],
        ["somewhere under the stars", "garden", "under the stars"],
    ]);
    check_field(json!({ "label": "area", "enum": "garden,hall" }), cases);
    let step = json!({ "fields": [{ "label": "extras", "enum": "wifi,parking,cot", "multiple": true }] });
    let cases = json!([
        ["bung a cot in", ["wifi", "cot"], null],
        ["bung a cot in", ["parking", "cot"], "cot", "disagrees"]
    ]);
    check(&step, &json!({ "v": ["wifi"] }), &cases);
}

#[test]
fn the_same_words_fill_one_text_field() {
    let step = json!({ "fields": [{ "label": "town" }, { "name": "street", "label": "street" }] });
    let result = json!({ "values": { "street": "Ely", "v": "Ely" } });
    assert_eq!(ground(step, Value::Null, "over in Ely", &result)["values"], json!({ "v": "Ely" }));
}

#[test]
fn an_exit_does_not_count_against_an_answer() {
    let step = json!({ "allowExit": true, "fields": [{ "label": "guests", "type": "integer" }] });
    let intent = |reply, values| {
        ground(step.clone(), Value::Null, reply, &json!({ "values": values, "intent": "exit" }))["intent"]
            .take()
    };
    assert_eq!(intent("a leaving do for 5", json!({ "v": 5 })), Value::Null);
    assert_eq!(intent("5, it is my leaving do", json!({})), Value::Null);
    assert_eq!(intent("the boss has pulled the plug", json!({})), "exit");
}
