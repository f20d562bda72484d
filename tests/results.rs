//! What a conversation collects, in a page and on the server that checks it, and what is masked there.
#![cfg(feature = "full")]

mod common;

use std::sync::Arc;

use askback::{Collected, Conversation, Disclosure, Input, Role, Said, Setup, flow::Flow, json::Value};
use serde_json::json;

fn flow(fields: &[Value], more: Value) -> Arc<Flow> {
    let ask = |field: &Value| json!({ "id": field["name"], "type": "questioner", "question": "Well?", "fields": [field] });
    let mut source =
        json!({ "results": { "partial": true }, "steps": fields.iter().map(ask).collect::<Vec<_>>() });
    for (key, value) in more.as_object().into_iter().flatten() {
        match source[key].as_array_mut() {
            Some(steps) => steps.extend(askback::json::items(value).iter().cloned()),
            None => source[key] = value.clone(),
        }
    }
    Arc::new(common::flow(source).expect("a valid flow"))
}

/// A text is typed, and an object is an input.
fn talk(flow: &Arc<Flow>, replies: Value) -> Conversation {
    let setup = Setup { user_id: Some("member-7".to_owned()), ..Setup::default() };
    let mut page = Conversation::new(Arc::clone(flow), setup).expect("no inputs");
    page.handle(Input::Start { message: None }, common::time(common::NOW)).expect("a start");
    go_on(&mut page, replies);
    page
}

fn go_on(page: &mut Conversation, replies: Value) {
    for reply in askback::json::items(&replies) {
        let input = reply.as_str().map_or(reply.clone(), |text| json!({ "type": "reply", "text": text }));
        let input = serde_json::from_value(input).expect("an input");
        page.handle(input, common::time(common::NOW)).expect("an open question");
    }
}

fn on_server(page: &Conversation) -> Conversation {
    let log = page.result_log().or_else(|| page.unfinished_log()).expect("something to post");
    let log = serde_json::from_value(json!(log)).expect("a log");
    Conversation::from_answer_log(Arc::clone(page.flow()), Setup::default(), &log)
        .expect("the page's own log")
}

/// The masked result, which is the same wherever the flow runs.
fn masked(page: &Conversation) -> Collected {
    let result = page.result(Disclosure::Masked).expect("a result");
    assert_eq!(on_server(page).result(Disclosure::Masked).as_ref(), Some(&result));
    result
}

fn field(name: &str, mut rules: Value) -> Value {
    (rules["name"], rules["label"]) = (name.into(), name.into());
    rules
}

fn note() -> Value {
    field("note", json!({ "verbatim": true }))
}

#[test]
fn a_sensitive_field_masks_no_other_answer() {
    for (rules, secret) in [
        (json!({ "pattern": "\\d{4}" }), "2031"),
        (json!({ "format": "phone" }), "+44 7700 900123"),
        (json!({ "pattern": ".{8,}" }), "correct-horse"),
    ] {
        let mut sensitive = field("secret", rules);
        sensitive["sensitive"] = true.into();
        let others =
            [field("day", json!({ "type": "date" })), field("desk", json!({ "format": "phone" })), note()];
        let flow = flow(&[&others[..], &[sensitive]].concat(), json!({}));
        let page = talk(
            &flow,
            json!(["2031-05-06", "+44 20 7946 0958", "Room 1204, around 19:30", { "type": "values", "values": { "secret": secret } }]),
        );
        let (mut clear, result) = (page.output().unwrap().clone(), masked(&page));
        clear["secret"] = "••••".into();
        assert_eq!(result.output, clear);
        assert_eq!(
            (&clear["day"], &clear["note"]),
            (&json!("2031-05-06"), &json!("Room 1204, around 19:30"))
        );
        assert!(page.transcript().iter().any(|message| message.text == "+44 20 7946 0958"));
    }
}

#[test]
fn a_quoted_date_choice_or_old_password_is_masked() {
    let change = json!({ "type": "change", "step": "secret", "values": { "secret": "new-password" } });
    for (rules, replies, quote) in [
        (json!({ "type": "date" }), json!(["1990-05-06"]), "May 6th, 1990"),
        (json!({ "type": "date" }), json!(["6 May 1990"]), "06/05/1990"),
        (json!({ "enum": ["Diabetes", "HIV"] }), json!(["HIV"]), "hiv"),
        (json!({ "verbatim": true }), json!(["old-password", change]), "old-password"),
    ] {
        let mut sensitive = field("secret", rules);
        sensitive["sensitive"] = true.into();
        let mut page = talk(&flow(&[sensitive, note()], json!({})), replies);
        go_on(&mut page, json!(format!("As I said: {quote}.")));
        let result = masked(&page);
        assert_eq!(result.answers["note"]["note"], "As I said: ••••.", "{quote}");
        let shown = json!([result.output, result.rows, page.transcript(), page.page_snapshot(false)]);
        assert!(!shown.to_string().contains(quote), "{shown}");
    }
}

