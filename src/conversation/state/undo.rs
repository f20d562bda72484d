//! The steps' writes to the outputs, the memory and the position, each noted so that going back can undo it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    State,
    position::{Position, Visit},
};
use crate::json::{Map, Value};

/// What it takes to put the conversation back at an entry's step, from the next entry's.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Undo {
    /// Without the repeats' lists, which the present position or `left_lists` has.
    position: Position,
    /// The list of each of its repeats that has been left since, by the depth of its frame.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    left_lists: Vec<(usize, Vec<Value>)>,
    /// The outputs that have been replaced since, as they were before. `null` stands for none.
    outputs: Map,
    /// The outputs of repeats that have gone on since, as they were before.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    passes: BTreeMap<String, Pass>,
    /// The memory values that have been replaced since, as they were before.
    memory: Map,
    pub messages: Vec<SaidMessage>,
}

/// A repeat's output. Its `results` only grow, so their number is enough.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Pass {
    results: usize,
    item: Value,
    index: Value,
}

/// What a `say` step said.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SaidMessage {
    pub visit: Visit,
    pub fingerprint: String,
}

impl Undo {
    pub fn at(position: &Position) -> Self {
        Self {
            position: position.without_lists(),
            left_lists: Vec::new(),
            outputs: Map::new(),
            passes: BTreeMap::new(),
            memory: Map::new(),
            messages: Vec::new(),
        }
    }
}

impl State {
    /// Records a step's output.
    pub fn write_output(&mut self, step: &str, output: Map) {
        let before = self.outputs.insert(step.to_owned(), output.into());
        if let Some(undo) = self.journal.undo() {
            undo.outputs.entry(step).or_insert(before.unwrap_or_default());
        }
    }

    pub fn write_memory(&mut self, name: String, value: Value) {
        let before = self.memory.insert(name.clone(), value);
        if let Some(undo) = self.journal.undo() {
            undo.memory.entry(name).or_insert(before.unwrap_or_default());
        }
    }

    /// Sets the `item`, the `index` and the `number` in a running repeat's output.
    pub fn write_item(&mut self, step: &str, item: Value, index: usize) {
        self.repeat_output(step).extend(pass_outputs(item, index.into()));
    }

    /// Adds to the `results` in a running repeat's output.
    pub fn add_result(&mut self, step: &str, result: Value) {
        if let Some(Value::Array(results)) = self.repeat_output(step).get_mut("results") {
            results.push(result);
        }
    }

    fn repeat_output(&mut self, step: &str) -> &mut Map {
        let output = self.outputs.get_mut(step).and_then(Value::as_object_mut);
        let output = output.expect("a running repeat has an output");
        if let Some(undo) = self.journal.undo().filter(|undo| !undo.outputs.contains_key(step)) {
            let member = |key: &str| output.get(key).cloned().unwrap_or_default();
            undo.passes.entry(step.to_owned()).or_insert_with(|| Pass {
                results: output.get("results").and_then(Value::as_array).map_or(0, Vec::len),
                item: member("item"),
                index: member("index"),
            });
        }
        output
    }

    /// Goes on after the branch or the repeat that holds the present list of steps.
    pub fn leave_list(&mut self) {
        let items = self.position.leave();
        let depth = self.position.depth();
        if let Some(undo) = self.journal.undo()
            && depth < undo.position.depth()
            && undo.left_lists.iter().all(|(other, _)| *other != depth)
        {
            undo.left_lists.push((depth, items));
        }
    }

    pub(super) fn apply(&mut self, undo: Undo) {
        for (step, output) in undo.outputs {
            match output {
                Value::Null => self.outputs.shift_remove(&step),
                output => self.outputs.insert(step, output),
            };
        }
        for (step, pass) in undo.passes {
            let Some(Value::Object(output)) = self.outputs.get_mut(&step) else { continue };
            if let Some(Value::Array(results)) = output.get_mut("results") {
                results.truncate(pass.results);
            }
            output.extend(pass_outputs(pass.item, pass.index));
        }
        self.memory.extend(undo.memory);
        self.position.return_to(undo.position, undo.left_lists);
    }
}

fn pass_outputs(item: Value, index: Value) -> [(String, Value); 3] {
    let number = index.as_u64().map(|index| index + 1).into();
    [("item".to_owned(), item), ("index".to_owned(), index), ("number".to_owned(), number)]
}
