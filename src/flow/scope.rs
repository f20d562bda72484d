//! What the parser has seen so far, and so what a reference may name.

use super::{
    Reference,
    node::Node,
    refusal::{Refusal, Result, unknown},
};
use crate::{
    json::{Map, Value},
    limits,
};

const SYSTEM: &str = "query conversation_history current_time user_id conversation_id dialogue_count";

/// Something that a reference can start with.
struct Root {
    id: String,
    /// `None` for a tool step, whose outputs are only known when it has run.
    names: Option<Vec<String>>,
}

pub(super) struct Scope {
    roots: Vec<Root>,
    /// Inside a `repeat`, a step may read what a later one output the time before. Such references,
    /// with their places, wait here until the outermost `repeat` is parsed.
    deferred: Option<Vec<(Reference, *const Value)>>,
    steps: usize,
    /// Whether a step with fields has been read.
    pub has_fields: bool,
    /// The names of the flow's tools.
    #[cfg(feature = "full")]
    pub tools: Vec<String>,
}

impl Scope {
    pub fn new(inputs: &Map, memory: &Map) -> Self {
        let root = |id: &str, names| Root { id: id.to_owned(), names: Some(names) };
        Self {
            roots: vec![
                root("inputs", inputs.keys().cloned().collect()),
                root("memory", memory.keys().cloned().collect()),
                root("sys", SYSTEM.split(' ').map(str::to_owned).collect()),
            ],
            deferred: None,
            steps: 0,
            has_fields: false,
            #[cfg(feature = "full")]
            tools: Vec::new(),
        }
    }

    /// Records a step, and the names of its outputs.
    pub fn add_step(&mut self, step: Node<'_>, names: Option<Vec<String>>) -> Result<()> {
        let id = step.name("id")?;
        if self.roots.iter().any(|root| root.id == id) {
            return Err(step
                .require("id")?
                .refuse(&format!("the id \"{id}\" is taken; give each step its own")));
        }
        self.steps += 1;
        if self.steps > limits::STEPS {
            return Err(step.refuse(&format!("a flow has at most {} steps", limits::STEPS)));
        }
        self.roots.push(Root { id: id.to_owned(), names });
        Ok(())
    }

    /// The names under a root, if they are known.
    pub fn names(&self, id: &str) -> Option<Vec<&str>> {
        let names = self.roots.iter().find(|root| root.id == id)?.names.as_ref()?;
        Some(names.iter().map(String::as_str).collect())
    }

    /// Refuses a dangling reference.
    pub fn admit(&mut self, reference: &Reference, at: *const Value) -> Result<()> {
        if let Some(deferred) = &mut self.deferred {
            deferred.push((reference.clone(), at));
            return Ok(());
        }
        let (id, name) = reference.head();
        let ids: Vec<&str> = self.roots.iter().map(|root| root.id.as_str()).collect();
        if !ids.contains(&id) {
            return Err(Refusal::new(at, &unknown("earlier step", id, &ids)));
        }
        match self.names(id) {
            Some(names) if !names.contains(&name) => {
                Err(Refusal::new(at, &unknown(&format!("name in {id}:"), name, &names)))
            }
            _ => Ok(()),
        }
    }

    /// Parses the inside of a `repeat`.
    pub fn repeating<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outermost = self.deferred.is_none();
        self.deferred.get_or_insert_default();
        let parsed = parse(self)?;
        if outermost {
            for (reference, at) in self.deferred.take().unwrap_or_default() {
                self.admit(&reference, at)?;
            }
        }
        Ok(parsed)
    }
}
