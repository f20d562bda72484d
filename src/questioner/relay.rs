//! The part of a round that the model plays: extracting, reflecting, and wording a question.

use serde::{Deserialize, Serialize};

use super::{Cue, Next, Origin, Round, Stage, Status, form::Context, round::Answer};
use crate::{
    flow::{FollowUp, Mode, OnModelError},
    json::{Map, Value},
    reading::{Hint, Intent, Phase, Reading},
    rules,
};

/// The model task that a step waits for.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Relay {
    /// Finding the values in the last reply.
    Extract(Vec<Hint>),
    /// Checking what it found.
    Reflect(Proposal),
    /// Wording a question, which is the step's first if this is true.
    Ask(bool),
}

/// What the model made of a reply. The values are grounded, but have not been through the rules.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Proposal {
    pub values: Map,
    pub quotes: Map,
    pub intent: Intent,
    pub question: Option<String>,
    pub hints: Vec<Hint>,
}

impl Round<'_> {
    pub(super) fn extract(&mut self, mut hints: Vec<Hint>) -> Next {
        hints.truncate(crate::limits::HINTS);
        self.wait_for(Relay::Extract(hints))
    }

    /// Takes the result of the task under way, or `None` if it failed.
    pub fn resume(&mut self, result: Option<Proposal>) -> Next {
        match (self.progress.relay.take(), result) {
            (Some(Relay::Extract(hints)), Some(proposal)) => self.extracted(Proposal { hints, ..proposal }),
            (Some(Relay::Extract(_)), None) => self.failed(Status::ExtractFailed, &Map::new()),
            (Some(Relay::Reflect(proposal)), Some(review)) => self.reflected(proposal, review),
            (Some(Relay::Reflect(proposal)), None) => self.failed(Status::ReflectFailed, &proposal.values),
            (_, Some(Proposal { question: Some(question), .. })) => Next::Ask(Cue::Written(question)),
            (Some(Relay::Ask(true)), _) => Next::Ask(Cue::First),
            _ => Next::Ask(Cue::FollowUp),
        }
    }

    /// Has the model word the question in `next`, where the step wants that.
    pub(super) fn worded(&mut self, next: Next) -> Next {
        if self.model_words(&next) { self.wait_for(Relay::Ask(next == Next::Ask(Cue::First))) } else { next }
    }

    fn model_words(&self, next: &Next) -> bool {
        let wanted = match next {
            Next::Ask(Cue::First) => self.form.step.question.is_none(),
            Next::Ask(Cue::FollowUp) => self.form.step.follow_up == FollowUp::Smart,
            _ => false,
        };
        // The built-in wording is exact about a list of choices, and about the missing half of a datetime.
        let open_focus = || {
            let focus = self.progress.focus(self.form);
            focus.is_some_and(|field| !field.restricted && !self.progress.values.contains_key(&field.name))
        };
        wanted && self.progress.has_model && self.progress.stage == Stage::Asking && open_focus()
    }

    fn wait_for(&mut self, relay: Relay) -> Next {
        self.progress.relay = Some(relay);
        Next::Relay
    }

    fn extracted(&mut self, mut proposal: Proposal) -> Next {
        self.read_phrases(&mut proposal.values);
        let (values, _) = self.form.sheet(self.now).apply(&self.progress.values, &proposal.values);
        // There is nothing to check in a proposal that would change nothing.
        let changes = values.iter().any(|(name, value)| self.progress.values.get(name) != Some(value));
        if changes && self.form.step.mode == Mode::Effect {
            return self.wait_for(Relay::Reflect(proposal));
        }
        self.accept(proposal)
    }

    fn reflected(&mut self, mut proposal: Proposal, mut review: Proposal) -> Next {
        self.read_phrases(&mut review.values);
        for (name, value) in review.values {
            if value.is_null() && proposal.values.swap_remove(&name).is_some() {
                // Both were written for the values as they were proposed.
                proposal.question = None;
                proposal.intent =
                    if proposal.intent == Intent::Confirm { Intent::Answer } else { proposal.intent };
            } else if let Some(proposed) = proposal.values.get_mut(&name) {
                *proposed = value;
            }
        }
        self.accept(proposal)
    }

    fn accept(&mut self, Proposal { values, intent, question, .. }: Proposal) -> Next {
        let next = self.conclude(Answer { values, origin: Origin::Model, intent });
        // The model wrote its question as if all its values were taken. Without one, the built-in wording
        // serves better than another call.
        match question.filter(|_| self.progress.violations.is_empty() && self.model_words(&next)) {
            Some(question) => Next::Ask(Cue::Written(question)),
            None => next,
        }
    }

    fn failed(&mut self, status: Status, unreflected: &Map) -> Next {
        if self.form.step.on_model_error == OnModelError::End {
            self.take(unreflected, Origin::Model);
            return self.end(status);
        }
        self.progress.has_model = false;
        self.advance(Intent::Answer)
    }

    /// Normalises what the model left in the user's words, such as "tomorrow" or "twenty", where the
    /// reader is certain of it.
    fn read_phrases(&self, values: &mut Map) {
        for (index, field) in self.form.fields.iter().enumerate() {
            let Some(value) = values.get_mut(&field.name) else { continue };
            // A choice is left alone: "2" from a model is no position.
            if field.has_enum() || rules::normalise(field, value).is_ok() {
                continue;
            }
            let Value::String(phrase) = value else { continue };
            let context = Context { phase: Phase::Asking, question: "", asked: &[index] };
            if let Reading::Settled(mut settled) =
                self.form.read(phrase, context, &self.progress.values, self.now)
                && let [(found, normal)] = settled.values.as_mut_slice()
                && *found == index
            {
                *value = normal.take();
            }
        }
    }
}
