//! The steps that ask for an object: a questioner, and a `repeat` for each of its lists of objects.

use serde_json::json;

use super::conditions::Condition;
use super::draft::{Draft, Proposal, questioner_over};
use super::names;
use crate::json::{Map, Value};

/// The id of the questioner for the outermost object.
pub const DETAILS: &str = "details";
/// The ids of the steps before and after those that ask.
pub const OPENING: &str = "message";
pub const CLOSING: &str = "done";

/// A field, and the property that it stands for.
pub struct Asked {
    /// The property's name, after those of the objects around it.
    pub path: Vec<String>,
    /// The field, as in a flow file.
    pub field: Value,
    /// Its label after those of the objects around it.
    pub long_label: String,
}

impl Asked {
    /// Has an optional field asked for, though the visitor may skip it.
    pub fn make_skippable(&mut self) {
        if let Some(field) = self.field.as_object_mut() {
            field.shift_remove("required");
            field.insert("skippable".into(), true.into());
        }
    }
}

/// An array. The visitor says how many there are, and is then asked for each.
pub struct List {
    /// Its name in the output.
    pub name: String,
    /// What the visitor sees it called.
    pub label: String,
    /// The name of the field that counts its items.
    pub count: String,
    pub steps: ListSteps,
    /// What is asked for each item.
    pub item: Form,
}

/// The ids of a list's steps.
pub struct ListSteps {
    pub repeat: String,
    /// The `say` step that numbers an item.
    pub heading: String,
    /// The questioner for an item.
    pub item: String,
}

/// What is asked for one object.
pub struct Form {
    /// The fields so far.
    pub asked: Vec<Asked>,
    /// The lists so far.
    pub lists: Vec<List>,
    /// The names of both.
    pub names: names::Taken,
}

impl Default for Form {
    fn default() -> Self {
        Self { asked: Vec::new(), lists: Vec::new(), names: names::Taken::but(&["STATUS", "USER_RESPONSE"]) }
    }
}

impl Form {
    /// The ids that no list's step may have.
    pub fn step_ids() -> names::Taken {
        names::Taken::but(&["inputs", "memory", "sys", OPENING, DETAILS, CLOSING])
    }

    /// Whether the visitor would be asked for none of its fields by name.
    pub fn asks_nothing(&self) -> bool {
        self.unconditional().all(|asked| asked.field["required"] == false)
    }

    /// If it would ask nothing, has each field asked for, though the visitor may skip it.
    pub fn offer_if_all_optional(&mut self) {
        if self.asks_nothing() {
            self.asked
                .iter_mut()
                .filter(|asked| asked.field.get("when").is_none())
                .for_each(Asked::make_skippable);
        }
    }

    fn unconditional(&self) -> impl Iterator<Item = &Asked> {
        self.asked.iter().filter(|asked| asked.field.get("when").is_none())
    }

    /// Adds the steps that ask, with `settings` for its questioner, and says whether that was added.
    pub fn write(&self, place: &str, mut settings: Proposal, draft: &mut Draft) -> bool {
        settings.extend(self.shows_choices().then(|| ("showEnums", true.into())));
        let can_exit = settings.iter().any(|(key, _)| *key == "allowExit");
        let is_added = draft.questioner(place, DETAILS, self.fields(), settings);
        for list in self.lists.iter().filter(|_| is_added) {
            draft.step(&list.name, list.repeat(DETAILS, can_exit));
        }
        is_added
    }

    /// With lists, adds an `end` step that puts the output together.
    pub fn write_output(&self, place: &str, draft: &mut Draft) {
        if !self.lists.is_empty() {
            let mut outputs = self.outputs(DETAILS);
            outputs.retain(|name, _| {
                self.lists.iter().all(|list| list.name != *name || draft.has_step(&list.steps.repeat))
            });
            outputs.insert("STATUS".into(), json!({ "ref": format!("{DETAILS}.STATUS") }));
            draft.step(place, json!({ "id": CLOSING, "type": "end", "outputs": outputs }));
        }
    }

    /// Gives a field its `when`, and puts it after the field that it tests. `object` is the path of their
    /// object. It fails unless both properties became fields, and no circle would come of it.
    pub fn add_condition(&mut self, object: &[String], condition: &Condition) -> Option<()> {
        let index = |name: &str| {
            let is_named = |(last, outer): (&String, &[String])| last == name && outer == object;
            self.asked.iter().position(|asked| asked.path.split_last().is_some_and(is_named))
        };
        let (tested, required) = (index(condition.tested)?, index(condition.required)?);
        let name = self.asked[tested].field["name"].clone();
        let tested_by = |index: &usize| {
            self.asked
                .iter()
                .position(|other| other.field["name"] == self.asked[*index].field["when"]["field"])
        };
        let circles = std::iter::successors(Some(tested), tested_by).any(|index| index == required);
        if circles || self.lists.iter().any(|list| name == *list.count) {
            return None;
        }
        let field = self.asked[required].field.as_object_mut()?;
        field.retain(|key, _| key != "required" && key != "skippable");
        field.insert("when".into(), json!({ "field": name, "op": condition.op, "value": condition.value }));
        if required < tested {
            self.asked[required..=tested].rotate_left(1);
        }
        Some(())
    }

    fn fields(&self) -> Vec<Value> {
        let mut fields: Vec<Value> = self.asked.iter().map(|asked| asked.field.clone()).collect();
        names::relabel_twins(&mut fields, |index, _| self.asked[index].long_label.clone());
        names::relabel_twins(&mut fields, |_, name| names::label(name));
        fields
    }

    fn shows_choices(&self) -> bool {
        self.asked.iter().any(|asked| asked.field.get("enum").is_some())
    }

    /// The bindings that make an object of what `questioner` and the lists gave.
    fn outputs(&self, questioner: &str) -> Map {
        let output = |name: &str| match self.lists.iter().find(|list| list.count == name) {
            Some(list) => (list.name.clone(), json!({ "ref": format!("{}.results", list.steps.repeat) })),
            None => (name.to_owned(), json!({ "ref": format!("{questioner}.{name}") })),
        };
        self.asked.iter().filter_map(|asked| asked.field["name"].as_str()).map(output).collect()
    }
}

impl List {
    /// Its `repeat` step. `questioner` is the one that asks for its count.
    fn repeat(&self, questioner: &str, can_exit: bool) -> Value {
        let ListSteps { repeat, heading, item } = &self.steps;
        let count = json!({ "ref": format!("{questioner}.{}", self.count) });
        let number = json!({ "ref": format!("{repeat}.number") });
        let inputs = json!({ "list": { "value": self.label }, "number": number, "count": count });
        let text = "{{ list }} ({{ number }}/{{ count }})";
        let mut asking = questioner_over(item, self.item.fields());
        for (key, is_on) in [("showEnums", self.item.shows_choices()), ("allowExit", can_exit)] {
            if is_on {
                asking[key] = true.into();
            }
        }
        let mut steps = vec![json!({ "id": heading, "type": "say", "inputs": inputs, "text": text }), asking];
        steps.extend(self.item.lists.iter().map(|inner| inner.repeat(item, can_exit)));
        json!({ "id": repeat, "type": "repeat", "times": count, "steps": steps, "outputs": self.item.outputs(item) })
    }
}
