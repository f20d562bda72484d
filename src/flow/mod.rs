//! The flow file, parsed once into checked types. [`Flow::from_value`] loads one.

#[macro_use]
mod keys;

mod agent;
mod bound;
mod choice;
mod condition;
mod control;
mod description;
mod expression;
mod field;
mod field_type;
#[cfg(feature = "full")]
mod file;
mod format;
mod handling;
mod hours;
mod iban;
mod locales;
mod mail;
mod messages;
mod model;
mod node;
mod origins;
mod outline;
mod pattern;
mod problem;
mod questioner;
mod reference;
mod results;
mod scale;
mod scope;
mod service;
mod step;
mod templates;
mod tool;
mod upload;

use std::sync::Arc;

#[cfg(feature = "full")]
pub use self::file::decode;
pub(crate) use self::hours::Hours;
pub use self::{
    agent::{Agent, Clarification, Publish},
    choice::Choice,
    condition::Condition,
    control::{Branch, Case, Extent, Repeat},
    description::{Build, Description, Place},
    expression::Expression,
    field::{Field, Keep, Prefer},
    field_type::FieldType,
    format::Format,
    keys::schema,
    mail::{Confirmation, MailTemplate},
    messages::Messages,
    model::ModelSettings,
    pattern::Pattern,
    problem::{Problem, ProblemKind},
    questioner::{Example, FollowUp, Mode, OnModelError, Questioner},
    reference::{Binding, Bindings, Reference, Source},
    results::{Email, Results, Webhook},
    scale::{Scale, ScaleStyle},
    service::{FaqEntry, Handoff},
    step::{Ending, Step, StepKind},
    tool::{ASK_USER, Method, Tool, ToolStep, UrlPart},
    upload::{FileRules, UploadedFile},
};
pub(crate) use self::{
    condition::{Test, When},
    keys::Keyword,
    problem::unknown,
};
use self::{
    keys::{Keys, Object},
    locales::Texts,
    node::Node,
    outline::Outline,
    scope::Scope,
};
use crate::{
    Error, ErrorCode, Result,
    json::{self, Map, Value},
    language::Locale,
    limits,
};

/// Whether this build runs tools and agents. The others refuse them, so the compiler drops their parsers.
const IS_FULL: bool = cfg!(feature = "full");

/// An askback flow, in one of its languages: steps that run in order.
#[derive(Debug, Clone)]
pub struct Flow {
    /// Its name in addresses.
    pub id: String,
    /// Its title.
    pub name: Option<String>,
    /// A note, for its authors.
    pub description: Option<String>,
    /// The language of its texts.
    pub locale: Locale,
    /// All its languages, the default first. See [`Self::in_locale`].
    pub locales: Vec<Locale>,
    /// The IANA time zone of a venue. By default it is the visitor's.
    pub time_zone: Option<String>,
    /// The values that the site may pass in.
    pub inputs: Map,
    /// The values that `set` steps keep for one conversation.
    pub memory: Map,
    /// Replacements for built-in texts, by key.
    pub messages: Messages,
    /// The tools that its steps may call.
    pub tools: Vec<Tool>,
    /// Whether browsers may use it although it runs on the server.
    pub public: bool,
    /// The sites that may embed it, beside those that the server allows.
    pub origins: Vec<String>,
    /// Answers to what visitors ask along the way.
    pub faq: Vec<FaqEntry>,
    /// How it ends when a visitor asks for a person.
    pub handoff: Option<Handoff>,
    /// Whether the server keeps each finished conversation, and where it sends it.
    pub results: Option<Results>,
    steps: Arc<[Step]>,
    outline: Arc<Outline>,
    version: String,
    source: Arc<Value>,
    /// The flow in each of its `locales`, if it has several. These have no translations of their own.
    translations: Arc<[Self]>,
}

impl Flow {
    /// Reads a flow, in its first language. The checks that need the rules of fields are in `load`.
    pub(crate) fn parse(source: Value) -> problem::Result<Self> {
        let source = Arc::new(source);
        let root = Node::root(&source, "");
        if json::deeper_than(&source, limits::JSON_DEPTH) {
            return Err(root.exceeds(ProblemKind::TooDeep, limits::JSON_DEPTH));
        }
        if json::size(&source) > limits::FLOW_BYTES {
            return Err(root.refuse(ProblemKind::TooLarge, &[]));
        }
        if !source.is_object() {
            return Err(root.refuse(ProblemKind::NotAFlow, &[]));
        }
        let keys = keys::Flow::read(&root)?;
        let locales = locales::parse(&keys)?;
        let mut flow = Self::parse_in(&locales[0], &locales, &keys, &source)?;
        if let [_, others @ ..] = &locales[..]
            && !others.is_empty()
        {
            let mut translations = vec![flow.clone()];
            for locale in others {
                translations.push(Self::parse_in(locale, &locales, &keys, &source)?);
            }
            flow.translations = translations.into();
        }
        Ok(flow)
    }

