use askback::flow::Pattern;
use serde_json::json;

use crate::{fields, notes, places, schema};

#[test]
fn a_pattern_still_matches_anywhere_unless_it_is_anchored() {
    for (pattern, yes, no) in [
        ("^\\d+$", "12", "a12"),
        ("^ab", "abc", "cab"),
        ("ab$", "cab", "abc"),
        ("\\d", "a1b", "ab"),
        ("^a|b$", "xb", "xa"),
        ("^(a|b)$", "a", "ab"),
        ("^5\\$", "5$ each", "5"),
        ("^[|$]", "|x", "x|"),
    ] {
        let imported = schema(json!({ "code": { "pattern": pattern } }));
        let whole = Pattern::new(fields(&imported)[0]["pattern"].as_str().unwrap()).unwrap();
        assert!(whole.matches(yes) && !whole.matches(no), "{pattern}");
    }
}

#[test]
fn a_refused_rule_becomes_a_note_and_the_others_stay() {
    let imported = schema(json!({
        "secret": { "type": "string", "pattern": "^(?=.*\\d).+$", "maxLength": 9 },
        "count": { "type": "integer", "maximum": 3, "default": 7 },
    }));
    assert_eq!(
        *fields(&imported),
        json!([
            { "name": "secret", "label": "secret", "maxLength": 9 },
            { "name": "count", "label": "count", "type": "integer", "max": 3 },
        ])
    );
    assert!(notes(&imported).contains("secret: \"pattern\" was left out"));
    assert!(notes(&imported).contains("count: \"default\" was left out"));
}

#[test]
fn bounds_become_the_tightest_inclusive_ones() {
    let imported = schema(json!({
        "a": { "type": "integer", "minimum": 1.5, "exclusiveMaximum": 10 },
        "b": { "type": "integer", "allOf": [{ "maximum": 9 }, { "maximum": -2, "exclusiveMaximum": true }] },
        "c": { "type": "number", "exclusiveMinimum": 0 },
    }));
    let fields = fields(&imported);
    assert_eq!([&fields[0]["min"], &fields[0]["max"], &fields[1]["max"], &fields[2]["min"]], [2, 9, -3, 0]);
    assert_eq!(places(&imported), ["c"]);
}

#[test]
fn a_limit_in_quotes_is_read_and_one_that_is_no_number_is_noted() {
    let imported = schema(
        json!({ "a": { "type": "integer", "minimum": "2", "maximum": "n/a" }, "b": { "maxLength": "8" } }),
    );
    assert_eq!([&fields(&imported)[0]["min"], &fields(&imported)[1]["maxLength"]], [2, 8]);
    assert_eq!(notes(&imported), "a: \"maximum\" was left out: it is not a number.\n");
}

#[test]
fn choices_keep_their_types_and_labels() {
    let imported = schema(json!({
        "stars": { "enum": [1, 2, 2, null] },
        "plan": { "type": "string", "enum": ["a", "b"], "enumNames": ["Basic", "Plus"] },
        "days": { "type": "array", "items": { "enum": ["mon", "tue"] }, "default": ["mon"] },
    }));
    assert_eq!(
        *fields(&imported),
        json!([
            { "name": "stars", "label": "stars", "type": "integer", "enum": [1, 2], "required": false },
            { "name": "plan", "label": "plan", "enum": [{ "value": "a", "label": "Basic" }, { "value": "b", "label": "Plus" }] },
            { "name": "days", "label": "days", "enum": ["mon", "tue"], "multiple": true, "default": ["mon"] },
        ])
    );
}

#[test]
fn names_that_a_flow_refuses_are_replaced_and_stay_apart() {
    let imported =
        schema(json!({ "STATUS": {}, "a b": {}, "a_b": {}, "城市": {}, "日期": {}, "prénom": {} }));
    let names: Vec<_> = fields(&imported).as_array().unwrap().iter().map(|field| &field["name"]).collect();
    assert_eq!(names, ["STATUS_2", "a_b", "a_b_2", "field", "field_2", "prenom"]);
    assert_eq!((&fields(&imported)[3]["label"], &imported.flow["locale"]), (&json!("城市"), &json!("zh")));
    assert_eq!(imported.notes.len(), 6);
}

#[test]
fn an_object_is_flattened_and_optional_as_a_whole() {
    let address = json!({ "type": ["object", "null"], "properties": { "city": {} }, "required": ["city"] });
    let imported = schema(json!({ "name": {}, "address": address }));
    assert_eq!(
        fields(&imported)[1],
        json!({ "name": "address_city", "label": "address city", "required": false })
    );
    assert_eq!(places(&imported), ["address"]);
}
