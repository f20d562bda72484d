//! Plays each file of `tests/dialogues/`: a flow, a line `---`, and then conversations.
//!
//! | Line | Meaning |
//! |---|---|
//! | `setup JSON` | `inputs`, `values`, `channel` and `model` (default `true`) for the conversations below. |
//! | `at TIME` | Sets the clock. |
//! | `start [TEXT]` | A new conversation, with its opening message. |
//! | `> TEXT`, `pick JSON` | A reply. |
//! | `press ACTION`, `change STEP JSON` | One of the turn's actions, or new values for a step. |
//! | `< TEXT` | The next message; `\| TEXT` goes on with it. Every message must be written out. |
//! | `extract JSON`, `reflect JSON`, `ask JSON` | That task is awaited, and this is its result, or `fails`. |
//! | `model JSON`, `model fails` | The agent's model replies with a text, with calls as `[name, arguments]`, or with `{ text, calls }`. |
//! | `unavailable`, `retry` | The model or the tool is out of reach; the failed call is to be made again. |
//! | `tool NAME STATUS JSON`, `tool NAME fails` | That tool is called, and replies. |
//! | `approve`, `reject` | The verdict on a held answer. |
//! | `= JSON` | The turn, task, request or call has these keys, with these values. |
//! | `has TEXT`, `lacks TEXT` | Its JSON does or does not hold this text. |
//! | `history JSON` | The texts of the history. |
//!
//! The conversation goes through a snapshot before every input.

mod common;

use std::{collections::VecDeque, fs, sync::Arc};

use askback::{Conversation, Effect, ErrorCode, Input, Setup, flow::Flow, json::Value};
use chrono::NaiveDateTime;
use serde_json::json;

struct Player {
    flow: Arc<Flow>,
    setup: Setup,
    now: NaiveDateTime,
    conversation: Option<Conversation>,
    /// The awaited effect, as JSON.
    effect: Value,
    unread: VecDeque<String>,
}

type Check = Result<(), String>;

fn parse<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| format!("bad JSON in the dialogue: {error}"))
}

fn expect(holds: bool, found: impl std::fmt::Debug) -> Check {
    if holds { Ok(()) } else { Err(format!("found {found:?}")) }
}

impl Player {
    fn play(&mut self, line: &str) -> Check {
        let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
        let subject = ["turn", "task", "request", "call"]
            .iter()
            .find_map(|key| self.effect.get(key))
            .cloned()
            .unwrap_or_default();
        let input = match verb {
            "setup" => return self.set_up(&parse(rest)?),
            "at" => {
                self.now = common::time(rest);
                return Ok(());
            }
            "<" => {
                let message = self.unread.pop_front();
                return expect(message.as_deref() == Some(rest), message.unwrap_or(self.effect.to_string()));
            }
            "=" => {
                let wanted: askback::json::Map = parse(rest)?;
                return wanted.iter().try_for_each(|(key, value)| {
                    let found = subject.pointer(&format!("/{key}")).unwrap_or(&Value::Null);
                    expect(found == value, format!("{key} = {found}"))
                });
            }
            "has" | "lacks" => {
                return expect(subject.to_string().contains(rest) == (verb == "has"), subject.to_string());
            }
            "history" => {
                let texts: Vec<String> =
                    self.conversation.iter().flat_map(Conversation::history).map(|said| said.text).collect();
                return expect(texts == parse::<Vec<String>>(rest)?, texts);
            }
            "start" => {
                self.conversation = Some(
                    Conversation::new(self.flow.clone(), self.setup.clone())
                        .map_err(|error| error.to_string())?,
                );
                json!({ "type": "start", "message": (!rest.is_empty()).then_some(rest) })
            }
            ">" => json!({ "type": "reply", "text": rest }),
            "pick" => json!({ "type": "values", "values": parse::<Value>(rest)? }),
            "press" => json!({ "type": "action", "action": rest }),
            "change" => {
                let (step, values) = rest.split_once(' ').ok_or("no values")?;
                json!({ "type": "change", "step": step, "values": parse::<Value>(values)? })
            }
            "extract" | "reflect" | "ask" => {
                expect(subject["kind"] == verb, self.effect.to_string())?;
                if rest == "fails" {
                    json!({ "type": "taskFailed" })
                } else {
                    json!({ "type": "taskDone", "result": parse::<Value>(rest)? })
                }
            }
            "model" if rest == "fails" => json!({ "type": "modelFailed" }),
            "model" => {
                json!({ "type": "modelReplied", "message": model_message(parse(rest)?), "tokens": 10 })
            }
            "tool" => {
                let (name, reply) = rest.split_once(' ').ok_or("no reply")?;
                expect(subject["tool"] == name, self.effect.to_string())?;
                match reply.split_once(' ') {
                    Some((status, body)) => {
                        json!({ "type": "toolReplied", "status": parse::<u16>(status)?, "body": parse::<Value>(body)? })
                    }
                    None => json!({ "type": "toolFailed", "reason": "it timed out" }),
                }
            }
            "unavailable" => json!({ "type": verb, "reason": "it timed out" }),
            "retry" => json!({ "type": verb }),
            "approve" | "reject" => json!({ "type": "approval", "approved": verb == "approve" }),
            _ => return Err("unknown kind of line".to_owned()),
        };
        self.feed(parse(&input.to_string())?)
    }

