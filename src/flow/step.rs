//! The steps of a flow.

use std::sync::Arc;

use schemars::JsonSchema;

#[cfg(feature = "full")]
use super::{Agent, ToolStep};
use super::{
    Bindings, Branch, ModelSettings, Questioner, Repeat, Source,
    node::Node,
    refusal::{Refusal, Result, unknown},
    scope::Scope,
};
use crate::{
    json::Value,
    limits,
    template::{Fault, Template},
};

/// One step.
#[derive(Debug, Clone, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// What references call it.
    #[schemars(pattern(r"^[A-Za-z0-9_-]{1,64}$"))]
    pub id: String,
    /// A title, for the flow's authors.
    pub name: Option<String>,
    /// A note, for the flow's authors.
    pub description: Option<String>,
    /// What it does.
    #[serde(flatten)]
    pub kind: StepKind,
    /// The `outcome` of an `end` step.
    #[serde(skip)]
    pub ending: Option<Ending>,
}

/// How an `end` step says that the flow went.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// The visitor has what they came for.
    #[default]
    Completed,
    /// Something is still missing.
    Incomplete,
    /// It could not be done.
    Failed,
}

/// What a step does.
#[derive(Debug, Clone, JsonSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum StepKind {
    /// Asks until its fields are filled.
    Questioner(Arc<Questioner>),
    /// Sends a message.
    Say {
        /// The message, in Jinja over `inputs`.
        #[schemars(with = "String")]
        text: Template,
        /// Values for the template.
        #[serde(default)]
        inputs: Bindings,
    },
    /// Ends the flow.
    End {
        /// A last message, in Jinja over `inputs`.
        #[schemars(with = "Option<String>")]
        text: Option<Template>,
        /// Values for the template.
        #[serde(default)]
        inputs: Bindings,
        /// The flow's output. Without it, that is the last questioner's.
        outputs: Option<Bindings>,
    },
    /// Writes to the memory.
    Set {
        /// The new values, by declared name.
        memory: Bindings,
    },
    /// Runs the steps of the first case that holds.
    Branch(Branch),
    /// Runs its steps several times.
    Repeat(Repeat),
    /// Calls one of the flow's tools.
    #[cfg(feature = "full")]
    Tool(ToolStep),
    /// Lets a model answer, with tools and clarification questions.
    #[cfg(feature = "full")]
    Agent(Box<Agent>),
}

const TYPES: &str = "questioner review say end set branch repeat tool agent";

impl Step {
    /// Its settings for the model, if it may call one.
    pub fn model(&self) -> Option<&ModelSettings> {
        match &self.kind {
            StepKind::Questioner(questioner) => Some(&questioner.model),
            #[cfg(feature = "full")]
            StepKind::Agent(agent) => Some(&agent.model),
            _ => None,
        }
    }

    /// Its list of inner steps number `arm`: a branch has one for each case and then `otherwise`, and a
    /// repeat has one.
    pub fn arm(&self, arm: usize) -> Option<&[Self]> {
        match &self.kind {
            StepKind::Branch(branch) if arm == branch.cases.len() => Some(&branch.otherwise),
            StepKind::Branch(branch) => Some(&branch.cases.get(arm)?.steps),
            StepKind::Repeat(repeat) if arm == 0 => Some(&repeat.steps),
            _ => None,
        }
    }

    /// Reads the list of steps `key`, which is `depth` lists deep.
    pub(super) fn parse_list(
        parent: Node<'_>,
        key: &str,
        depth: usize,
        scope: &mut Scope,
    ) -> Result<Vec<Self>> {
        let mut steps = Vec::new();
        for node in parent.items_of(key)? {
            if depth > limits::STEP_DEPTH {
                return Err(node.refuse(&format!("steps nest at most {} deep", limits::STEP_DEPTH)));
            }
            node.entries()?;
            steps.push(Self {
                id: node.name("id")?.to_owned(),
                name: node.optional_text("name")?,
                description: node.optional_text("description")?,
                kind: StepKind::parse(node, depth, scope)?,
                ending: node.keyword(
                    "outcome",
                    "completed incomplete failed",
                    &[Ending::Completed, Ending::Incomplete, Ending::Failed],
                )?,
            });
        }
        Ok(steps)
    }
}

