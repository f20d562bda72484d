//! Telling a wish to leave from a message for the agent.

use std::sync::Arc;

use chrono::NaiveDateTime;

use crate::{
    json::Map,
    language::Locale,
    moment::Clock,
    reading::{self, Command, Context, Intent, Phase, Reader, Reading, Situation},
};

/// Whether a message does nothing but quit. After "Shall I keep it or cancel?", "cancel" is an answer.
pub(crate) fn is_quit(message: &str, last_said: &str, locale: &Locale, now: NaiveDateTime) -> bool {
    let situation = Situation {
        now,
        phase: Phase::Asking,
        question: last_said,
        values: &Map::new(),
        asked: &[],
        ranges: &[],
    };
    let reading = Reader::new(locale, Arc::new([])).read(message, &situation);
    let words = reading::fold(message.trim_matches(|letter: char| !letter.is_alphanumeric()));
    matches!(reading, Reading::Settled(settled) if settled.intent == Intent::Exit)
        && !closing_question(last_said).is_some_and(|question| reading::fold(question).contains(&words))
}

/// Whether a message does nothing but ask for a person.
pub(crate) fn is_handoff(message: &str, locale: &Locale, clock: Clock) -> bool {
    let context = Context {
        clock,
        phase: Phase::Asking,
        question: "",
        previous: "",
        fields: Vec::new(),
        asked: Vec::new(),
        offered: &[],
    };
    Reader::new(locale, Arc::new([])).analyse(message, &context).certain() == Some(vec![Command::Handoff])
}

/// The last sentence of a text, if it is a question.
fn closing_question(text: &str) -> Option<&str> {
    text.trim_end().strip_suffix(['?', '？'])?.rsplit(['.', '!', '?', '。', '！', '？', '\n']).next()
}
