//! One round: from a reply to what comes next.

use chrono::NaiveDateTime;

use super::{Form, Origin, Progress, Stage, Status, form::Context};
use crate::{
    flow::{Field, FieldType},
    json::{Map, Value},
    limits,
    reading::{Hint, HintKind, Intent, Phase, Reading, Reason, Settled},
    rules::{Violation, is_filled},
};

/// A step's state, with what it takes to move it.
pub(crate) struct Round<'a> {
    pub form: &'a Form,
    pub progress: &'a mut Progress,
    pub now: NaiveDateTime,
}

/// What the step does next.
#[derive(Debug, PartialEq)]
pub(crate) enum Next {
    /// It puts a question to the user.
    Ask(Cue),
    /// It waits for the model task in [`Progress::relay`].
    Relay,
    /// It is over.
    End(Status),
}

/// Which question to put. The [`Stage`] says what it is about.
#[derive(Debug, PartialEq)]
pub(crate) enum Cue {
    /// The step's first.
    First,
    /// A follow-up, or the summary.
    FollowUp,
    /// The open one again, after a reply that was refused for free.
    Again,
    /// The one that the model wrote.
    Written(String),
}

/// What a reply comes to, whoever read it.
pub(super) struct Answer {
    pub values: Map,
    pub origin: Origin,
    pub intent: Intent,
}

impl Answer {
    fn local(values: Map, intent: Intent) -> Self {
        Self { values, origin: Origin::Browser, intent }
    }
}

