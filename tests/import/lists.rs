use askback::import::import_flow;
use serde_json::{Value, json};

use crate::{converse, fields, file, notes, schema};

fn output(text: &str, replies: &[&str]) -> Value {
    json!(converse(text, replies).output)
}

#[test]
fn an_array_of_objects_is_output_as_a_list() {
    assert_eq!(
        output(&file("order.schema.json"), &["no", "2", "small box", "1.5", "large box", "12"]),
        json!({ "gift": false, "card": null, "STATUS": 0, "parcels": [
            { "size": "small_box", "kilos": 1.5 },
            { "size": "large_box", "kilos": 12 },
        ] })
    );
}

#[test]
fn the_visitor_is_told_which_item_is_meant_and_cannot_give_too_many() {
    let order = file("order.schema.json");
    assert!(
        converse(&order, &["no", "2", "small box", "1.5"]).messages.contains(&"parcels (2/2)".to_owned())
    );
    assert_eq!(
        fields(&import_flow(&order).unwrap())[2],
        json!({ "name": "parcels_count", "label": "number of parcels", "type": "integer", "min": 1, "max": 3 })
    );
}

#[test]
fn a_list_may_hold_a_list_and_may_be_skipped() {
    let list = |item: Value| json!({ "type": "array", "items": item });
    let bed = json!({ "properties": { "width": { "type": "integer" } }, "required": ["width"] });
    let room = json!({ "properties": { "beds": list(bed) }, "required": ["beds"] });
    let text = json!({ "properties": { "rooms": list(room) } }).to_string();
    assert_eq!(
        output(&text, &["2", "1", "90", "0"])["rooms"],
        json!([{ "beds": [{ "width": 90 }] }, { "beds": [] }])
    );
    assert_eq!(output(&text, &["skip"])["rooms"], json!([]));
}

#[test]
fn a_list_that_holds_itself_or_nothing_to_ask_is_left_out() {
    let imported = schema(json!({
        "name": {},
        "children": { "type": "array", "items": { "$ref": "#" } },
        "scans": { "type": "array", "items": { "properties": { "file": { "format": "binary" } } } },
    }));
    assert_eq!(*fields(&imported), json!([{ "name": "name", "label": "name" }]));
    assert!(notes(&imported).contains("children: Left out, though it is required: it contains itself."));
    assert!(notes(&imported).contains("scans: Left out, though it is required: its items have no property"));
}

#[test]
fn a_count_may_be_written_with_a_point_or_in_quotes() {
    let item = json!({ "properties": { "age": {} } });
    let imported = schema(json!({ "pets": { "items": item, "minItems": 1.0, "maxItems": "4" } }));
    assert_eq!([&fields(&imported)[0]["min"], &fields(&imported)[0]["max"]], [1, 4]);
}
