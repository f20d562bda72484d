//! Where each field's value belongs in a value of the schema that the fields were made from.

use crate::json::Value;

/// A property of an object, an item of a list, or the whole value.
#[derive(Debug)]
pub struct Member {
    pub shape: Shape,
    /// Whether its parent must have it.
    pub is_required: bool,
    pub is_nullable: bool,
    pub default: Option<Value>,
}

/// The members of an object, by name.
pub type Members = Vec<(String, Member)>;

#[derive(Debug)]
pub enum Shape {
    Field(Leaf),
    /// The only value that the schema allows, so nobody is asked for it.
    Constant(Value),
    Object(Members),
    Union(Union),
    List(List),
}

/// A field, with those of its schema's rules that no field has a key for.
#[derive(Debug, Default)]
pub struct Leaf {
    pub name: String,
    pub multiples_of: Vec<f64>,
    /// The exclusive minimum.
    pub above: Option<f64>,
    /// The exclusive maximum.
    pub below: Option<f64>,
    /// The fewest choices of a field that takes several.
    pub min_items: u64,
    pub max_items: Option<u64>,
    /// For a date or a time, the pattern that its text must match in the content.
    pub pattern: Option<String>,
}

/// Objects that are told apart by the value of one property, the tag.
#[derive(Debug)]
pub struct Union {
    /// The tag's name in the object.
    pub property: String,
    pub tag: Leaf,
    /// The tag's values for each variant, and the variant's other members.
    pub variants: Vec<(Vec<Value>, Members)>,
}

#[derive(Debug)]
pub struct List {
    /// The field that counts its items.
    pub count: Leaf,
    /// The id of the questioner that runs once for each item.
    pub item_step: String,
    pub item: Box<Member>,
    pub has_unique_items: bool,
}
