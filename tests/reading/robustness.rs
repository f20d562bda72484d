//! No reply makes the reader panic, whatever the language and the phase.

use std::{fs, path::Path};

use proptest::{collection::vec, prelude::*, sample::select};
use serde_json::json;

use crate::cases::Scene;

fn scenes(language: &str) -> [Scene; 3] {
    let scene = |question: &str, required: bool| {
        let fields = [
            json!({ "name": "extras", "label": "extras", "enum": ["A 1", "Nice", "10:30"], "multiple": true }),
            json!({ "name": "from", "label": "start", "type": "datetime" }),
            json!({ "name": "to", "label": "end", "type": "datetime", "prefer": "past" }),
            json!({ "name": "people", "label": "people", "type": "number" }),
            json!({ "name": "pet", "label": "pet", "type": "boolean" }),
            json!({ "name": "phone", "label": "phone", "format": "phone" }),
        ];
        let mut fields = fields.to_vec();
        fields.iter_mut().for_each(|field| field["required"] = required.into());
        Scene { locale: language.into(), question: question.into(), fields, ..Scene::default() }
    };
    [scene("", true), scene("?", true), scene("?", false)]
}

/// The language's own words and awkward numbers, which reach far deeper than random characters do.
fn pieces(language: &str) -> Vec<String> {
    let list = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("src/language/{language}/words.txt"));
    let list = fs::read_to_string(list).unwrap();
    let lines = list.lines().filter_map(|line| line.split_once(": "));
    let words =
        lines.flat_map(|(_, entries)| entries.split([' ', '=']).take(3)).map(|word| word.replace('_', " "));
    let awkward =
        "0 00 1 7 12 24 29 31 60 99 999 2026 9999 4294967296 99999999999999999999999 : . , / - ? A 1.5";
    words.chain(awkward.split(' ').cycle().take(200).map(String::from)).collect()
}

fn replies() -> impl Strategy<Value = (&'static str, String)> {
    let of = |language| {
        let piece = prop_oneof![20 => select(pieces(language)), 1 => "\\PC{1,3}"];
        let joined = vec((piece, select(&["", " ", " "])), 0..9);
        joined.prop_map(move |pieces| {
            (language, pieces.iter().map(|(piece, gap)| format!("{piece}{gap}")).collect())
        })
    };
    prop_oneof![of("en"), of("fr"), of("zh")]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn hints_are_always_the_users_own_words((language, reply) in replies()) {
        for scene in scenes(language) {
            let hints = scene.read(&reply).hints();
            prop_assert!(hints.iter().all(|hint| !hint.text.is_empty() && reply.contains(&hint.text)));
        }
    }
}

#[test]
fn the_longest_replies_are_relayed() {
    for piece in ["9", "1,", "on ", "the first ", "万", "(", "in 999 years ", "a@"] {
        let reply = piece.repeat(16_000 / piece.len());
        let [_, asking, _] = scenes("en");
        assert!(asking.read(&reply).certain().is_none(), "{piece}");
    }
}