    fn parse_in(
        locale: &Locale,
        locales: &[Locale],
        keys: &Keys<'_, keys::Flow>,
        source: &Arc<Value>,
    ) -> problem::Result<Self> {
        keys.schema().optional_text()?;
        let id = keys.id().name()?.to_owned();
        let texts = Texts { locale, listed: if keys.locales().is_given() { locales } else { &[] } };
        let (inputs, memory) = (defaults(&keys.inputs())?, defaults(&keys.memory())?);
        let scope = &mut Scope::new(texts, &inputs, &memory);
        let tools = Tool::parse_all(&keys.tools(), scope)?;
        keys.steps().require_items()?;
        let flow = Self {
            id,
            name: texts.optional(&keys.name())?,
            description: keys.description().optional_text()?,
            locale: locale.clone(),
            locales: locales.to_vec(),
            time_zone: keys.time_zone().optional(Node::filled_text)?.map(str::to_owned),
            inputs,
            memory,
            messages: Messages::parse(&keys.messages(), texts)?,
            tools,
            public: keys.public().flag(false)?,
            origins: origins::parse(&keys.origins())?,
            faq: FaqEntry::parse_all(&keys.faq(), texts)?,
            handoff: keys.handoff().optional(|node| Handoff::parse(node, texts))?,
            results: None,
            steps: Step::parse_list(&keys.steps(), 1, scope)?.into(),
            version: json::fingerprint(source),
            source: Arc::clone(source),
            translations: Arc::new([]),
            outline: Arc::default(),
        };
        let flow = Self { outline: Outline::of(&flow).into(), ..flow };
        // After the steps, which its mails refer to.
        Ok(Self { results: Results::parse(&keys.results(), &flow, scope)?, ..flow })
    }

    /// The flow in the language that is nearest to a tag such as `fr-CA`, or else in its first. The version
    /// is the same in all.
    pub fn in_locale(self: &Arc<Self>, tag: &str) -> Arc<Self> {
        let translation = self.translation(tag);
        if translation.locale.tag() == self.locale.tag() {
            return Arc::clone(self);
        }
        let mut flow = translation.clone().with_version(self.version.clone());
        flow.translations = Arc::clone(&self.translations);
        Arc::new(flow)
    }

    /// The texts and steps of [`Self::in_locale`], for a caller that only reads them.
    pub(crate) fn translation(&self, tag: &str) -> &Self {
        self.translations.get(locales::nearest(&self.locales, tag)).unwrap_or(self)
    }

    /// The tag of its language, if it has others too. Snapshots and tasks carry it.
    pub fn chosen_locale(&self) -> Option<&str> {
        (self.locales.len() > 1).then(|| self.locale.tag())
    }

    /// The flow in each of its languages.
    pub(crate) fn translations(&self) -> std::slice::Iter<'_, Self> {
        if self.translations.is_empty() { std::slice::from_ref(self) } else { &self.translations }.iter()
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
        let mut all = Vec::new();
        self.steps.iter().for_each(|step| step.gather(&mut all));
        all
    }

    /// Every field of its questioners, with its step's id, in the order of the file.
    pub fn fields(&self) -> Vec<(&str, &Field)> {
        let mut fields = Vec::new();
        for step in self.steps() {
            if let StepKind::Questioner(questioner) = &step.kind {
                fields.extend(questioner.fields.iter().map(|field| (step.id.as_str(), field)));
            }
        }
        fields
    }

    /// Whether one of its fields is `sensitive`.
    pub fn has_sensitive_fields(&self) -> bool {
        !self.outline.sensitive_fields.is_empty()
    }

    /// Whether it has a `tool` or an `agent` step. Only the full build loads such a flow.
    pub fn runs_on_server(&self) -> bool {
        IS_FULL && self.outline.has_server_step
    }

    /// The questioner step with this id.
    pub fn questioner(&self, id: &str) -> Option<&Arc<Questioner>> {
        self.outline.questioners.get(id)
    }

    pub(crate) fn outline(&self) -> &Outline {
        &self.outline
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

/// The default of each input or memory value that is declared at `node`.
fn defaults(node: &Node<'_>) -> problem::Result<Map> {
    let mut defaults = Map::new();
    for (name, node) in &node.entries()? {
        node.check_name(name)?;
        let keys = keys::Declaration::read(node)?;
        keys.description().optional_text()?;
        defaults.insert((*name).to_owned(), keys.default().value().clone());
    }
    Ok(defaults)
}

/// A declared input or memory value.
#[derive(Debug, Clone, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Declaration {
    /// A note, for the flow's authors.
    pub description: Option<String>,
    /// The value until another is given.
    pub default: Option<Value>,
}
