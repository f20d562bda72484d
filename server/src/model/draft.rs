//! The answer so far, as a visitor may see it: without the reasoning that some servers leave in the text.

use crate::progress::Watcher;

const OPENING: &str = "<think>";
const CLOSING: &str = "</think>";

/// One attempt's text. Unless it is kept, what it has shown is withdrawn when it is dropped.
pub struct Draft<'a> {
    watcher: &'a Watcher,
    /// The text since the start, or since the end of the reasoning.
    text: String,
    /// How much of `text` has been shown.
    shown: usize,
    reasoning: Reasoning,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reasoning {
    Possible,
    Ended,
    /// It ended with no opening tag, so it could not be told from an answer until then.
    EndedUnmarked,
}

impl<'a> Draft<'a> {
    pub fn new(watcher: &'a Watcher) -> Self {
        Self { watcher, text: String::new(), shown: 0, reasoning: Reasoning::Possible }
    }

    pub fn push(&mut self, piece: &str) {
        let unsearched = self.text.floor_char_boundary(self.text.len().saturating_sub(CLOSING.len()));
        self.add(piece);
        if self.reasoning == Reasoning::Possible {
            let is_marked = self.text.starts_with(OPENING);
            if let Some(at) = self.text[unsearched..].find(CLOSING) {
                self.reasoning = if is_marked { Reasoning::Ended } else { Reasoning::EndedUnmarked };
                self.withdraw();
                let text = std::mem::take(&mut self.text);
                self.add(&text[unsearched + at + CLOSING.len()..]);
            } else if is_marked || OPENING.starts_with(&self.text) {
                return;
            }
        }
        if self.shown < self.text.len() {
            self.watcher.text(&self.text[self.shown..]);
            self.shown = self.text.len();
        }
    }

    pub fn had_unmarked_reasoning(&self) -> bool {
        self.reasoning == Reasoning::EndedUnmarked
    }

    /// Ends an attempt that gave this text. A reply that was not streamed is shown now, in one piece.
    pub fn keep(mut self, text: &str) {
        if std::mem::take(&mut self.shown) == 0 && !text.is_empty() {
            self.watcher.text(text);
        }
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
