//! The flow file, parsed once into checked types.

#[cfg(feature = "full")]
mod agent;
mod bound;
mod choice;
mod control;
#[cfg(feature = "full")]
mod description;
mod field;
mod field_type;
#[cfg(feature = "full")]
mod file;
mod format;
mod iban;
mod messages;
mod node;
mod questioner;
mod reference;
mod refusal;
mod results;
mod schema;
mod scope;
mod service;
mod step;
#[cfg(feature = "full")]
mod tool;

use std::sync::Arc;

use schemars::JsonSchema;

pub(crate) use self::refusal::unknown;
#[cfg(feature = "full")]
pub use self::{
    agent::{Agent, Clarification, Publish},
    description::{Build, Description, Place},
    file::decode,
    tool::{ASK_USER, Method, Tool, ToolStep, UrlPart},
};
pub use self::{
    choice::Choice,
    control::{Branch, Case, Condition, Extent, Repeat},
    field::{Field, Prefer},
    field_type::FieldType,
    format::{Format, Pattern},
    messages::Messages,
    questioner::{Example, FollowUp, Mode, ModelSettings, OnModelError, Questioner},
    reference::{Binding, Bindings, Reference, Source},
    results::{Email, Results, Webhook},
    schema::schema,
    service::{FaqEntry, Handoff},
    step::{Ending, Step, StepKind},
};
use self::{node::Node, scope::Scope};
use crate::{
    Error, ErrorCode, Result,
    json::{self, Map, Value},
    language::Locale,
    limits,
};

/// An askback flow: steps that run in order.
#[derive(Debug, Clone, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Flow {
    /// Its name in addresses.
    #[schemars(pattern(r"^[A-Za-z0-9_-]{1,64}$"))]
    pub id: String,
    /// Its title.
    pub name: Option<String>,
    /// A note, for its authors.
    pub description: Option<String>,
    /// `zh`, `fr` or `en`, with an optional region.
    #[schemars(with = "Option<String>")]
    pub locale: Locale,
    /// The IANA time zone of a venue. By default it is the visitor's.
    pub time_zone: Option<String>,
    /// The values that the site may pass in.
    #[schemars(with = "Option<std::collections::BTreeMap<String, Declaration>>")]
    pub inputs: Map,
    /// The values that `set` steps keep for one conversation.
    #[schemars(with = "Option<std::collections::BTreeMap<String, Declaration>>")]
    pub memory: Map,
    /// Replacements for built-in texts, by key.
    #[schemars(with = "Option<Messages>")]
    pub messages: Messages,
    /// The tools that its steps may call.
    #[cfg(feature = "full")]
    #[serde(default)]
    pub tools: Vec<Tool>,
    /// Whether browsers may use it although it runs on the server.
    #[serde(default)]
    pub public: bool,
    /// Answers to what visitors ask along the way.
    #[serde(default)]
    pub faq: Vec<FaqEntry>,
    /// How it ends when a visitor asks for a person.
    pub handoff: Option<Handoff>,
    /// Whether the server keeps each finished conversation, and where it sends it.
    pub results: Option<Results>,
    /// The steps.
    #[schemars(length(min = 1))]
    steps: Vec<Step>,
    #[serde(skip)]
    version: String,
    #[serde(skip)]
    source: Value,
}

/// A declared input or memory value.
#[derive(Debug, Clone, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Declaration {
    /// A note, for the flow's authors.
    pub description: Option<String>,
    /// The value until another is given.
    pub default: Option<Value>,
}

impl Flow {
    /// Checks a flow.
    pub fn from_value(source: Value) -> Result<Self> {
        if json::deeper_than(&source, limits::JSON_DEPTH) {
            return Err(invalid(&format!("a flow nests at most {} levels deep", limits::JSON_DEPTH)));
        }
        if json::size(&source) > limits::FLOW_BYTES {
            return Err(too_large());
        }
        let flow = Self::parse(Node::new(&source)).map_err(|refusal| refusal.locate(&source, ""))?;
        Ok(Self { source, ..flow })
    }

