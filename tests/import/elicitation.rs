use std::sync::Arc;

use askback::flow::Flow;
use askback::import::{elicitation_result, import_flow};
use askback::moment::Moment;
use askback::{Conversation, Effect, Input, Setup, Turn};
use serde_json::{Value, json};

use crate::{file, notes};

/// The last turn of the flow that a request is imported as, after these replies.
fn converse(request: &str, replies: &[&str]) -> Turn {
    let flow = Flow::from_value(import_flow(request).expect("a flow").flow).expect("a valid flow");
    let mut conversation = Conversation::new(Arc::new(flow), Setup::default()).expect("a conversation");
    let now = Moment::parse("2026-03-08 09:00").and_then(Moment::whole).expect("a time");
    let inputs = replies.iter().map(|text| Input::Reply { text: (*text).into() });
    let effects = [Input::Start { message: None }]
        .into_iter()
        .chain(inputs)
        .map(|input| conversation.handle(input, now));
    match effects.collect::<Result<Vec<_>, _>>().expect("accepted replies").pop() {
        Some(Effect::Turn { turn }) => turn,
        other => panic!("{other:?} is no turn"),
    }
}

fn answer(request: &str, replies: &[&str]) -> Value {
    json!(
        elicitation_result(request, None, &json!(converse(request, replies).output), |_| -210)
            .expect("an answer")
    )
}

fn plain(message: &str) -> String {
    json!({ "message": message, "requestedSchema": { "type": "object", "properties": {} } }).to_string()
}

#[test]
fn confirmed_values_are_accepted_under_the_requests_own_names() {
    assert_eq!(
        answer(&file("elicitation.json"), &["Production", "tomorrow at 14:30", "yes"]),
        json!({ "action": "accept", "content": { "target": "prd", "start.time": "2026-03-09T14:30:00-03:30" } })
    );
}

#[test]
fn quitting_declines_and_anything_undecided_cancels() {
    let request = file("elicitation.json");
    assert_eq!(answer(&request, &["Staging", "cancel"]), json!({ "action": "decline" }));
    assert_eq!(answer(&request, &["hm", "hm", "hm"]), json!({ "action": "cancel" }));
    assert_eq!(answer(&request, &["Staging", "tomorrow at 14:30"]), json!({ "action": "cancel" }));
}

#[test]
fn an_empty_schema_is_a_plain_confirmation() {
    assert_eq!(answer(&plain("Delete the draft?"), &["yes"]), json!({ "action": "accept", "content": {} }));
    assert_eq!(answer(&plain("Delete the draft?"), &["no"]), json!({ "action": "decline" }));
}

#[test]
fn the_message_is_never_a_template() {
    let message = "Keep {{ 6 * 7 }} and {% raw %}?";
    assert_eq!(converse(&plain(message), &[]).messages, [message]);
}

#[test]
fn content_that_the_request_would_refuse_is_an_error() {
    let request = file("elicitation.json");
    assert!(notes(&import_flow(&request).unwrap()).contains("notify: \"maxItems\" (1) is not checked."));
    let output = json!({ "STATUS": 10, "target": "stg", "start_time": "2026-03-09 14:30:00", "notify": ["ops", "qa"] });
    let error = elicitation_result(&request, None, &output, |_| 0).unwrap_err();
    assert_eq!(error.message, "\"notify\" takes at most 1 choices, and has 2.");
}

#[test]
fn requests_are_found_among_a_results_input_requests() {
    let request: Value = serde_json::from_str(&file("elicitation.json")).unwrap();
    let result = json!({ "result": { "inputRequests": { "ai": { "method": "sampling/createMessage" }, "when": request } } });
    assert_eq!(import_flow(&result.to_string()).unwrap().parts, ["when"]);
}

#[test]
fn the_url_mode_is_refused() {
    let request =
        json!({ "method": "elicitation/create", "params": { "mode": "url", "url": "https://example.org" } });
    assert!(import_flow(&request.to_string()).unwrap_err().message.contains("URL"));
}
