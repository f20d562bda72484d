//! Adding an item to a list, and removing one. A list is a `repeat`, and each pass is an item.
//!
//! Both are ordinary changes to earlier answers: to the one that decides how long the list is, and for a
//! removal to the later items, which each move up by one.

use super::{Amendment, Earlier, Form};
use crate::{
    flow::{Extent, FieldType, Flow, StepKind},
    json::{Map, Value},
    reading::{FieldId, Item},
    rules,
};

/// A `repeat` step.
#[derive(Debug)]
pub(super) struct List {
    /// The ids of the steps in it.
    steps: Vec<String>,
    /// The step and the field whose answer decides its length: a count, or a yes to "another one?".
    length: Option<(String, String)>,
    /// The most items that it can have.
    most: usize,
}

impl List {
    /// The innermost first.
    pub fn all_in(flow: &Flow) -> Vec<Self> {
        let list = |step: &crate::flow::Step| {
            let StepKind::Repeat(repeat) = &step.kind else { return None };
            let (length, most) = match &repeat.extent {
                Extent::TimesOf(count) => (Some(count), usize::MAX),
                Extent::Times(most) => (repeat.until.as_ref().map(|until| &until.reference), *most as usize),
                Extent::Over(_) => (None, 0),
            };
            let length = length.map(|length| length.head()).map(|(step, name)| (step.into(), name.into()));
            let is_attempt = repeat.until.is_some() && repeat.outputs.is_none();
            let steps = step.nested().iter().map(|inner| inner.id.clone()).collect();
            (!is_attempt).then_some(Self { steps, length, most })
        };
        flow.steps().into_iter().rev().filter_map(list).collect()
    }
}

impl Earlier {
    /// The id of its step, and which pass through it this is, from 1.
    fn step_and_pass(&self) -> (&str, usize) {
        let (step, pass) = self.step.split_once('.').unwrap_or((&self.step, "1"));
        (step, pass.parse().unwrap_or(1))
    }

    fn amended(&self, value: Value) -> Amendment {
        Amendment { step: self.step.clone(), values: Map::from_iter([(self.field.name.clone(), value)]) }
    }
}

impl Form {
    /// The index of the list that a step is in.
    fn list_of(&self, step: &str) -> Option<usize> {
        self.lists.iter().position(|list| list.steps.iter().any(|inner| inner == step))
    }

    /// The item that an earlier answer belongs to.
    pub(super) fn item_of(&self, earlier: &Earlier) -> Option<Item> {
        let (step, place) = earlier.step_and_pass();
        Some(Item { list: self.list_of(step)?, place })
    }

    /// The same for the step itself, whose id is `step`.
    pub(super) fn own_item(&self, step: &str) -> Option<Item> {
        let passes = self.all_earlier().map(|(_, earlier)| earlier.step_and_pass());
        let last = passes.filter(|(id, _)| *id == step).map(|(_, pass)| pass).max();
        Some(Item { list: self.list_of(step)?, place: last.unwrap_or(0) + 1 })
    }

    /// The open answers of the list that a field is in, with their places.
    fn answers_in_list(&self, field: FieldId) -> Option<(&List, Vec<(usize, &Earlier)>)> {
        let list = self.item_of(self.earlier(field)?)?.list;
        let answers = self.all_earlier().filter_map(|(_, earlier)| {
            let Item { list: other, place } = self.item_of(earlier)?;
            (other == list && earlier.is_open).then_some((place, earlier))
        });
        Some((&self.lists[list], answers.collect()))
    }

    /// The latest open answer that decides a list's length, and is not from an item after `place`.
    fn length_answer(&self, list: &List, place: usize) -> Option<&Earlier> {
        let (step, name) = list.length.as_ref()?;
        self.all_earlier().rev().map(|(_, earlier)| earlier).find(|earlier| {
            let (id, pass) = earlier.step_and_pass();
            id == step && earlier.field.name == *name && earlier.is_open && pass <= place
        })
    }

    /// The change that gives a list of `count` items one more, or one fewer.
    fn resized(&self, list: &List, count: usize, wanted: usize) -> Option<Amendment> {
        let last = self.length_answer(list, count)?;
        if last.field.kind == FieldType::Boolean {
            // The last item's answer ends the list and the others go on, so either change is to the opposite.
            let answer = self.length_answer(list, count.min(wanted)).filter(|_| wanted <= list.most)?;
            return Some(answer.amended((!answer.value.as_bool()?).into()));
        }
        let value = rules::check(&last.field, &wanted.into(), &self.earlier_values(&last.step), None).ok()?;
        Some(last.amended(value))
    }

    /// The changes that add an item to the list that a field is in, if it can have another.
    pub(super) fn adding_item(&self, field: FieldId) -> Option<Vec<Amendment>> {
        let (list, answers) = self.answers_in_list(field)?;
        let count = answers.last()?.0;
        Some(vec![self.resized(list, count, count + 1)?])
    }

    /// The changes that remove the item that a field belongs to, if the list can do without it.
    pub(super) fn removing_item(&self, field: FieldId) -> Option<Vec<Amendment>> {
        let removed = self.item_of(self.earlier(field)?)?.place;
        let (list, answers) = self.answers_in_list(field)?;
        let count = answers.last()?.0;
        let mut changes = Vec::new();
        // Each item from there on is emptied, and then given the answers of the next.
        let later = || answers.iter().filter(|(place, _)| *place >= removed);
        changes.extend(later().map(|(_, earlier)| earlier.amended(Value::Null)));
        for (place, earlier) in later().filter(|(place, _)| *place > removed) {
            let step = format!("{}.{}", earlier.step_and_pass().0, place - 1);
            changes.push(Amendment { step, ..earlier.amended(earlier.value.clone()) });
        }
        changes.push(self.resized(list, count, count - 1)?);
        let mut by_step = std::collections::BTreeMap::<String, Map>::new();
        for Amendment { step, values } in changes {
            by_step.entry(step).or_default().extend(values);
        }
        Some(by_step.into_iter().map(|(step, values)| Amendment { step, values }).collect())
    }
}
