//! What the parser has seen so far, and so what a reference may name.

use super::{
    Reference,
    locales::Texts,
    node::Node,
    problem::{Problem, ProblemKind as Kind, Result},
};
use crate::{json::Map, limits};

const SYSTEM: [&str; 6] =
    ["query", "conversation_history", "current_time", "user_id", "conversation_id", "dialogue_count"];

/// Something that a reference can start with.
struct Root {
    id: String,
    /// `None` for a tool step, whose outputs are only known when it has run.
    names: Option<Vec<String>>,
}

pub(super) struct Scope<'a> {
    pub texts: Texts<'a>,
    /// The names of the flow's tools.
    pub tools: Vec<String>,
    /// Whether a step with fields has been read.
    pub has_fields: bool,
    roots: Vec<Root>,
    /// Inside a `repeat`, a step may read what a later one output the time before. Such references,
    /// with their paths, wait here until the outermost `repeat` is parsed.
    deferred: Option<Vec<(Reference, String)>>,
    steps: usize,
}

impl<'a> Scope<'a> {
    pub fn new(texts: Texts<'a>, inputs: &Map, memory: &Map) -> Self {
        let mut scope =
            Self { texts, tools: Vec::new(), has_fields: false, roots: Vec::new(), deferred: None, steps: 0 };
        for (id, declared) in [("inputs", inputs), ("memory", memory)] {
            scope.add_root(id, Some(&declared.keys().map(String::as_str).collect::<Vec<_>>()));
        }
        scope.add_root("sys", Some(&SYSTEM));
        scope
    }

    /// Records a step by its `id`, with the names of its outputs if they are known.
    pub fn add_step(&mut self, id: &Node<'_>, outputs: Option<&[&str]>) -> Result<()> {
        let name = id.name()?;
        if self.roots.iter().any(|root| root.id == name) {
            return Err(id.refuse(Kind::StepIdTaken, &[name]));
        }
        self.add_root(name, outputs);
        Ok(())
    }

    /// Refuses one step too many.
    pub fn count_step(&mut self, step: &Node<'_>) -> Result<()> {
        self.steps += 1;
        if self.steps > limits::STEPS { Err(step.exceeds(Kind::TooManySteps, limits::STEPS)) } else { Ok(()) }
    }

    fn add_root(&mut self, id: &str, names: Option<&[&str]>) {
        let names = names.map(|names| names.iter().map(|&name| name.to_owned()).collect());
        self.roots.push(Root { id: id.to_owned(), names });
    }

    /// The names under a root, if they are known.
    pub fn names(&self, id: &str) -> Option<Vec<&str>> {
        let names = self.roots.iter().find(|root| root.id == id)?.names.as_ref()?;
        Some(names.iter().map(String::as_str).collect())
    }

    /// Refuses a reference to nothing, which stands at `path`.
    pub fn admit(&mut self, reference: &Reference, path: String) -> Result<()> {
        if let Some(deferred) = &mut self.deferred {
            deferred.push((reference.clone(), path));
            return Ok(());
        }
        let (id, name) = reference.head();
        let ids: Vec<&str> = self.roots.iter().map(|root| root.id.as_str()).collect();
        if !ids.contains(&id) {
            return Err(Problem::unknown(Kind::UnknownStep, &path, &[id], &ids));
        }
        match self.names(id) {
            Some(names) if !names.contains(&name) => {
                Err(Problem::unknown(Kind::UnknownOutput, &path, &[name, id], &names))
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
            for (reference, path) in self.deferred.take().unwrap_or_default() {
                self.admit(&reference, path)?;
            }
        }
        Ok(parsed)
    }
}
