use askback::import::{elicitation_result, import_flow};
use serde_json::{Value, json};

use crate::{converse, file, notes};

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
    let params = json!({ "mode": "url", "url": "https://example.org" });
    let error = json!({ "error": { "code": -32042, "data": { "elicitations": [params] } } });
    for request in [json!({ "method": "elicitation/create", "params": params }), error, params] {
        assert!(import_flow(&request.to_string()).unwrap_err().message.contains("to a URL"), "{request}");
    }
}

fn seats(required: &[&str]) -> String {
    let properties = json!({ "seats": { "type": "integer", "default": 2 }, "news": { "type": "boolean", "default": true } });
    json!({ "message": "Shall I book?", "requestedSchema": { "properties": properties, "required": required } }).to_string()
}

#[test]
fn a_default_that_the_user_never_saw_is_not_sent() {
    let request = seats(&["seats"]);
    assert_eq!(answer(&request, &["3", "yes"]), json!({ "action": "accept", "content": { "seats": 3 } }));
    assert!(notes(&import_flow(&request).unwrap()).contains("news: Its default was left out"));
}

#[test]
fn with_only_optional_fields_ok_accepts_and_no_declines() {
    let request = seats(&[]);
    assert_eq!(answer(&request, &["ok"]), json!({ "action": "accept", "content": {} }));
    assert_eq!(answer(&request, &["no thanks"]), json!({ "action": "decline" }));
    assert_eq!(
        answer(&request, &["3 seats", "yes"]),
        json!({ "action": "accept", "content": { "seats": 3 } })
    );
}

#[test]
fn values_that_were_not_confirmed_are_not_sent() {
    let result = elicitation_result(&seats(&[]), None, &json!({ "STATUS": 0, "seats": 3 }), |_| 0);
    assert_eq!(json!(result.unwrap()), json!({ "action": "cancel" }));
}
