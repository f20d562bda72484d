//! Runs a transcript's replies through a flow, and finds the first difference.

use std::fmt;
use std::sync::Arc;

use chrono::NaiveDateTime;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::{Exchange, RecordedCall, Transcript, invalid};
use crate::flow::Flow;
use crate::json::{self, Value};
use crate::moment::Moment;
use crate::{Conversation, Effect, Error, Input, Result, Setup};

/// The first way in which a replay differs from its transcript.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Mismatch {
    /// The place in the transcript, as in `exchanges[2].turn.messages`.
    pub path: String,
    /// What the transcript has there.
    pub expected: Value,
    /// What the flow does now.
    pub actual: Value,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}\n  expected: {}\n  actual:   {}", self.path, self.expected, self.actual)
    }
}

/// Replays a transcript. It is an error if the transcript itself is at fault, whatever the flow.
pub fn replay(flow: Arc<Flow>, transcript: &Transcript) -> Result<Option<Mismatch>> {
    let setup = Setup {
        id: transcript.id.as_deref().unwrap_or("transcript").into(),
        user_id: transcript.user_id.clone(),
        inputs: transcript.inputs.clone(),
        values: transcript.values.clone(),
        has_model: transcript.model,
        ..Setup::default()
    };
    let flow = flow.in_locale(transcript.locale.as_deref().unwrap_or_default());
    let mut conversation = match Conversation::new(flow, setup) {
        Ok(conversation) => conversation,
        Err(error) => return Ok(Some(refused("inputs", &error))),
    };
    let mut clock = None;
    for (index, exchange) in transcript.exchanges.iter().enumerate() {
        let path = format!("exchanges[{index}]");
        let fault = |message: &str| Error { path: Some(path.clone()), ..invalid(message.into()) };
        clock = exchange.now.as_deref().or(clock);
        let now = clock.and_then(Moment::parse).and_then(Moment::whole);
        let now = now.ok_or_else(|| fault("needs a \"now\" like \"2026-03-08 09:00:00\""))?;
        let input = exchange.input(index == 0).map_err(fault)?;
        if let Err(mismatch) = run(&mut conversation, input, now, exchange) {
            return Ok(Some(Mismatch { path: path + &mismatch.path, ..*mismatch }));
        }
    }
    Ok(None)
}

impl Exchange {
    /// What the visitor gave, or what is wrong with the exchange.
    fn input(&self, is_start: bool) -> Result<Input, &'static str> {
        let picked = self.values.clone().map(|values| match self.step.clone() {
            Some(step) => Input::Change { step, values },
            None => Input::Values { values },
        });
        let pressed =
            [picked, self.action.map(|action| Input::Action { action }), self.retry.then_some(Input::Retry)];
        let mut pressed = pressed.into_iter().flatten();
        match (is_start, self.reply.clone(), pressed.next(), pressed.next()) {
            (true, message, None, _) => Ok(Input::Start { message }),
            (true, ..) => Err("is the start, which takes no \"values\", \"action\" or \"retry\""),
            (_, Some(text), None, _) => Ok(Input::Reply { text }),
            (_, None, Some(input), None) => Ok(input),
            _ => Err("needs either a \"reply\" or \"values\", or else an \"action\" or a \"retry\""),
        }
    }
}

/// Runs one exchange. A mismatch's path starts from that exchange.
fn run(
    conversation: &mut Conversation,
    mut input: Input,
    now: NaiveDateTime,
    exchange: &Exchange,
) -> Result<(), Box<Mismatch>> {
    let mut calls = exchange.calls.iter().enumerate();
    let mut place = String::new();
    let turn = loop {
        let (wanted, arguments) =
            match conversation.handle(input, now).map_err(|error| refused(&place, &error))? {
                Effect::Turn { turn } => break json!(turn),
                Effect::Task { task } => (json::text(&json!(task.kind), ""), None),
                Effect::Model { .. } => ("agent".into(), None),
                Effect::Tool { call } => (format!("tool {}", call.tool), Some(call.arguments)),
                Effect::Approval { .. } => ("approval".into(), None),
            };
        let Some((index, recorded)) =
            calls.find(|(_, recorded)| recorded.call == wanted || !is_task(recorded))
        else {
            return compare(".calls", &"no further call".into(), &wanted.into());
        };
        compare(&format!(".calls[{index}].call"), &recorded.call.as_str().into(), &wanted.into())?;
        if let Some((expected, actual)) = recorded.arguments.as_ref().zip(arguments) {
            compare(&format!(".calls[{index}].arguments"), expected, &actual)?;
        }
        (input, place) = (recorded.result.clone(), format!(".calls[{index}].result"));
    };
    if let Some((index, unused)) = calls.find(|(_, recorded)| !is_task(recorded)) {
        return compare(&format!(".calls[{index}].call"), &unused.call.as_str().into(), &Value::Null);
    }
    for (key, expected) in &exchange.turn {
        let actual = turn.get(key).cloned().unwrap_or_else(|| "a turn has no such key".into());
        compare(&format!(".turn.{key}"), expected, &actual)?;
    }
    Ok(())
}

/// A task that is no longer needed is passed over: the same turn with fewer model calls is no regression.
fn is_task(recorded: &RecordedCall) -> bool {
    matches!(recorded.result, Input::TaskDone { .. } | Input::TaskFailed)
}

fn compare(path: &str, expected: &Value, actual: &Value) -> Result<(), Box<Mismatch>> {
    if json::same(expected, actual) {
        return Ok(());
    }
    Err(Box::new(Mismatch { path: path.to_owned(), expected: expected.clone(), actual: actual.clone() }))
}

fn refused(path: &str, error: &Error) -> Mismatch {
    Mismatch { path: path.to_owned(), expected: "accepted".into(), actual: error.message.as_str().into() }
}
