//! Refusing an unlisted answer to a server's restricted question, without asking the server.

use std::sync::Arc;

use chrono::NaiveDateTime;

use crate::{
    Result,
    flow::{Choice, Field},
    json::{self, Map, Value},
    language::Locale,
    reading::{self, Intent, Phase, Range, Reader, Reading, Situation},
};

/// Whether the server that sent `turn` would refuse this reply as unlisted. Where the turn does not tell
/// enough to be sure, the answer is no, and the server decides. A reply past the limit is an error.
pub fn refuses(turn: &Value, reply: &str, now: NaiveDateTime) -> Result<bool> {
    crate::limits::check_reply(reply)?;
    if turn["restricted"].as_bool() != Some(true) {
        return Ok(false);
    }
    let locale = turn["locale"].as_str().and_then(Locale::parse).unwrap_or_default();
    let choices = Choice::list(&turn["suggestions"], None, "suggestions")?;
    let fields = json::items(&turn["fields"]);
    let Some(focus) = fields.iter().find(|field| field["asked"].as_bool() == Some(true)) else {
        return Ok(reading::match_choice(reply, &choices, &locale).is_none());
    };
    let mut field = Field::choosing(choices);
    field.name = json::text(&focus["name"], "");
    field.label = json::text(&focus["label"], "");
    field.kind = super::stored::read(&focus["type"]).unwrap_or_default();
    field.multiple = focus["multiple"].as_bool() == Some(true);
    let question = json::text(&turn["messages"], "\n");
    let situation = Situation {
        now,
        phase: Phase::Asking,
        question: &question,
        values: &Map::new(),
        asked: &[0],
        ranges: &[Range::default()],
    };
    Ok(match Reader::new(&locale, Arc::from(vec![field])).read(reply, &situation) {
        Reading::Settled(settled) if settled.intent == Intent::Exit => {
            turn["canExit"].as_bool() != Some(true)
        }
        Reading::Settled(settled) => settled.values.is_empty(),
        // Beside a choice, the rest of the reply may be about another field.
        Reading::Unsettled { hints, .. } => hints.is_empty() || fields.len() == 1,
    })
}
