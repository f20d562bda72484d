//! What a visitor may be shown of a turn while it is under way.

use askback::Message;
use tokio::sync::mpsc;

pub enum Event {
    /// The flow has said something. This takes the place of the text so far.
    Message(Message),
    /// The next piece of an answer that is being written.
    Text(String),
    /// The text so far is no part of the answer, since its attempt failed.
    Withdrawn,
    /// A tool call has begun, or has ended.
    Tool { working: bool },
    /// The request's reply was not taken, because the run was no longer waiting for it.
    Ignored,
}

/// Whoever follows a turn, if anybody does. The turn never waits for them, and goes on when they have left.
#[derive(Clone)]
pub struct Watcher(Option<mpsc::UnboundedSender<Event>>);

pub static NOBODY: Watcher = Watcher(None);

impl Watcher {
    pub fn new() -> (Self, mpsc::UnboundedReceiver<Event>) {
        let (sender, events) = mpsc::unbounded_channel();
        (Self(Some(sender)), events)
    }

    pub fn is_watching(&self) -> bool {
        self.0.is_some()
    }

    pub fn messages(&self, messages: &[Message]) {
        messages.iter().for_each(|message| self.send(|| Event::Message(message.clone())));
    }

    pub fn text(&self, piece: &str) {
        self.send(|| Event::Text(piece.to_owned()));
    }

    pub fn withdraw(&self) {
        self.send(|| Event::Withdrawn);
    }

    pub fn tool(&self, working: bool) {
        self.send(|| Event::Tool { working });
    }

    pub fn ignored(&self) {
        self.send(|| Event::Ignored);
    }

    fn send(&self, event: impl FnOnce() -> Event) {
        if let Some(sender) = &self.0 {
            let _ = sender.send(event());
        }
    }
}