impl StepKind {
    fn parse(node: Node<'_>, depth: usize, scope: &mut Scope) -> Result<Self> {
        let only = |keys: &str| node.only(&format!("id type name description {keys}"));
        let type_node = node.require("type")?;
        type_node.word(TYPES)?;
        let kind = match type_node.text()? {
            "questioner" => {
                only(Questioner::KEYS)?;
                Self::Questioner(Arc::new(Questioner::parse(node, scope)?))
            }
            "review" => {
                only("text inputs model")?;
                Self::Questioner(Arc::new(Questioner::parse_review(node, scope)?))
            }
            "say" => {
                only("text inputs")?;
                let inputs = Bindings::parse_variables(node, scope)?;
                Self::Say { text: template(node.require("text")?, &inputs)?, inputs }
            }
            "end" => {
                only("text inputs outputs outcome")?;
                let inputs = Bindings::parse_variables(node, scope)?;
                let outputs = node.optional("outputs", |_| Bindings::parse(node, "outputs", scope))?;
                Self::End { text: parse_template(node, "text", &inputs)?, inputs, outputs }
            }
            "set" => {
                only("memory")?;
                Self::Set { memory: Bindings::parse_memory(node, scope)? }
            }
            // These two enter the scope by themselves, ahead of their inner steps.
            "branch" => {
                return only("cases otherwise")
                    .and_then(|()| Branch::parse(node, depth, scope))
                    .map(Self::Branch);
            }
            "repeat" => {
                return only("times until over outputs steps")
                    .and_then(|()| Repeat::parse(node, depth, scope))
                    .map(Self::Repeat);
            }
            #[cfg(feature = "full")]
            "tool" => {
                only("tool inputs")?;
                Self::Tool(ToolStep::parse(node, scope)?)
            }
            #[cfg(feature = "full")]
            "agent" => {
                only(Agent::KEYS)?;
                Self::Agent(Box::new(Agent::parse(node, scope)?))
            }
            _ => return Err(Refusal::needs_full(type_node.value)),
        };
        scope.add_step(node, kind.outputs())?;
        Ok(kind)
    }

    /// The names of its outputs, if they are known before it runs.
    fn outputs(&self) -> Option<Vec<String>> {
        match self {
            Self::Questioner(questioner) => {
                let fields = questioner.fields.iter().map(|field| field.name.as_str());
                Some(fields.chain(["STATUS", "USER_RESPONSE"]).map(str::to_owned).collect())
            }
            #[cfg(feature = "full")]
            Self::Tool(_) => None,
            #[cfg(feature = "full")]
            Self::Agent(agent) => Some(
                ["answer"]
                    .into_iter()
                    .chain(agent.allow_exit.then_some("STATUS"))
                    .map(str::to_owned)
                    .collect(),
            ),
            _ => Some(Vec::new()),
        }
    }
}

/// Reads the template `key` of a step. A blank one counts as absent.
pub(super) fn parse_template(step: Node<'_>, key: &str, inputs: &Bindings) -> Result<Option<Template>> {
    match step.get(key) {
        Some(node) if !node.text()?.trim().is_empty() => template(node, inputs).map(Some),
        _ => Ok(None),
    }
}

fn template(node: Node<'_>, inputs: &Bindings) -> Result<Template> {
    let fixed = inputs.iter().all(|input| matches!(input.source, Source::Value(_)));
    let sample = inputs.resolve(&|_| Value::Null);
    Template::parse(node.filled_text()?, &sample, fixed)
        .map_err(|fault| refuse_template(node, fault, &sample))
}

pub(super) fn refuse_template(node: Node<'_>, fault: Fault, sample: &crate::json::Map) -> Box<Refusal> {
    match fault {
        Fault::NeedsJinja => Refusal::needs_full(node.value),
        Fault::Broken(cause) => node.refuse(&cause),
        Fault::Undefined(name) => {
            let names: Vec<&str> = sample.keys().map(String::as_str).collect();
            node.refuse(&unknown("variable (one of the step's \"inputs\")", &name, &names))
        }
    }
}
