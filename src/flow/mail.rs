//! The templates of a flow's mails. Their variables are references, such as `booking.guests`.

use super::{
    Binding, Bindings, Flow, Format, Reference, Source,
    keys::{self, Object},
    node::Node,
    problem::{ProblemKind as Kind, Result},
    scope::Scope,
    templates,
};
use crate::{
    json::{Map, Value},
    template::{Style, Template, is_variable},
};

/// A mail to a visitor who has completed the flow.
#[derive(Debug, Clone)]
pub struct Confirmation {
    /// The field that has the visitor's address.
    pub to: Reference,
    /// Its subject.
    pub subject: MailTemplate,
    /// Its text.
    pub text: MailTemplate,
}

impl Confirmation {
    pub(super) fn parse(node: &Node<'_>, flow: &Flow, scope: &mut Scope<'_>) -> Result<Self> {
        let keys = keys::Confirmation::read(node)?;
        let to = Reference::parse_wrapped(&keys.to(), scope)?;
        let field = flow.outline().field(to.head()).filter(|_| to.text().matches('.').count() == 1);
        if !field.is_some_and(|field| field.format == Some(Format::Email) && !field.multiple) {
            return Err(keys.to().refuse(Kind::NotAnEmailField, &[]));
        }
        let subject = MailTemplate::parse(&keys.subject(), scope)?;
        Ok(Self { to, subject, text: MailTemplate::parse(&keys.text(), scope)? })
    }
}

/// A template over references. One that stands alone between braces is written as a summary shows it.
#[derive(Debug, Clone)]
#[cfg_attr(not(feature = "full"), allow(dead_code, reason = "only a server writes mails"))]
pub struct MailTemplate {
    template: Template,
    /// As the flow file has it.
    pub(crate) source: String,
    /// A reference in an expression is bound to its first two parts, and one that stands alone to a new variable.
    pub(crate) bindings: Bindings,
}

impl MailTemplate {
    pub(super) fn parse(node: &Node<'_>, scope: &mut Scope<'_>) -> Result<Self> {
        let node = scope.texts.pick(node)?;
        let source = node.filled_text()?;
        let refuse = |error| templates::refuse(&node, error, &Map::new());
        let (rewritten, mut bindings) =
            bind_lone_references(source, &Template::paths(source).map_err(refuse)?);
        for path in Template::paths(&rewritten).map_err(refuse)? {
            let head = path.split('.').take(2).collect::<Vec<_>>().join(".");
            if bindings.iter().all(|binding| binding.name != head) {
                bindings.push(binding(head.clone(), &head, false));
            }
        }
        let bindings = Bindings::from_iter(bindings);
        for reference in bindings.references() {
            if !reference.text().contains('.') {
                return Err(node.refuse(Kind::NotAReference, &[reference.text()]));
            }
            scope.admit(reference, node.path())?;
        }
        let sample = variables(bindings.fixed_values());
        let template = Template::parse(&rewritten, &sample, false, scope.texts.locale).map_err(refuse)?;
        Ok(Self { template, source: source.to_owned(), bindings })
    }

    /// The text for the values of its bindings, or the cause of the failure.
    #[cfg_attr(not(feature = "full"), allow(dead_code, reason = "only a server writes mails"))]
    pub(crate) fn render(&self, values: Map, separator: &str) -> std::result::Result<String, String> {
        self.template.render(&variables(values), Style::Text(separator))
    }
}

fn binding(name: String, reference: &str, display: bool) -> Binding {
    Binding { name, description: None, source: Source::Ref(Reference::unchecked(reference)), display }
}

/// Replaces each `{{ STEP.NAME }}` by a variable of its own. `paths` are those that the template does not define.
fn bind_lone_references(source: &str, paths: &[String]) -> (String, Vec<Binding>) {
    let (mut rewritten, mut bindings, mut rest) = (String::new(), Vec::new(), source);
    while let Some((before, (inside, after))) =
        rest.split_once("{{").and_then(|(before, tail)| Some((before, tail.split_once("}}")?)))
    {
        let text = inside.trim();
        // Jinja would read the hyphen in an id as a minus.
        let has_hyphen = text.contains('-')
            && text.split_once('.').is_some_and(|(root, name)| {
                is_variable(&root.replace('-', "_")) && name.split('-').all(is_variable)
            });
        rewritten.extend([before, "{{"]);
        if has_hyphen || paths.iter().any(|path| path == text) {
            let name = format!("_shown{}", bindings.len());
            rewritten.push_str(&name);
            bindings.push(binding(name, text, true));
        } else {
            rewritten.push_str(inside);
        }
        rewritten.push_str("}}");
        rest = after;
    }
    (rewritten + rest, bindings)
}

/// Puts each value whose name is `STEP.NAME` into an object for that step.
fn variables(values: Map) -> Map {
    let mut variables = Map::new();
    for (name, value) in values {
        match name.split_once('.') {
            Some((root, name)) => variables.entry(root).or_insert(Value::Null)[name] = value,
            None => drop(variables.insert(name, value)),
        }
    }
    variables
}
