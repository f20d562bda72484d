//! Examples as the learner takes them: for each field, each token's features and its label.

use std::collections::{HashMap, HashSet};

use askback::tagger::{
    Label,
    features::{Query, Sentence},
    tokens::{Shape, Token},
    vocabulary::Vocabulary,
};
use fastrand::Rng;

use crate::{
    examples::Example,
    frames::{Frames, Split},
    read,
};

const SEED: u64 = 1;

/// How often a word is treated as one that the tagger has never met, in percent. Real replies are full of those.
const UNSEEN_WORDS: u8 = 10;

/// In how many replies the well-known names are treated as unknown ones, in percent.
const UNSEEN_NAMES: u8 = 12;

/// The training data of one language.
#[derive(Debug, Default)]
pub struct Sequences {
    /// The name of each feature, and how often it occurs.
    pub features: Vec<(String, usize)>,
    /// For each token of each sequence, the indices of its features, and its label.
    pub labelled: Vec<Vec<(Vec<u32>, Label)>>,
    indices: HashMap<String, u32>,
}

impl Sequences {
    /// Draws `count` replies from the training frames.
    pub fn draw(code: &str, vocabulary: &Vocabulary<'_>, count: usize) -> Self {
        let frame_words = vocabulary.tokenise(&read(&format!("{code}/frames.txt")));
        let frame_words: HashSet<String> = frame_words.into_iter().map(|token| token.word).collect();
        let (frames, mut rng) = (Frames::load(code, Split::Training), Rng::with_seed(SEED));
        let mut sequences = Self::default();
        for _ in 0..count {
            sequences.add(&Example::random(&frames, &mut rng), vocabulary, &frame_words, &mut rng);
        }
        sequences
    }

    fn add(
        &mut self,
        example: &Example,
        vocabulary: &Vocabulary<'_>,
        frame_words: &HashSet<String>,
        rng: &mut Rng,
    ) {
        let mut words = vocabulary.look_up(vocabulary.tokenise(&example.reply));
        let forgets_names = rng.u8(..100) < UNSEEN_NAMES;
        let mut is_hidden = Vec::new();
        for word in &mut words {
            let is_unseen = word.token.shape != Shape::Sign && rng.u8(..100) < UNSEEN_WORDS;
            if is_unseen && word.token.word.len() > 3 {
                word.group = "";
            }
            if forgets_names {
                (word.known_name, word.continues_name) = ("", false);
            }
            let is_known = !word.group.is_empty() || frame_words.contains(&word.token.word);
            is_hidden.push(is_unseen || (word.token.shape.is_letters() && !is_known));
        }
        let sentence = Sentence::new(&words, |at| is_hidden[at]);
        let queries = Query::for_fields(vocabulary, "", &example.name_fields());
        for field in (0..queries.len()).filter(|_| !words.is_empty()) {
            let item = |at: usize| {
                let mut features = Vec::new();
                sentence.word_features(at, &mut |feature| features.push(self.count(feature)));
                sentence
                    .field_features(at, &queries, field, &mut |feature| features.push(self.count(feature)));
                (features, label(example, field, &words[at].token))
            };
            let sequence = (0..words.len()).map(item).collect();
            self.labelled.push(sequence);
        }
    }

    /// Counts one occurrence of a feature, and gives its index.
    fn count(&mut self, feature: &str) -> u32 {
        let index = self.indices.get(feature).copied().unwrap_or_else(|| {
            let index = self.features.len() as u32;
            self.indices.insert(feature.into(), index);
            self.features.push((feature.into(), 0));
            index
        });
        self.features[index as usize].1 += 1;
        index
    }
}

fn label(example: &Example, field: usize, token: &Token) -> Label {
    let name = example
        .names
        .iter()
        .find(|(bytes, _)| bytes.start < token.bytes.end && token.bytes.start < bytes.end);
    match name {
        None => Label::Outside,
        Some((_, owner)) if *owner != Some(field) => Label::Other,
        Some((bytes, _)) if token.bytes.start <= bytes.start => Label::Begin,
        Some(_) => Label::Inside,
    }
}
