//! One flow in several languages.

use std::sync::Arc;

use askback::flow::Flow;
use serde_json::json;

fn hotel() -> Arc<Flow> {
    let king = json!({ "value": "k", "label": { "en": "King", "fr": "Grand lit" }, "synonyms": { "en": ["big"], "fr": [] } });
    let label = json!({ "en": "room", "fr": "chambre", "fr-CA": "unité" });
    let step = json!({ "id": "q", "type": "questioner", "question": "?", "fields": [{ "name": "room", "label": label, "enum": [king] }] });
    let source = json!({ "id": "f", "locales": ["en-GB", "fr-CA", "fr"], "steps": [step] });
    Flow::from_value(source).unwrap().into()
}

#[test]
fn the_nearest_locale_is_picked_from_any_other() {
    let cases = [
        ("fr-ca", "fr-CA"),
        ("fr_CA.UTF-8", "fr-CA"),
        ("fr-BE", "fr"),
        ("FR", "fr"),
        ("en-US", "en-GB"),
        ("de", "en-GB"),
        ("", "en-GB"),
    ];
    let flow = hotel();
    for from in [Arc::clone(&flow), flow.in_locale("fr")] {
        for (asked, picked) in cases {
            let translated = from.in_locale(asked);
            assert_eq!((translated.locale.tag(), translated.version()), (picked, flow.version()), "{asked}");
        }
    }
}

#[test]
fn a_text_is_the_regions_own_or_else_its_languages() {
    let texts = |tag| {
        let flow = hotel().in_locale(tag);
        let field = &flow.questioner("q").unwrap().fields[0];
        json!([field.label, field.choices()[0].label, field.choices()[0].synonyms, flow.messages.get("yes")])
    };
    assert_eq!(texts("en"), json!(["room", "King", ["big"], "Yes"]));
    assert_eq!(texts("fr"), json!(["chambre", "Grand lit", [], "Oui"]));
    assert_eq!(texts("fr-CA"), json!(["unité", "Grand lit", [], "Oui"]));
}
