//! Telling a wish to leave from a message for the agent.

use chrono::NaiveDateTime;

use crate::{
    language::Locale,
    moment::Clock,
    reading::{self, Check, Command, Context},
};

/// Whether a message does nothing but quit. After "Shall I keep it or cancel?", "cancel" is an answer.
pub(crate) fn is_quit(message: &str, last_said: &str, locale: &Locale, now: NaiveDateTime) -> bool {
    let context = Context { clock: now.into(), question: last_said, ..Context::default() };
    let words = reading::fold(message.trim_matches(|letter: char| !letter.is_alphanumeric()));
    matches!(
        reading::lone_command(message, locale, &context),
        Some(Command::Exit | Command::Check(Check::Exit))
    ) && !closing_question(last_said).is_some_and(|question| reading::fold(question).contains(&words))
}

/// Whether a message does nothing but ask for a person.
pub(crate) fn is_handoff(message: &str, locale: &Locale, clock: Clock) -> bool {
    reading::lone_command(message, locale, &Context { clock, ..Context::default() }) == Some(Command::Handoff)
}

/// The last sentence of a text, if it is a question.
fn closing_question(text: &str) -> Option<&str> {
    text.trim_end().strip_suffix(['?', '？'])?.rsplit(['.', '!', '?', '。', '！', '？', '\n']).next()
}
