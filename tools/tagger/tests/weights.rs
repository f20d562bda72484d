//! The committed weights suit the committed features and vocabularies.

use askback::tagger;
use askback_tagger::{
    examples::Example,
    frames::{Frames, Split},
    language, read,
    score::{score, tag_held_out},
    vocabulary,
};
use fastrand::Rng;

const CODES: [&str; 3] = ["en", "fr", "zh"];

#[test]
fn each_tagger_is_often_sure_and_seldom_wrong_on_held_out_frames() {
    for code in CODES {
        let tagged = tag_held_out(code, tagger::for_language(language(code)).unwrap(), 500);
        let score = score(&tagged, tagger::Finding::is_sure);
        assert!(score.right > 40.0 && score.wrong < 3.0, "{code}: {score:?}");
    }
}

#[test]
fn the_weights_were_trained_with_the_present_vocabulary() {
    for code in CODES {
        let weights = read(&format!("../../src/tagger/weights/{code}.txt"));
        let is_current = weights.lines().zip(vocabulary::compile(code).lines()).all(|(old, new)| old == new);
        assert!(is_current, "run: npm run train:tagger -- {code}");
    }
}

#[test]
fn the_training_frames_give_replies_whose_names_are_marked() {
    for code in CODES {
        let (frames, mut rng) = (Frames::load(code, Split::Training), Rng::with_seed(0));
        for example in (0..2000).map(|_| Example::random(&frames, &mut rng)) {
            let is_marked = |name: &str| !name.is_empty() && name == name.trim();
            let are_marked = example
                .names
                .iter()
                .all(|(bytes, _)| example.reply.get(bytes.clone()).is_some_and(is_marked));
            assert!(are_marked, "{example:?}");
        }
    }
}
