//! What holds for a flow of many steps, whatever the visitor answers, changes or goes back to, and wherever the
//! conversation is stored and opened again. The seed is fixed, so a failure repeats.
#![cfg(feature = "full")]

mod common;

use std::sync::{Arc, LazyLock};

use askback::{
    Action, Conversation, Disclosure, Effect, Input, Outcome, PromptKind, Setup, Turn, flow::Flow,
    json::Value, task,
};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use serde_json::json;

const IBANS: [&str; 2] = ["GB82 WEST 1234 5698 7654 32", "de89370400440532013000"];
const PASSWORDS: [&str; 2] = ["Marmalade sky", "tangerine"];
/// No model may be sent any of these, in any case.
const SECRET_PARTS: [&str; 5] = ["5698", "7654", "0532013", "marmalade", "tangerine"];

static FLOW: LazyLock<Arc<Flow>> = LazyLock::new(|| {
    let refs = |names: &[&str]| -> Value {
        names.iter().map(|name| (name.replace('.', "_"), json!({ "ref": name }))).collect()
    };
    let ask = |id: &str, fields: Value| {
        json!({ "id": id, "type": "questioner", "question": format!("{id}?"), "mode": "speed",
            "maxRounds": 50, "onModelError": "ask", "fields": fields })
    };
    let booked = ["party.guests", "pick.room", "kids.results", "memory.animal", "pay.iban", "pay.password"];
    let mut rate =
        ask("rate", json!([{ "name": "stars", "label": "stars", "type": "integer", "min": 1, "max": 5 }]));
    rate["inputs"] = refs(&["pay.iban", "memory.word", "book.echo", "sys.conversation_history"]);
    let source = json!({
        "memory": { "animal": { "default": "none" }, "word": {} },
        "tools": [
            { "name": "rooms", "url": "http://127.0.0.1/rooms", "readOnly": true },
            { "name": "book", "url": "http://127.0.0.1/book" },
        ],
        "steps": [
            ask("party", json!([
                { "name": "guests", "label": "guests", "type": "integer", "min": 1, "max": 6 },
                { "name": "children", "label": "children", "type": "integer", "min": 0, "max": 2 },
                { "name": "pet", "label": "pet", "type": "boolean" },
            ])),
            { "id": "thanks", "type": "say", "text": "Let me look." },
            { "id": "free", "type": "tool", "tool": "rooms", "inputs": refs(&["party.guests"]) },
            ask("pick", json!([{ "name": "room", "label": "room", "enum": { "ref": "free.rooms" } }])),
            { "id": "kids", "type": "repeat", "times": { "ref": "party.children" }, "outputs": refs(&["child.age"]),
              "steps": [ask("child", json!([{ "name": "age", "label": "age", "type": "integer", "min": 0, "max": 17 }]))] },
            { "id": "route", "type": "branch", "cases": [{ "when": { "ref": "party.pet", "op": "==", "value": true }, "steps": [
                ask("kind", json!([{ "name": "animal", "label": "animal", "enum": ["dog", "cat"] }])),
                { "id": "note", "type": "set", "memory": { "animal": { "ref": "kind.animal" } } },
            ] }] },
            ask("pay", json!([
                { "name": "iban", "label": "IBAN", "format": "iban", "sensitive": true },
                { "name": "password", "label": "password", "sensitive": true },
            ])),
            { "id": "copy", "type": "set", "memory": { "word": { "ref": "pay.password" } } },
            { "id": "check", "type": "review" },
            { "id": "book", "type": "tool", "tool": "book", "inputs": refs(&booked) },
            rate,
            { "id": "sum", "type": "agent", "publish": "silent", "inputs": refs(&["book.echo", "memory.word", "pay.USER_RESPONSE"]) },
            { "id": "bye", "type": "end", "outputs": refs(&[&booked[..], &["rate.stars"]].concat()) },
        ],
    });
    Arc::new(common::flow(source).expect("a valid flow"))
});

/// What a visitor may give for a field. Some of the rooms are not on offer.
fn candidates(name: &str) -> Vec<Value> {
    let values = match name {
        "guests" => json!([1, 2, 3, 6]),
        "children" => json!([0, 1, 2]),
        "pet" => json!([true, false]),
        "room" => json!(["Suite", "Double", "Loft"]),
        "age" => json!([1, 9, 15]),
        "animal" => json!(["dog", "cat"]),
        "iban" => json!(IBANS),
        "password" => json!(PASSWORDS),
        _ => json!([3, 5]),
    };
    values.as_array().cloned().unwrap_or_default()
}

#[derive(Debug, Clone)]
enum Move {
    Answer(Index),
    Back,
    /// One of the answers so far, and its new value.
    Change(Index, Index),
    Type(&'static str),
    Restore,
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let texts = [
        "go back",
        "actually, make it 4 guests",
        "change the room",
        "no",
        "zorp the blim, 6 or so",
        "hmm, wasn't it gb82west12345698765432 after all",
        "blorp DE89 3704 0044 0532 0130 01",
    ];
    let one = prop_oneof![
        9 => any::<Index>().prop_map(Move::Answer),
        2 => Just(Move::Back),
        3 => any::<(Index, Index)>().prop_map(|(row, value)| Move::Change(row, value)),
        3 => proptest::sample::select(texts.to_vec()).prop_map(Move::Type),
        2 => Just(Move::Restore),
    ];
    proptest::collection::vec(one, 0..40)
}

/// A conversation, with its tools and a model that understands nothing.
struct Host {
    conversation: Conversation,
    turn: Turn,
    bookings: Vec<Value>,
    sent_to_model: String,
}

impl Host {
    fn start() -> Self {
        let setup = Setup { has_model: true, ..Setup::default() };
        let conversation = Conversation::new(FLOW.clone(), setup).expect("no inputs");
        let mut host =
            Self { conversation, turn: Turn::default(), bookings: Vec::new(), sent_to_model: String::new() };
        host.give(Input::Start { message: None });
        host
    }

