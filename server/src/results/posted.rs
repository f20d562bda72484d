//! The answers that a page posts, and working out their result by the flow's own steps.

use askback::moment::Moment;
use askback::{AnswerLog, Conversation, Outcome, Said, Setup};
use chrono::{NaiveDateTime, TimeDelta};
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::Deserialize;

use super::record::{Circumstances, ResultId};
use super::source::Source;
use crate::catalog::Served;
use crate::clock;
use crate::refusal::{Code, Refusal};

/// How far a visitor's clock may be off and still be believed.
const CLOCK_ERROR: TimeDelta = TimeDelta::minutes(15);
/// How long before the last step an earlier one may have been answered. A conversation can be kept in a browser.
const LONGEST_CONVERSATION: TimeDelta = TimeDelta::days(7);

/// The answers of a flow that runs in the browser.
// Unknown keys are let through, since a newer widget may reach an older server.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "PostedResult")]
pub struct Posted {
    /// The conversation's id.
    pub id: ResultId,
    pub flow_version: String,
    /// The conversation's language tag.
    #[serde(default)]
    locale: String,
    /// The IANA zone of the conversation's clock.
    time_zone: Option<String>,
    /// The page's time, in milliseconds since 1970. It puts the posts of one conversation in order.
    pub sent_at: Option<i64>,
    #[serde(default)]
    log: AnswerLog,
    /// For a hand-over, the messages.
    #[serde(default)]
    transcript: Vec<Said>,
    source: Option<Source>,
    /// For unfinished answers: the visitor has quit, so they are to be erased.
    #[serde(default)]
    pub quit: bool,
}

impl Posted {
    /// Runs the flow over the answers. It refuses any that the flow could not have taken.
    pub fn recompute(self, served: &Served) -> Result<(Conversation, Circumstances), Refusal> {
        let Self { id: ResultId(id), mut log, .. } = self;
        // A browser may know a newer zone than this server does, which is no reason to turn its visitor away.
        let zone = served.zone.or_else(|| self.time_zone?.parse().ok());
        believe_times(&mut log, zone)?;
        let setup = Setup { id: id.clone(), ..Setup::default() };
        let conversation = Conversation::from_answer_log(served.flow.in_locale(&self.locale), setup, &log)?;
        let is_handoff = conversation.outcome() == Some(Outcome::Handoff);
        let transcript = is_handoff.then(|| conversation.checked_transcript(&self.transcript));
        let source = self.source.and_then(Source::cleaned);
        Ok((conversation, Circumstances { conversation_id: id, zone, source, transcript }))
    }
}

/// Sets the times at which the steps are checked. The latest has just been answered, so the server's clock fixes
/// it. Of the others, only how much earlier they were is taken from the page.
fn believe_times(log: &mut AnswerLog, zone: Option<Tz>) -> Result<(), Refusal> {
    let claimed =
        log.steps.iter().chain(&log.open).map(|step| Moment::parse(&step.at).and_then(Moment::whole));
    let claimed: Vec<NaiveDateTime> = claimed.collect::<Option<_>>().ok_or_else(|| {
        Refusal::new(Code::InvalidRequest, "log.steps: each \"at\" is a time such as 2026-03-08 09:00:00")
    })?;
    let Some(&latest) = claimed.iter().max() else { return Ok(()) };
    let now = clock::now_near(zone, latest);
    let end = if (latest - now).abs() <= CLOCK_ERROR { latest } else { now };
    for (step, at) in log.steps.iter_mut().chain(&mut log.open).zip(claimed) {
        step.at = Moment::from(end - (latest - at).min(LONGEST_CONVERSATION)).text();
    }
    Ok(())
}
