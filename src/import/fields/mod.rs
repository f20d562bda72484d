//! The properties of a JSON Schema as a questioner's fields.

mod lists;
mod unions;

use std::collections::BTreeMap;

use super::draft::{Draft, Proposal, as_text};
use super::form::{Asked, Form};
use super::schema::{Resolver, Schema};
use super::shape::{Leaf, Member, Members, Shape};
use super::{Remark, conditions, items, names, phrase::Result, rules, union};
use crate::flow::Messages;
use crate::json::Value;
use crate::limits;

/// How deep objects, lists and unions may nest. An object that contains itself is cut off sooner.
const DEPTH: usize = 6;

/// What the fields are for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// A flow file, which outputs a list only if its items are objects.
    Flow,
    /// A flow file for an MCP elicitation, which has no lists.
    Elicitation,
    /// A request, whose content is put together from the answers. It is worded in this language.
    Request(&'a Messages),
}

/// Collects the fields of one schema.
pub struct Fields<'a, 'b> {
    /// Follows references in the imported document.
    pub resolver: Resolver<'a>,
    /// Takes the notes.
    pub draft: &'b mut Draft,
    /// What is asked so far. While a list's item is read, this is the item's.
    pub form: Form,
    purpose: Purpose<'a>,
    /// The `properties` of each object around the property being read.
    enclosing: Vec<&'a Value>,
    /// The objects and variants around that property, within `form`.
    flattened: Vec<Outer>,
    depth: usize,
    step_ids: names::Taken,
}

/// An object, or a variant of a union, whose properties become fields of the form around it.
struct Outer {
    /// What the names of those fields start with. A variant adds nothing to them.
    name: Option<String>,
    label: String,
}

impl<'a, 'b> Fields<'a, 'b> {
    /// Starts with no fields. `root` is what references start from.
    pub fn new(root: &'a Value, draft: &'b mut Draft, purpose: Purpose<'a>) -> Self {
        Self {
            resolver: Resolver::new(root),
            draft,
            form: Form::default(),
            purpose,
            enclosing: Vec::new(),
            flattened: Vec::new(),
            depth: 0,
            step_ids: Form::step_ids(),
        }
    }

    /// Adds a field for each property of an object's schema.
    pub fn add_object(&mut self, place: &str, schema: &'a Value) -> Option<Shape> {
        let added = self.resolver.resolve(&[schema]).and_then(|schema| {
            if schema.types().iter().any(|name| name != "object") {
                self.draft.note(place, Remark::LeftOut.with([Remark::NotAnObject]));
            }
            self.add_members(place, &[], &schema, true)
        });
        added.map_err(|cause| self.draft.note(place, Remark::LeftOut.with([cause]))).ok()
    }

    /// Adds the field or fields for one property, which all of `schemas` describe. It `is_needed` if the
    /// visitor has to give it: it is required, and so is every object around it.
    pub fn add_property(
        &mut self,
        path: Vec<String>,
        schemas: &[&'a Value],
        is_needed: bool,
    ) -> Option<Member> {
        let added =
            self.resolver.resolve(schemas).and_then(|schema| self.add_value(&path, &schema, is_needed));
        let remark = if is_needed { Remark::RequiredLeftOut } else { Remark::LeftOut };
        added.map_err(|cause| self.draft.note(&path.join("."), remark.with([cause]))).ok()
    }

    /// Adds the steps that ask for the fields, with `settings` for the first questioner.
    pub fn finish(self, place: &str, settings: Proposal) -> Vec<Asked> {
        if self.form.asked.is_empty() {
            self.draft.note(place, Remark::NoParameter);
            return Vec::new();
        }
        if self.form.asks_nothing() {
            self.draft.note(place, Remark::NoneRequired);
        }
        if self.form.write(place, settings, self.draft) {
            self.form.write_output(place, self.draft);
        }
        self.form.asked
    }

    /// Adds the steps for a tool's parameters, whose values reach the tool as they are.
    pub fn finish_for_tool(self, place: &str) {
        let mut forms = vec![&self.form];
        while let Some(form) = forms.pop() {
            forms.extend(form.lists.iter().map(|list| &list.item));
            for asked in form.asked.iter().filter(|asked| asked.field["type"] == "datetime") {
                self.draft.note(&asked.path.join("."), Remark::LocalDatetime);
            }
        }
        self.finish(place, Vec::new());
    }

    /// Whether a schema describes an object with named properties, or a union of such objects.
    pub fn is_object(&self, schema: &Schema<'a>) -> bool {
        schema.get("properties").is_some() || union::tagged(schema, &self.resolver).is_some()
    }

    fn messages(&self) -> Option<&'a Messages> {
        if let Purpose::Request(messages) = self.purpose { Some(messages) } else { None }
    }

