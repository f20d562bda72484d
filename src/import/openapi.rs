//! An OpenAPI 3 or Swagger 2 operation: its parameters and its request body.

use super::draft::Draft;
use super::fields::{Fields, Purpose};
use super::{ImportFormat, Part, Remark, items, text_at};
use crate::json::Value;

/// Those that send something come first, since they are what a conversation collects values for.
const METHODS: [&str; 5] = ["post", "put", "patch", "get", "delete"];

/// Every operation that takes something: in a whole description, or in an excerpt of one.
pub fn parts(document: &Value) -> Vec<Part<'_>> {
    let paths = document.get("paths").unwrap_or(document).as_object().into_iter().flatten();
    let paths: Vec<(&str, &Value)> = (paths.filter(|(path, _)| path.starts_with('/')))
        .map(|(path, item)| (path.as_str(), item))
        .chain([("", document)])
        .collect();
    let listed = METHODS.iter().flat_map(|method| {
        paths.iter().filter_map(move |(path, item)| {
            let name = format!("{} {path}", method.to_ascii_uppercase());
            Some(Operation { document, own: item.get(method)?, shared: items(&item["parameters"]), name })
        })
    });
    let alone = Operation { document, own: document, shared: &[], name: "operation".into() };
    listed.chain([alone]).filter(Operation::takes_something).map(Operation::into_part).collect()
}

struct Operation<'a> {
    document: &'a Value,
    own: &'a Value,
    /// The parameters of every operation on its path.
    shared: &'a [Value],
    name: String,
}

impl<'a> Operation<'a> {
    fn takes_something(&self) -> bool {
        self.own.get("requestBody").is_some() || self.parameters().next().is_some()
    }

    /// Its own come first, because they replace shared ones of the same name.
    fn parameters(&self) -> impl Iterator<Item = &'a Value> {
        items(&self.own["parameters"]).iter().chain(self.shared)
    }

    fn into_part(mut self) -> Part<'a> {
        self.name = text_at(self.own, "operationId").unwrap_or(self.name.trim()).to_owned();
        let name = self.name.clone();
        let write = move |draft: &mut Draft| {
            draft.describe(text_at(self.own, "summary"), text_at(self.own, "description"));
            let mut fields = Fields::new(self.document, draft, Purpose::Flow);
            self.add_parameters(&mut fields);
            if let Some(body) = self.own.get("requestBody") {
                add_body(body, &mut fields);
            }
            fields.finish_for_tool(&self.name);
            Ok(())
        };
        Part { name, format: ImportFormat::Openapi, write: Box::new(write) }
    }

    fn add_parameters(&self, fields: &mut Fields<'a, '_>) {
        let mut seen = std::collections::BTreeSet::new();
        for written in self.parameters() {
            let parameter = match fields.resolver.resolve(&[written]) {
                Ok(parameter) => parameter,
                Err(cause) => {
                    fields.draft.note(&self.name, Remark::ParameterLeftOut.with([cause]));
                    continue;
                }
            };
            let name = parameter.text("name").unwrap_or("parameter");
            let location = parameter.text("in").unwrap_or("query");
            if !seen.insert((name, location)) {
                continue;
            }
            let schema = parameter.get("schema").or(parameter.get("content").and_then(content_schema));
            match (location, schema) {
                ("header" | "cookie", _) => {
                    fields.draft.note(name, Remark::LeftOut.with([Remark::NotForVisitors.with([location])]));
                }
                ("body", Some(schema)) => drop(fields.add_object(name, schema)),
                _ => {
                    let required =
                        location == "path" || parameter.get("required").is_some_and(|is| is == true);
                    // The parameter has the description, and in Swagger 2 the rules as well.
                    let schemas: Vec<&Value> = [written].into_iter().chain(schema).collect();
                    fields.add_property(vec![name.to_owned()], &schemas, required);
                }
            }
        }
    }
}

fn add_body<'a>(body: &'a Value, fields: &mut Fields<'a, '_>) {
    let place = "requestBody";
    match fields.resolver.resolve(&[body]).map(|body| body.get("content").and_then(content_schema)) {
        Ok(Some(schema)) => drop(fields.add_object(place, schema)),
        Ok(None) => fields.draft.note(place, Remark::LeftOut.with([Remark::NoSchema])),
        Err(cause) => fields.draft.note(place, Remark::LeftOut.with([cause])),
    }
}

/// The schema of the JSON media type, or else of the first that has one.
fn content_schema(content: &Value) -> Option<&Value> {
    let media = content.as_object()?;
    let json = media.iter().filter(|(name, _)| name.contains("json"));
    json.chain(media).find_map(|(_, medium)| medium.get("schema"))
}
