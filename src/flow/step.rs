//! The steps of a flow.

use std::sync::Arc;

use super::{
    Agent, Bindings, Branch, IS_FULL, ModelSettings, Questioner, Repeat, ToolStep,
    keys::{self, Object, StepType},
    node::Node,
    problem::{ProblemKind as Kind, Result},
    scope::Scope,
    templates,
};
use crate::{limits, template::Template};

/// One step.
#[derive(Debug, Clone)]
pub struct Step {
    /// What references call it.
    pub id: String,
    /// A title, for the flow's authors.
    pub name: Option<String>,
    /// A note, for the flow's authors.
    pub description: Option<String>,
    /// What it does.
    pub kind: StepKind,
    /// Where it is in the file, as in `steps[2].otherwise[0]`.
    pub path: String,
}

keywords! {
    /// How an `end` step says that the flow went.
    #[derive(Default)]
    pub enum Ending {
        /// The visitor has what they came for.
        #[default]
        Completed = "completed",
        /// Something is still missing.
        Incomplete = "incomplete",
        /// It could not be done.
        Failed = "failed",
        /// A person takes over.
        Handoff = "handoff",
    }
}

/// What a step does.
#[derive(Debug, Clone)]
pub enum StepKind {
    /// Asks until its fields are filled, or reviews the answers so far.
    Questioner(Arc<Questioner>),
    /// Sends a message.
    Say {
        /// The message, in Jinja over `inputs`.
        text: Template,
        /// Values for the template.
        inputs: Bindings,
    },
    /// Ends the flow.
    End {
        /// A last message, in Jinja over `inputs`.
        text: Option<Template>,
        /// Values for the template.
        inputs: Bindings,
        /// The flow's output. Without it, that is the values of all the questioners on the way.
        outputs: Option<Bindings>,
        /// How the flow went. Without it, it went as the last step that asked the visitor did.
        outcome: Option<Ending>,
        /// The address that the visitor is sent to, in Jinja over `inputs`.
        redirect: Option<Template>,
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
    Tool(ToolStep),
    /// Lets a model answer, with tools and clarification questions.
    Agent(Box<Agent>),
}

impl Step {
    /// Itself, and all the steps inside it, in the order of the file.
    pub(crate) fn nested(&self) -> Vec<&Self> {
        let mut all = Vec::new();
        self.gather(&mut all);
        all
    }

    pub(super) fn gather<'a>(&'a self, all: &mut Vec<&'a Self>) {
        all.push(self);
        (0..).map_while(|arm| self.arm(arm)).flatten().for_each(|inner| inner.gather(all));
    }

    /// Its settings for the model, if it may call one.
    pub fn model(&self) -> Option<&ModelSettings> {
        match &self.kind {
            StepKind::Questioner(questioner) => Some(&questioner.model),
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

    /// Reads a list of steps, which is `depth` lists deep.
    pub(super) fn parse_list(list: &Node<'_>, depth: usize, scope: &mut Scope<'_>) -> Result<Vec<Self>> {
        let mut steps = Vec::new();
        for node in &list.items()? {
            if depth > limits::STEP_DEPTH {
                return Err(node.exceeds(Kind::StepsTooDeep, limits::STEP_DEPTH));
            }
            scope.count_step(node)?;
            node.require_object()?;
            let head = keys::StepHead::view(node);
            steps.push(Self {
                id: head.id().name()?.to_owned(),
                name: head.name().optional_text()?,
                description: head.description().optional_text()?,
                kind: StepKind::parse(node, depth, scope)?,
                path: node.path(),
            });
        }
        Ok(steps)
    }
}

impl StepKind {
    fn parse(node: &Node<'_>, depth: usize, scope: &mut Scope<'_>) -> Result<Self> {
        let head = keys::StepHead::view(node);
        let kind = match head.kind().keyword()? {
            StepType::Questioner => Self::Questioner(Questioner::parse(node, scope)?.into()),
            StepType::Review => Self::Questioner(Questioner::parse_review(node, scope)?.into()),
            StepType::Say => {
                let keys = keys::SayStep::read_step(node)?;
                let inputs = Bindings::parse_variables(&keys.inputs(), scope)?;
                Self::Say { text: templates::required(&keys.text(), &inputs, scope.texts)?, inputs }
            }
            StepType::End => {
                let keys = keys::EndStep::read_step(node)?;
                let inputs = Bindings::parse_variables(&keys.inputs(), scope)?;
                let outputs = keys.outputs().optional(|outputs| Bindings::parse(outputs, scope))?;
                let text = templates::optional(&keys.text(), &inputs, scope.texts)?;
                let redirect = templates::redirect(&keys.redirect(), &inputs, scope.texts)?;
                Self::End {
                    text,
                    redirect,
                    inputs,
                    outputs,
                    outcome: keys.outcome().optional(Node::keyword)?,
                }
            }
            StepType::Set => Self::Set {
                memory: Bindings::parse_memory(&keys::SetStep::read_step(node)?.memory(), scope)?,
            },
            // These two enter the scope by themselves, ahead of their inner steps.
            StepType::Branch => return Branch::parse(node, &head.id(), depth, scope).map(Self::Branch),
            StepType::Repeat => return Repeat::parse(node, &head.id(), depth, scope).map(Self::Repeat),
            StepType::Tool | StepType::Agent if !IS_FULL => {
                return Err(head.kind().refuse(Kind::NeedsFull, &[]));
            }
            StepType::Tool => Self::Tool(ToolStep::parse(node, scope)?),
            StepType::Agent => Self::Agent(Agent::parse(node, scope)?.into()),
        };
        scope.add_step(&head.id(), kind.outputs().as_deref())?;
        Ok(kind)
    }

    /// The names of its outputs, if they are known before it runs.
    fn outputs(&self) -> Option<Vec<&str>> {
        match self {
            Self::Questioner(questioner) => Some(
                questioner
                    .fields
                    .iter()
                    .map(|field| field.name.as_str())
                    .chain(Questioner::OUTPUTS)
                    .collect(),
            ),
            Self::Tool(_) => None,
            Self::Agent(agent) if agent.allow_exit => Some(vec!["answer", "STATUS"]),
            Self::Agent(_) => Some(vec!["answer"]),
            _ => Some(Vec::new()),
        }
    }
}