impl Round<'_> {
    /// Begins the step with the values that the site knows, and the opening message if it is this step's.
    pub fn begin(&mut self, known: &Map, opening: Option<&str>) -> Next {
        self.take(known, Origin::Known);
        // The user did not give these, so there is nothing to explain.
        self.progress.violations.clear();
        if self
            .form
            .fields
            .iter()
            .any(|field| field.required && field.has_enum() && field.choices().is_empty())
        {
            return self.end(Status::OutOfRounds);
        }
        let next = match opening.filter(|_| !self.form.fields.is_empty()) {
            Some(message) => self.read(message),
            None => self.advance(Intent::Answer),
        };
        self.worded(next)
    }

    /// Takes a typed reply.
    pub fn reply(&mut self, text: &str) -> Next {
        let next = self.read(text);
        self.worded(next)
    }

    /// Takes values from a button or a picker, which the user saw as `shown`.
    pub fn pick(&mut self, values: Map, shown: &str) -> Next {
        self.receive(shown);
        let refused = self.restricted_focus().is_some_and(|field| {
            !is_filled(field, &self.form.sheet(self.now).apply(&self.progress.values, &values).0)
        });
        let next = if refused || shown.is_empty() {
            self.again()
        } else if self.progress.is_confirming() && self.progress.retries < limits::FREE_RETRIES {
            self.edit(&values)
        } else {
            self.conclude(Answer::local(values, Intent::Answer))
        };
        self.worded(next)
    }

    /// Changes a value in the summary itself. That is no failed attempt to agree, so it costs no round.
    fn edit(&mut self, values: &Map) -> Next {
        self.take(values, Origin::Browser);
        self.progress.retries += 1;
        self.advance(Intent::Answer)
    }

    fn receive(&mut self, text: &str) {
        self.progress.reply = Some(text.to_owned());
        self.progress.violations.clear();
        self.progress.unsettled = None;
    }

    fn read(&mut self, text: &str) -> Next {
        self.receive(text);
        if text.trim().is_empty() {
            return self.again();
        }
        let phase = match self.progress.stage {
            Stage::Opening => Phase::Opening,
            _ if self.progress.is_confirming() => Phase::Confirming,
            _ => Phase::Asking,
        };
        let context =
            Context { phase, question: &self.progress.question, asked: &self.progress.asked(self.form) };
        let reading = self.form.read(text, context, &self.progress.values, self.now);
        let free_text = self.progress.focus(self.form).is_some_and(Field::is_free_text);
        match reading {
            Reading::Settled(Settled { intent: Intent::Exit, .. }) if self.form.step.allow_exit => {
                self.end(Status::Exited)
            }
            // Where the user cannot quit, "cancel" may well be the answer.
            Reading::Settled(settled)
                if free_text && (settled.intent == Intent::Exit || !self.progress.has_model) =>
            {
                self.unsettled(text, Reason::FreeText, Vec::new())
            }
            Reading::Settled(settled) => self.settled(text, settled),
            Reading::Unsettled { reason, hints } => self.unsettled(text, reason, hints),
        }
    }

    fn settled(&mut self, text: &str, settled: Settled) -> Next {
        let constrained = self.form.step.constraints.is_some() && self.progress.has_model;
        let (mut values, mut withheld) = (Map::new(), Vec::new());
        for (index, value) in settled.values {
            let Some(field) = self.form.fields.get(index) else { continue };
            if constrained && !field.has_enum() && field.kind != FieldType::Boolean {
                withheld.push(hint(field, text, value));
            } else {
                values.insert(field.name.clone(), value);
            }
        }
        match self.restricted_focus() {
            Some(focus) if !values.contains_key(&focus.name) => return self.again(),
            None if !withheld.is_empty() => return self.unsettled(text, Reason::Constraints, withheld),
            _ => {}
        }
        if let Some(index) = settled.revise.filter(|_| values.is_empty() && self.progress.is_confirming()) {
            // Naming a field is only half of a correction, so it costs no round.
            self.progress.stage = Stage::Revising(index);
            return self.uncounted(Cue::FollowUp);
        }
        // A user who wants out of a summary, and may not quit, has at least refused it.
        let intent = if settled.intent == Intent::Exit { Intent::Deny } else { settled.intent };
        self.conclude(Answer::local(values, intent))
    }

    fn unsettled(&mut self, text: &str, reason: Reason, hints: Vec<Hint>) -> Next {
        self.progress.unsettled = Some(reason);
        if self.restricted_focus().is_some() {
            return self.again();
        }
        let has_use = self.progress.is_confirming() || self.form.fields.iter().any(|field| !field.restricted);
        if self.progress.has_model && has_use {
            return self.extract(hints);
        }
        let mut values = Map::new();
        match self.progress.focus(self.form) {
            Some(field) if field.kind == FieldType::String && !field.has_enum() => {
                values.insert(field.name.clone(), text.into());
            }
            Some(field) => self.progress.violations.push(Violation::unreadable(field)),
            None => {}
        }
        self.conclude(Answer::local(values, Intent::Answer))
    }

    /// Applies an answer, counts the round, and moves on.
    pub(super) fn conclude(&mut self, answer: Answer) -> Next {
        let lacking = self.lacking();
        // Where the step itself insists on one field at a time, the user does not pay for that.
        let one_at_a_time = !self.progress.has_model || self.restricted_focus().is_some();
        let changed = self.take(&answer.values, answer.origin);
        let stage = self.progress.stage;
        let agreed = stage == Stage::Confirming && !changed && self.progress.violations.is_empty();
        match answer.intent {
            Intent::Exit if self.form.step.allow_exit && stage != Stage::Opening => {
                return self.end(Status::Exited);
            }
            Intent::Confirm if agreed => return self.end(Status::Confirmed),
            _ => {}
        }
        let is_free = stage == Stage::Opening || (one_at_a_time && self.lacking() < lacking);
        self.progress.rounds = self.progress.rounds.saturating_add(u32::from(!is_free));
        self.progress.retries = 0;
        self.advance(if agreed { answer.intent } else { Intent::Answer })
    }

    /// Chooses the next stage from the values.
    pub(super) fn advance(&mut self, intent: Intent) -> Next {
        let Self { form, progress, .. } = self;
        let first = progress.stage == Stage::Opening;
        // With nothing required, a step still asks once, unless it has nothing to say or already has a value.
        let asks_once =
            first && progress.values.is_empty() && (form.fields.is_empty() || form.step.question.is_some());
        let stage = match progress.stage {
            _ if asks_once || !progress.missing(form).is_empty() => Stage::Asking,
            _ if !form.step.confirm || progress.values.is_empty() => return self.end(Status::Filled),
            Stage::Revising(index) if !progress.violations.is_empty() => Stage::Revising(index),
            Stage::Confirming if intent == Intent::Deny => Stage::Changing,
            _ => Stage::Confirming,
        };
        if stage == Stage::Confirming && !progress.summarised {
            progress.summarised = true;
            progress.rounds = 0;
        }
        if progress.rounds >= form.step.max_rounds {
            return self.end(Status::OutOfRounds);
        }
        progress.stage = stage;
        Next::Ask(if first && stage == Stage::Asking { Cue::First } else { Cue::FollowUp })
    }

    fn again(&mut self) -> Next {
        if self.progress.stage == Stage::Opening {
            self.advance(Intent::Answer)
        } else {
            self.uncounted(Cue::Again)
        }
    }

    fn uncounted(&mut self, cue: Cue) -> Next {
        if self.progress.retries >= limits::FREE_RETRIES {
            return self.end(Status::OutOfRounds);
        }
        self.progress.retries += 1;
        Next::Ask(cue)
    }

    pub(super) fn end(&mut self, status: Status) -> Next {
        self.progress.stage = Stage::Ended(status);
        Next::End(status)
    }

    /// Puts proposals through the rules, and says whether any value changed.
    pub(super) fn take(&mut self, proposed: &Map, origin: Origin) -> bool {
        let Self { form, progress, now } = self;
        let (values, violations) = form.sheet(*now).apply(&progress.values, proposed);
        progress.origins.resize(form.fields.len(), None);
        let mut changed = false;
        for (field, known) in form.fields.iter().zip(&mut progress.origins) {
            let value = values.get(&field.name);
            if value != progress.values.get(&field.name) {
                *known = value.map(|_| origin);
                changed = true;
            }
        }
        progress.values = values;
        progress.violations.extend(violations);
        changed
    }

    /// How much of the required fields is missing, in halves, since a datetime may come in two replies.
    fn lacking(&self) -> usize {
        let halves = |field: &&Field| if self.progress.values.contains_key(&field.name) { 1 } else { 2 };
        self.form.pick(&self.progress.missing(self.form)).iter().map(halves).sum()
    }

    pub(super) fn restricted_focus(&self) -> Option<&Field> {
        self.progress.focus(self.form).filter(|field| field.restricted)
    }
}

fn hint(field: &Field, text: &str, value: Value) -> Hint {
    let kind = match field.kind {
        kind if kind.is_moment() => HintKind::Moment,
        kind if kind.is_number() => HintKind::Number,
        _ => HintKind::Text,
    };
    Hint { text: text.to_owned(), kind, value }
}