    fn add_value(&mut self, path: &[String], schema: &Schema<'a>, is_needed: bool) -> Result<Member> {
        let is_request = self.messages().is_some();
        if !is_request && schema.get("readOnly").is_some_and(|flag| flag == true) {
            return Err(Remark::ReadOnly.into());
        }
        let (first, is_required) = (self.form.asked.len(), is_needed && !schema.nullable);
        let shape = match schema.constant().filter(|_| is_request) {
            Some(value) => Shape::Constant(value.clone()),
            None if self.is_object(schema) => {
                self.nested(schema, |fields| fields.flatten(path, schema, is_required))?
            }
            None => match self.item_of(schema)? {
                Some(item) => {
                    self.nested(&item, |fields| fields.add_list(path, schema, &item, is_required))?
                }
                None => Shape::Field(self.add_field(path, schema, is_required)?),
            },
        };
        // A value that may be `null`, and an optional one that has a question, are offered to the visitor.
        let is_offered = is_request && !is_required && (is_needed || schema.question().is_some());
        if let Some(asked) = self.form.asked.get_mut(first).filter(|_| is_offered) {
            asked.make_skippable();
        }
        let default = schema.get("default").cloned();
        Ok(Member { shape, is_required: true, is_nullable: schema.nullable, default })
    }

