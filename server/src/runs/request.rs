//! What a caller asks of a run.

use askback::Input;
use askback::json::Map;
use chrono_tz::Tz;
use serde_json::json;

use super::record::{Mark, Opening};
use crate::guards::Payer;
use crate::progress::Watcher;
use crate::refusal::{Code, Refusal};
use crate::results::Source;
use crate::secret;

pub enum Action {
    /// An opening message or a reply. With neither text nor values, the caller only asks where the run stands.
    Say {
        message: Option<String>,
        values: Option<Map>,
    },
    /// One of the turn's actions, a change to an answer, or a retry. None can start a run.
    Press(Input),
    Approve(bool),
}

impl Action {
    /// What the keys of a request for a turn ask for.
    pub fn of_user(
        message: Option<String>,
        values: Option<Map>,
        step: Option<String>,
        action: Option<askback::Action>,
        retry: bool,
    ) -> Result<Self, Refusal> {
        match (message, values, step, action, retry) {
            (message, values, None, None, false) => Ok(Self::Say { message, values }),
            (None, _, None, Some(action), false) => Ok(Self::Press(Input::Action { action })),
            (None, Some(values), Some(step), None, false) => Ok(Self::Press(Input::Change { step, values })),
            (None, _, None, None, true) => Ok(Self::Press(Input::Retry)),
            _ => Err(Refusal::new(
                Code::InvalidRequest,
                "send one of a message, an \"action\", a \"step\" with its \"values\", or \"retry\"",
            )),
        }
    }
}

pub struct Request {
    pub action: Action,
    /// The id of the turn that it answers.
    pub to: Option<String>,
    /// Its `Idempotency-Key`.
    pub key: Option<String>,
    pub zone: Option<Tz>,
    /// The language that is wanted, if this request starts the run.
    pub locale: Option<String>,
    /// Where the visitor came from, if this request starts the run.
    pub source: Option<Source>,
    /// The run to start if the session has none under way. Only the API channel has one.
    pub opening: Option<Opening>,
    /// Whether it is a browser's first, so that nobody has the run's token until it is answered.
    pub is_tokenless: bool,
    pub payer: Payer,
    pub watcher: Watcher,
}

impl Request {
    pub fn mark(&self) -> Mark {
        let content = match &self.action {
            Action::Say { message, values } => json!([self.to, message, values]),
            Action::Press(input) => json!([self.to, input]),
            Action::Approve(approved) => json!([self.to, approved]),
        };
        Mark {
            key: self.key.as_deref().map(|key| secret::digest(&["key", key])),
            content: secret::digest(&[&content.to_string()]),
        }
    }

    /// What it tells a run that is under way. A caller may send its known values with every message, so the
    /// message comes first.
    pub fn input(&self) -> Option<Input> {
        match &self.action {
            Action::Say { message: Some(text), .. } => Some(Input::Reply { text: text.clone() }),
            Action::Say { values, .. } => values.clone().map(|values| Input::Values { values }),
            Action::Press(input) => Some(input.clone()),
            Action::Approve(approved) => Some(Input::Approval { approved: *approved }),
        }
    }
}
