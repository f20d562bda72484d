//! The settings of a `questioner` or a `review` step.

use std::sync::Arc;

use super::{
    Bindings, Field, ModelSettings,
    keys::{self, Object},
    locales::Texts,
    node::Node,
    problem::{ProblemKind as Kind, Result},
    scope::Scope,
    templates,
};
use crate::{
    json::{Map, Value},
    limits,
    template::Template,
};

/// Asks until its fields are filled.
#[derive(Debug, Clone, Default)]
pub struct Questioner {
    /// The first question, in Jinja over `inputs`. Without it, the model writes one.
    pub question: Option<Template>,
    /// Values for the templates and the model.
    pub inputs: Bindings,
    /// What to collect. With none, the step asks once.
    pub fields: Arc<[Field]>,
    /// How much care the model takes.
    pub mode: Mode,
    /// The model's settings.
    pub model: ModelSettings,
    /// How many replies it reads, if the flow limits that.
    pub max_rounds: Option<u32>,
    /// Whether the visitor may quit.
    pub allow_exit: bool,
    /// Whether the visitor confirms a summary.
    pub confirm: bool,
    /// Whether follow-ups list the choices.
    pub show_enums: bool,
    /// How follow-ups are worded.
    pub follow_up: FollowUp,
    /// Instructions for the model, in Jinja over `inputs`.
    pub constraints: Option<Template>,
    /// Worked examples for the model.
    pub examples: Vec<Example>,
    /// What a failed model call leads to. By default it asks, unless a branch right after it reads its STATUS.
    pub on_model_error: Option<OnModelError>,
    /// Whether it starts by reading what the visitor said earlier.
    pub recall: bool,
    /// Whether it is a `review` step, which confirms the answers of earlier steps.
    pub review: bool,
}

keywords! {
    /// How much care the model takes.
    #[derive(Default)]
    pub enum Mode {
        /// It is given the time, and checks its own values in a second call.
        #[default]
        Effect = "effect",
        /// Neither.
        Speed = "speed",
    }
}

/// How follow-ups are worded.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum FollowUp {
    /// By the built-in text.
    #[default]
    Default,
    /// By the model.
    Smart,
    /// By a template.
    Custom {
        /// A text that holds `{unextracted_cn_field_names}`.
        template: String,
    },
}

keywords! {
    /// Who words follow-ups.
    pub(super) enum FollowUpMode {
        /// The built-in text.
        Default = "default",
        /// The model.
        Smart = "smart",
        /// A template.
        Custom = "custom",
    }
}

keywords! {
    /// What a failed model call leads to.
    pub enum OnModelError {
        /// The step ends, with STATUS 201 or 202.
        End = "end",
        /// The step carries on as without a model.
        Ask = "ask",
    }
}

/// A worked example for the model.
#[derive(Debug, Clone)]
pub struct Example {
    /// What a visitor says.
    pub query: String,
    /// The values in it, by field name.
    pub values: Map,
}

impl Questioner {
    /// What it outputs beside its fields.
    pub(super) const OUTPUTS: [&str; 2] = ["STATUS", "USER_RESPONSE"];

    pub(super) fn parse(node: &Node<'_>, scope: &mut Scope<'_>) -> Result<Self> {
        let keys = keys::Questioner::read_step(node)?;
        let inputs = Bindings::parse_variables(&keys.inputs(), scope)?;
        let fields = parse_fields(&keys.fields(), &inputs, scope)?;
        scope.has_fields |= !fields.is_empty();
        let mut examples = Vec::new();
        for example in &keys.examples().items()? {
            examples.push(Example::parse(example, &fields, scope.texts)?);
        }
        // Constraints are for the model, and so in one language.
        keys.constraints().optional_text()?;
        Ok(Self {
            question: templates::question(&keys.question(), &inputs, scope.texts)?,
            constraints: templates::optional(&keys.constraints(), &inputs, scope.texts)?,
            inputs,
            fields: fields.into(),
            mode: keys.mode().keyword_or_default()?,
            model: ModelSettings::parse(&keys.model())?,
            max_rounds: keys.max_rounds().count(1..=50)?,
            allow_exit: keys.allow_exit().flag(false)?,
            confirm: keys.confirm().flag(false)?,
            show_enums: keys.show_enums().flag(false)?,
            follow_up: keys
                .follow_up()
                .optional(|node| FollowUp::parse(node, scope.texts))?
                .unwrap_or_default(),
            examples,
            on_model_error: keys.on_model_error().optional(Node::keyword)?,
            recall: keys.recall().flag(false)?,
            review: false,
        })
    }

