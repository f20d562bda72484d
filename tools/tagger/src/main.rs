//! Trains one language's tagger with CRFsuite, and writes its file in `src/tagger/weights/`.
//!
//! Usage: `askback-tagger LANGUAGE`. CRFsuite shuffles with C's `rand`, which starts from the same seed in every
//! process. So each language is trained in a process of its own, and the same frames give the same weights.

use std::{collections::BTreeMap, env, error::Error, fs};

use askback::tagger::{Label, Model, WEIGHT_SCALE, vocabulary::Vocabulary};
use askback_tagger::{
    language, path,
    score::{score, tag_held_out},
    sequences::Sequences,
    vocabulary,
};
use crfsuite::{Algorithm, Attribute, GraphicalModel, Trainer};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Each feature's weight for each label.
type Weights = BTreeMap<String, [f64; Label::ALL.len()]>;

const REPLIES: usize = 45_000;

/// A feature that occurs less often is not learned.
const LEAST_OCCURRENCES: usize = 6;

/// This many features keep a language's file under 60 kB of Brotli.
const MOST_FEATURES: usize = 7600;

/// How to train: with which algorithm and parameters, and on how many of the sequences.
struct Method {
    algorithm: Algorithm,
    parameters: &'static [(&'static str, &'static str)],
    percent: usize,
}

/// A rough fit, which only has to show which features matter.
const TRIAL: Method =
    Method { algorithm: Algorithm::L2SGD, parameters: &[("c2", "3"), ("max_iterations", "3")], percent: 60 };

/// The L2 term `c2` keeps the confidence modest on unfamiliar sentences.
const FINAL: Method = Method {
    algorithm: Algorithm::LBFGS,
    parameters: &[("c2", "1.5"), ("max_iterations", "130")],
    percent: 100,
};

fn main() -> Result<()> {
    let code = &env::args().nth(1).ok_or("name a language, such as en")?;
    let vocabulary = vocabulary::compile(code);
    let sequences = Sequences::draw(code, &Vocabulary::parse(language(code), &vocabulary), REPLIES);

    let is_frequent = sequences.features.iter().map(|(_, count)| *count >= LEAST_OCCURRENCES);
    let trial = train(code, &sequences, &is_frequent.collect::<Vec<_>>(), &TRIAL)?;
    let weights = train(code, &sequences, &most_useful(&sequences, &trial), &FINAL)?;

    let file = format!("{vocabulary}\n{}", weights.iter().filter_map(line).collect::<String>());
    fs::write(path(&format!("../../src/tagger/weights/{code}.txt")), &file)?;
    report(code, &Model::parse(language(code), &file).ok_or("the weights do not parse")?);
    Ok(())
}

fn train(code: &str, sequences: &Sequences, is_used: &[bool], method: &Method) -> Result<Weights> {
    let mut trainer = Trainer::new(false);
    trainer.select(method.algorithm, GraphicalModel::CRF1D)?;
    for (name, value) in method.parameters {
        trainer.set(name, value)?;
    }
    for sequence in &sequences.labelled[..sequences.labelled.len() * method.percent / 100] {
        let attributes = |(features, _): &(Vec<u32>, Label)| {
            let used = features.iter().map(|index| *index as usize).filter(|index| is_used[*index]);
            used.map(|index| Attribute::from(sequences.features[index].0.as_str())).collect()
        };
        let items: Vec<Vec<Attribute>> = sequence.iter().map(attributes).collect();
        let labels: Vec<String> = sequence.iter().map(|(_, label)| label.letter().into()).collect();
        trainer.append(&items, &labels, 0)?;
    }
    let folder = path("../../target/tagger");
    fs::create_dir_all(&folder)?;
    let (model, dump) = (folder.join(format!("{code}.crfsuite")), folder.join(format!("{code}.txt")));
    trainer.train(&model.to_string_lossy(), -1)?;
    crfsuite::Model::from_file(&model.to_string_lossy())?.dump_file(&dump)?;
    weights_in(&fs::read_to_string(dump)?)
}

/// Reads CRFsuite's dump, whose lines are `(0) FEATURE --> LABEL: WEIGHT`, or `(1) LABEL --> …` for a transition.
fn weights_in(dump: &str) -> Result<Weights> {
    let label =
        |text: &str| Label::ALL.into_iter().find(|label| text.starts_with(label.letter())).ok_or("no label");
    let mut weights = Weights::new();
    for line in dump.lines() {
        let parts: Vec<&str> = line.split_whitespace().collect();
        let [kind, source, "-->", target, weight] = parts[..] else { continue };
        let feature = if kind == "(1)" { Model::transition_feature(label(source)?) } else { source.into() };
        weights.entry(feature).or_default()[label(target)? as usize] = weight.parse()?;
    }
    Ok(weights)
}

/// Marks the features whose weights differ most between labels, with some favour to those that occur often.
fn most_useful(sequences: &Sequences, weights: &Weights) -> Vec<bool> {
    let usefulness = |(feature, count): &(String, usize)| {
        // A linear chain sees a short reply whole only through these, and the trial underrates them.
        if feature.starts_with("whole|") && *count >= LEAST_OCCURRENCES {
            return f64::MAX;
        }
        let mut sorted = weights.get(feature).copied().unwrap_or_default();
        sorted.sort_by(f64::total_cmp);
        (sorted[3] - sorted[0]) * (*count as f64).powf(0.15)
    };
    let all: Vec<f64> = sequences.features.iter().map(usefulness).collect();
    let mut ranked = all.clone();
    ranked.sort_by(|a, b| b.total_cmp(a));
    let least = ranked.get(MOST_FEATURES).copied().unwrap_or_default();
    all.iter().map(|usefulness| *usefulness > least).collect()
}

/// A feature's line in the file, unless its weights round to nothing.
fn line((feature, weights): (&String, &[f64; 4])) -> Option<String> {
    // Only the differences between a token's scores count, so the weight nearest the middle is made zero.
    let mut sorted = *weights;
    sorted.sort_by(f64::total_cmp);
    let is_transition = Label::ALL.iter().any(|label| *feature == Model::transition_feature(*label));
    let middle = if sorted[1] - sorted[0] < sorted[3] - sorted[2] { sorted[1] } else { sorted[2] };
    let written = |label: Label| {
        let weight =
            ((weights[label as usize] - if is_transition { 0.0 } else { middle }) * WEIGHT_SCALE).round();
        (weight != 0.0).then(|| format!(" {}{weight}", label.letter()))
    };
    let written: String = Label::ALL.into_iter().filter_map(written).collect();
    (!written.is_empty()).then(|| format!("{feature}{written}\n"))
}

fn report(code: &str, model: &Model<'_>) {
    let tagged = tag_held_out(code, model, 5000);
    println!("{code}: confidence  right  wrong  missed   (percent of held-out replies)");
    for threshold in [0.5, 0.7, 0.8, 0.85, 0.9, 0.95] {
        let score = score(&tagged, |finding| finding.confidence >= threshold);
        println!("    {threshold:10.2} {:6.1} {:6.1} {:7.1}", score.right, score.wrong, score.missed);
    }
}
