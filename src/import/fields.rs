//! The properties of a JSON Schema as a questioner's fields.

use std::collections::BTreeMap;

use super::draft::{Draft, Proposal};
use super::form::{Asked, Form, List};
use super::schema::{Resolver, Schema};
use super::{Remark, conditions, names, phrase::Result, rules};
use crate::json::Value;
use crate::limits;

/// How deep objects are flattened. An object that contains itself is cut off sooner.
const DEPTH: usize = 4;
/// The most items that a list is asked for.
const LIST_ITEMS: u64 = 100;

/// Collects the fields of one schema.
pub struct Fields<'a, 'b> {
    /// Follows references in the imported document.
    pub resolver: Resolver<'a>,
    /// Takes the notes.
    pub draft: &'b mut Draft,
    /// What is asked so far. While a list's item is read, this is the item's.
    pub form: Form,
    /// Whether an array of objects becomes a list, or is left out.
    pub takes_lists: bool,
    /// The `properties` of each object around the property being read.
    enclosing: Vec<&'a Value>,
    /// The name and the label of each object around that property, within `form`.
    flattened: Vec<(String, String)>,
}

impl<'a, 'b> Fields<'a, 'b> {
    /// Starts with no fields. `root` is what references start from.
    pub fn new(root: &'a Value, draft: &'b mut Draft) -> Self {
        let (resolver, form) = (Resolver::new(root), Form::default());
        Self { resolver, draft, form, takes_lists: true, enclosing: Vec::new(), flattened: Vec::new() }
    }

    /// Adds a field for each property of an object's schema.
    pub fn add_object(&mut self, place: &str, schema: &'a Value) {
        match self.resolver.resolve(&[schema]) {
            Ok(schema) => {
                if schema.types().iter().any(|name| name != "object") {
                    self.draft.note(place, Remark::LeftOut.with([Remark::NotAnObject]));
                }
                self.add_properties(place, &[], &schema, true);
            }
            Err(cause) => self.draft.note(place, Remark::LeftOut.with([cause])),
        }
    }