    fn parse(root: Node<'_>) -> refusal::Result<Self> {
        if !root.value.is_object() {
            return Err(root.refuse("a flow is an object with an \"id\" and \"steps\""));
        }
        root.only("$schema id name description locale timeZone inputs memory messages tools public faq handoff results steps")?;
        root.optional_text("$schema")?;
        let id = root.name("id")?.to_owned();
        let locale = root.optional("locale", parse_locale)?.unwrap_or_default();
        let (inputs, memory) = (defaults(root, "inputs")?, defaults(root, "memory")?);
        let scope = &mut Scope::new(&inputs, &memory);
        #[cfg(not(feature = "full"))]
        if let Some(tool) = root.items_of("tools")?.next() {
            return Err(refusal::Refusal::needs_full(tool.value));
        }
        root.require_items("steps")?;
        Ok(Self {
            id,
            name: root.optional_text("name")?,
            description: root.optional_text("description")?,
            time_zone: root.optional("timeZone", Node::filled_text)?.map(str::to_owned),
            messages: Messages::parse(root, &locale)?,
            locale,
            inputs,
            memory,
            #[cfg(feature = "full")]
            tools: Tool::parse_all(root, scope)?,
            public: root.flag("public", false)?,
            faq: root.items_of("faq")?.map(FaqEntry::parse).collect::<refusal::Result<_>>()?,
            handoff: root.optional("handoff", Handoff::parse)?,
            results: root.optional("results", Results::parse)?.flatten(),
            steps: Step::parse_list(root, "steps", 1, scope)?,
            version: json::fingerprint(root.value),
            source: Value::Null,
        })
    }

    /// Gives a flow that a server stripped for browsers the version of the whole one.
    pub fn with_version(self, version: String) -> Self {
        Self { version, ..self }
    }

    /// A hash of its content, the same wherever it is loaded.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The JSON that it was read from.
    pub fn source(&self) -> &Value {
        &self.source
    }

    /// Its outermost steps.
    pub fn top_steps(&self) -> &[Step] {
        &self.steps
    }

    /// All its steps, inner ones too, in the order of the file.
    pub fn steps(&self) -> Vec<&Step> {
        fn gather<'a>(steps: &'a [Step], all: &mut Vec<&'a Step>) {
            for step in steps {
                all.push(step);
                (0..).map_while(|arm| step.arm(arm)).for_each(|inner| gather(inner, all));
            }
        }
        let mut all = Vec::new();
        gather(&self.steps, &mut all);
        all
    }

    /// Whether it has a `tool` or an `agent` step. The lean build loads no such flow.
    pub fn runs_on_server(&self) -> bool {
        #[cfg(feature = "full")]
        return self.steps().iter().any(|step| matches!(step.kind, StepKind::Tool(_) | StepKind::Agent(_)));
        #[cfg(not(feature = "full"))]
        false
    }

    /// The questioner step with this id.
    pub fn questioner(&self, id: &str) -> Option<&Arc<Questioner>> {
        match &self.steps().into_iter().find(|step| step.id == id)?.kind {
            StepKind::Questioner(questioner) => Some(questioner),
            _ => None,
        }
    }

    /// Every declared input, with the given value or else its default. An undeclared one is refused.
    pub fn complete_inputs(&self, given: Map) -> Result<Map> {
        let mut inputs = self.inputs.clone();
        for (name, value) in given {
            if !inputs.contains_key(&name) {
                let names: Vec<&str> = inputs.keys().map(String::as_str).collect();
                return Err(Error::new(ErrorCode::InvalidInput, unknown("input", &name, &names)));
            }
            if !value.is_null() {
                inputs.insert(name, value);
            }
        }
        Ok(inputs)
    }
}

fn too_large() -> Error {
    invalid("a flow is at most 1 MiB")
}

/// A fault of the whole flow.
fn invalid(message: &str) -> Error {
    Error::new(ErrorCode::InvalidFlow, message)
}

fn parse_locale(node: Node<'_>) -> refusal::Result<Locale> {
    let tag = node.text()?;
    Locale::parse(tag).ok_or_else(|| {
        node.expected(&format!("one of {}, with an optional region", Locale::codes().join(", ")))
    })
}

/// The default of each [`Declaration`] under `key`.
fn defaults(root: Node<'_>, key: &str) -> refusal::Result<Map> {
    let mut defaults = Map::new();
    for (name, node) in root.entries_of(key)? {
        node.check_name(name)?;
        node.only("description default")?;
        node.optional_text("description")?;
        defaults.insert(name.to_owned(), node.value.get("default").cloned().unwrap_or_default());
    }
    Ok(defaults)
}
