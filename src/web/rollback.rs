//! A conversation whose turn can be abandoned.

use crate::{Conversation, Effect, Input, Result, moment::Clock};

/// A copy before each turn would make a long conversation slow. So a copy is made more rarely as it grows, and the
/// state before a turn is reached from the last copy by handling the same inputs again.
pub struct Revertible {
    conversation: Conversation,
    checkpoint: Option<Conversation>,
    /// The inputs since the checkpoint.
    inputs: Vec<(Input, Clock)>,
    /// How many of them came before the turn under way, if there is one.
    settled_inputs: Option<usize>,
}

/// A copy is made once there has been one input for so many of the conversation's messages.
const MESSAGES_PER_INPUT: usize = 32;

impl Revertible {
    pub fn new(conversation: Conversation) -> Self {
        Self { conversation, checkpoint: None, inputs: Vec::new(), settled_inputs: None }
    }

    /// The conversation with the turn under way.
    pub fn current(&self) -> &Conversation {
        &self.conversation
    }

    /// Reads the conversation without the turn under way.
    pub fn with_settled<T>(&self, read: impl FnOnce(&Conversation) -> T) -> T {
        match self.before_turn() {
            Some(before) => read(&before),
            None => read(&self.conversation),
        }
    }

    pub fn is_under_way(&self) -> bool {
        self.settled_inputs.is_some()
    }

    /// Takes an input, which begins a turn unless one is under way.
    pub fn handle(&mut self, input: Input, clock: Clock) -> Result<Effect> {
        if !self.is_under_way() {
            let is_due = self.inputs.len() >= self.conversation.transcript().len() / MESSAGES_PER_INPUT;
            if is_due || self.checkpoint.is_none() {
                self.checkpoint = Some(self.conversation.clone());
                self.inputs.clear();
            }
            self.settled_inputs = Some(self.inputs.len());
        }
        let effect = self.conversation.handle(input.clone(), clock)?;
        self.inputs.push((input, clock));
        Ok(effect)
    }

    pub fn finish(&mut self) {
        self.settled_inputs = None;
    }

    pub fn abandon(&mut self) {
        if let Some(before) = self.before_turn() {
            *self = Self::new(before);
        }
    }

    fn before_turn(&self) -> Option<Conversation> {
        let inputs = &self.inputs[..self.settled_inputs?];
        let mut conversation = self.checkpoint.clone().expect("a turn begins with a checkpoint");
        for (input, clock) in inputs {
            conversation.handle(input.clone(), *clock).expect("the input was taken before");
        }
        Some(conversation)
    }
}
