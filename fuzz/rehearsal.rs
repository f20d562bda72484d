//! What the fuzz targets share: a flow with every kind of field and step, and a way to play any flow.

use std::sync::{Arc, LazyLock};

use askback::{
    Conversation, Effect, Input, Setup,
    agent::{AssistantMessage, Call},
    flow::Flow,
    json::Value,
    task,
};
use chrono::{NaiveDate, NaiveDateTime, NaiveTime};

/// The time of every input.
pub const NOW: NaiveDateTime = NaiveDate::from_ymd_opt(2026, 3, 8).unwrap().and_time(NaiveTime::MIN);

/// `flow.json`, in each language.
pub static FLOWS: LazyLock<[Arc<Flow>; 3]> = LazyLock::new(|| {
    let flow = Arc::new(Flow::from_json(include_str!("flow.json")).expect("a valid flow"));
    ["en", "fr", "zh"].map(|locale| flow.in_locale(locale))
});

/// A conversation that has a model and has not started.
pub fn conversation(flow: &Arc<Flow>) -> Conversation {
    Conversation::new(flow.clone(), Setup { has_model: true, ..Setup::default() }).expect("no inputs")
}

/// Answers up to `inputs` effects, with the user always saying `reply` and the model always writing `written`.
pub fn play(conversation: &mut Conversation, inputs: usize, reply: &str, written: &str) {
    for turn in 0..inputs {
        let input = match conversation.effect() {
            None => Input::Start { message: None },
            Some(Effect::Turn { .. }) => Input::Reply { text: reply.to_owned() },
            Some(Effect::Task { task }) => {
                // A forged snapshot may hold a task that is refused.
                task::prompt_for(conversation.flow(), &task).ok();
                match task::parse_output(&task, written) {
                    Ok(result) => Input::TaskDone { result: serde_json::json!(result), tokens: 1 },
                    Err(_) => Input::TaskFailed,
                }
            }
            Some(Effect::Model { .. }) => {
                let call = |name: &str| Call {
                    id: name.to_owned(),
                    name: name.to_owned(),
                    arguments: written.to_owned(),
                };
                let calls = if turn % 3 == 0 { Vec::new() } else { vec![call("ask_user"), call("find")] };
                Input::ModelReplied {
                    message: AssistantMessage { text: written.to_owned(), calls, original: None },
                    tokens: 1,
                }
            }
            Some(Effect::Tool { .. }) => Input::ToolReplied { status: 200, body: Value::Null },
            Some(Effect::Approval { .. }) => Input::Approval { approved: true },
        };
        if conversation.handle(input, NOW).is_err() {
            break;
        }
    }
}

/// Checks that what a conversation stores opens again, and waits for the same thing.
pub fn assert_restores(conversation: &Conversation) {
    let stored = serde_json::from_str(&conversation.snapshot().to_string()).expect("JSON");
    let restored = Conversation::restore(conversation.flow().clone(), &stored).expect("its own snapshot");
    assert_eq!(restored.effect(), conversation.effect());
}
