//! Replaying saved transcripts. `format-1.json` is a stored file that every later version must replay.
#![cfg(feature = "full")]

use askback::Result;
use askback::flow::Flow;
use askback::transcript::{Mismatch, Transcript, replay};
use serde_json::{Value, json};

/// Replays the stored transcript against its flow, after a change to either.
fn replayed(change: impl FnOnce(&mut Value, &mut Value)) -> Result<Option<Mismatch>> {
    let [mut flow, mut transcript] = [include_str!("flow.json"), include_str!("format-1.json")]
        .map(|text| serde_json::from_str(text).expect("JSON"));
    change(&mut flow, &mut transcript);
    replay(Flow::from_value(flow)?.into(), &Transcript::from_json(&transcript.to_string())?)
}

fn mismatch(change: impl FnOnce(&mut Value, &mut Value)) -> (String, Value) {
    let mismatch = replayed(change).expect("a readable transcript").expect("a mismatch");
    (mismatch.path, mismatch.actual)
}

#[test]
fn an_unchanged_flow_passes_with_no_model_and_no_tool() {
    assert_eq!(replayed(|_, _| ()), Ok(None));
}

#[test]
fn another_question_is_found() {
    let found = mismatch(|flow, _| flow["steps"][0]["question"] = json!("Yes?"));
    assert_eq!(found, ("exchanges[0].turn.messages".into(), json!(["Yes?"])));
}

#[test]
fn a_tool_that_gets_other_arguments_is_found() {
    let found = mismatch(|flow, _| flow["steps"][1]["inputs"] = json!({}));
    assert_eq!(found, ("exchanges[2].calls[0].arguments".into(), json!({})));
}

#[test]
fn a_tool_that_is_no_longer_called_is_found() {
    let found = mismatch(|flow, _| flow["steps"] = json!([flow["steps"][0]]));
    assert_eq!(found, ("exchanges[2].calls[0].call".into(), Value::Null));
}

#[test]
fn a_further_model_call_is_found() {
    let found = mismatch(|flow, _| flow["steps"][0]["mode"] = json!("effect"));
    assert_eq!(found, ("exchanges[1].calls".into(), json!("reflect")));
}

#[test]
fn a_model_call_that_is_no_longer_needed_is_passed_over() {
    let spare = json!({ "call": "extract", "result": { "type": "taskFailed" } });
    let result = replayed(|_, transcript| {
        transcript["exchanges"][2]["calls"] = json!([spare, transcript["exchanges"][2]["calls"][0]]);
    });
    assert_eq!(result, Ok(None));
}

#[test]
fn a_reply_after_the_end_and_an_undeclared_input_are_found() {
    let found = mismatch(|_, transcript| {
        transcript["exchanges"].as_array_mut().unwrap().push(json!({ "reply": "thanks" }));
    });
    assert_eq!(found, ("exchanges[3]".into(), json!("the conversation is over")));
    assert_eq!(mismatch(|_, transcript| transcript["inputs"]["other"] = json!(1)).0, "inputs");
}

#[test]
fn a_broken_transcript_is_an_error_that_names_the_cause() {
    for (pointer, value, cause) in [
        ("/transcript", json!(2), "format 2"),
        ("/transcript", json!(null), "no transcript"),
        ("/exchanges", json!([]), "no exchanges"),
        ("/exchanges/0/now", json!("noon"), "exchanges[0]: needs a \"now\""),
        ("/exchanges/1", json!({}), "exchanges[1]: needs either"),
        ("/exchanges/1", json!({ "repyl": "x" }), "unknown field `repyl`"),
    ] {
        let error = replayed(|_, transcript| *transcript.pointer_mut(pointer).unwrap() = value).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(Transcript::from_json("{\"transcript\": 1,").unwrap_err().message.contains("cut short"));
}
