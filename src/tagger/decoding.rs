//! From each token's scores to the best labelling, and to the probability of a span.

use std::ops::Range;

use super::WEIGHT_SCALE;

/// What a token is to the field that is asked about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    /// No part of a name.
    Outside,
    /// The first token of the field's name.
    Begin,
    /// A later token of it.
    Inside,
    /// Part of a name that is not the field's.
    Other,
}

impl Label {
    /// Every label, in the order of a [`Scores`].
    pub const ALL: [Self; 4] = [Self::Outside, Self::Begin, Self::Inside, Self::Other];

    /// Its letter in a file of weights.
    pub fn letter(self) -> char {
        ['O', 'B', 'I', 'X'][self as usize]
    }

    fn is_in_name(self) -> bool {
        matches!(self, Self::Begin | Self::Inside)
    }

    /// Only a name that has begun can go on.
    fn may_follow(self, before: Self) -> bool {
        self != Self::Inside || before.is_in_name()
    }
}

/// A score for each label. They are whole numbers, so that every platform picks the same labelling.
pub(super) type Scores = [i32; Label::ALL.len()];

/// The scores of one reply, for one field.
pub(super) struct Lattice<'a> {
    pub tokens: Vec<Scores>,
    /// For each label, the score of each label after it.
    pub transitions: &'a [Scores; Label::ALL.len()],
}

impl Lattice<'_> {
    /// The labelling with the highest score, by the Viterbi algorithm.
    pub fn best_labels(&self) -> Vec<Label> {
        let mut best = Label::ALL.map(|label| (label == Label::Outside).then_some(0));
        let mut came_from = Vec::with_capacity(self.tokens.len());
        for at in 0..self.tokens.len() {
            let steps = Label::ALL.map(|label| {
                let via =
                    |before: Label| Some((best[before as usize]? + self.step(at, before, label)?, before));
                Label::ALL.into_iter().filter_map(via).max_by_key(|(score, _)| *score)
            });
            best = steps.map(|step| step.map(|(score, _)| score));
            came_from.push(steps.map(|step| step.map_or(Label::Outside, |(_, before)| before)));
        }
        let mut label =
            Label::ALL.into_iter().max_by_key(|label| best[*label as usize]).unwrap_or(Label::Outside);
        let mut labels = vec![label; came_from.len()];
        for (at, before) in came_from.iter().enumerate().rev() {
            labels[at] = label;
            label = before[label as usize];
        }
        labels
    }

    /// The probability that these tokens, and no others, are the field's name. An empty span means no name.
    pub fn probability(&self, span: &Range<usize>) -> f32 {
        let fits = |at: usize, label: Label| match label {
            Label::Begin => at == span.start && !span.is_empty(),
            Label::Inside => at != span.start && span.contains(&at),
            Label::Outside | Label::Other => !span.contains(&at),
        };
        // The forward algorithm, over all labellings and over those that fit. Both are scaled by the first.
        let mut all = Label::ALL.map(|label| f64::from(label == Label::Outside));
        let mut fitting = all;
        for at in 0..self.tokens.len() {
            let factor = |score: i32| (f64::from(score) / WEIGHT_SCALE).exp();
            let factors = Label::ALL
                .map(|label| Label::ALL.map(|before| self.step(at, before, label).map_or(0.0, factor)));
            let advance =
                |sums: [f64; 4]| factors.map(|row| row.iter().zip(sums).map(|(a, b)| a * b).sum::<f64>());
            (all, fitting) = (advance(all), advance(fitting));
            let total: f64 = all.iter().sum();
            all = all.map(|sum| sum / total);
            fitting =
                Label::ALL.map(|label| if fits(at, label) { fitting[label as usize] / total } else { 0.0 });
        }
        fitting.iter().sum::<f64>() as f32
    }

    /// The score of giving a token a label after another, if that is allowed.
    fn step(&self, at: usize, before: Label, label: Label) -> Option<i32> {
        let transition = if at == 0 { 0 } else { self.transitions[before as usize][label as usize] };
        label.may_follow(before).then_some(transition + self.tokens[at][label as usize])
    }
}

/// The tokens of the first name for the field, or an empty span.
pub(super) fn first_name(labels: &[Label]) -> Range<usize> {
    let Some(start) = labels.iter().position(|label| *label == Label::Begin) else { return 0..0 };
    start..start + 1 + labels[start + 1..].iter().take_while(|label| **label == Label::Inside).count()
}