    pub(super) fn parse_review(node: &Node<'_>, scope: &mut Scope<'_>) -> Result<Self> {
        let keys = keys::ReviewStep::read_step(node)?;
        if !scope.has_fields {
            return Err(node.refuse(Kind::NothingToReview, &[]));
        }
        let inputs = Bindings::parse_variables(&keys.inputs(), scope)?;
        Ok(Self {
            question: templates::question(&keys.text(), &inputs, scope.texts)?,
            inputs,
            model: ModelSettings::parse(&keys.model())?,
            confirm: true,
            allow_exit: true,
            // A failed call must not cost the visitor every answer.
            on_model_error: Some(OnModelError::Ask),
            review: true,
            ..Self::default()
        })
    }

    /// The values of the references in its fields' rules, by their text.
    pub fn refs(&self, lookup: &dyn Fn(&super::Reference) -> Value) -> Map {
        let mut refs = Map::new();
        for reference in self.fields.iter().flat_map(Field::references) {
            refs.insert(reference.text().to_owned(), lookup(reference));
        }
        refs
    }

    /// Its fields, with their references replaced by the values in `refs`.
    pub fn resolve(&self, refs: &Map) -> crate::Result<Arc<[Field]>> {
        if self.fields.iter().all(|field| field.references().next().is_none()) {
            return Ok(Arc::clone(&self.fields));
        }
        let mut fields = Vec::new();
        for field in self.fields.iter() {
            fields.push(field.resolve(refs)?);
        }
        Ok(fields.into())
    }
}

fn parse_fields(list: &Node<'_>, inputs: &Bindings, scope: &mut Scope<'_>) -> Result<Vec<Field>> {
    let nodes = list.items()?;
    if nodes.len() > limits::FIELDS {
        return Err(list.exceeds(Kind::TooManyFields, limits::FIELDS));
    }
    let mut fields: Vec<Field> = Vec::new();
    for node in &nodes {
        let field = Field::parse(node, inputs, scope)?;
        if fields.iter().any(|other| other.name == field.name) {
            return Err(keys::Field::view(node).name().refuse(Kind::FieldNameTaken, &[]));
        }
        fields.push(field);
    }
    let unlinked = fields.clone();
    for (field, node) in fields.iter_mut().zip(&nodes) {
        field.check_links(node, &unlinked)?;
        field.link_to_day(node, &unlinked)?;
    }
    Ok(fields)
}

impl FollowUp {
    /// The two spellings of the place where a custom template takes the missing labels.
    pub const SLOTS: [&str; 2] = ["{unextracted_cn_field_names}", "<unextracted_cn_field_names>"];

    fn parse(node: &Node<'_>, texts: Texts<'_>) -> Result<Self> {
        let keys = keys::FollowUp::read(node)?;
        match keys.mode().keyword()? {
            FollowUpMode::Default => Ok(Self::Default),
            FollowUpMode::Smart => Ok(Self::Smart),
            FollowUpMode::Custom => {
                let written = keys.template();
                let node = texts.pick(&written)?;
                let template = node.text()?.replace(Self::SLOTS[1], Self::SLOTS[0]);
                if !template.contains(Self::SLOTS[0]) {
                    return Err(node.refuse(Kind::NeedsLabelsPlace, &[Self::SLOTS[0]]));
                }
                Ok(Self::Custom { template })
            }
        }
    }
}

impl Example {
    fn parse(node: &Node<'_>, fields: &[Field], texts: Texts<'_>) -> Result<Self> {
        let keys = keys::Example::read(node)?;
        let names: Vec<&str> = fields.iter().map(|field| field.name.as_str()).collect();
        keys.values().require_object()?;
        let mut values = Map::new();
        for (name, value) in &keys.values().entries()? {
            value.among(Kind::UnknownField, name, &names)?;
            values.insert((*name).to_owned(), value.value().clone());
        }
        Ok(Self { query: texts.filled(&keys.query())?, values })
    }
}
