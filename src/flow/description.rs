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
            in_browser && self.translations().any(|flow| flow.steps().into_iter().any(shows_jinja));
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

/// Whether a step shows the visitor a text that needs Jinja. Constraints are rendered on the server.
fn shows_jinja(step: &Step) -> bool {
    let text = match &step.kind {
        StepKind::Questioner(questioner) => {
            let own = questioner.fields.iter().flat_map(super::Field::templates);
            return own.chain(&questioner.question).any(|text| !text.is_plain());
        }
        StepKind::Say { text, .. } => Some(text),
        StepKind::End { text, .. } => text.as_ref(),
        _ => None,
    };
    text.is_some_and(|text| !text.is_plain())
}
