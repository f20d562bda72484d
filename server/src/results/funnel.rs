//! The funnel: where visitors arrive, try again and leave.
//!
//! Nothing names a visitor, and nothing has to be sent as a page closes. Each turn gives the conversation's
//! [`Standing`] before and after it. `left` gains one where the conversation now waits, and loses one where it
//! waited, so that what remains is where conversations stopped.

use std::collections::BTreeSet;

use askback::flow::{Flow, StepKind};
use askback::{AnswerLog, Outcome, PromptKind, Turn};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::record::{ResultOutcome, step_of};
use crate::store::Sums;

/// Where a conversation can wait: at a field; or, with no field, at a summary, a review or an agent.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FunnelPlace {
    pub step: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub field: String,
}

/// How far a conversation has got, with none of its texts or values.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    /// Where it waits, unless it is over.
    at: Option<FunnelPlace>,
    /// The fields that it has filled, and the places at which it has waited.
    reached: BTreeSet<FunnelPlace>,
    /// The failed attempts in a row at the field where it waits.
    #[serde(default)]
    attempts: u32,
    model_calls: u32,
    pub(super) outcome: Option<Outcome>,
}

#[derive(Clone, Copy)]
pub enum Measure {
    Started,
    Completed,
    Handoffs,
    Incomplete,
    Reached,
    Left,
    Retries,
    Retried,
    Replies,
    ModelReplies,
}

impl Measure {
    /// The count that a result adds to.
    pub fn of(outcome: ResultOutcome) -> Option<Self> {
        match outcome {
            ResultOutcome::Completed => Some(Self::Completed),
            ResultOutcome::Handoff => Some(Self::Handoffs),
            ResultOutcome::Incomplete => Some(Self::Incomplete),
            ResultOutcome::Unfinished => None,
        }
    }

    /// Its name in the store.
    pub fn name(self) -> &'static str {
        match self {
            Self::Started => "started",
            Self::Completed => "completed",
            Self::Handoffs => "handoffs",
            Self::Incomplete => "incomplete",
            Self::Reached => "reached",
            Self::Left => "left",
            Self::Retries => "retries",
            Self::Retried => "retried",
            Self::Replies => "replies",
            Self::ModelReplies => "model_replies",
        }
    }
}

impl FunnelPlace {
    fn new(step: &str, field: &str) -> Self {
        Self { step: step.to_owned(), field: field.to_owned() }
    }

    /// Every place of a flow, in the order of its file.
    pub fn all(flow: &Flow) -> Vec<Self> {
        let mut places = Vec::new();
        for step in flow.steps() {
            if let StepKind::Questioner(questioner) = &step.kind {
                places.extend(questioner.fields.iter().map(|field| Self::new(&step.id, &field.name)));
            }
            places.push(Self::new(&step.id, ""));
        }
        places
    }
}

impl Standing {
    /// That of a run on the server. www/engine/results.ts works out the same for one in the browser.
    pub fn of(turn: &Turn, log: &AnswerLog, before: Option<&Self>) -> Self {
        let is_asking = matches!(turn.prompt, Some(PromptKind::Question | PromptKind::AskedBack));
        let field = turn.fields.iter().find(|field| is_asking && field.asked);
        // The field may be an earlier step's.
        let at = field.map(|field| FunnelPlace::new(step_of(field), &field.name));
        let at = at.or_else(|| Some(FunnelPlace::new(turn.step.as_ref()?, "")));
        let mut reached = before.map(|before| before.reached.clone()).unwrap_or_default();
        for ended in &log.steps {
            let given = ended.output.iter().filter(|(_, value)| !value.is_null()).map(|(name, _)| name);
            let fields = given.filter(|name| !["STATUS", "USER_RESPONSE"].contains(&name.as_str()));
            reached.extend(fields.map(|field| FunnelPlace::new(&ended.step, field)));
        }
        reached.extend(at.clone());
        let filled = turn.fields.iter().filter(|field| field.display.is_some());
        reached.extend(filled.map(|field| FunnelPlace::new(step_of(field), &field.name)));
        let attempts = field.map_or(0, |field| field.attempts);
        Self { at, reached, attempts, model_calls: turn.model_calls, outcome: turn.outcome }
    }

