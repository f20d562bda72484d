//! The part that the model plays: extracting, reflecting, and wording a question.

use serde::{Deserialize, Serialize};

use super::{
    Cue, Dialogue, Next, Origin, Status,
    next::Wish,
    progress::Readers,
    reducer::{Coverage, Sender},
};
use crate::{
    flow::{Field, FieldType, Mode, OnModelError},
    json::{self, Map, Value},
    reading::{Analysis, Command, Context, Hint, Phase},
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
    /// Wording the question.
    Ask,
}

/// What the model made of a reply. The values are grounded, but have not been through the rules.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Proposal {
    /// Values of the step's own fields, by name.
    pub values: Map,
    pub quotes: Map,
    /// What else the reply does: a yes, a skip, a question, a change to an earlier step.
    pub commands: Vec<Command>,
    pub question: Option<String>,
    pub hints: Vec<Hint>,
}

impl Dialogue<'_> {
    /// Takes the result of the task under way, or `None` if it failed.
    pub fn resume(&mut self, result: Option<Proposal>) -> Next {
        match (self.progress.relay.take(), result) {
            (Some(Relay::Extract(hints)), Some(proposal)) => self.extracted(Proposal { hints, ..proposal }),
            (Some(Relay::Extract(_)), None) => self.failed(Status::ExtractFailed, &Map::new()),
            (Some(Relay::Reflect(proposal)), Some(review)) => self.reflected(proposal, review),
            (Some(Relay::Reflect(proposal)), None) => self.failed(Status::ReflectFailed, &proposal.values),
            (_, Some(Proposal { question: Some(question), .. })) => Next::Ask(Cue::Written(question)),
            _ => Next::Ask(Cue::New),
        }
    }

    pub(super) fn extract(&mut self, mut hints: Vec<Hint>) -> Next {
        hints.truncate(crate::limits::HINTS);
        self.wait_for(Relay::Extract(hints))
    }

    pub(super) fn wait_for(&mut self, relay: Relay) -> Next {
        self.progress.relay = Some(relay);
        Next::Relay
    }

    fn extracted(&mut self, mut proposal: Proposal) -> Next {
        self.read_phrases(&mut proposal.values);
        let held = self.progress.all_held(self.form);
        let (values, _) = self.rules().apply(&held, &proposal.values);
        // There is nothing to check in a proposal that would change nothing.
        let changes = values.iter().any(|(name, value)| held.get(name) != Some(value));
        if changes && self.form.step.mode == Mode::Effect {
            return self.wait_for(Relay::Reflect(proposal));
        }
        self.accept(proposal)
    }

    fn reflected(&mut self, mut proposal: Proposal, mut review: Proposal) -> Next {
        self.read_phrases(&mut review.values);
        for (name, value) in review.values {
            if value.is_null() && proposal.values.shift_remove(&name).is_some() {
                // Both were written for the values as they were proposed.
                proposal.question = None;
                proposal.commands.retain(|command| *command != Command::Confirm);
            } else if let Some(proposed) = proposal.values.get_mut(&name) {
                *proposed = value;
            }
        }
        self.accept(proposal)
    }

    fn accept(&mut self, Proposal { values, quotes, commands: requests, question, .. }: Proposal) -> Next {
        let given = values.into_iter().filter(|(_, value)| !json::is_empty(value));
        let set = |(name, value): (String, Value)| Some(Command::Set(self.form.find(&name)?, value));
        let mut commands: Vec<Command> = given.filter_map(set).chain(requests).collect();
        let analysis = self.analyse(self.progress.reply.as_ref().map_or("", |reply| &reply.text));
        // A text is the visitor's own words. Any other value may be the model's misreading.
        let is_unconfirmed = |command: &Command| match command {
            Command::Set(id, value) => {
                let is_text = |field: &Field| field.kind == FieldType::String && !field.has_enum();
                !self.form.field(*id).is_some_and(is_text) && !analysis.confirms(*id, value)
            }
            _ => false,
        };
        let coverage = if commands.iter().any(is_unconfirmed) { Coverage::Partial } else { Coverage::Whole };
        commands.extend(self.asked_back_beside(&analysis, &commands));
        self.keep_remark(&analysis, &commands, quotes.values().map(|quote| json::text(quote, "")).collect());
        let wish = self.reduce(commands, Sender::Model(coverage));
        let next = self.move_on(wish);
        // The model wrote its question as if all its values were taken. Without one, the built-in wording
        // serves better than another call.
        let is_as_expected = self.form.own().all(|(id, _)| self.progress.violation(id).is_none());
        match (next, question) {
            (Next::Ask(_), Some(question)) if is_as_expected && self.model_words_question() => {
                Next::Ask(Cue::Written(question))
            }
            (next, _) => next,
        }
    }

    /// What the reader would ask back, with what it settled beside that, for the fields that the model left alone.
    fn asked_back_beside(&self, analysis: &Analysis, proposed: &[Command]) -> Vec<Command> {
        if proposed.iter().any(|command| command.changes().is_none()) {
            return Vec::new();
        }
        let is_left = |command: &Command| match command {
            Command::Set(id, _) | Command::AskBack(id, _) => {
                !proposed.iter().any(|other| other.changes() == Some(*id))
                    && self.form.step.constraints.is_none()
            }
            Command::AskYear(_) | Command::AskWhich(_) => proposed.is_empty(),
            _ => false,
        };
        analysis.asking_back().into_iter().filter(is_left).collect()
    }

    fn failed(&mut self, status: Status, unreflected: &Map) -> Next {
        let by_default = if self.form.is_status_read { OnModelError::End } else { OnModelError::Ask };
        if self.form.step.on_model_error.unwrap_or(by_default) == OnModelError::End {
            self.put(unreflected, Origin::Model);
            return self.end(status);
        }
        // The reply is read against the question as it was asked, which was before the model was dropped.
        let context = Context { has_model: false, ..self.context() };
        let analysis =
            self.progress.reply.as_ref().map(|reply| self.form.reader.analyse(&reply.text, &context));
        self.progress.readers = Readers::ReaderAlone;
        let Some(analysis) = analysis else { return self.choose_next(Wish::GoOn) };
        // The failure is not the visitor's, so it costs no round.
        let rounds = self.progress.rounds;
        let commands = analysis.certain().unwrap_or_else(|| analysis.without_model());
        let coverage = if analysis.is_taken_as_typed() { Coverage::Whole } else { Coverage::Partial };
        self.keep_remark(&analysis, &commands, Vec::new());
        let wish = self.reduce(commands, Sender::Reader(coverage));
        self.progress.rounds.spent = self.progress.rounds.spent.min(rounds.spent);
        self.choose_next(wish)
    }

    /// Normalises what the model left in the visitor's words, such as "tomorrow", "twenty" or "I'm Alexis",
    /// where the reader is certain of it.
    fn read_phrases(&self, values: &mut Map) {
        for (id, field) in self.form.own() {
            let Some(value) = values.get_mut(&field.name) else { continue };
            let Value::String(phrase) = &*value else { continue };
            if field.is_name() {
                *value = self.form.reader.name_in(field, phrase).into();
                continue;
            }
            // A choice is left alone: "2" from a model is no position.
            if field.has_enum() || field.takes_any_text() || rules::normalise(field, value).is_ok() {
                continue;
            }
            let context = Context {
                phase: Phase::Asking,
                question: "",
                asked: vec![id],
                offered: &[],
                ..self.context()
            };
            if let Some([Command::Set(found, normal)]) =
                self.form.reader.analyse(phrase, &context).certain().as_deref()
                && *found == id
            {
                *value = normal.clone();
            }
        }
    }
}
