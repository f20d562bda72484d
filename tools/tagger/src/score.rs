//! How well a tagger does on the held-out frames, at each threshold of confidence.

use askback::tagger::{Finding, Tagger, Tagging};
use fastrand::Rng;

use crate::{
    examples::Example,
    frames::{Frames, Split},
};

const SEED: u64 = 2;

/// The share of replies with each outcome, in percent. The rest are unsure.
#[derive(Debug, Default, Clone, Copy)]
pub struct Score {
    /// Every field's finding is sure, and right.
    pub right: f64,
    /// A name is sure, and wrong.
    pub wrong: f64,
    /// Every finding is sure and no name is wrong, but one was overlooked.
    pub missed: f64,
}

/// Tags `count` replies from the held-out frames.
pub fn tag_held_out(code: &str, tagger: &dyn Tagger, count: usize) -> Vec<(Example, Tagging)> {
    let (frames, mut rng) = (Frames::load(code, Split::HeldOut), Rng::with_seed(SEED));
    let tag = |_| {
        let example = Example::random(&frames, &mut rng);
        let tagging = tagger.tag(&example.reply, "", &example.name_fields());
        (example, tagging)
    };
    (0..count).map(tag).collect()
}

/// Scores tagged replies, given which findings count as sure.
pub fn score(tagged: &[(Example, Tagging)], is_sure: impl Fn(&Finding) -> bool) -> Score {
    let mut score = Score::default();
    let share = 100.0 / tagged.len() as f64;
    for (example, tagging) in tagged {
        let is_right = |(field, finding): (usize, &Finding)| {
            let answer = example.names.iter().find(|(_, owner)| *owner == Some(field));
            finding.span.as_ref() == answer.map(|(bytes, _)| bytes)
                && !(example.is_doubtful && answer.is_some())
        };
        let findings = || tagging.findings.iter().enumerate();
        if findings().any(|found| found.1.span.is_some() && is_sure(found.1) && !is_right(found)) {
            score.wrong += share;
        } else if tagging.findings.iter().all(&is_sure) {
            *(if findings().all(is_right) { &mut score.right } else { &mut score.missed }) += share;
        }
    }
    score
}
