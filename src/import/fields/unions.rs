//! A union of objects: its tag is asked for first, and then the properties of that variant alone.

use serde_json::json;

use super::{Fields, Outer, within};
use crate::import::schema::Schema;
use crate::import::shape::{Leaf, Shape, Union};
use crate::import::union::{Tagged, Variant};
use crate::import::{Remark, names, phrase::Result, rules};
use crate::json::{self, Value};

impl<'a> Fields<'a, '_> {
    pub(super) fn add_union(
        &mut self,
        place: &str,
        path: &[String],
        union: &Schema<'a>,
        Tagged { property, tag, variants }: Tagged<'a>,
        is_needed: bool,
    ) -> Result<Shape> {
        let mut proposal = rules::choosing(variants.iter().flat_map(choices).collect());
        proposal.extend((!is_needed).then(|| ("required", false.into())));
        let wording = if union.question().is_some() { union } else { &tag };
        let name = self.add_asked(&within(path, property), wording, proposal)?;

        let mut members_by_tag = Vec::new();
        for Variant { values, title, object } in variants {
            let first = self.form.asked.len();
            let label = title.map_or_else(|| names::label(&json::text(&values[0], "")), Into::into);
            self.flattened.push(Outer { name: None, label });
            let members = self.add_properties(place, path, &object, true, Some(property));
            self.flattened.pop();
            // The fields of a union inside this one test their own tag.
            for asked in self.form.asked[first..].iter_mut().filter(|asked| asked.field.get("when").is_none())
            {
                asked.field["when"] = json!({ "field": name, "op": "in", "value": values });
                self.draft.note(&asked.path.join("."), Remark::Conditional.with([property]));
            }
            members_by_tag.push((values, members));
        }
        let tag = Leaf { name, ..Leaf::default() };
        Ok(Shape::Union(Union { property: property.to_owned(), tag, variants: members_by_tag }))
    }
}

/// The tag's choices that lead to a variant. If there is only one, the variant's title is its label.
fn choices(variant: &Variant<'_>) -> Vec<Value> {
    match (variant.values.as_slice(), variant.title) {
        ([value], Some(title)) => vec![json!({ "value": value, "label": title })],
        (values, _) => values.to_vec(),
    }
}
