//! Finding the entry of a flow's `faq` that a question is about.

use smol_str::SmolStr;

use super::text::{Class::*, Lexicon, Word};
use crate::flow::FaqEntry;

/// What an entry is recognised by.
#[derive(Debug)]
pub struct Topic {
    /// Any one of these phrases will do.
    keywords: Vec<Vec<SmolStr>>,
    /// So will all the telling words of the entry's own question.
    question: Vec<SmolStr>,
}

impl Topic {
    pub fn new(entry: &FaqEntry, lexicon: &'static Lexicon) -> Self {
        let phrase = |keyword: &String| lexicon.words(keyword).iter().map(|word| word.root.clone()).collect();
        Self {
            keywords: entry.keywords.iter().map(phrase).collect(),
            question: lexicon
                .words(&entry.question)
                .iter()
                .filter(|word| is_telling(word))
                .map(|word| word.root.clone())
                .collect(),
        }
    }

    /// How many of a question's words are its own.
    fn score(&self, asked: &[SmolStr]) -> usize {
        let occurs = |phrase: &&Vec<SmolStr>| {
            !phrase.is_empty() && asked.windows(phrase.len()).any(|run| run == *phrase)
        };
        let is_own_question = self.question.iter().all(|root| asked.contains(root));
        self.keywords.iter().filter(occurs).map(Vec::len).sum::<usize>()
            + if is_own_question { self.question.len() } else { 0 }
    }
}

fn is_telling(word: &Word) -> bool {
    !word.is_slight()
        && !word.is_any(&[QuestionMark, QuestionVerb, QuestionWord, Request, Propose, Have, Want])
}

/// Whether a question has nothing but the words of an entry.
pub fn is_only_about(topic: &Topic, question: &[Word]) -> bool {
    let mut telling =
        question.iter().filter(|word| is_telling(word) && !word.is_any(&[And, But, Yes, Good, Filler]));
    telling.all(|word| {
        topic.question.iter().chain(topic.keywords.iter().flatten()).any(|root| *root == word.root)
    })
}

/// The index of the one entry that suits a question best.
pub fn entry_for(topics: &[Topic], question: &[Word]) -> Option<usize> {
    let asked: Vec<SmolStr> = question.iter().map(|word| word.root.clone()).collect();
    let scores: Vec<usize> = topics.iter().map(|topic| topic.score(&asked)).collect();
    let best = scores.iter().copied().max().filter(|best| *best > 0)?;
    scores
        .iter()
        .position(|score| *score == best)
        .filter(|first| scores.iter().rposition(|score| *score == best) == Some(*first))
}
