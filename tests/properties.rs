//! What holds for any replies and any model output. The seed is fixed, so a failure repeats.

mod common;

use std::sync::Arc;

use askback::{
    Conversation, Effect, Input, Setup, Turn,
    json::{Map, Value},
};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde_json::json;

fn fields() -> Vec<Value> {
    let fields = json!([
        { "name": "name", "label": "name", "minLength": 2, "maxLength": 8 },
        { "name": "count", "label": "people", "type": "integer", "min": 1, "max": 9, "default": 2 },
        { "name": "city", "label": "city", "enum": ["Paris", "Lyon"], "restricted": true },
        { "name": "extras", "label": "extras", "enum": ["wifi", "parking"], "multiple": true, "required": false },
        { "name": "code", "label": "code", "pattern": "[A-Z]\\d{3}" },
        { "name": "pets", "label": "pets", "type": "boolean" },
        { "name": "at", "label": "meeting", "type": "datetime", "min": "now" },
    ]);
    fields.as_array().cloned().unwrap_or_default()
}

/// The fields' rules again, written apart from the core's.
fn is_valid(name: &str, value: &Value, output: &Map) -> bool {
    let text = value.as_str().unwrap_or_default();
    let is_shaped = |shape: &str| {
        text.len() == shape.len()
            && text
                .bytes()
                .zip(shape.bytes())
                .all(|(byte, slot)| byte == slot || slot == b'0' && byte.is_ascii_digit())
    };
    match name {
        "name" => (2..=8).contains(&text.chars().count()),
        "count" => value.as_i64().is_some_and(|count| (1..=9).contains(&count)),
        "city" => ["Paris", "Lyon"].contains(&text),
        "extras" => value.as_array().is_some_and(|items| {
            (1..=2).contains(&items.len()) && items.iter().all(|item| item == "wifi" || item == "parking")
        }),
        "code" => {
            text.len() == 4
                && text.starts_with(char::is_uppercase)
                && text[1..].bytes().all(|byte| byte.is_ascii_digit())
        }
        "pets" => value.is_boolean(),
        "at" => is_shaped("0000-00-00 00:00:00") && text >= common::NOW,
        "from" => is_shaped("0000-00-00"),
        "to" => {
            is_shaped("0000-00-00")
                && output.get("from").and_then(Value::as_str).is_none_or(|from| from < text)
        }
        _ => false,
    }
}

fn step() -> impl Strategy<Value = Value> {
    let fields = proptest::sample::subsequence(fields(), 0..=4).prop_shuffle();
    (fields, select(vec!["en", "fr", "zh"]), 1..4_u32, any::<[bool; 8]>()).prop_map(|(mut fields, locale, rounds, flags)| {
        let [confirm, exit, speed, smart, carry_on, question, constraints, stay] = flags;
        if stay {
            fields.push(json!({ "name": "from", "label": "arrival", "type": "date", "default": "2026-03-15" }));
            fields.push(json!({ "name": "to", "label": "departure", "type": "date", "min": { "field": "from", "plus": 1 } }));
        }
        json!({
            "locale": locale, "fields": fields, "maxRounds": rounds, "confirm": confirm, "allowExit": exit,
            "mode": if speed { "speed" } else { "effect" },
            "followUp": { "mode": if smart { "smart" } else { "default" } },
            "onModelError": if carry_on { "ask" } else { "end" },
            "question": question.then_some("Tell me."),
            "constraints": constraints.then_some("Be careful."),
        })
    })
}

const WORDS: &str = "yes no oui non 确认 不 cancel Paris Lyon wifi parking and 3 12 0 two A123 a123 Kim tomorrow demain 明天 \
                     14:30 yesterday 2026-03-10 2026-03-20 people change name city {{ \" 💥";

fn reply() -> impl Strategy<Value = String> {
    let words = proptest::collection::vec(select(WORDS.split(' ').collect::<Vec<_>>()), 0..4)
        .prop_map(|words| words.join(" "));
    prop_oneof![8 => words, 1 => any::<String>()]
}

