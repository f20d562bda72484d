//! References to inputs, memory, system values and earlier outputs, and the names bound to them.

use schemars::JsonSchema;

use super::{
    Expression,
    keys::{self, Object},
    node::Node,
    problem::{ProblemKind as Kind, Result},
    scope::Scope,
};
use crate::json::{Map, Value};

/// `STEP_ID.NAME`, `inputs.NAME`, `memory.NAME` or `sys.NAME`, which may go on with `.KEY` or `.INDEX`.
#[derive(Debug, Clone, PartialEq, Eq, JsonSchema)]
pub struct Reference(String);

impl Reference {
    pub(super) fn parse(node: &Node<'_>, scope: &mut Scope<'_>) -> Result<Self> {
        let text = node.text()?;
        if !text.contains('.') || text.split('.').any(str::is_empty) {
            return Err(node.refuse(Kind::ExpectedReference, &[]));
        }
        let reference = Self(text.to_owned());
        scope.admit(&reference, node.path())?;
        Ok(reference)
    }

    /// Reads `{ "ref": … }`.
    pub(super) fn parse_wrapped(node: &Node<'_>, scope: &mut Scope<'_>) -> Result<Self> {
        Self::parse(&keys::Referenced::read(node)?.reference(), scope)
    }

    /// `sys.current_time`.
    pub(super) fn current_time() -> Self {
        Self("sys.current_time".to_owned())
    }

    /// A reference that a template names. Its scope has yet to admit it.
    pub(super) fn unchecked(text: &str) -> Self {
        Self(text.to_owned())
    }

    /// The reference as written.
    pub fn text(&self) -> &str {
        &self.0
    }

    /// The first two parts: a step's id, `inputs`, `memory` or `sys`, and a name in it.
    pub fn head(&self) -> (&str, &str) {
        let mut parts = self.0.split('.');
        (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
    }

    /// Follows the rest of the path from the value that [`Self::head`] names. A missing path gives `null`.
    pub fn follow(&self, head: Option<&Value>) -> Value {
        let mut value = head;
        for key in self.0.split('.').skip(2) {
            value = match value {
                Some(Value::Array(items)) => key.parse().ok().and_then(|index: usize| items.get(index)),
                Some(Value::Object(entries)) => entries.get(key),
                _ => None,
            };
        }
        value.cloned().unwrap_or_default()
    }
}

/// Names, each bound to a fixed value, a reference or an expression.
#[derive(Debug, Clone, Default)]
pub struct Bindings(Vec<Binding>);

/// One name of [`Bindings`].
#[derive(Debug, Clone)]
pub struct Binding {
    /// The name.
    pub name: String,
    /// What it means, for the model.
    pub description: Option<String>,
    /// Where its value comes from.
    pub source: Source,
    /// Whether a field's value is given as the summary shows it.
    pub display: bool,
}

/// Where a bound value comes from.
#[derive(Debug, Clone)]
pub enum Source {
    /// The flow file itself.
    Value(Value),
    /// The conversation.
    Ref(Reference),
    /// A calculation.
    Expr(Expression),
}

impl Binding {
    /// The references that its value comes from.
    pub fn references(&self) -> &[Reference] {
        match &self.source {
            Source::Value(_) => &[],
            Source::Ref(reference) => std::slice::from_ref(reference),
            Source::Expr(expression) => &expression.references,
        }
    }
}

impl FromIterator<Binding> for Bindings {
    fn from_iter<I: IntoIterator<Item = Binding>>(bindings: I) -> Self {
        Self(bindings.into_iter().collect())
    }
}

impl Bindings {
    /// Reads bindings whose names may be any text.
    pub(super) fn parse(node: &Node<'_>, scope: &mut Scope<'_>) -> Result<Self> {
        let mut bindings = Vec::new();
        for (name, node) in &node.entries()? {
            if !node.value().is_object() {
                return Err(node.refuse(Kind::ExpectedBinding, &[]));
            }
            let keys = keys::Binding::read(node)?;
            let (value, reference, display) = (keys.value(), keys.reference(), keys.display().flag(false)?);
            let source = match (value.is_written(), reference.is_given(), keys.expr().is_given()) {
                (false, true, false) => Source::Ref(Reference::parse(&reference, scope)?),
                (true, false, false) | (false, false, true) if display => {
                    return Err(keys.display().refuse(Kind::DisplayNeedsRef, &[]));
                }
                (true, false, false) => Source::Value(value.value().clone()),
                (false, false, true) => Source::Expr(Expression::parse(&keys.expr(), scope)?),
                _ => return Err(node.refuse(Kind::ExpectedBinding, &[])),
            };
            let description = keys.description().optional_text()?;
            bindings.push(Binding { name: (*name).to_owned(), description, source, display });
        }
        Ok(Self(bindings))
    }

    /// Reads a step's `inputs`, whose names are template variables.
    pub(super) fn parse_variables(node: &Node<'_>, scope: &mut Scope<'_>) -> Result<Self> {
        match node.entries()?.iter().find(|(name, _)| !crate::template::is_variable(name)) {
            Some((_, input)) => Err(input.refuse(Kind::InvalidVariableName, &[])),
            None => Self::parse(node, scope),
        }
    }

    /// Reads the `memory` of a `set` step, whose names must be declared.
    pub(super) fn parse_memory(node: &Node<'_>, scope: &mut Scope<'_>) -> Result<Self> {
        node.require_object()?;
        for (name, node) in &node.entries()? {
            node.among(Kind::UnknownMemory, name, &scope.names("memory").unwrap_or_default())?;
        }
        Self::parse(node, scope)
    }

    /// The bindings, in order.
    pub fn iter(&self) -> std::slice::Iter<'_, Binding> {
        self.0.iter()
    }

    /// The references that its values come from.
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.iter().flat_map(Binding::references)
    }

    /// The value of each name that has a fixed one, and `null` for the others.
    pub fn fixed_values(&self) -> Map {
        let fixed = |binding: &Binding| match &binding.source {
            Source::Value(value) => (binding.name.clone(), value.clone()),
            Source::Ref(_) | Source::Expr(_) => (binding.name.clone(), Value::Null),
        };
        self.iter().map(fixed).collect()
    }

    /// Whether one of them is an expression, which needs Jinja.
    pub(super) fn has_expression(&self) -> bool {
        self.iter().any(|binding| matches!(binding.source, Source::Expr(_)))
    }
}