    pub fn places(&self) -> impl Iterator<Item = &FunnelPlace> {
        self.at.iter().chain(&self.reached)
    }
}

/// What a turn adds to the counts. The first turn has no standing before it. Results count themselves.
pub fn changes(before: Option<&Standing>, after: &Standing) -> Vec<(FunnelPlace, Measure, i64)> {
    let mut changes = Vec::new();
    let mut add = |place: &FunnelPlace, measure, amount| changes.push((place.clone(), measure, amount));
    if before.is_none() {
        add(&FunnelPlace::default(), Measure::Started, 1);
    }
    for place in &after.reached {
        if !before.is_some_and(|before| before.reached.contains(place)) {
            add(place, Measure::Reached, 1);
        }
    }
    if let Some(place) = &after.at {
        add(place, Measure::Left, 1);
    }
    if let Some(before @ Standing { at: Some(place), .. }) = before {
        // One that ends in any other way has stopped here.
        if matches!(after.outcome, None | Some(Outcome::Completed)) {
            add(place, Measure::Left, -1);
        }
        add(place, Measure::Replies, 1);
        add(place, Measure::ModelReplies, (after.model_calls > before.model_calls).into());
        if after.at == before.at && after.attempts > before.attempts {
            add(place, Measure::Retries, 1);
            add(place, Measure::Retried, (before.attempts == 0).into());
        }
    }
    changes.retain(|(_, _, amount)| *amount != 0);
    changes
}

/// A flow's counts over some days.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Funnel {
    /// The conversations that showed their first turn.
    started: u64,
    /// Those whose newest result is `completed`.
    completed: u64,
    /// Those whose newest result is a `handoff`.
    handoffs: u64,
    /// Those whose newest result is `incomplete`.
    incomplete: u64,
    replies: u64,
    /// The replies that led to a model call.
    model_replies: u64,
    /// Every field, in the order of the flow file.
    fields: Vec<PlaceCounts>,
    /// The summaries, reviews and agents at which a conversation has waited.
    steps: Vec<PlaceCounts>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct PlaceCounts {
    step: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    field: String,
    /// The conversations that were asked for it, or gave it unasked.
    reached: u64,
    /// Those that ended here without completing, or still wait here.
    left: u64,
    /// The replies that were meant to fill it, and did not.
    retries: u64,
    /// How often a visitor had to try again, however many replies that took.
    retried: u64,
    replies: u64,
    model_replies: u64,
}

impl Funnel {
    pub fn new(flow: &Flow, sums: &Sums) -> Self {
        // `left` can be below zero, for a conversation that waited from before the first day.
        let sum = |place: &FunnelPlace, measure: Measure| {
            let sum = sums.get(&(place.step.clone(), place.field.clone(), measure.name().to_owned()));
            sum.map_or(0, |sum| u64::try_from(*sum).unwrap_or(0))
        };
        let counts = |place: FunnelPlace| PlaceCounts {
            reached: sum(&place, Measure::Reached),
            left: sum(&place, Measure::Left),
            retries: sum(&place, Measure::Retries),
            retried: sum(&place, Measure::Retried),
            replies: sum(&place, Measure::Replies),
            model_replies: sum(&place, Measure::ModelReplies),
            step: place.step,
            field: place.field,
        };
        let places: Vec<PlaceCounts> = FunnelPlace::all(flow).into_iter().map(counts).collect();
        let replies = places.iter().map(|place| place.replies).sum();
        let model_replies = places.iter().map(|place| place.model_replies).sum();
        let (mut steps, fields): (Vec<_>, _) = places.into_iter().partition(|place| place.field.is_empty());
        steps.retain(|step| step.reached > 0);
        let whole = FunnelPlace::default();
        Self {
            started: sum(&whole, Measure::Started),
            completed: sum(&whole, Measure::Completed),
            handoffs: sum(&whole, Measure::Handoffs),
            incomplete: sum(&whole, Measure::Incomplete),
            replies,
            model_replies,
            fields,
            steps,
        }
    }
}
