//! Plays the files in `tests/reading/LANGUAGE/`. It is Wednesday 11 March 2026, at 10:00.
//!
//! ```text
//! ## Which site?                 a question, which starts a section
//! field {"name": "site", …}      a field, as in a flow
//! known {"site": "Paris"}        values so far; with all that are required, the summary is being confirmed
//! locale en-GB                   by default, the folder's name
//! Lyon please => site=Lyon       a reply and its reading; "; " parts several values
//! not Lyon | no Lyon => veto negated      several replies with one reading; this one names the first veto
//! 4 or so ~> ask n=4                      what is done with no model
//! ```
//!
//! The other readings are commands, such as `confirm`, `skip` and `revise FIELD`, and `nothing`. With no
//! question, the reply is the opening message.

use std::{fs, path::Path, sync::Arc};

use askback::{
    flow::{Field, Flow},
    json::{self, Map, Value},
    language::Locale,
    moment::Moment,
    reading::{Analysis, Command, Context, FieldContext, FieldId, Phase, Range, Reader},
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

    pub fn read(&self, reply: &str) -> Analysis {
        let fields = self.checked_fields();
        let is_missing =
            |index: &usize| fields[*index].required && !self.known.contains_key(&fields[*index].name);
        let asked: Vec<_> = (0..fields.len()).filter(is_missing).collect();
        let standing = |field: &Value| FieldContext {
            held: self.known.get(field["name"].as_str().unwrap()).cloned(),
            range: Range { min: field.get("min").cloned(), max: field.get("max").cloned() },
            ..FieldContext::default()
        };
        let phase = match (self.question.is_empty(), asked.is_empty()) {
            (true, _) => Phase::Opening,
            (_, true) => Phase::Confirming,
            _ => Phase::Asking,
        };
        let context = Context {
            clock: Moment::parse("2026-03-11 10:00").unwrap().whole().unwrap().into(),
            phase,
            question: &self.question,
            fields: self.fields.iter().map(standing).collect(),
            asked: asked.into_iter().map(FieldId).collect(),
            ..Context::default()
        };
        Reader::new(&Locale::parse(&self.locale).unwrap(), fields).analyse(reply, &context)
    }

    /// What is done with a reply: for certain, or else with no model if `is_alone`.
    pub fn commands(&self, reply: &str, is_alone: bool) -> Option<Vec<Command>> {
        let analysis = self.read(reply);
        analysis.certain().or_else(|| is_alone.then(|| analysis.without_model()))
    }

    fn describe(&self, reply: &str, is_alone: bool) -> String {
        let Some(mut commands) = self.commands(reply, is_alone) else {
            return format!("veto {}", self.read(reply).objections()[0].name);
        };
        commands.sort_by_key(Command::changes);
        let name = |field: &FieldId| self.fields[field.0]["name"].as_str().unwrap();
        let described = commands.iter().map(|command| match command {
            Command::Set(field, value) => format!("{}={}", name(field), json::text(value, ",")),
            Command::Clear(field) => format!("clear {}", name(field)),
            Command::Revise(field) => format!("revise {}", name(field)),
            Command::AskBack(field, values) => {
                format!("ask {}={}", name(field), json::text(&json!(values), " or "))
            }
            Command::AskYear(_) => "ask for the year".into(),
            Command::AskWhich(_) => "ask which".into(),
            Command::IfDenied(_) => "or else".into(),
            Command::Check(check) => format!("check {}", json::text(&json!(check), "")),
            command => json::text(&json!(command), ",").replace(": ", ""),
        });
        if commands.is_empty() { "nothing".into() } else { described.collect::<Vec<_>>().join("; ") }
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
            if let Some((replies, expected)) = line.rsplit_once(" => ").or(line.rsplit_once(" ~> ")) {
                for reply in replies.split(" | ") {
                    let reading = scene.describe(reply, line.contains(" ~> "));
                    played += 1;
                    if reading != expected {
                        let file = path.file_name().unwrap().display();
                        failures.push(format!(
                            "{file}:{}: {reply} => {}, not {expected}",
                            index + 1,
                            reading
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
