//! Plays `tests/reading/vetoes.txt`. It is Saturday 28 March 2026 at 22:00, and the clocks go forward at 02:00.
//!
//! ```text
//! ## Which site?                  a question, which starts a section
//! field {"name": "site", …}       a field, as in a flow
//! known {"site": "Paris"}         values so far; with all of them, the summary is being confirmed
//! before Lyon                     an earlier reply
//! locale fr                       English by default
//! + negated: not Lyon | no Lyon   replies on which this veto fires
//! - negated: Lyon, not Paris      replies on which it does not
//! ```

use std::collections::BTreeSet;

use askback::{
    Conversation, Input, Setup,
    flow::Flow,
    moment::{Clock, Moment},
    reading::Veto,
};
use serde_json::json;

use crate::cases::Scene;

fn vetoes(scene: &Scene, before: &[&str], reply: &str) -> Vec<String> {
    let time = |text| Moment::parse(text).unwrap().whole().unwrap();
    let clock = Clock { next_change: Some(time("2026-03-29 02:00")), ..time("2026-03-28 22:00").into() };
    let step = json!({ "id": "q", "type": "questioner", "question": scene.question, "fields": scene.fields, "confirm": true });
    let flow = Flow::from_value(json!({ "id": "case", "locale": scene.locale, "steps": [step] })).unwrap();
    let setup = Setup { values: scene.known.clone(), has_model: true, ..Setup::default() };
    let mut conversation = Conversation::new(flow.into(), setup).unwrap();
    conversation.handle(Input::Start { message: None }, clock).unwrap();
    for text in before.iter().chain([&reply]) {
        conversation.handle(Input::Reply { text: (*text).to_owned() }, clock).unwrap();
    }
    conversation.inspect().vetoes.into_iter().map(|objection| objection.name).collect()
}

#[test]
fn every_veto_fires_where_it_must_and_nowhere_else() {
    let (mut scene, mut before) = (Scene::default(), Vec::new());
    let (mut covered, mut failures) = (BTreeSet::new(), Vec::new());
    for line in include_str!("vetoes.txt").lines() {
        match line.split_once(' ').unwrap_or((line, "")) {
            ("##", question) => {
                scene = Scene { locale: "en".into(), question: question.into(), ..Scene::default() };
                before.clear();
            }
            ("field", field) => scene.fields.push(serde_json::from_str(field).unwrap()),
            ("known", values) => scene.known = serde_json::from_str(values).unwrap(),
            ("locale", locale) => scene.locale = locale.into(),
            ("before", reply) => before.push(reply),
            (sign @ ("+" | "-"), case) => {
                let (name, replies) = case.split_once(": ").unwrap();
                covered.insert(format!("{sign} {name}"));
                for reply in replies.split(" | ") {
                    let fired = vetoes(&scene, &before, reply);
                    if fired.iter().any(|veto| veto == name) != (sign == "+") {
                        failures.push(format!("{sign} {name}: {reply} => {fired:?}"));
                    }
                }
            }
            ("" | "#", _) => {}
            _ => panic!("not understood: {line}"),
        }
    }
    let both = |veto: &Veto| ["+", "-"].map(|sign| format!("{sign} {}", veto.name()));
    let wanted: BTreeSet<String> = Veto::ALL.iter().flat_map(both).collect();
    failures.extend(
        wanted.symmetric_difference(&covered).map(|case| format!("no case, or no such veto: {case}")),
    );
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_time_that_the_clocks_skip_is_refused() {
    let time = |text| Moment::parse(text).unwrap().whole().unwrap();
    let change = Some(time("2026-03-29 02:00"));
    let clock = Clock { next_change: change, next_change_minutes: 60, ..time("2026-03-28 22:00").into() };
    let together = json!([{ "name": "at", "label": "pick-up", "type": "datetime" }]);
    let apart = json!([{ "name": "on", "label": "day", "type": "date" }, { "name": "at", "label": "time", "type": "time" }]);
    for fields in [together, apart] {
        let step = json!({ "id": "q", "type": "questioner", "question": "When?", "fields": fields });
        let flow = Flow::from_value(json!({ "id": "case", "steps": [step] })).unwrap();
        let mut conversation = Conversation::new(flow.into(), Setup::default()).unwrap();
        conversation.handle(Input::Start { message: None }, clock).unwrap();
        let mut reply =
            |text: &str| json!(conversation.handle(Input::Reply { text: text.into() }, clock).unwrap());
        assert!(reply("tomorrow at 2:30 am").to_string().contains("the clocks go forward"));
        assert!(reply("3:00 am")["turn"]["output"]["at"].as_str().unwrap().ends_with("03:00:00"));
    }
}
