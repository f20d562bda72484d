//! The steps that ask for an object: a questioner, and a `repeat` for each of its lists of objects.

use serde_json::json;

use super::conditions::Condition;
use super::draft::{Draft, Proposal};
use super::names;
use crate::json::{Map, Value};

/// The id of the questioner for the outermost object.
const DETAILS: &str = "details";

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

/// An array of objects. The visitor says how many there are, and is then asked for each.
pub struct List {
    /// Its name in the output.
    pub name: String,
    /// What the visitor sees it called.
    pub label: String,
    /// The name of the field that counts its items.
    pub count: String,
    /// What is asked for each item.
    pub item: Form,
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
    /// Adds its steps, with `settings` for its questioner. With lists, an `end` puts the output together.
    pub fn write(&self, place: &str, mut settings: Proposal, draft: &mut Draft) {
        settings.extend(self.shows_choices().then(|| ("showEnums", true.into())));
        if !draft.questioner(place, DETAILS, self.fields(), settings) || self.lists.is_empty() {
            return;
        }
        let mut ids = names::Taken::but(&["inputs", "memory", "sys", DETAILS, "done"]);
        let (repeats, mut outputs) = self.repeats(DETAILS, &mut ids);
        for (list, repeat) in self.lists.iter().zip(repeats) {
            if !draft.step(&list.name, repeat) {
                outputs.shift_remove(&list.name);
            }
        }
        outputs.insert("STATUS".into(), json!({ "ref": format!("{DETAILS}.STATUS") }));
        draft.step(place, json!({ "id": "done", "type": "end", "outputs": outputs }));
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

    /// The `repeat` of each list, and the bindings that make the object of what `questioner` and those gave.
    fn repeats(&self, questioner: &str, ids: &mut names::Taken) -> (Vec<Value>, Map) {
        let mut repeats = Vec::new();
        let mut outputs = Map::new();
        for name in self.asked.iter().filter_map(|asked| asked.field["name"].as_str()) {
            let answer = json!({ "ref": format!("{questioner}.{name}") });
            let Some(list) = self.lists.iter().find(|list| list.count == name) else {
                outputs.insert(name.to_owned(), answer);
                continue;
            };
            let [id, heading, item] = ["", "_heading", "_item"]
                .map(|end| ids.claim(&format!("{}{end}", names::shortened(&list.name))));
            let (inner, item_outputs) = list.item.repeats(&item, ids);
            let inputs = json!({
                "list": { "value": list.label }, "index": { "ref": format!("{id}.index") }, "count": answer,
            });
            let text = "{{ list }} ({{ index + 1 }}/{{ count }})";
            let mut steps = vec![
                json!({ "id": heading, "type": "say", "inputs": inputs, "text": text }),
                json!({ "id": item, "type": "questioner", "fields": list.item.fields() }),
            ];
            if list.item.shows_choices() {
                steps[1]["showEnums"] = true.into();
            }
            steps.extend(inner);
            outputs.insert(list.name.clone(), json!({ "ref": format!("{id}.results") }));
            repeats.push(
                json!({ "id": id, "type": "repeat", "times": answer, "steps": steps, "outputs": item_outputs }),
            );
        }
        (repeats, outputs)
    }
}
