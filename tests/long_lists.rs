//! A long list's snapshot grows in proportion to it, and each of its answers can still be changed.

mod common;

use std::sync::Arc;

use askback::{Conversation, Input, Setup, json::Value};
use serde_json::json;

/// An order of so many lines for each of two rooms, from 100 products, with every line answered.
fn order(lines: usize) -> Conversation {
    let products: Vec<String> =
        (0..99).map(|index| format!("product {index}")).chain(["sofa".into()]).collect();
    let items: Vec<String> = (0..lines).map(|index| format!("line {index}")).collect();
    let source = json!({
        "inputs": { "rooms": { "default": ["hall", "den"] }, "items": { "default": items }, "products": { "default": products } },
        "steps": [
            { "id": "rooms", "type": "repeat", "over": "inputs.rooms", "outputs": { "lines": { "ref": "lines.results" } }, "steps": [
                { "id": "lines", "type": "repeat", "over": "inputs.items",
                  "outputs": { "item": { "ref": "lines.item" }, "product": { "ref": "q.product" } },
                  "steps": [{ "id": "q", "type": "questioner", "question": "Which?", "inputs": { "all": { "ref": "lines.results" } },
                              "fields": [{ "name": "product", "label": "product", "enum": { "ref": "inputs.products" } }] }] }] },
            { "id": "last", "type": "questioner", "question": "Which floor?", "fields": [{ "name": "floor", "label": "floor", "type": "integer" }] },
            { "id": "bye", "type": "end", "outputs": { "rooms": { "ref": "rooms.results" } } },
        ] });
    let flow = Arc::new(common::flow(source).expect("a valid flow"));
    let mut conversation = Conversation::new(flow, Setup::default()).expect("no inputs");
    give(&mut conversation, json!({ "type": "start" }));
    for _ in 0..2 * lines {
        give(&mut conversation, json!({ "type": "values", "values": { "product": "product 1" } }));
    }
    conversation
}

fn give(conversation: &mut Conversation, input: Value) {
    let input: Input = serde_json::from_value(input).expect("an input");
    conversation.handle(input, common::time(common::NOW)).expect("an open question");
}

#[test]
fn a_snapshot_grows_in_proportion() {
    let [short, long] = [4, 40].map(|lines| order(lines).snapshot().to_string().len());
    assert!(long < 10 * short, "{short} and {long} bytes");
}

#[test]
fn an_answer_from_long_ago_is_changed_after_a_restore() {
    let before = order(30);
    let mut conversation = Conversation::restore(Arc::clone(before.flow()), &before.snapshot()).unwrap();
    for pass in ["q.33", "q.2"] {
        give(&mut conversation, json!({ "type": "change", "step": pass, "values": { "product": "sofa" } }));
    }
    give(&mut conversation, json!({ "type": "reply", "text": "3" }));
    let lines = |sofa: usize| -> Value {
        let product = |index| if index == sofa { "sofa" } else { "product 1" };
        (0..30).map(|index| json!({ "item": format!("line {index}"), "product": product(index) })).collect()
    };
    assert_eq!(
        conversation.output().unwrap()["rooms"],
        json!([{ "lines": lines(1) }, { "lines": lines(2) }])
    );
}
