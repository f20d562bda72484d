//! A trained model, and how it tags a reply.
//!
//! Its file is a [`Vocabulary`], an empty line, and then the weights. Each line of those holds a feature and its
//! weights, each after its label's letter: `p|from O-3 B12`. The feature `after-label|B` holds transitions.

use std::{collections::HashMap, ops::Range};

use super::{
    Finding, NameField, Tagger, Tagging,
    decoding::{Label, Lattice, Scores, first_name},
    features::{Query, Sentence},
    vocabulary::Vocabulary,
};
use crate::language::Language;

/// A stored weight is the trained one times this, rounded.
pub const WEIGHT_SCALE: f64 = 8.0;

/// The tagger was trained on nothing longer, so it is unsure of a reply with more tokens.
const MOST_TOKENS: usize = 100;

/// One language's vocabulary and weights.
#[derive(Debug)]
pub struct Model<'a> {
    vocabulary: Vocabulary<'a>,
    weights: HashMap<&'a str, Scores>,
    transitions: [Scores; Label::ALL.len()],
}

impl<'a> Model<'a> {
    /// Reads a model's file. `None` means that it is not one.
    pub fn parse(language: &'static Language, file: &'a str) -> Option<Self> {
        let (vocabulary, lines) = file.split_once("\n\n").or_else(|| file.split_once("\r\n\r\n"))?;
        let mut weights = HashMap::new();
        for line in lines.lines() {
            let mut parts = line.split(' ');
            let scores: &mut Scores = weights.entry(parts.next()?).or_default();
            for part in parts {
                let label = Label::ALL.into_iter().find(|label| part.starts_with(label.letter()))?;
                scores[label as usize] = part[1..].parse().ok()?;
            }
        }
        let transitions = Label::ALL
            .map(|label| weights.get(Self::transition_feature(label).as_str()).copied().unwrap_or_default());
        Some(Self { vocabulary: Vocabulary::parse(language, vocabulary), weights, transitions })
    }

    /// The feature whose weights are those of each label after this one.
    pub fn transition_feature(label: Label) -> String {
        format!("after-label|{}", label.letter())
    }

    fn add_weights(&self, feature: &str, scores: &mut Scores) {
        for (score, weight) in scores.iter_mut().zip(self.weights.get(feature).into_iter().flatten()) {
            *score += weight;
        }
    }
}

impl Tagger for Model<'_> {
    fn tag(&self, reply: &str, question: &str, fields: &[NameField<'_>]) -> Tagging {
        let tokens = self.vocabulary.tokenise(reply);
        if tokens.len() > MOST_TOKENS {
            let findings = vec![Finding { span: None, confidence: 0.0 }; fields.len()];
            return Tagging { findings, other_names: Vec::new() };
        }
        let words = self.vocabulary.look_up(tokens);
        let sentence = Sentence::new(&words, |_| false);
        let queries = Query::for_fields(&self.vocabulary, question, fields);
        let mut word_scores = vec![Scores::default(); words.len()];
        for (at, scores) in word_scores.iter_mut().enumerate() {
            sentence.word_features(at, &mut |feature| self.add_weights(feature, scores));
        }

        let mut is_named = vec![false; words.len()];
        let mut spans = Vec::new();
        for field in 0..fields.len() {
            let mut lattice = Lattice { tokens: word_scores.clone(), transitions: &self.transitions };
            for (at, scores) in lattice.tokens.iter_mut().enumerate() {
                sentence
                    .field_features(at, &queries, field, &mut |feature| self.add_weights(feature, scores));
            }
            let labels = lattice.best_labels();
            for (is_named, label) in is_named.iter_mut().zip(&labels) {
                *is_named |= *label != Label::Outside;
            }
            let span = first_name(&labels);
            spans.push((lattice.probability(&span), span));
        }

        let bytes =
            |span: &Range<usize>| words[span.start].token.bytes.start..words[span.end - 1].token.bytes.end;
        let finding = |(field, (probability, span)): (usize, &(f32, Range<usize>))| {
            // The same words cannot be two fields' names, so each claim counts against the other.
            let claims = spans.iter().enumerate().filter(|(rival, (_, claimed))| {
                *rival != field && claimed.start < span.end && span.start < claimed.end
            });
            let confidence =
                claims.fold(*probability, |confidence, (_, (claim, _))| confidence * (1.0 - claim));
            Finding { span: (!span.is_empty()).then(|| bytes(span)), confidence }
        };
        for (_, span) in &spans {
            is_named[span.clone()].fill(false);
        }
        Tagging {
            findings: spans.iter().enumerate().map(finding).collect(),
            other_names: runs(&is_named).iter().map(bytes).collect(),
        }
    }
}

/// Each run of `true`.
fn runs(flags: &[bool]) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for at in (0..flags.len()).filter(|at| flags[*at]) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}
