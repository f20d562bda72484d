//! A server reaches a page's end again from its answers, and believes none that the flow would not have taken.
#![cfg(feature = "full")]

mod common;

use std::sync::Arc;

use askback::{AnswerLog, Conversation, Disclosure, Input, Outcome, Setup, flow::Flow, json::Value};
use serde_json::json;

fn flow() -> Arc<Flow> {
    let source = json!({ "handoff": { "text": "Call us." }, "steps": [
        { "id": "a", "type": "questioner", "fields": [
            { "name": "day", "label": "day", "type": "date", "min": "now" },
            { "name": "kids", "label": "kids", "type": "integer", "max": 3 },
            { "name": "pin", "label": "PIN", "pattern": "X\\d{4}", "sensitive": true, "when": { "field": "kids", "op": ">", "value": 0 } },
        ] },
        { "id": "each", "type": "repeat", "times": { "ref": "a.kids" }, "outputs": { "age": { "ref": "kid.age" } },
          "steps": [{ "id": "kid", "type": "questioner", "fields": [{ "name": "age", "label": "age", "type": "integer" }] }] },
        { "id": "check", "type": "review" },
        { "id": "bye", "type": "end", "outputs": { "kids": { "ref": "each.results" }, "pin": { "ref": "a.pin" } } },
    ] });
    Arc::new(common::flow(source).expect("a valid flow"))
}

fn talk(replies: &[&str]) -> Conversation {
    let mut page = Conversation::new(flow(), Setup::default()).expect("no inputs");
    let replies = replies.iter().map(|text| Input::Reply { text: (*text).to_owned() });
    for input in [Input::Start { message: None }].into_iter().chain(replies) {
        page.handle(input, common::time(common::NOW)).expect("an open question");
    }
    page
}

const REPLIES: [&str; 6] = ["today", "2", "X4711", "7", "4", "yes"];

#[test]
fn the_same_end_is_reached() {
    let page = talk(&REPLIES);
    let server = Conversation::from_answer_log(flow(), Setup::default(), &page.answer_log()).unwrap();
    assert_eq!(server.result(Disclosure::Clear), page.result(Disclosure::Clear));
    let masked = server.result(Disclosure::Masked).unwrap();
    let ages = json!([{ "age": 7 }, { "age": 4 }]);
    assert_eq!(json!(masked.output), json!({ "kids": ages, "pin": "••••" }));
    let answers = json!({ "a": { "day": "2026-03-08", "kids": 2, "pin": "••••" }, "kid": ages });
    assert_eq!(json!(masked.answers), answers);

    let log = talk(&["today", "talk to a person"]).answer_log();
    let server = Conversation::from_answer_log(flow(), Setup::default(), &log).unwrap();
    let result = server.result(Disclosure::Clear).unwrap();
    assert_eq!((result.outcome, &result.answers["a"]["kids"]), (Some(Outcome::Handoff), &Value::Null));
}

#[test]
fn an_edited_log_is_refused() {
    for (place, value, cause) in [
        ("/steps/0/output/kids", json!(9), "kids must be at most 3"),
        ("/steps/0/output/kids", json!(0), "pin is given although"),
        ("/steps/0/output/kids", json!(1), "step \"kid\": the flow does not reach it"),
        ("/steps/0/output/day", Value::Null, "day is required"),
        ("/steps/0/at", json!("2026-03-09 09:00:00"), "day must be at least"),
        ("/steps/3/output/STATUS", json!(0), "cannot end with STATUS 0"),
        ("/steps", json!([]), "step \"a\": it has no answers"),
    ] {
        let mut log = json!(talk(&REPLIES).answer_log());
        *log.pointer_mut(place).unwrap() = value;
        let log: AnswerLog = serde_json::from_value(log).unwrap();
        let error = Conversation::from_answer_log(flow(), Setup::default(), &log).unwrap_err();
        assert!(error.message.contains(cause), "{}", error.message);
    }
}
