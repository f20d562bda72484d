//! Refusing an unlisted answer to an agent's restricted question, without asking the server.

use chrono::NaiveDateTime;

use crate::{
    Result,
    flow::Choice,
    json::{self, Value},
    language::Locale,
    reading,
};

/// Whether the server that sent `turn` would refuse this reply as unlisted. A reply past the limit is an error.
///
/// Only an agent's question is screened, since its turn holds all that the server reads the reply by. A
/// questioner has more, such as its other fields and the earlier answers, so there the server decides.
pub fn refuses(turn: &Value, reply: &str, _now: NaiveDateTime) -> Result<bool> {
    crate::limits::check_reply(reply)?;
    let asks_for_field = json::items(&turn["fields"]).iter().any(|field| field["asked"] == true);
    let has_other_uses = turn["canExit"] == true || !json::is_empty(&turn["actions"]);
    if turn["restricted"] != true || asks_for_field || has_other_uses {
        return Ok(false);
    }
    let locale = turn["locale"].as_str().and_then(Locale::parse).unwrap_or_default();
    let choices = Choice::list(&turn["suggestions"], None, "suggestions")?;
    Ok(reading::match_choice(reply, &choices, &locale).is_none())
}
