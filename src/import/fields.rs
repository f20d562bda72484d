//! The properties of a JSON Schema as a questioner's fields.

use std::collections::BTreeMap;

use super::draft::{Draft, Proposal};
use super::schema::{Resolver, Schema};
use super::{names, rules};
use crate::json::Value;
use crate::limits;

/// How deep objects are flattened. An object that contains itself is cut off sooner.
const DEPTH: usize = 4;
/// Keywords that tie an object's properties together, as no field rule does.
const CONDITIONS: [&str; 6] =
    ["if", "not", "dependentRequired", "dependentSchemas", "dependencies", "minProperties"];

/// A field, and the property that it stands for.
pub struct Asked {
    /// The property's name, after those of the objects around it.
    pub path: Vec<String>,
    /// The field, as in a flow file.
    pub field: Value,
}

/// Collects the fields of one questioner.
pub struct Fields<'a, 'b> {
    /// Follows references in the imported document.
    pub resolver: Resolver<'a>,
    /// Takes the notes.
    pub draft: &'b mut Draft,
    /// The fields so far.
    pub asked: Vec<Asked>,
    names: names::Taken,
    /// The `properties` of each object around the property being read.
    enclosing: Vec<&'a Value>,
}

impl<'a, 'b> Fields<'a, 'b> {
    /// Starts with no fields. `root` is what references start from.
    pub fn new(root: &'a Value, draft: &'b mut Draft) -> Self {
        let names = names::Taken::but(&["STATUS", "USER_RESPONSE"]);
        Self { resolver: Resolver::new(root), draft, asked: Vec::new(), names, enclosing: Vec::new() }
    }

    /// Adds a field for each property of an object's schema.
    pub fn add_object(&mut self, place: &str, schema: &'a Value) {
        match self.resolver.resolve(&[schema]) {
            Ok(schema) => {
                if schema.types().iter().any(|name| name != "object") {
                    self.draft.note(place, "Left out: it is not an object with named properties.");
                }
                self.add_properties(place, &[], &schema, true);
            }
            Err(cause) => self.draft.note(place, format!("Left out: {cause}.")),
        }
    }

    /// Adds the field or fields for one property, which all of `schemas` describe.
    pub fn add_property(&mut self, path: Vec<String>, schemas: &[&'a Value], required: bool) {
        let place = path.join(".");
        let added = self.resolver.resolve(schemas).and_then(|schema| {
            let required = required && !schema.nullable;
            match schema.get("properties") {
                _ if schema.get("readOnly").is_some_and(|flag| flag == true) => Err("it is read-only".into()),
                None => self.add_field(path, &schema, required),
                Some(own) if self.enclosing.iter().any(|outer| std::ptr::eq(*outer, own)) => {
                    Err("it contains itself".into())
                }
                Some(_) if path.len() >= DEPTH => Err(format!("it nests more than {DEPTH} objects deep")),
                Some(_) => {
                    self.draft.note(&place, "Fields are flat, so each of its properties is a field.");
                    self.add_properties(&place, &path, &schema, required);
                    Ok(())
                }
            }
        });
        if let Err(cause) = added {
            let though = if required { ", though it is required" } else { "" };
            self.draft.note(&place, format!("Left out{though}: {cause}."));
        }
    }

    /// Adds the questioner that asks for the fields, with `settings` before them.
    pub fn finish(self, place: &str, mut settings: Proposal) -> Vec<Asked> {
        if self.asked.is_empty() {
            self.draft.note(place, "It has no parameter that a field can hold.");
            return self.asked;
        }
        if self.asked.iter().all(|asked| asked.field["required"] == false) {
            self.draft.note(
                place,
                "None of its fields is required, so none is asked for by name. Mark those that you need.",
            );
        }
        settings.push(("fields", self.asked.iter().map(|asked| asked.field.clone()).collect()));
        if self.asked.iter().any(|asked| asked.field.get("enum").is_some()) {
            settings.push(("showEnums", true.into()));
        }
        self.draft.questioner(place, "details", settings);
        self.asked
    }

    /// Adds the questioner for a tool's parameters, whose values reach the tool as they are.
    pub fn finish_for_tool(self, place: &str) {
        for asked in self.asked.iter().filter(|asked| asked.field["type"] == "datetime") {
            let message = "Its value is a local YYYY-MM-DD HH:MM:SS, without the offset of a \"date-time\".";
            self.draft.note(&asked.path.join("."), message);
        }
        self.finish(place, Vec::new());
    }

    fn add_properties(&mut self, place: &str, path: &[String], object: &Schema<'a>, required: bool) {
        if !object.alternatives.is_empty() {
            self.draft.note(place, "Its alternatives (\"oneOf\" or \"anyOf\") were left out.");
        }
        for keyword in CONDITIONS.iter().filter(|keyword| object.get(keyword).is_some()) {
            self.draft.note(place, format!("\"{keyword}\" is not checked."));
        }
        // `allOf` may describe one property several times over.
        let mut order = Vec::new();
        let mut described: BTreeMap<&String, Vec<&Value>> = BTreeMap::new();
        for (name, schema) in object.properties() {
            let schemas = described.entry(name).or_default();
            if schemas.is_empty() {
                order.push(name);
            }
            schemas.push(schema);
        }
        let depth = self.enclosing.len();
        self.enclosing.extend(object.all("properties"));
        for name in order {
            let path = path.iter().chain([name]).cloned().collect();
            // Draft 3, and many tools written by hand, say it in the property itself.
            let says_so = described[name].iter().any(|schema| schema["required"] == true);
            self.add_property(path, &described[name], required && (says_so || object.requires(name)));
            if self.resolver.is_spent() {
                self.draft.note(place, "Its other properties were left out: the schema is too large.");
                break;
            }
        }
        self.enclosing.truncate(depth);
    }

    fn add_field(&mut self, path: Vec<String>, schema: &Schema<'a>, required: bool) -> Result<(), String> {
        if self.asked.len() == limits::FIELDS {
            return Err(format!("a step has at most {} fields", limits::FIELDS));
        }
        let (place, flat) = (path.join("."), path.join("_"));
        let (mut proposal, remarks) = rules::of(schema, &self.resolver)?;
        let name = self.names.claim(&names::identifier(&flat, "_", "field"));
        if name != flat {
            self.draft.note(&place, format!("Its field is named \"{name}\"."));
        }
        remarks.into_iter().for_each(|remark| self.draft.note(&place, remark));
        if !required {
            proposal.push(("required", false.into()));
        }
        let label = schema.text("title").map_or_else(|| names::label(&flat), str::to_owned);
        let label = if label.is_empty() { &name } else { &label };
        let field = self.draft.field(&place, &name, label, proposal);
        self.asked.extend(field.map(|field| Asked { path, field }));
        Ok(())
    }
}
