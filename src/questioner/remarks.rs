//! Keeping the replies that say more than the values that are taken from them.

use super::Dialogue;
use crate::{
    json,
    reading::{Analysis, Command},
};

/// A shorter reply from which nothing was taken is a slip or a failed answer. The unit is bytes, so that
/// this is about three words, in ideographs as in letters.
const SHORTEST_REMARK: usize = 12;

impl Dialogue<'_> {
    /// Keeps the last reply if it has words beyond the texts in `commands` and the `quotes` that they rest on.
    pub(super) fn keep_remark(&mut self, analysis: &Analysis, commands: &[Command], mut quotes: Vec<String>) {
        let (mut is_taken, mut is_dealt_with) = (false, false);
        for command in commands {
            match command {
                Command::Set(_, value) => {
                    is_taken = true;
                    quotes.push(json::text(value, " "));
                }
                Command::AskBack(_, values) => {
                    quotes.extend(values.iter().map(|value| json::text(value, " ")))
                }
                Command::Confirm => is_taken = true,
                Command::Check(_) | Command::Question(Some(_)) | Command::Help | Command::Back => {
                    is_dealt_with = true
                }
                _ => {}
            }
        }
        let Some(reply) = &self.progress.reply else { return };
        let is_worth_keeping = is_taken || (!is_dealt_with && reply.text.len() >= SHORTEST_REMARK);
        if is_worth_keeping && !self.form.takes_any_reply() && analysis.says_more_than(&quotes) {
            self.keep_last_reply();
        }
    }

    /// Keeps the last reply as a remark, unless it may hold a sensitive value.
    pub(super) fn keep_last_reply(&mut self) {
        let reply = self.progress.reply.as_ref().filter(|reply| !reply.is_sensitive);
        self.progress.remarks.extend(reply.map(|reply| reply.text.clone()));
    }
}
