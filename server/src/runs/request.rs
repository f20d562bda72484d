//! What a caller asks of a run.

use askback::Input;
use askback::json::Map;
use chrono_tz::Tz;
use serde_json::json;

use super::record::{Mark, Opening};
use crate::guards::Payer;
use crate::secret;

pub enum Action {
    /// An opening message or a reply. With neither text nor values, the caller only asks where the run stands.
    Say {
        message: Option<String>,
        values: Option<Map>,
    },
    Approve(bool),
}

pub struct Request {
    pub action: Action,
    /// The id of the turn that it answers.
    pub to: Option<String>,
    /// Its `Idempotency-Key`.
    pub key: Option<String>,
    pub zone: Option<Tz>,
    /// The run to start if the session has none under way. Only the API channel has one.
    pub opening: Option<Opening>,
    pub payer: Payer,
}

impl Request {
    pub fn mark(&self) -> Mark {
        let content = match &self.action {
            Action::Say { message, values } => json!([self.to, message, values]),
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
            Action::Approve(approved) => Some(Input::Approval { approved: *approved }),
        }
    }
}
