//! How many more replies a step takes.

use serde::{Deserialize, Serialize};

use crate::{flow::Questioner, limits};

/// From this many misses in a row, a step with no `maxRounds` offers its ways out.
const MISSES_UNTIL_STUCK: u32 = 3;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Rounds {
    pub(super) part: Part,
    /// With `maxRounds`, the replies that were counted. Without, those in a row that brought no progress.
    pub(super) spent: u32,
    /// The replies that cost nothing. They are limited too, so that a step with `maxRounds` always ends.
    pub(super) free: u32,
}

/// Each part of a step has all its rounds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Part {
    /// Until the first summary.
    #[default]
    Collecting,
    Confirming,
}

/// What a reply costs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cost {
    /// It answers no question, as the opening message does.
    Nothing,
    /// It fills what was missing, where the step itself insists on one field at a time.
    FreeProgress,
    /// It fills what was missing.
    Progress,
    /// It makes a valid change that the visitor is entitled to.
    Correction,
    /// It is no attempt at an answer: a step back, or a question.
    Free,
    /// It brings nothing.
    Round,
}

impl Rounds {
    pub(super) fn charge(&mut self, cost: Cost, step: &Questioner) {
        let counts_replies = step.max_rounds.is_some();
        match cost {
            Cost::Nothing => {}
            Cost::Correction if !counts_replies => (self.spent, self.free) = (0, 0),
            Cost::Correction | Cost::Free if self.take_free() => {}
            Cost::Correction | Cost::Free => self.spent = self.spent.saturating_add(1),
            // After the summary, only a correction can have emptied a field, and the two could take turns for ever.
            Cost::FreeProgress | Cost::Progress if self.part == Part::Confirming => {
                self.charge(Cost::Correction, step);
            }
            Cost::FreeProgress | Cost::Progress if !counts_replies => (self.spent, self.free) = (0, 0),
            Cost::FreeProgress => self.free = 0,
            Cost::Progress | Cost::Round => (self.spent, self.free) = (self.spent.saturating_add(1), 0),
        }
    }

    /// Uses up a free reply, if one is left.
    pub(super) fn take_free(&mut self) -> bool {
        let is_left = self.free < limits::FREE_RETRIES;
        self.free += u32::from(is_left);
        is_left
    }

    pub(super) fn begin_confirming(&mut self) {
        if self.part == Part::Collecting {
            *self = Self { part: Part::Confirming, ..Self::default() };
        }
    }

    /// How many more replies it takes, if the flow limits that.
    pub fn left(&self, step: &Questioner) -> Option<u32> {
        Some(step.max_rounds?.saturating_sub(self.spent))
    }

    pub(super) fn is_stuck(&self, step: &Questioner) -> bool {
        step.max_rounds.is_none() && self.spent >= MISSES_UNTIL_STUCK
    }

    /// Whether a question may still be asked back. Its answer is free, so the last round may lead to one.
    pub(super) fn allows_asking_back(&self, step: &Questioner) -> bool {
        step.max_rounds.is_none_or(|most| self.spent <= most)
    }
}
