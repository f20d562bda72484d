//! Plays the files in `tests/reading/LANGUAGE/`. It is Wednesday 11 March 2026, at 10:00.
//!
//! ```text
//! ## Which site?                 a question, which starts a section
//! field {"name": "site", …}      a field, as in a flow
//! known {"site": "Paris"}        values so far; with all that are required, the summary is being confirmed
//! locale en-GB                   by default, the folder's name
//! Lyon please => site=Lyon       a reply and its reading; "; " parts several values
//! not Lyon | Lyon? => relay      several replies with one reading
//! ```
//!
//! The other readings are `confirm`, `deny`, `revise FIELD`, `exit` and `nothing`. With no question, the
//! reply is the opening message.

use std::{fs, path::Path, sync::Arc};

use askback::{
    flow::{Field, Flow},
    json::{self, Map, Value},
    language::Locale,
    moment::Moment,
    reading::{Intent, Phase, Range, Reader, Reading, Situation},
};
use serde_json::json;

/// A step, and where it stands.
#[derive(Default)]
pub struct Scene {
    pub locale: String,
    pub question: String,
    pub fields: Vec<Value>,
    pub known: Map,
}

impl Scene {
    pub fn checked_fields(&self) -> Arc<[Field]> {
        let flow =
            json!({ "id": "case", "steps": [{ "id": "q", "type": "questioner", "fields": self.fields }] });
        Flow::from_value(flow).unwrap().questioner("q").unwrap().fields.clone()
    }

    pub fn read(&self, reply: &str) -> Reading {
        let fields = self.checked_fields();
        let is_missing =
            |index: &usize| fields[*index].required && !self.known.contains_key(&fields[*index].name);
        let asked: Vec<_> = (0..fields.len()).filter(is_missing).collect();
        let range = |field: &Value| Range { min: field.get("min").cloned(), max: field.get("max").cloned() };
        let phase = match (self.question.is_empty(), asked.is_empty()) {
            (true, _) => Phase::Opening,
            (_, true) => Phase::Confirming,
            _ => Phase::Asking,
        };
        let situation = Situation {
            now: Moment::parse("2026-03-11 10:00").unwrap().whole().unwrap(),
            phase,
            question: &self.question,
            values: &self.known,
            asked: &asked,
            ranges: &self.fields.iter().map(range).collect::<Vec<_>>(),
        };
        Reader::new(&Locale::parse(&self.locale).unwrap(), fields).read(reply, &situation)
    }

    fn describe(&self, reading: &Reading) -> String {
        let Reading::Settled(settled) = reading else { return "relay".into() };
        let name = |index: usize| self.fields[index]["name"].as_str().unwrap();
        let mut values = settled.values.clone();
        values.sort_by_key(|(index, _)| *index);
        let values: Vec<_> = values
            .iter()
            .map(|(index, value)| format!("{}={}", name(*index), json::text(value, ",")))
            .collect();
        match (settled.intent, settled.revise) {
            (_, Some(index)) => format!("revise {}", name(index)),
            (Intent::Answer, _) if values.is_empty() => "nothing".into(),
            (Intent::Answer, _) => values.join("; "),
            (intent, _) => format!("{intent:?}").to_lowercase() + &values.join("; "),
        }
    }
}

fn play(language: &str) {
    let (mut played, mut failures) = (0, Vec::new());
    for entry in
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reading").join(language)).unwrap()
    {
        let path = entry.unwrap().path();
        let mut scene = Scene::default();
        for (index, line) in fs::read_to_string(&path).unwrap().lines().enumerate() {
            if let Some((replies, expected)) = line.rsplit_once(" => ") {
                for reply in replies.split(" | ") {
                    let reading = scene.read(reply);
                    played += 1;
                    if scene.describe(&reading) != expected {
                        let file = path.file_name().unwrap().display();
                        failures.push(format!(
                            "{file}:{}: {reply} => {}, not {expected}",
                            index + 1,
                            scene.describe(&reading)
                        ));
                    }
                }
                continue;
            }
            match line.split_once(' ').unwrap_or((line, "")) {
                ("##", question) => {
                    scene = Scene { locale: language.into(), question: question.into(), ..Scene::default() }
                }
                ("field", field) => scene.fields.push(serde_json::from_str(field).unwrap()),
                ("known", values) => scene.known = serde_json::from_str(values).unwrap(),
                ("locale", locale) => scene.locale = locale.into(),
                ("" | "#", _) => {}
                _ => panic!("{}:{}: not understood", path.display(), index + 1),
            }
        }
    }
    assert!(played > 0);
    assert!(failures.is_empty(), "{} of {played} replies:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn english() {
    play("en");
}

#[test]
fn french() {
    play("fr");
}

#[test]
fn chinese() {
    play("zh");
}