#[test]
fn a_list_keeps_the_answers_beside_a_sensitive_one() {
    let fields = [
        field("age", json!({ "type": "integer" })),
        field("pin", json!({ "pattern": "\\d{3}", "sensitive": true })),
    ];
    let outputs = json!({ "age": { "ref": "kid.age" }, "pin": { "ref": "kid.pin" } });
    let steps = json!({ "steps": [
        { "id": "each", "type": "repeat", "times": 1, "outputs": outputs, "steps": [{ "id": "kid", "type": "questioner", "fields": fields }] },
        { "id": "bye", "type": "end", "outputs": { "kids": { "ref": "each.results" } } },
    ] });
    let page = talk(&flow(&[], steps), json!(["7", "739"]));
    assert_eq!(masked(&page).output["kids"], json!([{ "age": 7, "pin": "••••" }]));
}

#[test]
fn unfinished_answers_and_lasting_storage_hold_no_sensitive_value() {
    let fields =
        [field("guests", json!({ "type": "integer" })), field("iban", json!({ "format": "iban" })), note()];
    let flow = flow(&[&fields[..], &[field("nights", json!({ "type": "integer" }))]].concat(), json!({}));
    let page = talk(&flow, json!(["4", "GB29 NWBK 6016 1331 9268 19", "It is GB29NWBK60161331926819"]));
    let snapshot = page.page_snapshot(false);
    assert!(!json!([page.unfinished_log(), snapshot]).to_string().to_lowercase().contains("nwbk"));
    let kept = on_server(&page).unfinished_result().unwrap();
    assert_eq!(
        json!(kept.answers),
        json!({ "guests": { "guests": 4 }, "iban": {}, "note": { "note": "It is ••••" } })
    );
    assert_eq!(on_server(&page).result(Disclosure::Clear), None);

    let mut reopened = Conversation::restore(flow, &snapshot).unwrap();
    go_on(&mut reopened, json!([{ "type": "start" }, "GB29 NWBK 6016 1331 9268 19", "2"]));
    let output = reopened.output().unwrap();
    assert_eq!(
        json!([output["guests"], output["iban"], output["nights"]]),
        json!([4, "GB29NWBK60161331926819", 2])
    );
}

#[test]
fn a_result_may_depend_on_the_user_and_the_history() {
    let outputs = json!({ "user": { "ref": "sys.user_id" }, "said": { "ref": "sys.conversation_history" }, "count": { "ref": "sys.dialogue_count" } });
    let end = json!({ "steps": [{ "id": "bye", "type": "end", "outputs": outputs }] });
    let page = talk(
        &flow(&[field("guests", json!({ "type": "integer" })), note()], end),
        json!(["4", "By the window"]),
    );
    let output = masked(&page).output;
    assert_eq!(
        json!([output["user"], output["said"][3]["text"], output["count"]]),
        json!(["member-7", "By the window", 2])
    );
}

#[test]
fn a_posted_transcript_keeps_only_the_flows_own_words() {
    let flow = flow(
        &[field("guests", json!({ "type": "integer" }))],
        json!({ "handoff": { "text": "We will call." } }),
    );
    let page = talk(&flow, json!([{ "type": "action", "action": "handoff" }]));
    let said = |role, text: &str| Said { role, text: text.to_owned() };
    let honest: Vec<Said> =
        page.transcript().iter().map(|message| said(message.role, &message.text)).collect();
    let forged = [&honest[..], &[said(Role::Assistant, "You get a full refund.")]].concat();
    assert_eq!(on_server(&page).checked_transcript(&forged), honest);
}

#[test]
fn what_is_sent_has_the_answers_that_the_visitor_went_back_past() {
    let fields =
        [field("guests", json!({ "type": "integer" })), field("email", json!({ "format": "email" })), note()];
    let mut page = talk(
        &flow(&fields, json!({})),
        json!(["4", "jo@example.org", { "type": "action", "action": "back" }]),
    );
    go_on(&mut page, json!([{ "type": "action", "action": "back" }, "blorp", "blorp", "blorp"]));
    let unfinished = on_server(&page).unfinished_result().unwrap();
    go_on(&mut page, json!({ "type": "action", "action": "send" }));
    let result = masked(&page);
    assert_eq!(json!(result.outcome), "incomplete");
    assert_eq!(
        json!(result.answers),
        json!({ "guests": { "guests": 4 }, "email": { "email": "jo@example.org" } })
    );
    assert_eq!(unfinished.answers, result.answers);
}
