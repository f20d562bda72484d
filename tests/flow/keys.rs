//! What the keys of a flow come to, once they are parsed.

use askback::{
    flow::{Field, Format, Pattern},
    json::{Map, Value},
};
use serde_json::json;

use crate::common;

fn fields(fields: Value, found: &Value) -> askback::Result<Vec<Field>> {
    let step = json!({ "id": "q", "type": "questioner", "fields": fields });
    let flow = common::flow(json!({ "inputs": { "found": {} }, "steps": [step] }))?;
    let step = flow.questioner("q").unwrap();
    Ok(step.resolve(&step.refs(&|_| found.clone()))?.to_vec())
}

#[test]
fn an_iban_needs_its_countrys_length_and_its_checksum() {
    for iban in ["GB29 NWBK 6016 1331 9268 19", "fr14\u{a0}2004-1010-0505-0001-3m02-606", "NO9386011117947"] {
        assert!(Format::Iban.matches(iban), "{iban}");
    }
    // Morocco, Senegal, Ivory Coast, Cameroon, Algeria and Cape Verde are not in the SWIFT registry.
    for iban in [
        "MA64 0115 1900 0001 2050 0053 4921",
        "SN08SN0100152000048500003035",
        "CI93CI0080111301134291200589",
        "CM2110002000300277976315008",
        "DZ580002100001113000000570",
        "CV64000500000020108215144",
    ] {
        assert!(Format::Iban.matches(iban), "{iban}");
        assert!(!Format::Iban.matches(&iban.replacen("00", "01", 1)), "{iban}");
    }
    // The second has a right checksum, and is too short.
    for text in
        ["GB29 NWBK 6016 1331 9268 18", "GB18", "XX29NWBK60161331926819", "éé", "GBé9NWBK6016133192681", ""]
    {
        assert!(!Format::Iban.matches(text), "{text}");
    }
    assert_eq!(Format::Iban.normalise("gb29 nwbk 6016 1331 9268 19"), "GB29NWBK60161331926819");
}

#[test]
fn a_field_applies_by_a_sibling_or_a_reference() {
    let written = json!([
        { "name": "age", "label": "age", "type": "integer" },
        { "name": "parent", "label": "parent", "when": { "field": "age", "op": "<", "value": 18 } },
        { "name": "card", "label": "card", "when": { "ref": "inputs.found", "op": "==", "value": "member" } },
    ]);
    let applying = |found: &str, age: Value| -> Vec<bool> {
        let values = Map::from_iter([("age".to_owned(), age)]);
        fields(written.clone(), &found.into()).unwrap().iter().map(|field| field.applies(&values)).collect()
    };
    assert_eq!(applying("member", 12.into()), [true, true, true]);
    assert_eq!(applying("guest", 40.into()), [true, false, false]);
    assert_eq!(applying("guest", Value::Null), [true, false, false]);
}

#[test]
fn rows_of_any_shape_become_choices() {
    let rows = json!({ "ref": "inputs.found", "value": "id", "label": "{{ name }}", "note": "{{ price }}" });
    let written = json!([{ "name": "room", "label": "room", "type": "integer", "enum": rows }]);
    let found =
        json!([{ "id": 7, "name": "{{ King }}", "price": 249, "label": 0 }, { "id": "9" }, { "id": 7 }]);
    let field = &fields(written.clone(), &found).unwrap()[0];
    let shown: Vec<_> = field
        .choices()
        .iter()
        .map(|choice| json!([choice.value, choice.label, field.note(choice)]))
        .collect();
    assert_eq!(shown, [json!([7, "{{ King }}", "249"]), json!([9, "9", null])]);
    let error = fields(written, &json!([{ "id": 1 }, { "name": "Loft" }])).unwrap_err();
    assert_eq!(error.to_string(), "inputs.found[1].id: is missing; add \"id\"");
}

#[test]
fn a_pattern_with_many_ways_to_match_takes_only_short_texts() {
    let slow = [
        r"(\S+\s*){1,300}",
        r"^(?:\w*\s?){200}$",
        r"(.*ab){100}",
        r"(a|aa){1,300}",
        r"(.?){500}",
        r".*[a-z]{500}",
        r"x|(([^ ]+ ?){1,20}){1,20}",
        r"(?i:(?P<word>[[:alpha:]]{3,} ?){1,300})",
        r"([]é)(]+,?){1,300}",
        &".*".repeat(200),
    ];
    for source in slow {
        let longest = Pattern::new(source).expect(source).longest();
        assert!(longest.is_some_and(|longest| longest < 8_000), "{source}: {longest:?}");
    }
    let ordinary = [
        r"[\s\S]{0,500}",
        r"(.|\r?\n){1,200}",
        r"\S+(\s+\S+){0,199}",
        r"[\w.+-]+@[a-z0-9.-]{1,253}\.[a-z]{2,63}",
        r"([a-z0-9-]{1,63}\.){1,5}[a-z]+",
        r"(\w+\s?){1,5}",
        r"\s*\S.{0,500}",
        r"\x{e9}{2}\d{5}(-\d{4})?",
        "",
    ];
    for source in ordinary {
        assert_eq!(Pattern::new(source).expect(source).longest(), None, "{source}");
    }
    let field = &fields(json!([{ "name": "a", "label": "a", "pattern": slow[0] }]), &Value::Null).unwrap()[0];
    let pattern = field.pattern.as_ref().unwrap();
    assert_eq!(field.max_length, Some(1250));
    assert!(pattern.matches("a few words") && !pattern.matches(&"a".repeat(1251)));
}

#[test]
fn a_browser_learns_only_that_results_are_kept() {
    let results = json!({ "webhook": { "url": "https://example.org", "secret": "s" }, "email": { "to": "a@example.org" } });
    let steps = json!([{ "id": "a", "type": "end", "description": "for us" }]);
    let source = json!({ "id": "f", "inputs": { "a": { "description": "for us" } }, "results": results, "steps": steps });
    let published = common::flow(source).unwrap().describe(false).flow.unwrap();
    let expected =
        json!({ "id": "f", "inputs": { "a": {} }, "results": true, "steps": [{ "id": "a", "type": "end" }] });
    assert_eq!(published, expected);
}

#[cfg(feature = "full")]
#[test]
fn only_the_path_of_a_tools_address_takes_arguments() {
    use askback::flow::UrlPart::{Argument, Text};
    let tool = json!({ "name": "t", "method": "GET", "url": "${API}/{hotel}/${V}/{a b}/{id}.json?q={q}" });
    let flow = common::flow(json!({ "tools": [tool], "steps": [{ "id": "a", "type": "end" }] })).unwrap();
    let parts =
        [Text("${API}/"), Argument("hotel"), Text("/${V}/{a b}/"), Argument("id"), Text(".json?q={q}")];
    assert_eq!(flow.tools[0].url_parts(), parts);
    assert!(flow.tools[0].read_only);
}
