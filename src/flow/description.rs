//! What a browser is told of a flow.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Flow, Step, StepKind,
    keys::{self, Publish},
};
use crate::json::Value;

/// What a browser needs of a flow: no prompts, constraints, examples or tools.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    /// The flow's id.
    pub id: String,
    /// Its title.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The tag of the language that it is described in.
    pub locale: String,
    /// The tags of all its languages, if it has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locales: Option<Vec<String>>,
    /// Its IANA time zone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
    /// The hash of the whole flow, which tasks carry.
    pub version: String,
    /// Where its steps run.
    pub runs: Place,
    /// The wasm build that the browser needs.
    pub build: Build,
    /// Whether the server has a model.
    pub model: bool,
    /// The flow without its private parts, if it runs in the browser.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flow: Option<Value>,
}

/// Where a flow's steps run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    /// In the wasm core.
    Browser,
    /// On the server.
    Server,
}

/// How much of the core a browser needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Build {
    /// Without Jinja, prompts, importers or the agent loop.
    Lean,
    /// With Jinja.
    Jinja,
}

impl Flow {
    /// What a browser may know of it.
    pub fn describe(&self, has_model: bool) -> Description {
        let in_browser = !self.runs_on_server();
        let needs_jinja =
            in_browser && self.translations().any(|flow| flow.steps().into_iter().any(needs_jinja_in_page));
        Description {
            id: self.id.clone(),
            name: self.name.clone(),
            locale: self.locale.tag().to_owned(),
            locales: self
                .chosen_locale()
                .map(|_| self.locales.iter().map(|own| own.tag().to_owned()).collect()),
            time_zone: self.time_zone.clone(),
            version: self.version.clone(),
            runs: if in_browser { Place::Browser } else { Place::Server },
            build: if needs_jinja { Build::Jinja } else { Build::Lean },
            model: has_model,
            flow: in_browser.then(|| keys::Flow::publish(&self.source)),
        }
    }
}

/// Whether a step has an expression, or a text for the visitor that needs Jinja. Constraints are rendered on the server.
fn needs_jinja_in_page(step: &Step) -> bool {
    let (texts, bindings): (Vec<_>, Vec<_>) = match &step.kind {
        StepKind::Questioner(questioner) => {
            let own = questioner.fields.iter().flat_map(super::Field::templates);
            (own.chain(&questioner.question).collect(), vec![&questioner.inputs])
        }
        StepKind::Say { text, inputs } => (vec![text], vec![inputs]),
        StepKind::End { text, redirect, inputs, outputs, .. } => {
            (text.iter().chain(redirect).collect(), outputs.iter().chain([inputs]).collect())
        }
        StepKind::Set { memory } => (Vec::new(), vec![memory]),
        StepKind::Repeat(repeat) => (Vec::new(), repeat.outputs.iter().collect()),
        StepKind::Branch(_) | StepKind::Tool(_) | StepKind::Agent(_) => return false,
    };
    texts.iter().any(|text| !text.is_plain()) || bindings.iter().any(|bindings| bindings.has_expression())
}