    fn set_up(&mut self, setup: &Value) -> Check {
        let map = |key: &str| setup[key].as_object().cloned().unwrap_or_default();
        let channel = parse::<Option<_>>(&setup["channel"].to_string())?.unwrap_or_default();
        let (inputs, values, has_model) = (map("inputs"), map("values"), setup["model"] != false);
        self.setup = Setup {
            id: "run".to_owned(),
            user_id: Some("user-7".to_owned()),
            inputs,
            values,
            channel,
            has_model,
            ..Setup::default()
        };
        Ok(())
    }

    fn feed(&mut self, input: Input) -> Check {
        expect(self.unread.is_empty(), format!("messages that the dialogue leaves out: {:?}", self.unread))?;
        let before = self.conversation.take().ok_or("no conversation has started")?;
        let stored = parse(&before.snapshot().to_string())?;
        let mut conversation =
            Conversation::restore(self.flow.clone(), &stored).map_err(|error| error.to_string())?;
        expect(conversation.effect() == before.effect(), "another effect after a restore")?;
        let effect: Effect = conversation.handle(input, self.now).map_err(|error| error.to_string())?;
        self.effect = json!(effect);
        self.unread = parse::<Option<_>>(&self.effect["turn"]["messages"].to_string())?.unwrap_or_default();
        self.conversation = Some(conversation);
        Ok(())
    }
}

fn model_message(reply: Value) -> Value {
    let call = |(index, call): (usize, &Value)| {
        let arguments = call[1].as_str().map_or(call[1].to_string(), str::to_owned);
        json!({ "id": format!("call{index}"), "name": call[0], "arguments": arguments })
    };
    match reply.as_array().or(reply["calls"].as_array()) {
        Some(calls) => {
            json!({ "text": reply["text"].as_str().unwrap_or_default(), "calls": calls.iter().enumerate().map(call).collect::<Vec<_>>(), "original": { "reasoning": "kept" } })
        }
        None => json!({ "text": reply }),
    }
}

fn play(text: &str) -> Check {
    let (header, script) = text.split_once("\n---\n").ok_or("no line ---")?;
    let header: String = header.lines().filter(|line| !line.starts_with('#')).collect();
    let flow = match common::flow(parse(&header)?) {
        Err(error) if error.code == ErrorCode::NeedsFull && !cfg!(feature = "full") => return Ok(()),
        flow => Arc::new(flow.map_err(|error| error.to_string())?),
    };
    let now = common::time(common::NOW);
    let mut player = Player {
        flow,
        setup: Setup::default(),
        now,
        conversation: None,
        effect: Value::Null,
        unread: VecDeque::new(),
    };
    player.set_up(&Value::Null)?;
    for (index, line) in script.replace("\n| ", "\r").split('\n').enumerate() {
        if !line.is_empty() && !line.starts_with('#') {
            player
                .play(&line.replace('\r', "\n"))
                .map_err(|fault| format!("entry {}: {line:?}\n    {fault}", index + 1))?;
        }
    }
    expect(player.unread.is_empty(), &player.unread)
}

#[test]
fn every_dialogue_plays_as_written() {
    let paths: Vec<_> = fs::read_dir("tests/dialogues").unwrap().map(|entry| entry.unwrap().path()).collect();
    let fault = |path: &std::path::PathBuf| {
        Some(format!("{}, {}", path.display(), play(&fs::read_to_string(path).unwrap()).err()?))
    };
    let faults: Vec<String> = paths.iter().filter_map(fault).collect();
    assert!(!paths.is_empty() && faults.is_empty(), "{}", faults.join("\n"));
}
