use askback::flow::Pattern;
use askback::import::{Imported, import_flow};
use serde_json::{Value, json};

use crate::{converse, fields, file, notes, places, schema};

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
        // JavaScript reads these as plain characters.
        (r"^[\w-.]+$", "a-b.c", "a,b"),
        (r"^[.-\d]+$", "1-2.", "/"),
        ("^[a-c-x]$", "-", "d"),
        ("^[+--]$", ",", "."),
        ("^[^-a]$", "b", "-"),
        (r"^[[\]]+$", "[]", "a"),
        ("^[a&&b~~]+$", "a&~", "c"),
        (r"^{\d{2}}$", "{12}", "12"),
        (r"^\<b\>$", "<b>", "b"),
        ("^a[^]b$", "a\nb", "ab"),
        ("^[[:alpha:]_]+$", "a_", "1"),
        (r"^[\u4e00-\u9fa5]+$", "中文", "a"),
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

fn labels(imported: &Imported) -> Vec<&str> {
    fields(imported).as_array().expect("fields").iter().filter_map(|field| field["label"].as_str()).collect()
}

#[test]
fn no_two_fields_share_a_label() {
    let to = |name: &str| json!({ "$ref": format!("#/$defs/{name}") });
    let text = json!({
        "properties": {
            "from_port": to("Port"), "toPort": to("Port"), "home": to("Place"), "work": to("Place"),
            "opens": { "title": "Time" }, "closes": { "title": "time" }, "vat": to("Tax"),
        },
        "$defs": {
            "Port": { "title": "Port", "enum": ["Oslo", "Kiel"] },
            "Place": { "title": "Place", "properties": { "zip": { "title": "postcode" } } },
            "Tax": { "title": "VAT number" },
        },
    });
    assert_eq!(
        labels(&import_flow(&text.to_string()).unwrap()),
        ["from port", "to port", "home postcode", "work postcode", "opens", "closes", "VAT number"]
    );
}

#[test]
fn a_choice_written_as_code_gets_a_label_that_picks_it() {
    let shown = |choices: Value| -> Vec<Value> {
        let imported = schema(json!({ "a": { "enum": choices } }));
        let choices = fields(&imported)[0]["enum"].as_array().unwrap().iter();
        choices.map(|choice| choice.get("label").unwrap_or(choice).clone()).collect()
    };
    assert_eq!(
        shown(json!(["twin_room", "seaView", "half-board", "TopFloor", "NO_PETS"])),
        ["twin room", "sea view", "half board", "top floor", "NO PETS"]
    );
    let known = ["en-US", "en-gb", "iPhone", "A-1", "O-", "McKay", "image/png", "Paris"];
    assert_eq!(shown(json!(known)), known);
    assert_eq!(shown(json!(["on_call", "on-call"])), ["on_call", "on-call"]);

    let text = json!({ "properties": { "room": { "enum": ["single", "twin_room"] } }, "required": ["room"] });
    assert_eq!(json!(converse(&text.to_string(), &["the twin room"]).output)["room"], "twin_room");
}

#[test]
fn a_format_that_accepts_less_than_the_schema_is_noted() {
    let imported = schema(json!({ "site": { "format": "uri" } }));
    assert_eq!(fields(&imported)[0]["format"], "url");
    assert_eq!(notes(&imported), "site: The format \"uri\" now accepts only http and https addresses.\n");
}

#[test]
fn names_secrets_long_texts_and_questions_keep_their_meaning() {
    let imported = schema(json!({
        "lastName": {},
        "name": {},
        "account": { "format": "iban" },
        "pin": { "format": "password" },
        "story": { "format": "textarea", "title": "What happened?" },
    }));
    assert_eq!(
        *fields(&imported),
        json!([
            { "name": "lastName", "label": "last name", "format": "name" },
            { "name": "name", "label": "name" },
            { "name": "account", "label": "account", "format": "iban" },
            { "name": "pin", "label": "pin", "sensitive": true },
            { "name": "story", "label": "story", "question": "What happened?", "verbatim": true },
        ])
    );
}

#[test]
fn a_property_that_another_requires_is_asked_only_then() {
    let order = import_flow(&file("order.schema.json")).unwrap();
    assert_eq!(
        fields(&order)[1],
        json!({ "name": "card", "label": "card", "verbatim": true, "when": { "field": "gift", "op": "==", "value": true } })
    );
    let text = json!({
        "properties": { "by": { "enum": ["post", "van", "hand"] }, "hours": {}, "phone": {} },
        "allOf": [{ "if": { "properties": { "by": { "enum": ["post", "van"] } } },
                    "then": { "properties": { "street": {} }, "required": ["street"] } }],
        "dependentRequired": { "phone": ["hours"], "hours": ["phone"] },
    });
    let imported = import_flow(&text.to_string()).unwrap();
    assert_eq!(fields(&imported)[2]["when"], json!({ "field": "phone", "op": "empty", "value": false }));
    assert_eq!(fields(&imported)[3]["when"], json!({ "field": "by", "op": "in", "value": ["post", "van"] }));
    assert!(notes(&imported).contains("phone: That \"hours\" may require it is not checked."));
}

#[test]
fn a_condition_that_no_field_can_hold_is_noted() {
    let text = json!({
        "properties": { "age": { "type": "integer" }, "parent": {} },
        "if": { "properties": { "age": { "maximum": 17 } } }, "then": { "required": ["parent"] },
    });
    let imported = import_flow(&text.to_string()).unwrap();
    assert!(
        fields(&imported)[1].get("when").is_none() && notes(&imported).contains("\"if\" is not checked.")
    );
}
