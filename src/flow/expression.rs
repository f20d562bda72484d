//! A binding's `expr`: a Jinja expression over references.

use super::{Reference, node::Node, problem::Result, scope::Scope, templates};
use crate::{
    json::{Map, Value},
    template::Formula,
};

/// A value that is worked out from others, such as `table.guests * 42`.
#[derive(Debug, Clone)]
pub struct Expression {
    formula: Formula,
    /// The heads of the references in it.
    pub(super) references: Vec<Reference>,
}

impl Expression {
    pub(super) fn parse(node: &Node<'_>, scope: &mut Scope<'_>) -> Result<Self> {
        let parsed = Formula::parse(node.filled_text()?, scope.texts.locale);
        let (formula, names) = parsed.map_err(|error| templates::refuse(node, error, &Map::new()))?;
        let mut references = Vec::new();
        for name in names {
            let head = Value::from(name.splitn(3, '.').take(2).collect::<Vec<_>>().join("."));
            let reference = Reference::parse(&node.derived(&head), scope)?;
            if !references.contains(&reference) {
                references.push(reference);
            }
        }
        Ok(Self { formula, references })
    }

    /// Its value, or the cause of the failure. A calculation with an answer that is missing gives `null`.
    pub(crate) fn evaluate(
        &self,
        lookup: &dyn Fn(&Reference) -> Value,
    ) -> std::result::Result<Value, String> {
        let (mut values, mut lacks_value) = (Map::new(), false);
        for reference in &self.references {
            let ((owner, name), value) = (reference.head(), lookup(reference));
            lacks_value |= value.is_null();
            values.entry(owner).or_insert(Value::Null)[name] = value;
        }
        self.formula.evaluate(&values).or_else(|cause| if lacks_value { Ok(Value::Null) } else { Err(cause) })
    }
}
