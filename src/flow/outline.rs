//! Facts about a whole flow that each turn needs. They are worked out once, so that a turn's cost does not grow
//! with the number of steps.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{Bindings, Ending, Extent, Field, Flow, Questioner, Reference, Step, StepKind};

/// The first two parts of references: a step's id, `memory` or `sys`, and a name in it.
#[derive(Debug, Clone, Default)]
pub(crate) struct ReferenceHeads(BTreeMap<String, BTreeSet<String>>);

impl ReferenceHeads {
    pub fn contains(&self, (owner, name): (&str, &str)) -> bool {
        self.0.get(owner).is_some_and(|names| names.contains(name))
    }

    pub fn contains_any_of(&self, bindings: &Bindings) -> bool {
        bindings.references().any(|reference| self.contains(reference.head()))
    }

    /// Returns whether the head is new.
    fn insert(&mut self, (owner, name): (&str, &str)) -> bool {
        self.0.entry(owner.to_owned()).or_default().insert(name.to_owned())
    }

    /// Adds every place that `set` and `repeat` steps copy these values to.
    fn with_copies(mut self, steps: &[&Step]) -> Self {
        loop {
            let copies: Vec<_> = steps.iter().flat_map(|step| self.copies_made_by(step)).collect();
            if copies.into_iter().filter(|copy| self.insert(*copy)).count() == 0 {
                return self;
            }
        }
    }

    fn copies_made_by<'a>(&self, step: &'a Step) -> Vec<(&'a str, &'a str)> {
        let mut copies = Vec::new();
        match &step.kind {
            StepKind::Set { memory } => {
                let copied = memory
                    .iter()
                    .filter(|binding| binding.references().iter().any(|one| self.contains(one.head())));
                copies.extend(copied.map(|binding| ("memory", binding.name.as_str())));
            }
            StepKind::Repeat(repeat) => {
                if repeat.outputs.as_ref().is_some_and(|outputs| self.contains_any_of(outputs)) {
                    copies.push((step.id.as_str(), "results"));
                }
                if matches!(&repeat.extent, Extent::Over(list) if self.contains(list.head())) {
                    copies.push((step.id.as_str(), "item"));
                }
            }
            _ => {}
        }
        copies
    }
}

#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// Each questioner and review, by its step's id.
    pub questioners: BTreeMap<String, Arc<Questioner>>,
    /// The `outputs` of each repeat that has them, by its step's id.
    pub collected: BTreeMap<String, Bindings>,
    /// The ids of the steps whose nearest repeat tries until something holds, and collects nothing.
    pub attempts: BTreeSet<String>,
    /// The ids of the steps that are in a repeat.
    #[cfg_attr(not(feature = "full"), allow(dead_code, reason = "only a server builds results"))]
    pub repeated: BTreeSet<String>,
    pub sensitive_fields: Vec<Field>,
    /// Those of them whose values can be recognised by their `pattern` or `format` alone.
    pub recognisable_fields: Vec<Field>,
    /// The references that may hold a sensitive value: the fields, and wherever they are copied.
    pub sensitive: ReferenceHeads,
    /// `sys.query`, and wherever it is copied.
    pub opening: ReferenceHeads,
    /// The references that decide which steps run, which values are valid, and what is output.
    pub deciding: ReferenceHeads,
    pub has_recall: bool,
    #[cfg_attr(
        not(target_arch = "wasm32"),
        allow(dead_code, reason = "only a page downloads words for names")
    )]
    pub asks_for_name: bool,
    pub has_server_step: bool,
    /// Whether an `end` step hands over.
    #[cfg_attr(not(feature = "full"), allow(dead_code, reason = "only a server checks a transcript"))]
    pub ends_in_handoff: bool,
}

impl Outline {
    pub(super) fn of(flow: &Flow) -> Self {
        let (steps, mut outline) = (flow.steps(), Self::default());
        for step in &steps {
            outline.add(step);
            for reference in deciding_references(step) {
                outline.deciding.insert(reference.head());
            }
        }
        outline.opening.insert(("sys", "query"));
        let recognisable = outline.sensitive_fields.iter().filter(|field| field.has_distinctive_shape());
        Self {
            recognisable_fields: recognisable.cloned().collect(),
            sensitive: outline.sensitive.with_copies(&steps),
            opening: outline.opening.with_copies(&steps),
            ..outline
        }
    }

    fn add(&mut self, step: &Step) {
        match &step.kind {
            StepKind::Questioner(questioner) => {
                self.questioners.insert(step.id.clone(), Arc::clone(questioner));
                self.has_recall |= questioner.recall;
                self.asks_for_name |= questioner.fields.iter().any(Field::may_keep_name);
                for field in questioner.fields.iter().filter(|field| field.sensitive) {
                    self.sensitive.insert((&step.id, &field.name));
                    self.sensitive_fields.push(field.clone());
                }
            }
            StepKind::Repeat(repeat) => {
                self.collected.extend(repeat.outputs.clone().map(|outputs| (step.id.clone(), outputs)));
                // Outer repeats come first, so the nearest one has the last word.
                for inner in step.nested() {
                    self.repeated.insert(inner.id.clone());
                    if repeat.until.is_some() && repeat.outputs.is_none() {
                        self.attempts.insert(inner.id.clone());
                    } else {
                        self.attempts.remove(&inner.id);
                    }
                }
            }
            StepKind::End { outcome, .. } => self.ends_in_handoff |= *outcome == Some(Ending::Handoff),
            StepKind::Tool(_) | StepKind::Agent(_) => self.has_server_step = true,
            _ => {}
        }
    }

    /// The field that a reference names, as the flow has it.
    pub fn field(&self, (step, name): (&str, &str)) -> Option<&Field> {
        self.questioners.get(step)?.fields.iter().find(|field| field.name == name)
    }
}

/// The references of a step, without those that only go into a message or a prompt.
fn deciding_references(step: &Step) -> Vec<&Reference> {
    match &step.kind {
        StepKind::Questioner(questioner) => questioner.fields.iter().flat_map(Field::references).collect(),
        StepKind::End { outputs, .. } => outputs.iter().flat_map(Bindings::references).collect(),
        StepKind::Set { memory } => memory.references().collect(),
        StepKind::Branch(branch) => branch.cases.iter().map(|case| &case.when.reference).collect(),
        StepKind::Repeat(repeat) => {
            let extent = match &repeat.extent {
                Extent::TimesOf(reference) | Extent::Over(reference) => Some(reference),
                Extent::Times(_) => None,
            };
            let until = repeat.until.as_ref().map(|until| &until.reference);
            repeat.outputs.iter().flat_map(Bindings::references).chain(extent).chain(until).collect()
        }
        StepKind::Tool(tool) => tool.inputs.references().collect(),
        StepKind::Say { .. } | StepKind::Agent(_) => Vec::new(),
    }
}
