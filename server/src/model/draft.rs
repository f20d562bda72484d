//! The answer so far, as a visitor may see it: without the reasoning that some servers leave in the text.

use askback::agent::AssistantMessage;

use crate::progress::Watcher;

const OPENING: &str = "<think>";
const CLOSING: &str = "</think>";

/// What a model's answers have shown of its reasoning.
///
/// Where the chat template writes the opening tag, reasoning looks like an answer until its closing tag. So text is
/// streamed from its start only for a model that has given a whole answer without that.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReasoningStyle {
    #[default]
    Unknown,
    /// It is absent, apart from the text, or between both tags.
    Marked,
    /// It has ended with a closing tag alone.
    Unmarked,
}

impl ReasoningStyle {
    /// What one free-text answer shows.
    pub fn of(message: &AssistantMessage) -> Self {
        let written = message.original.as_ref().map(ToString::to_string).unwrap_or_default();
        match (written.contains(OPENING), written.contains(CLOSING)) {
            (false, true) => Self::Unmarked,
            // A server may drop all the text beside a tool call.
            _ if message.text.is_empty() => Self::Unknown,
            _ => Self::Marked,
        }
    }
}

/// One attempt's text. Unless it is kept, what it has shown is withdrawn when it is dropped.
pub struct Draft<'a> {
    watcher: &'a Watcher,
    style: ReasoningStyle,
    /// The text since the start, or since the end of the reasoning.
    text: String,
    /// How much of `text` has been shown.
    shown: usize,
    has_reasoning_ended: bool,
}

impl<'a> Draft<'a> {
    pub fn new(watcher: &'a Watcher, style: ReasoningStyle) -> Self {
        Self { watcher, style, text: String::new(), shown: 0, has_reasoning_ended: false }
    }

    pub fn push(&mut self, piece: &str) {
        let unsearched = self.text.floor_char_boundary(self.text.len().saturating_sub(CLOSING.len()));
        self.add(piece);
        if !self.has_reasoning_ended {
            if let Some(at) = self.text[unsearched..].find(CLOSING) {
                self.has_reasoning_ended = true;
                self.withdraw();
                let text = std::mem::take(&mut self.text);
                self.add(&text[unsearched + at + CLOSING.len()..]);
            } else if self.may_be_reasoning() {
                return;
            }
        }
        if self.shown < self.text.len() {
            self.watcher.text(&self.text[self.shown..]);
            self.shown = self.text.len();
        }
    }

    /// Ends an attempt that gave this text. Unless just that has been shown, it is shown now, in one piece.
    pub fn keep(mut self, text: &str) {
        if self.text[..self.shown].trim_end() != text {
            self.withdraw();
            if !text.is_empty() {
                self.watcher.text(text);
            }
        }
        self.shown = 0;
    }

    fn may_be_reasoning(&self) -> bool {
        self.style != ReasoningStyle::Marked
            || self.text.starts_with(OPENING)
            || OPENING.starts_with(&self.text)
    }

    fn add(&mut self, piece: &str) {
        self.text.push_str(if self.text.is_empty() { piece.trim_start() } else { piece });
    }

    fn withdraw(&mut self) {
        if std::mem::take(&mut self.shown) > 0 {
            self.watcher.withdraw();
        }
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        self.withdraw();
    }
}