    fn give(&mut self, mut input: Input) {
        loop {
            let next = match self
                .conversation
                .handle(input, common::time(common::NOW))
                .expect("an open input")
            {
                Effect::Turn { turn } => return self.turn = turn,
                Effect::Task { task } => {
                    let prompt = task::prompt_for(&FLOW, &task).expect("a task that a server admits");
                    self.sent_to_model += &json!([task, prompt]).to_string();
                    json!({ "type": "taskDone", "result": { "values": {} } })
                }
                Effect::Model { request } => {
                    self.sent_to_model += &json!(request).to_string();
                    json!({ "type": "modelReplied", "message": { "text": "Noted." } })
                }
                Effect::Tool { call } if call.tool == "rooms" => {
                    let other =
                        if call.arguments["party_guests"].as_u64() > Some(2) { "Loft" } else { "Double" };
                    json!({ "type": "toolReplied", "status": 200, "body": { "rooms": ["Suite", other] } })
                }
                Effect::Tool { call } => {
                    self.bookings.push(call.arguments.clone());
                    json!({ "type": "toolReplied", "status": 200, "body": { "echo": format!("Got {}", call.arguments) } })
                }
                Effect::Approval { .. } => unreachable!("no answer is held"),
            };
            self.restore();
            input = serde_json::from_value(next).expect("an input");
        }
    }

    fn restore(&mut self) {
        let stored = serde_json::from_str(&self.conversation.snapshot().to_string()).expect("JSON");
        let restored = Conversation::restore(FLOW.clone(), &stored).expect("its own snapshot");
        assert_eq!(restored.effect(), self.conversation.effect());
        self.conversation = restored;
    }

    /// Types an answer to the field in focus, or a yes to the summary.
    fn answer(&mut self, value_for: impl FnOnce(&str) -> Value) {
        let focus = self.turn.fields.iter().find(|field| field.asked).map(|field| field.name.as_str());
        let text = match focus.map(value_for) {
            None if self.turn.prompt == Some(PromptKind::Change) => "guests".to_owned(),
            Some(Value::Bool(true)) | None => "yes".to_owned(),
            Some(Value::Bool(false)) => "no".to_owned(),
            Some(Value::Number(count)) => format!("{}: {count}", focus.unwrap_or_default()),
            Some(value) => askback::json::text(&value, ""),
        };
        self.give(Input::Reply { text });
    }

    fn play(&mut self, next: &Move) {
        match next {
            Move::Answer(value) => self.answer(|name| value.get(&candidates(name)).clone()),
            Move::Back => self.give(Input::Action { action: Action::Back }),
            Move::Type(text) => self.give(Input::Reply { text: (*text).to_owned() }),
            Move::Restore => self.restore(),
            Move::Change(row, value) => {
                let rows = self.conversation.collected(Disclosure::Clear).rows;
                if !rows.is_empty() {
                    let row = row.get(&rows);
                    let values = [(row.name.clone(), value.get(&candidates(&row.name)).clone())];
                    self.give(Input::Change { step: row.step.clone(), values: values.into_iter().collect() });
                }
            }
        }
    }

    fn finish(&mut self, value_for: impl Fn(&Conversation, &str, &str) -> Value) {
        for _ in 0..30 {
            let Some(step) = self.turn.step.clone() else { return };
            let conversation = self.conversation.clone();
            self.answer(|name| value_for(&conversation, &step, name));
        }
        panic!("the flow does not end: {:?}", self.turn);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn one_booking_is_made_with_the_final_answers_and_no_secret_reaches_a_model(moves in moves()) {
        let mut untidy = Host::start();
        for next in &moves {
            if untidy.turn.outcome.is_none() {
                untidy.play(next);
            }
        }
        untidy.finish(|_, _, name| candidates(name)[0].clone());
        prop_assert_eq!(untidy.turn.outcome, Some(Outcome::Completed));
        prop_assert_eq!(untidy.bookings.len(), 1);

        let answers = untidy.conversation.collected(Disclosure::Clear).answers;
        let mut tidy = Host::start();
        tidy.finish(|so_far, step, name| {
            let passes = so_far.answer_log().steps.iter().filter(|ended| ended.step == step).count();
            askback::json::items(&answers[step])[passes][name].clone()
        });
        prop_assert_eq!(&tidy.turn.output, &untidy.turn.output);
        prop_assert_eq!(&tidy.bookings, &untidy.bookings);

        let transcript = json!(untidy.conversation.transcript()).to_string();
        prop_assert_eq!(transcript.matches("Let me look.").count(), 1);
        let shown = (untidy.sent_to_model + &transcript).to_lowercase();
        for part in SECRET_PARTS {
            prop_assert!(!shown.contains(part), "{part} in {shown}");
        }
    }
}
