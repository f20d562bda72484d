//! Loading flow files. Each file of `tests/errors/` holds pairs of lines: a broken flow, and its error.
#![expect(clippy::unwrap_used, reason = "a case that cannot be set up should fail its test")]

#[expect(dead_code, reason = "no clock is needed here")]
#[path = "../common/mod.rs"]
mod common;
mod keys;
mod locales;
mod warnings;

use std::fs;

use askback::{ErrorCode, json::Value};
use serde_json::json;

fn error(source: Value) -> String {
    common::flow(source).expect_err("a broken flow").to_string()
}

#[test]
fn a_broken_flow_gets_its_path_and_advice() {
    let mut faults = Vec::new();
    for entry in fs::read_dir("tests/errors").unwrap() {
        let path = entry.unwrap().path();
        // Only a server sends mail, so the smaller builds do not read its settings.
        if path.ends_with("mail.txt") && !cfg!(feature = "full") {
            continue;
        }
        for case in fs::read_to_string(path).unwrap().split("\n\n") {
            let (source, expected) = case.trim().split_once('\n').unwrap();
            let error = common::flow(serde_json::from_str(source).unwrap()).expect_err(source);
            let left_to_full = error.code == ErrorCode::NeedsFull && !cfg!(feature = "full");
            if !left_to_full && (error.code != ErrorCode::InvalidFlow || error.to_string() != expected) {
                faults.push(format!("{source}\n{error}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn each_limit_is_reached_but_not_passed() {
    let fields = |count| json!({ "fields": (0..count).map(|n| json!({ "name": format!("f{n}"), "label": "f" })).collect::<Value>() });
    let choices =
        |count| json!({ "fields": [{ "name": "f", "label": "f", "enum": (0..count).collect::<Value>() }] });
    let steps = |count| json!({ "steps": (0..count).map(|n| json!({ "id": format!("s{n}"), "type": "end" })).collect::<Value>() });
    let question = |count| json!({ "question": "问".repeat(count) });
    let nested = |depth| {
        let wrap =
            |inner, n| json!([{ "id": format!("s{n}"), "type": "repeat", "times": 1, "steps": inner }]);
        json!({ "steps": (1..depth).fold(json!([{ "id": "end", "type": "end" }]), wrap) })
    };
    let cases: [(&dyn Fn(usize) -> Value, usize); 5] =
        [(&fields, 100), (&choices, 5000), (&steps, 200), (&question, 3000), (&nested, 8)];
    for (source, limit) in cases {
        assert!(common::flow(source(limit)).is_ok(), "{limit}");
        assert!(error(source(limit + 1)).contains(&format!("at most {limit} ")), "{limit}");
    }
    assert_eq!(error(json!({ "description": "x".repeat(1 << 20) })), "a flow is at most 1 MiB");
}

#[test]
fn the_version_follows_the_content_and_not_its_spelling() {
    let version = |text| common::flow(serde_json::from_str(text).unwrap()).unwrap().version().to_owned();
    let plain = version(r#"{"question":"é","maxRounds":2}"#);
    assert_eq!(plain, version(r#"{ "maxRounds": 2.0, "question": "\u00e9" }"#));
    assert_ne!(plain, version(r#"{"question":"é","maxRounds":3}"#));
}

#[cfg(feature = "full")]
mod files {
    use askback::flow::{Build, Flow};

    use super::*;

    #[test]
    #[cfg(feature = "full")]
    fn a_file_loads_however_an_editor_saved_it() {
        const TEXT: &str = "{\r\n\"id\": \"会\",\r\n\"steps\": []}";
        let marked = format!("\u{feff}{TEXT}");
        let wide =
            |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        let saved =
            [marked.clone().into_bytes(), wide(&marked, u16::to_le_bytes), wide(&marked, u16::to_be_bytes)];
        for bytes in saved {
            assert_eq!(askback::flow::decode(&bytes).unwrap(), TEXT);
        }
        assert!(
            askback::flow::decode(b"{\"id\": \"caf\xe9\"}").unwrap_err().message.contains("save it as UTF-8")
        );
    }

    #[test]
    fn what_is_no_flow_is_named() {
        let cases = [
            ("", "is empty"),
            ("{\"id\": \"a\", \"st", "is cut short"),
            ("id: a", "is not valid JSON"),
            ("[1]", "a flow is an object"),
        ];
        for (text, cause) in cases {
            assert!(Flow::from_json(text).unwrap_err().message.contains(cause), "{text}");
        }
        assert!(Flow::from_json(&"[".repeat(100_000)).is_err());
    }

    #[test]
    fn a_browser_is_told_nothing_private() {
        let step = json!({ "id": "q", "type": "questioner", "question": "{{ a }}", "inputs": { "a": { "value": 1 } },
            "constraints": "{% if a %}SECRET{% endif %}", "examples": [{ "query": "SECRET", "values": {} }], "model": { "name": "SECRET" } });
        let branch = json!({ "id": "b", "type": "branch", "cases": [{ "when": { "ref": "sys.query", "op": "empty" }, "steps": [step] }] });
        let flow =
            common::flow(json!({ "tools": [{ "name": "t", "url": "https://SECRET" }], "steps": [branch] }))
                .unwrap();
        let description = flow.describe(true);
        assert!(!json!(description).to_string().contains("SECRET"));
        assert_eq!(description.build, Build::Lean);
        let published = Flow::from_value(description.flow.unwrap()).unwrap();
        assert!(published.questioner("q").unwrap().constraints.is_some());
    }

    #[test]
    fn the_fuzzers_flow_loads_with_no_warning() {
        assert_eq!(Flow::from_json(include_str!("../../fuzz/flow.json")).unwrap().warnings(), []);
    }

    #[test]
    fn every_language_has_every_message() {
        use askback::{flow::Messages, language::Locale};
        fn places(text: &str) -> std::collections::BTreeSet<&str> {
            text.split('{').filter_map(|part| Some(part.split_once('}')?.0)).collect()
        }
        let english = Messages::new(&Locale::default());
        for code in Locale::codes() {
            let messages = Messages::new(&Locale::parse(code).unwrap());
            for key in english.keys() {
                assert!(messages.keys().contains(&key), "{code} lacks {key}");
                assert_eq!(places(messages.get(key)), places(english.get(key)), "{key} in {code}");
            }
        }
    }
}
