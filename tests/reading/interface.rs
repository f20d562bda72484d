//! What the reader gives besides values: reasons, hints, and its smaller functions.

use askback::{
    flow::Choice,
    language::Locale,
    reading::{HintKind, Reason, fold, match_choice, spell_out},
};
use serde_json::json;

use crate::cases::Scene;

fn visit() -> Scene {
    let fields = vec![
        json!({ "name": "site", "label": "site", "enum": ["Oslo", "Porto"] }),
        json!({ "name": "at", "label": "visit", "type": "datetime" }),
    ];
    Scene { locale: "en".into(), question: "Where and when?".into(), fields, ..Scene::default() }
}

fn locale(tag: &str) -> Locale {
    Locale::parse(tag).unwrap()
}

#[test]
fn an_unsettled_reply_says_why() {
    for (reply, expected) in [
        ("Oslo with my accountant", Reason::UnknownWords),
        ("not Oslo", Reason::Negation),
        ("maybe Oslo", Reason::Doubt),
        ("Oslo, Porto", Reason::Ambiguous),
        ("Monday 13 March", Reason::Contradiction),
    ] {
        assert_eq!(visit().read(reply).reason(), Some(expected), "{reply}");
    }
}

#[test]
fn hints_quote_the_user_and_resolve_what_is_certain() {
    let hints = visit().read("PORTO, say Friday 3pm if my two colleagues agree, else Monday at 7").hints();
    let hints: Vec<_> =
        hints.iter().map(|hint| (hint.text.as_str(), hint.kind, hint.value.clone())).collect();
    let expected = [
        ("PORTO", HintKind::Choice, json!("Porto")),
        ("Friday 3pm", HintKind::Moment, json!("2026-03-13 15:00:00")),
        ("two", HintKind::Number, json!(2)),
        ("Monday at 7", HintKind::Moment, json!("2026-03-16")),
    ];
    assert_eq!(hints, expected);
}

#[test]
fn one_choice_is_matched_among_five_thousand() {
    let labels: Vec<_> = (0..5000).map(|index| format!("Depot {index}")).collect();
    let choices = Choice::list(&json!(labels), None, "choices").unwrap();
    let found = |reply| match_choice(reply, &choices, &locale("en"));
    assert_eq!(
        [found("depot 4321, please"), found("the last one"), found("depot 5000")],
        [Some(4321), Some(4999), None]
    );
}

#[test]
fn folding_removes_case_accents_width_and_variants() {
    assert_eq!(fold("Œuf À L’ÉTÉ, Ａ１０２ Straße"), "oeuf a l'ete, a102 strasse");
    assert_eq!(fold("e\u{301}te\u{301} ΑΘΗΝΑ Москва 後天"), "ete αθηνα москва 后天");
    assert_eq!(fold("Hà Nội, Đà Nẵng, București, Łódź, İzmir"), "ha noi, da nang, bucuresti, lodz, izmir");
}

#[test]
fn spelt_out_characters_are_replaced_in_place() {
    assert_eq!(spell_out("It is Five, double two oh nine", &locale("en")), "it is 5, 22 0 9");
    assert_eq!(spell_out("jo dot lee at example dot org", &locale("en")), "jo . lee @ example . org");
    assert_eq!(spell_out("zéro six soixante-douze", &locale("fr")), "0 6 72");
    assert_eq!(spell_out("电话是幺三八零零", &locale("zh")), "电话是13800");
}
