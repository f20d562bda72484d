//! Refusing an unlisted answer to an agent's restricted question, without asking the server.

use crate::{
    Message, Result, Role,
    flow::Choice,
    json::{self, Value},
    language::Locale,
    reading,
};

/// What a reply to a restricted question leads to, if it is unlisted.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Refused {
    /// The turn that puts the question again.
    pub turn: Value,
    /// The reply and the refusal, for the transcript.
    pub messages: [Message; 2],
}

/// What the server that sent `turn` would answer, if it would refuse this reply as unlisted. A reply past the limit
/// is an error.
///
/// Only an agent's question is screened, since its turn holds all that the server reads the reply by. A
/// questioner has more, such as its other fields and the earlier answers, so there the server decides.
pub fn screen(turn: &Value, reply: &str) -> Result<Option<Refused>> {
    crate::limits::check_reply(reply)?;
    let has_other_uses = turn["canExit"] == true || !json::is_empty(&turn["actions"]);
    let Some(refusal) =
        turn["refusal"].as_str().filter(|_| turn["prompt"] == "agentQuestion" && !has_other_uses)
    else {
        return Ok(None);
    };
    let locale = turn["locale"].as_str().and_then(Locale::parse).unwrap_or_default();
    let choices = Choice::list(&turn["suggestions"], None, "suggestions")?;
    if reading::match_choice(reply, &choices, &locale).is_some() {
        return Ok(None);
    }
    let mut again = turn.clone();
    again["messages"] = vec![refusal].into();
    again["markdown"] = vec![0].into();
    again["links"] = vec![Value::Array(Vec::new())].into();
    let messages = [
        Message { refused: true, ..Message::new(Role::User, reply) },
        Message { refused: true, markdown: true, ..Message::new(Role::Assistant, refusal) },
    ];
    Ok(Some(Refused { turn: again, messages }))
}
