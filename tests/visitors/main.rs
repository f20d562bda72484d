//! Simulated visitors play every example that needs no model, in each of its languages.
//!
//! Each has a goal, words it from `en.txt`, `fr.txt` or `zh.txt`, asks things back, corrects a slip, and confirms
//! the summary unread. None may end with a wrong value, and nearly all must finish. `ASKBACK_VISITORS=2000` plays
//! that many conversations, and `--nocapture` prints those that did not finish.
#![cfg(feature = "full")]

mod goals;
mod phrasings;
mod visitor;

use std::{env, fs, sync::Arc};

use askback::flow::Flow;
use proptest::test_runner::{RngAlgorithm, TestRng};

use self::{
    phrasings::Phrasings,
    visitor::{Ending, Visitor},
};

const CONVERSATIONS: u64 = 360;
const LEAST_PERCENT_FINISHED: usize = 95;

/// Each example, and the languages that it has.
const EXAMPLES: [(&str, &str); 12] = [
    ("claim", "en"),
    ("clinic", "en"),
    ("document", "zh"),
    ("hotel", "en"),
    ("hotel", "fr"),
    ("meeting-room", "zh"),
    ("plumber", "en"),
    ("restaurant", "fr"),
    ("support-ticket", "en"),
    ("survey", "en"),
    ("survey", "fr"),
    ("survey", "zh"),
];

fn example(name: &str) -> Arc<Flow> {
    let text = fs::read_to_string(format!("examples/flows/{name}.json")).expect("the example exists");
    Flow::from_value(serde_json::from_str(&text).expect("it is JSON")).expect("it loads").into()
}

#[test]
fn no_visitor_ends_with_a_wrong_value_and_nearly_all_finish() {
    let count = env::var("ASKBACK_VISITORS").map_or(CONVERSATIONS, |count| count.parse().unwrap());
    let examples = EXAMPLES.map(|(name, code)| (name, example(name).in_locale(code), Phrasings::load(code)));
    let (mut wrong, mut unfinished) = (Vec::new(), Vec::new());
    for (seed, (name, flow, phrasings)) in (0..count).zip(examples.iter().cycle()) {
        let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
        let goal = goals::draw(name, phrasings, &mut rng);
        let (ending, transcript) = Visitor::new(flow, goal, phrasings, rng).play();
        match ending {
            Ending::Right => {}
            Ending::Wrong(fault) => wrong.push(format!("WRONG, {name}, seed {seed}: {fault}\n{transcript}")),
            Ending::Unfinished => unfinished.push(format!("UNFINISHED, {name}, seed {seed}\n{transcript}")),
        }
    }
    println!("{}", unfinished.join("\n"));
    println!("{count} conversations: {} wrong, {} unfinished", wrong.len(), unfinished.len());
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(100 * unfinished.len() <= (100 - LEAST_PERCENT_FINISHED) * count as usize);
}

#[test]
fn every_example_without_an_agent_has_visitors() {
    for entry in fs::read_dir("examples/flows").unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let has_visitors = EXAMPLES.iter().any(|(listed, _)| *listed == name);
        assert!(has_visitors || example(name).fields().is_empty(), "{name} has no visitors");
    }
}
