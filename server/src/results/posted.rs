//! The answers that a page posts, and working out their result by the flow's own steps.

use askback::moment::Moment;
use askback::{AnswerLog, Conversation, Said, Setup};
use chrono::{NaiveDateTime, TimeDelta};
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::Deserialize;

use super::record::ResultId;
use crate::catalog::Served;
use crate::clock;
use crate::refusal::{Code, Refusal};

/// How far a visitor's clock may be off and still be believed.
const CLOCK_ERROR: TimeDelta = TimeDelta::minutes(15);
/// How long before the last step an earlier one may have been answered. A conversation can be kept in a browser.
const LONGEST_CONVERSATION: TimeDelta = TimeDelta::days(7);

/// A finished conversation of a flow that runs in the browser.
// Unknown keys are let through, since a newer widget may reach an older server.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "PostedResult")]
pub struct Posted {
    pub id: ResultId,
    pub flow_version: String,
    /// The conversation's language tag.
    locale: String,
    log: AnswerLog,
    /// For a hand-over, the messages.
    #[serde(default)]
    pub transcript: Vec<Said>,
}

impl Posted {
    /// Runs the flow over the answers. It refuses any that the flow could not have taken.
    pub fn recompute(&self, served: &Served) -> Result<Conversation, Refusal> {
        let mut log = self.log.clone();
        let claimed = log.steps.iter().map(|step| Moment::parse(&step.at).and_then(Moment::whole));
        let claimed: Vec<NaiveDateTime> = claimed.collect::<Option<_>>().ok_or_else(|| {
            Refusal::new(Code::InvalidRequest, "log.steps: each \"at\" is a time such as 2026-03-08 09:00:00")
        })?;
        for (step, at) in log.steps.iter_mut().zip(believed(&claimed, served.zone)) {
            step.at = Moment::from(at).text();
        }
        let setup = Setup { id: self.id.0.clone(), ..Setup::default() };
        Ok(Conversation::from_answer_log(served.flow.in_locale(&self.locale), setup, &log)?)
    }
}

/// The times at which the steps are checked. The latest has just been answered, so the server's clock fixes it.
/// Of the others, only how much earlier they were is taken from the page.
fn believed(claimed: &[NaiveDateTime], zone: Option<Tz>) -> Vec<NaiveDateTime> {
    let Some(&latest) = claimed.iter().max() else { return Vec::new() };
    let now = clock::now_near(zone, latest);
    let end = if (latest - now).abs() <= CLOCK_ERROR { latest } else { now };
    claimed.iter().map(|&at| end - (latest - at).min(LONGEST_CONVERSATION)).collect()
}
