//! Alternatives that are objects, and the property that tells them apart.

use super::items;
use super::schema::{Resolver, Schema};
use crate::json::Value;

/// A union whose variants each have their own values of one property, the tag.
pub struct Tagged<'a> {
    /// The tag's name.
    pub property: &'a str,
    /// What the first variant says of the tag.
    pub tag: Schema<'a>,
    pub variants: Vec<Variant<'a>>,
}

pub struct Variant<'a> {
    /// The tag's values.
    pub values: Vec<Value>,
    pub title: Option<&'a str>,
    /// The alternative, together with what the union itself says of every alternative.
    pub object: Schema<'a>,
}

/// The alternatives of `union` by their tag, if they have one.
pub fn tagged<'a>(union: &Schema<'a>, resolver: &Resolver<'a>) -> Option<Tagged<'a>> {
    let resolved = union.alternatives.iter().map(|alternative| resolver.resolve(&[alternative]).ok());
    let alternatives: Vec<Schema<'a>> = resolved.collect::<Option<_>>()?;
    let tag_of = |object: &Schema<'a>, property: &str| {
        resolver.resolve(&[object.properties().find(|(name, _)| *name == property)?.1]).ok()
    };
    let values_by_alternative = |property: &str| {
        let mut all: Vec<Vec<Value>> = Vec::new();
        for object in &alternatives {
            let tag = tag_of(object, property)?;
            let values = tag.get("const").map(std::slice::from_ref).or(tag.get("enum").map(items))?;
            if values.is_empty() || all.iter().flatten().any(|taken| values.contains(taken)) {
                return None;
            }
            all.push(values.to_vec());
        }
        Some(all)
    };
    let first = alternatives.first()?;
    let (property, values) =
        first.properties().find_map(|(name, _)| Some((name.as_str(), values_by_alternative(name)?)))?;
    let tag = tag_of(first, property)?;
    let variant = |(object, values): (Schema<'a>, _)| Variant {
        values,
        title: object.text("title"),
        object: object.within(union),
    };
    Some(Tagged { property, tag, variants: alternatives.into_iter().zip(values).map(variant).collect() })
}