fn values() -> impl Strategy<Value = Map> {
    let pool = json!([null, true, false, 0, 3, 12, 2.5, 1e300, "", "3", "Kim", "K", "Paris", "lyon", "Rome", "A123", "A1234", "tomorrow",
        "14:30", "2026-03-01", "2026-03-10", "2026-03-20", "2026-03-10 14:30", "2026-02-30", ["wifi", "wifi"], ["wifi", 1], [], { "a": 1 }]);
    let names = select(
        "name count city extras code pets at from to".split(' ').map(str::to_owned).collect::<Vec<_>>(),
    );
    let entry = (names, select(pool.as_array().cloned().unwrap_or_default()));
    proptest::collection::vec(entry, 0..12).prop_map(Map::from_iter)
}

/// What the user and the model would do at one point; the effect decides which of them is asked.
#[derive(Debug, Clone)]
struct Move {
    reply: String,
    values: Map,
    intent: &'static str,
    dice: u8,
}

impl Move {
    fn input(&self, effect: &Effect) -> Input {
        let mut values = self.values.clone();
        match effect {
            Effect::Turn { turn } if self.dice < 80 => {
                values.retain(|name, _| turn.fields.iter().any(|field| field.name == *name));
                Input::Values { values }
            }
            Effect::Task { task } if self.dice >= 12 => {
                let quotes: Map = values.keys().map(|name| (name.clone(), json!(task.reply))).collect();
                let result = json!({ "values": values, "quotes": quotes, "intent": self.intent, "question": self.reply });
                Input::TaskDone { result: if self.dice < 20 { json!(self.reply) } else { result }, tokens: 1 }
            }
            Effect::Task { .. } => Input::TaskFailed,
            _ => Input::Reply { text: self.reply.clone() },
        }
    }
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let intent = select(vec!["answer", "answer", "answer", "confirm", "confirm", "deny", "exit", "?"]);
    let one = (reply(), values(), intent, any::<u8>()).prop_map(|(reply, values, intent, dice)| Move {
        reply,
        values,
        intent,
        dice,
    });
    proptest::collection::vec(one, 1..16)
}

fn check_values(turn: &Turn) -> Result<(), TestCaseError> {
    for values in [Some(&turn.values), turn.output.as_ref()].into_iter().flatten() {
        for (name, value) in
            values.iter().filter(|(name, value)| !value.is_null() && name.starts_with(char::is_lowercase))
        {
            prop_assert!(is_valid(name, value, values), "{name} = {value}");
        }
    }
    if matches!(turn.status, Some(0 | 10)) {
        prop_assert!(
            turn.fields.iter().all(|field| !field.required || turn.values.contains_key(&field.name))
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn values_are_valid_the_step_ends_and_snapshots_change_nothing(
        step in step(), known in values(), opening in proptest::option::of(reply()), moves in moves(), has_model: bool,
    ) {
        let flow = Arc::new(common::flow(step).expect("a valid flow"));
        let now = common::time(common::NOW);
        let values = if moves.len() % 3 == 0 { known } else { Map::new() };
        let mut conversation = Conversation::new(flow.clone(), Setup { values, has_model, ..Setup::default() })?;
        let mut restored = conversation.clone();
        let mut input = Input::Start { message: opening };
        // Far more than the rounds, with the free replies and the tasks between them, can come to.
        for next in moves.iter().cycle().take(1000) {
            restored = Conversation::restore(flow.clone(), &serde_json::from_str(&restored.snapshot().to_string())?)?;
            let effect = conversation.handle(input.clone(), now)?;
            prop_assert_eq!(&restored.handle(input, now)?, &effect);
            if let Effect::Turn { turn } = &effect {
                check_values(turn)?;
                prop_assert!(!turn.messages.is_empty());
                if turn.output.is_some() {
                    return Ok(());
                }
            }
            input = next.input(&effect);
        }
        prop_assert!(false, "the step did not end");
    }
}
