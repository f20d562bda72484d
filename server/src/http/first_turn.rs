//! The first turn of a conversation, which a widget shows while its wasm is on the way. Nothing is stored, and no
//! model or tool is called.

use std::sync::Arc;

use askback::flow::{Build, Flow, Place};
use askback::{Conversation, Effect, Input, Setup, Turn, TurnState};
use chrono::{NaiveDateTime, TimeDelta};
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::Serialize;

use crate::clock;

/// How long a widget may keep the answer before it shows it.
const KEPT_FOR: TimeDelta = TimeDelta::seconds(61);

#[derive(Clone, Copy)]
pub enum VisitorZone {
    Known(Tz),
    /// A request for a page does not say.
    Unknown,
}

impl VisitorZone {
    /// The earliest and the latest that the visitor's clock may show now.
    fn clocks(self) -> (NaiveDateTime, NaiveDateTime) {
        match self {
            Self::Known(zone) => (clock::now(Some(zone)), clock::now(Some(zone))),
            Self::Unknown => {
                (clock::now(None) - TimeDelta::hours(12), clock::now(None) + TimeDelta::hours(14))
            }
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct OpeningReply {
    /// The flow's title.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// Where its steps run.
    runs: Place,
    /// The wasm build that the browser needs.
    build: Build,
    /// The language tag that the conversation will have.
    locale: String,
    /// The first turn, unless it needs a model or a tool, shows the time or the conversation's id, or ends the flow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<Turn>,
}

impl OpeningReply {
    pub fn new(flow: &Arc<Flow>, setup: &Setup, zone: VisitorZone) -> Self {
        let description = flow.describe(setup.has_model);
        Self {
            name: description.name,
            runs: description.runs,
            build: description.build,
            locale: description.locale,
            turn: lasting_first_turn(flow, setup, zone),
        }
    }
}

/// The first turn, if a conversation with another id that began a little later would look the same.
fn lasting_first_turn(flow: &Arc<Flow>, setup: &Setup, zone: VisitorZone) -> Option<Turn> {
    let first_turn = |id: String, now: NaiveDateTime| {
        let mut conversation = Conversation::new(flow.clone(), Setup { id, ..setup.clone() }).ok()?;
        match conversation.handle(Input::Start { message: None }, now).ok()? {
            Effect::Turn { turn } if turn.state != TurnState::Done => Some(turn),
            _ => None,
        }
    };
    // The earliest clock's turn is the one given, so that its picker refuses no date that the visitor may choose.
    let (earliest, latest) = zone.clocks();
    let turn = first_turn("0".repeat(32), earliest)?;
    let later = first_turn("f".repeat(32), latest + KEPT_FOR)?;
    (turn.messages == later.messages && turn.suggestions == later.suggestions).then_some(turn)
}