    /// Adds the field or fields for one property, which all of `schemas` describe.
    pub fn add_property(&mut self, path: Vec<String>, schemas: &[&'a Value], required: bool) {
        let place = path.join(".");
        let added = self.resolver.resolve(schemas).and_then(|schema| {
            let required = required && !schema.nullable;
            if schema.get("readOnly").is_some_and(|flag| flag == true) {
                return Err(Remark::ReadOnly.into());
            }
            if schema.get("properties").is_some() {
                return self.flatten(&path, &schema, required);
            }
            let item = self.resolver.resolve(schema.get("items").as_slice())?;
            if self.takes_lists && item.get("properties").is_some() {
                return self.add_list(path, &schema, &item, required);
            }
            self.add_field(path, &schema, required)
        });
        if let Err(cause) = added {
            let remark = if required { Remark::RequiredLeftOut } else { Remark::LeftOut };
            self.draft.note(&place, remark.with([cause]));
        }
    }

    /// Adds the steps that ask for the fields, with `settings` for the first questioner.
    pub fn finish(self, place: &str, settings: Proposal) -> Vec<Asked> {
        if self.form.asked.is_empty() {
            self.draft.note(place, Remark::NoParameter);
            return Vec::new();
        }
        if self.form.asked.iter().all(|asked| asked.field["required"] == false) {
            self.draft.note(place, Remark::NoneRequired);
        }
        self.form.write(place, settings, self.draft);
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

    fn check_nesting(&self, path: &[String], object: &Schema<'a>) -> Result<()> {
        let own = object.get("properties");
        if self.enclosing.iter().any(|outer| own.is_some_and(|own| std::ptr::eq(*outer, own))) {
            return Err(Remark::ContainsItself.into());
        }
        if path.len() >= DEPTH {
            return Err(Remark::NestsTooDeep.with([DEPTH]));
        }
        Ok(())
    }

    fn flatten(&mut self, path: &[String], object: &Schema<'a>, required: bool) -> Result<()> {
        self.check_nesting(path, object)?;
        let (place, name) = (path.join("."), own_name(path));
        self.draft.note(&place, Remark::Flattened);
        self.flattened
            .push((name.to_owned(), object.title(name).map_or_else(|| names::label(name), Into::into)));
        self.add_properties(&place, path, object, required);
        self.flattened.pop();
        Ok(())
    }

    fn add_list(
        &mut self,
        path: Vec<String>,
        array: &Schema<'a>,
        item: &Schema<'a>,
        required: bool,
    ) -> Result<()> {
        self.check_nesting(&path, item)?;
        self.check_room()?;
        let place = path.join(".");
        let outer = (std::mem::take(&mut self.form), std::mem::take(&mut self.flattened));
        self.add_properties(&place, &path, item, true);
        let mut item = std::mem::replace(&mut self.form, outer.0);
        self.flattened = outer.1;
        if item.asked.is_empty() {
            return Err(Remark::EmptyItems.into());
        }
        // An item with no required field would otherwise be asked nothing.
        if item.asked.iter().all(|asked| asked.field["required"] == false) {
            item.asked.iter_mut().for_each(Asked::make_skippable);
        }

        let limit = |keyword| array.get(keyword).and_then(rules::whole_size);
        let most = limit("maxItems").unwrap_or(LIST_ITEMS).min(LIST_ITEMS);
        let least = limit("minItems").unwrap_or(0).min(most);
        let mut rules = vec![("type", "integer".into()), ("min", least.into()), ("max", most.into())];
        rules.extend((!required).then(|| ("skippable", true.into())));
        let (name, label) = self.name_and_label(&path, array);
        let count = self.form.names.claim(&format!("{}_count", names::shortened(&name)));
        let long_label = names::count_label(&self.long_label(&path, array));
        let field = self.draft.field(&place, &count, &names::count_label(&label), rules);
        let field = field.ok_or(Remark::Uncountable)?;
        self.draft.note(&place, Remark::Counted.with([most.to_string()]));
        self.form.asked.push(Asked { path, field, long_label });
        self.form.lists.push(List { name, label, count, item });
        Ok(())
    }

    fn add_properties(&mut self, place: &str, path: &[String], object: &Schema<'a>, required: bool) {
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
            if schemas.is_empty() {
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
        let depth = self.enclosing.len();
        self.enclosing.extend(object.all("properties"));
        for name in order {
            // Draft 3, and many tools written by hand, say it in the property itself.
            let says_so = described[name].iter().any(|schema| schema["required"] == true);
            self.add_property(
                within(path, name),
                &described[name],
                required && (says_so || object.requires(name)),
            );
            if self.resolver.is_spent() {
                self.draft.note(place, Remark::OtherPropertiesLeftOut);
                break;
            }
        }
        self.enclosing.truncate(depth);
        for condition in conditions.iter().filter(|condition| !object.requires(condition.required)) {
            let is_alone =
                conditions.iter().filter(|other| other.required == condition.required).count() == 1;
            let message = match is_alone.then(|| self.form.add_condition(path, condition)).flatten() {
                Some(()) => Remark::Conditional.with([condition.tested]),
                None => Remark::RequirementUnchecked.with([condition.tested]),
            };
            self.draft.note(&within(path, condition.required).join("."), message);
        }
    }

    fn add_field(&mut self, path: Vec<String>, schema: &Schema<'a>, required: bool) -> Result<()> {
        self.check_room()?;
        let place = path.join(".");
        let (mut proposal, remarks) = rules::of(own_name(&path), schema, &self.resolver)?;
        let (name, label) = self.name_and_label(&path, schema);
        remarks.into_iter().for_each(|remark| self.draft.note(&place, remark));
        if !required {
            proposal.push(("required", false.into()));
        }
        let long_label = self.long_label(&path, schema);
        let field = self.draft.field(&place, &name, &label, proposal);
        self.form.asked.extend(field.map(|field| Asked { path, field, long_label }));
        Ok(())
    }

    fn check_room(&self) -> Result<()> {
        if self.form.asked.len() == limits::FIELDS {
            return Err(Remark::TooManyFields.with([limits::FIELDS]));
        }
        Ok(())
    }

    /// Claims a name for a property, made of its own and those of the objects that were flattened around it.
    fn name_and_label(&mut self, path: &[String], schema: &Schema) -> (String, String) {
        let outer = self.flattened.iter().map(|(name, _)| name.as_str());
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
            self.flattened.iter().map(|(_, label)| label.as_str()).chain([&*own]).collect();
        labels.join(if names::is_chinese(&own) { "" } else { " " })
    }
}

fn own_name(path: &[String]) -> &str {
    path.last().map_or("", String::as_str)
}

fn within(path: &[String], name: &str) -> Vec<String> {
    path.iter().cloned().chain([name.to_owned()]).collect()
}
