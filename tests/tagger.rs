//! The tagger through its trait, on replies written for this test and model-labelled.

use askback::{
    language::Locale,
    tagger::{self, NameField, Tagging},
};
use proptest::prelude::*;

fn field(label: &str) -> NameField<'_> {
    NameField { is_person: false, label, description: "", is_asked: true }
}

fn tag(code: &str, reply: &str, labels: &[&str]) -> Tagging {
    let tagger = Locale::parse(code).and_then(|locale| tagger::for_language(locale.language()));
    let fields: Vec<_> = labels.iter().map(|label| field(label)).collect();
    tagger.expect("a native build holds its weights").tag(reply, "", &fields)
}

/// Each field's name if it is sure, `-` if it surely has none, and otherwise `?`.
fn names<'a>(code: &str, reply: &'a str, labels: &[&str]) -> Vec<&'a str> {
    let name = |finding: tagger::Finding| match finding.is_sure() {
        true => finding.span.map_or("-", |bytes| &reply[bytes]),
        false => "?",
    };
    tag(code, reply, labels).findings.into_iter().map(name).collect()
}

#[test]
fn the_label_says_which_name_is_wanted() {
    let journey = "I'm going to Dundee, leaving from Perth at 9";
    assert_eq!(names("en", journey, &["origin", "destination"]), ["Perth", "Dundee"]);
    assert_eq!(
        names("fr", "je vais de Brest à Quimper demain", &["départ", "destination"]),
        ["Brest", "Quimper"]
    );
    assert_eq!(names("zh", "我想明天从苏州去厦门", &["出发地", "目的地"]), ["苏州", "厦门"]);
    let introduction = "My name is Ines Duarte and I live in Bristol";
    assert_eq!(names("en", introduction, &["name", "city"]), ["Ines Duarte", "Bristol"]);
}

#[test]
fn a_name_that_could_be_either_field_s_is_unsure() {
    assert_eq!(names("en", "Dundee", &["origin", "destination"]), ["?", "?"]);
    assert_eq!(names("en", "Dundee or Perth", &["city"]), ["?"]);
}

#[test]
fn a_reply_may_have_no_name() {
    assert_eq!(names("en", "why do you need that?", &["name"]), ["-"]);
    assert_eq!(names("fr", "je ne sais pas encore", &["nom"]), ["-"]);
    assert_eq!(names("zh", "不方便说", &["姓名"]), ["-"]);
}

#[test]
fn a_name_that_is_turned_down_answers_nothing() {
    let reply = "not Dundee, it's Perth";
    let tagging = tag("en", reply, &["city"]);
    assert_eq!(tagging.findings[0].span.clone().map(|bytes| &reply[bytes]), Some("Perth"));
    assert_eq!(tagging.other_names.iter().map(|bytes| &reply[bytes.clone()]).collect::<Vec<_>>(), ["Dundee"]);
}

#[test]
fn a_very_long_reply_is_unsure() {
    assert_eq!(names("en", &"my name is Ines Duarte ".repeat(30), &["name"]), ["?"]);
}

proptest! {
    #[test]
    fn any_text_gives_whole_characters_and_a_probability(
        reply in "(\\PC|[a-zA-Z'’@.:/ -]|d'|'s|\n|\u{200b}|\u{301}|王){0,40}",
        code in prop::sample::select(vec!["en", "fr", "zh"]),
    ) {
        for finding in tag(code, &reply, &["name", "city"]).findings {
            prop_assert!((0.0..=1.0001).contains(&finding.confidence));
            prop_assert!(finding.span.is_none_or(|bytes| reply.get(bytes).is_some_and(|name| !name.is_empty())));
        }
    }
}