    /// Reads what is inside `inner`, unless that would nest too deep or without end.
    fn nested<T>(&mut self, inner: &Schema<'a>, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let own = inner.get("properties");
        if self.enclosing.iter().any(|outer| own.is_some_and(|own| std::ptr::eq(*outer, own))) {
            return Err(Remark::ContainsItself.into());
        }
        if self.depth == DEPTH {
            return Err(Remark::NestsTooDeep.with([DEPTH]));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn flatten(&mut self, path: &[String], object: &Schema<'a>, is_needed: bool) -> Result<Shape> {
        let (place, name) = (path.join("."), own_name(path));
        self.draft.note(&place, Remark::Flattened);
        let label = object.title(name).map_or_else(|| names::label(name), Into::into);
        self.flattened.push(Outer { name: Some(name.to_owned()), label });
        let shape = self.add_members(&place, path, object, is_needed);
        self.flattened.pop();
        shape
    }

    fn add_members(
        &mut self,
        place: &str,
        path: &[String],
        object: &Schema<'a>,
        is_needed: bool,
    ) -> Result<Shape> {
        match union::tagged(object, &self.resolver) {
            Some(tagged) => self.add_union(place, path, object, tagged, is_needed),
            None => Ok(Shape::Object(self.add_properties(place, path, object, is_needed, None))),
        }
    }

    /// Adds an object's properties. In a variant of a union, `tag` is the one that has its field already.
    fn add_properties(
        &mut self,
        place: &str,
        path: &[String],
        object: &Schema<'a>,
        is_needed: bool,
        tag: Option<&str>,
    ) -> Members {
        if !object.alternatives.is_empty() {
            self.draft.note(place, Remark::AlternativesLeftOut);
        }
        let (conditions, unchecked) = conditions::of(object);
        for keyword in unchecked {
            self.draft.note(place, Remark::Unchecked.with([keyword]));
        }
        // `allOf` and conditions may describe one property several times over.
        let mut order = Vec::new();
        let mut described: BTreeMap<&str, Vec<&Value>> = BTreeMap::new();
        for (name, schema) in object.properties() {
            let schemas = described.entry(name).or_default();
            if schemas.is_empty() && tag != Some(name) {
                order.push(name.as_str());
            }
            schemas.push(schema);
        }
        for condition in &conditions {
            let Some(schema) = condition.schema else { continue };
            if described.contains_key(condition.required) {
                self.draft.note(place, Remark::ConditionUnchecked.with([condition.required]));
            } else {
                order.push(condition.required);
                described.insert(condition.required, vec![schema]);
            }
        }
        let required = object.all("required").flat_map(items).filter_map(Value::as_str);
        for name in required.filter(|name| !described.contains_key(name)) {
            self.draft.note(&within(path, name).join("."), Remark::RequiredLeftOut.with([Remark::NoSchema]));
        }

        let (mut members, depth) = (Members::new(), self.enclosing.len());
        self.enclosing.extend(object.all("properties"));
        for name in order {
            // Draft 3, and many tools written by hand, say it in the property itself.
            let is_required =
                object.requires(name) || described[name].iter().any(|own| own["required"] == true);
            let member = self.add_property(within(path, name), &described[name], is_needed && is_required);
            members.extend(member.map(|member| (name.to_owned(), Member { is_required, ..member })));
            if self.resolver.is_spent() {
                self.draft.note(place, Remark::OtherPropertiesLeftOut);
                break;
            }
        }
        self.enclosing.truncate(depth);

        // A field has one `when`, and in a variant that tests the tag.
        let is_in_variant = self.flattened.iter().any(|outer| outer.name.is_none());
        for condition in conditions.iter().filter(|condition| !object.requires(condition.required)) {
            let is_alone =
                conditions.iter().filter(|other| other.required == condition.required).count() == 1;
            let added = (is_alone && !is_in_variant).then(|| self.form.add_condition(path, condition));
            let remark =
                if added.flatten().is_some() { Remark::Conditional } else { Remark::RequirementUnchecked };
            self.draft.note(&within(path, condition.required).join("."), remark.with([condition.tested]));
        }
        members
    }

    fn add_field(&mut self, path: &[String], schema: &Schema<'a>, is_required: bool) -> Result<Leaf> {
        let rules::Rules { mut proposal, remarks, leaf } = rules::of(own_name(path), schema, &self.resolver)?;
        remarks.into_iter().for_each(|remark| self.draft.note(&path.join("."), remark));
        let takes_several = proposal.iter().any(|(key, _)| *key == "multiple");
        if self.messages().is_some() {
            // A request fills in defaults itself, to tell them from answers. It also checks exclusive bounds
            // itself, so that nobody is told that the bound would do.
            let is_own = |key: &str| match key {
                "min" => leaf.above.is_some(),
                "max" => leaf.below.is_some(),
                _ => key == "default",
            };
            proposal.retain(|(key, _)| !is_own(key));
            if schema.types().is_empty() && proposal.iter().all(|(key, _)| *key != "enum") {
                self.draft.note(&path.join("."), Remark::Untyped);
            }
            proposal.extend(
                (is_required && takes_several && leaf.min_items == 0).then(|| ("skippable", true.into())),
            );
        }
        proposal.extend((!is_required).then(|| ("required", false.into())));
        Ok(Leaf { name: self.add_asked(path, schema, proposal)?, ..leaf })
    }

    /// Adds a field with these keys, worded after `schema`, and returns its name.
    fn add_asked(&mut self, path: &[String], schema: &Schema<'a>, mut proposal: Proposal) -> Result<String> {
        self.check_room()?;
        let (name, label) = self.name_and_label(path, schema);
        // Only a model would ever read a description otherwise, and a request often has none.
        let described = self.messages().zip(schema.text("description")).map(|(messages, description)| {
            let question = messages.fill("askFields", &[("labels", &label)]);
            [&question, messages.get("sentenceSeparator"), description].concat()
        });
        let question = schema.question().or(described.as_deref());
        proposal.extend(question.map(|question| ("question", as_text(question).into())));
        let field = self.draft.try_field(&path.join("."), &name, &label, proposal)?;
        let long_label = self.long_label(path, schema);
        self.form.asked.push(Asked { path: path.to_vec(), field, long_label });
        Ok(name)
    }

    fn check_room(&self) -> Result<()> {
        if self.form.asked.len() == limits::FIELDS {
            return Err(Remark::TooManyFields.with([limits::FIELDS]));
        }
        Ok(())
    }

    /// Claims a name for a property, made of its own and those of the objects that were flattened around it.
    fn name_and_label(&mut self, path: &[String], schema: &Schema) -> (String, String) {
        let outer = self.flattened.iter().filter_map(|outer| outer.name.as_deref());
        let flat = outer.chain([own_name(path)]).collect::<Vec<_>>().join("_");
        let name = self.form.names.claim(&names::identifier(&flat, "_", "field"));
        if name != flat {
            self.draft.note(&path.join("."), Remark::Renamed.with([name.as_str()]));
        }
        let label = schema.title(own_name(path)).map_or_else(|| names::label(&flat), str::to_owned);
        let label = if label.is_empty() { name.clone() } else { label };
        (name, label)
    }

    fn long_label(&self, path: &[String], schema: &Schema) -> String {
        let own = schema.title(own_name(path)).map_or_else(|| names::label(own_name(path)), str::to_owned);
        let labels: Vec<&str> =
            self.flattened.iter().map(|outer| outer.label.as_str()).chain([&*own]).collect();
        labels.join(if names::is_chinese(&own) { "" } else { " " })
    }
}

fn own_name(path: &[String]) -> &str {
    path.last().map_or("", String::as_str)
}

fn within(path: &[String], name: &str) -> Vec<String> {
    path.iter().cloned().chain([name.to_owned()]).collect()
}
