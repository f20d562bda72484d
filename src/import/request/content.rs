//! From a conversation's answers to a value in the schema's own shape.

use std::collections::BTreeMap;

use chrono::NaiveDateTime;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Request, moments, rules};
use crate::import::form::DETAILS;
use crate::import::shape::{Leaf, List, Member, Members, Shape, Union};
use crate::json::{self, Map, Value};
use crate::{HostRefusal, StepAnswers};

/// The answers so far, in the schema's shape.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Content {
    /// The value.
    pub value: Value,
    /// The field behind each part of the value, given or not, in the schema's order.
    pub places: Vec<ContentPlace>,
    /// The first answer that breaks a rule of the schema which its field does not hold.
    pub invalid: Option<HostRefusal>,
    /// The first field that the schema requires, and that has no value yet.
    pub missing: Option<HostRefusal>,
    /// Whether the visitor said no to a request that asks for nothing but a yes.
    pub is_declined: bool,
}

/// A field, and the part of the content that it gives.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ContentPlace {
    /// The keys and indexes that lead to that part.
    pub path: Vec<String>,
    /// The id of the field's step.
    pub step: String,
    /// Which time that step ran, from 0.
    pub pass: usize,
    /// The field's name.
    pub field: String,
}

impl ContentPlace {
    fn refusal(&self, message: Option<String>) -> HostRefusal {
        HostRefusal { step: self.step.clone(), pass: self.pass, field: Some(self.field.clone()), message }
    }
}

impl Request {
    /// Puts the answers together. `offset_at` gives the visitor's minutes ahead of UTC at a wall-clock time.
    pub fn content(
        &self,
        answers: &[StepAnswers],
        now: NaiveDateTime,
        offset_at: &dyn Fn(NaiveDateTime) -> i32,
    ) -> Content {
        let mut unread: BTreeMap<&str, (usize, Vec<&Map>)> = BTreeMap::new();
        for answered in answers {
            unread.entry(&answered.step).or_default().1.push(&answered.values);
        }
        let mut assembly =
            Assembly { request: self, now, offset_at, unread, path: Vec::new(), content: Content::default() };
        let Some(details) = assembly.next_pass(DETAILS) else { return Content::default() };
        let value = assembly.member(&self.root, details).unwrap_or_default();
        let is_declined =
            self.consent.as_ref().is_some_and(|name| details.value(name) == Some(&false.into()));
        Content { value, is_declined, ..assembly.content }
    }
}

/// One run of a questioner.
#[derive(Clone, Copy)]
struct Pass<'a> {
    step: &'a str,
    index: usize,
    values: &'a Map,
}

impl<'a> Pass<'a> {
    fn value(&self, field: &str) -> Option<&'a Value> {
        self.values.get(field).filter(|value| !value.is_null())
    }

    /// Whether the visitor gave any part of a shape.
    fn gives(&self, shape: &Shape) -> bool {
        match shape {
            Shape::Field(leaf)
            | Shape::Union(Union { tag: leaf, .. })
            | Shape::List(List { count: leaf, .. }) => self.value(&leaf.name).is_some(),
            Shape::Object(members) => members.iter().any(|(_, member)| self.gives(&member.shape)),
            Shape::Constant(_) => false,
        }
    }
}

/// A content while it is put together.
struct Assembly<'a> {
    request: &'a Request,
    now: NaiveDateTime,
    offset_at: &'a dyn Fn(NaiveDateTime) -> i32,
    /// For each step, how many of its passes have been used, and the values of them all.
    unread: BTreeMap<&'a str, (usize, Vec<&'a Map>)>,
    path: Vec<String>,
    content: Content,
}

