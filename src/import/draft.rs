//! A flow being written, which keeps only what the flow loader accepts.

use serde_json::json;

use super::{Phrase, Remark, names, phrase::Result};
use crate::flow::{Flow, Problem, ProblemKind};
use crate::json::{Map, Value};
use crate::limits;

/// Past this many, notes are only counted.
const NOTES: usize = 200;

/// Keys that an importer proposes for a step or a field. Where two conflict, the earlier one stands.
pub type Proposal = Vec<(&'static str, Value)>;

/// The place and the phrase of each note.
pub type Notes = Vec<(String, Phrase)>;

/// What stands for `{` in a question, so that another program's text is never run as a template.
const BRACE: &str = "{{ brace }}";

/// A template that gives this very text.
pub fn as_text(text: &str) -> String {
    text.replace('{', BRACE)
}

/// A questioner over these fields, with the input that [`as_text`] needs if any of their questions does.
pub fn questioner_over(id: &str, fields: Vec<Value>) -> Value {
    let mut step = json!({ "id": id, "type": "questioner" });
    if fields.iter().filter_map(|field| field["question"].as_str()).any(|text| text.contains(BRACE)) {
        step["inputs"] = json!({ "brace": { "value": "{" } });
    }
    if !fields.is_empty() {
        step["fields"] = fields.into();
    }
    step
}

/// The flow so far, and the notes on it.
pub struct Draft {
    flow: Map,
    steps: Vec<Value>,
    notes: Notes,
    unlisted_notes: usize,
}

impl Draft {
    /// An empty flow, whose id is made from `name`.
    pub fn new(name: &str) -> Self {
        let mut flow = Map::new();
        flow.insert("id".into(), names::identifier(name, "-", "imported").into());
        Self { flow, steps: Vec::new(), notes: Vec::new(), unlisted_notes: 0 }
    }

    /// Records something that was left out or changed.
    pub fn note(&mut self, place: &str, phrase: impl Into<Phrase>) {
        if self.notes.len() < NOTES {
            self.notes.push((place.to_owned(), phrase.into()));
        } else {
            self.unlisted_notes += 1;
        }
    }

    /// Gives the flow a name and a description, where there are any.
    pub fn describe(&mut self, name: Option<&str>, description: Option<&str>) {
        for (key, text) in [("name", name), ("description", description)] {
            self.flow.extend(text.map(|text| (key.to_owned(), text.into())));
        }
    }

    /// Sets the flow's language, which is otherwise judged from its texts.
    pub fn set_locale(&mut self, tag: &str) {
        self.flow.insert("locale".into(), tag.into());
    }

    /// Whether a step of this id was added.
    pub fn has_step(&self, id: &str) -> bool {
        self.steps.iter().any(|step| step["id"] == id)
    }

    /// Takes out the notes so far.
    pub fn take_notes(&mut self) -> Notes {
        if self.unlisted_notes > 0 {
            self.notes.push(("…".into(), Remark::MoreNotes.with([std::mem::take(&mut self.unlisted_notes)])));
        }
        std::mem::take(&mut self.notes)
    }

    /// Declares a name among the flow's `inputs` or `memory`.
    pub fn declare(&mut self, section: &str, name: &str) {
        self.flow.entry(section).or_insert_with(|| json!({}))[name] = json!({});
    }

    /// A field with as many of `rules` as the loader accepts, or none if it refuses the field itself.
    pub fn field(&mut self, place: &str, name: &str, label: &str, rules: Proposal) -> Option<Value> {
        let field = self.try_field(place, name, label, rules);
        field.map_err(|error| self.note(place, Remark::Refused.with([error]))).ok()
    }

    /// The same, with the loader's refusal as the error.
    pub fn try_field(&mut self, place: &str, name: &str, label: &str, rules: Proposal) -> Result<Value> {
        let alone = |field: &Value| json!({ "id": "probe", "steps": [questioner_over("probe", vec![field.clone()])] });
        self.admit(place, json!({ "name": name, "label": label }), rules, alone)
    }

    /// Adds a questioner with as many of `settings` as the loader accepts, and says whether it was added.
    pub fn questioner(&mut self, place: &str, id: &str, fields: Vec<Value>, mut settings: Proposal) -> bool {
        let step = questioner_over(id, fields);
        for (_, inputs) in settings.iter_mut().filter(|(key, _)| *key == "inputs") {
            for (name, binding) in step["inputs"].as_object().into_iter().flatten() {
                inputs[name] = binding.clone();
            }
        }
        self.add(place, step, settings)
    }

    /// Adds a step if the loader accepts it, and says whether it did.
    pub fn step(&mut self, place: &str, step: Value) -> bool {
        self.add(place, step, Vec::new())
    }

    fn add(&mut self, place: &str, step: Value, settings: Proposal) -> bool {
        if self.steps.len() == limits::STEPS {
            self.note(place, Remark::LeftOut.with([Remark::TooManySteps.with([limits::STEPS])]));
            return false;
        }
        let (flow, steps) = (self.flow.clone(), self.steps.clone());
        let appended = |step: &Value| with_steps(flow.clone(), steps.iter().chain([step]).cloned().collect());
        let step = self.admit(place, step, settings, appended);
        let Ok(mut step) = step.map_err(|error| self.note(place, Remark::Refused.with([error]))) else {
            return false;
        };
        // The fields are long, so a reader finds the settings sooner above them.
        if let Some(fields) = step.as_object_mut().and_then(|step| step.shift_remove("fields")) {
            step["fields"] = fields;
        }
        self.steps.push(step);
        true
    }

    /// `base` with each proposed key that leaves the flow around it valid.
    fn admit(
        &mut self,
        place: &str,
        mut base: Value,
        proposal: Proposal,
        around: impl Fn(&Value) -> Value,
    ) -> Result<Value> {
        let fault = |candidate: &Value| check(&around(candidate)).err();
        let mut whole = base.clone();
        for (key, value) in &proposal {
            whole[key] = value.clone();
        }
        if fault(&whole).is_none() {
            return Ok(whole);
        }
        if let Some(error) = fault(&base) {
            return Err(error);
        }
        for (key, value) in proposal {
            let mut candidate = base.clone();
            candidate[key] = value;
            match fault(&candidate) {
                None => base = candidate,
                Some(error) => self.note(place, Remark::KeyRefused.with([key.into(), error])),
            }
        }
        Ok(base)
    }

    /// The flow and its notes.
    pub fn finish(mut self) -> Result<(Value, Notes)> {
        if self.steps.is_empty() {
            let causes = self
                .notes
                .into_iter()
                .take(5)
                .flat_map(|(place, phrase)| [" ".into(), Remark::Noted.with([place.into(), phrase])]);
            return Err(Remark::NothingToAsk.with([Phrase::Pieces(causes.collect())]));
        }
        if !self.flow.contains_key("locale") && self.steps.iter().any(speaks_chinese) {
            self.flow.insert("locale".into(), "zh".into());
        }
        let notes = self.take_notes();
        let flow = with_steps(self.flow, self.steps);
        check(&flow)?;
        Ok((flow, notes))
    }
}

/// Loads a flow. Its size counts as that of a file, with a line break at its end.
pub fn check(flow: &Value) -> Result<Flow> {
    if flow.to_string().len() >= limits::FLOW_BYTES {
        return Err(Phrase::Problem(Problem::new(ProblemKind::TooLarge, "", &[])));
    }
    crate::load::load(flow.clone()).map_err(Phrase::Problem)
}

fn with_steps(mut flow: Map, steps: Vec<Value>) -> Value {
    flow.insert("steps".into(), steps.into());
    flow.into()
}

/// No format names its language. Chinese shows in the script; French cannot be told from English so surely.
fn speaks_chinese(step: &Value) -> bool {
    let labels = super::items(&step["fields"]).iter().map(|field| &field["label"]);
    labels.chain([&step["question"]]).filter_map(Value::as_str).any(names::is_chinese)
        || super::items(&step["steps"]).iter().any(speaks_chinese)
}