impl<'a> Assembly<'a> {
    /// A step's passes are used in the order in which they ran, which is that of the items.
    fn next_pass(&mut self, step: &'a str) -> Option<Pass<'a>> {
        let (used, passes) = self.unread.get_mut(step)?;
        let pass = Pass { step, index: *used, values: passes.get(*used)? };
        *used += 1;
        Some(pass)
    }

    /// A member's value, or none if it is left out.
    fn member(&mut self, member: &'a Member, pass: Pass<'a>) -> Option<Value> {
        let must_be_there = member.is_required && !member.is_nullable;
        if must_be_there || pass.gives(&member.shape) {
            return self.shape(&member.shape, pass);
        }
        // Its fields are still places, since a refinement may ask for one. What they lack does not count.
        let missing = self.content.missing.take();
        self.shape(&member.shape, pass);
        self.content.missing = missing;
        if member.is_required {
            Some(Value::Null)
        } else {
            member.default.clone().filter(|_| self.request.fills_defaults)
        }
    }

    fn shape(&mut self, shape: &'a Shape, pass: Pass<'a>) -> Option<Value> {
        match shape {
            Shape::Field(leaf) => self.field(leaf, pass),
            Shape::Constant(value) => Some(value.clone()),
            Shape::Object(members) => Some(self.members(Map::new(), members, pass)),
            Shape::Union(Union { property, tag, variants }) => {
                let value = self.at(property, |assembly| assembly.field(tag, pass))?;
                let (_, members) =
                    variants.iter().find(|(tags, _)| tags.iter().any(|tag| json::same(tag, &value)))?;
                Some(self.members(Map::from_iter([(property.clone(), value)]), members, pass))
            }
            Shape::List(list) => self.list(list, pass),
        }
    }

    fn members(&mut self, mut object: Map, members: &'a Members, pass: Pass<'a>) -> Value {
        for (name, member) in members {
            let value = self.at(name, |assembly| assembly.member(member, pass));
            object.extend(value.map(|value| (name.clone(), value)));
        }
        object.into()
    }

    fn list(&mut self, list: &'a List, pass: Pass<'a>) -> Option<Value> {
        let count = self.field(&list.count, pass)?.as_u64()?;
        let mut items: Vec<Value> = Vec::new();
        for index in 0..count {
            let Some(pass) = self.next_pass(&list.item_step) else { break };
            let first = self.content.places.len();
            let Some(item) = self.at(&index.to_string(), |assembly| assembly.member(&list.item, pass)) else {
                continue;
            };
            if list.has_unique_items && items.iter().any(|earlier| json::same(earlier, &item)) {
                let message = self.request.flow.messages.get("repeated").to_owned();
                let refusal = self.content.places.get(first).map(|place| place.refusal(Some(message)));
                self.content.invalid = self.content.invalid.take().or(refusal);
            }
            items.push(item);
        }
        Some(items.into())
    }

    fn field(&mut self, leaf: &Leaf, pass: Pass<'a>) -> Option<Value> {
        let field = self.request.field(pass.step, &leaf.name);
        let place = ContentPlace {
            path: self.path.clone(),
            step: pass.step.to_owned(),
            pass: pass.index,
            field: leaf.name.clone(),
        };
        let none_chosen = (field.multiple && leaf.min_items == 0).then(|| Value::Array(Vec::new()));
        let value = pass.value(&leaf.name).cloned().or(none_chosen);
        let messages = &self.request.flow.messages;
        let mut broken = value.as_ref().and_then(|value| rules::broken(leaf, field, value, messages));
        let value = match value {
            Some(Value::String(text)) if field.kind.is_moment() => {
                let written =
                    moments::written(field.kind, &text, leaf.pattern.as_deref(), self.now, self.offset_at);
                broken = written.is_none().then(|| messages.fill("invalidText", &[("label", &field.label)]));
                Some(written.unwrap_or(text).into())
            }
            value => value,
        };
        let Content { places, invalid, missing, .. } = &mut self.content;
        if broken.is_some() {
            invalid.get_or_insert_with(|| place.refusal(broken));
        } else if value.is_none() {
            missing.get_or_insert_with(|| place.refusal(None));
        }
        places.push(place);
        value
    }

    fn at<T>(&mut self, key: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(key.to_owned());
        let result = read(self);
        self.path.pop();
        result
    }
}
