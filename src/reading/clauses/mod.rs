//! What the words that are not values do, clause by clause.

mod doubt;
mod leftovers;
mod negation;
mod requests;
mod stance;
mod subject;
mod summary;
mod verdict;
mod wholeness;

pub use requests::whole_request;

use self::stance::Stance;
use super::{
    Command, Veto,
    placing::{Placed, Placing, Use},
    reply::{Reply, Target},
    text::{Class, Run, Sense, Senses, Span, Word},
    veto::Fired,
};

/// What the clauses add to the values that were placed.
pub struct Clauses<'a> {
    /// Each clause begins with the sign or the word that parts it from the one before.
    pub spans: Vec<Span>,
    /// The values that they give by a yes, a no, or the name of a field.
    pub values: Vec<Placed<'a>>,
    pub acts: Vec<(Command, Span)>,
    /// The words that are neither harmless nor an echo.
    pub leftovers: Vec<Span>,
    pub vetoes: Vec<Fired>,
}

/// A reply with all its values, and the words that are left between them.
struct Rest<'a> {
    reply: &'a Reply<'a>,
    values: Vec<Placed<'a>>,
    words: Vec<Word>,
}

impl Rest<'_> {
    fn has_value(&self, target: &Target<'_>) -> bool {
        self.values.iter().any(|placed| placed.target.id == target.id)
    }
}

impl<'a> Clauses<'a> {
    pub fn of(placing: &Placing<'a>) -> Self {
        let reply = placing.reply;
        let words = blanked(&reply.words, &placing.uses);
        let spans = split(&words);
        let stance = Stance::of(reply, &words, &spans);
        let named = [placing.values.as_slice(), &stance.values].concat();
        let answer = verdict::answer(reply, &stance, &named);
        let values: Vec<Placed<'a>> = stance.values.iter().copied().chain(answer.ok().flatten()).collect();
        let rest = Rest {
            reply,
            values: [placing.values.as_slice(), &values].concat(),
            words: blanked(&words, &stance.uses),
        };

        let conclusion = summary::conclude(&rest, &stance);
        let names_field = matches!(conclusion, Ok(Some(Command::Revise(_))));
        let leftovers = leftovers::find(&rest, &spans, names_field);
        let mut vetoes = doubt::find(reply, &words, &spans);
        // The no of "wrong date" is about the field that it names.
        let unclear_answer = answer.err().filter(|_| !names_field);
        vetoes.extend(placing.vetoes.iter().chain(&stance.vetoes).chain(&unclear_answer).chain(&leftovers));
        vetoes.extend(leftovers::beside_values(&rest, &spans, &leftovers));
        vetoes.extend(wholeness::find(&rest, &vetoes));
        let mut acts = requests::by_clause(reply, &spans);
        acts.extend(reply.window.clone().map(|window| (window, reply.whole())));
        match conclusion {
            Ok(None) if reply.window.is_some() => {}
            Ok(Some(command)) => acts.push((command, reply.whole())),
            Ok(None) if rest.values.is_empty() && vetoes.is_empty() && !leftovers::says_nothing(&rest) => {
                vetoes.push(Veto::NoAnswer.at(reply.whole()));
            }
            Ok(None) => {}
            Err(veto) => vetoes.push(veto.at(reply.whole())),
        }
        // "Yes, but ring twice" may still be a yes, with a note.
        if reply.is_confirming() && reply.word(0).is(Class::Yes) && !vetoes.is_empty() {
            acts.push((Command::Confirm, reply.whole()));
        }
        Self { spans, values, acts, leftovers: leftovers.iter().map(|fired| fired.span).collect(), vetoes }
    }
}

/// The words, with a blank for each that has a use.
fn blanked(words: &[Word], uses: &[(Span, Use)]) -> Vec<Word> {
    static PLACED: Senses = Senses::only(&Sense::Placed);
    static NEUTRAL: Senses = Senses::only(&Sense::Neutral);
    static FILLER: Senses = Senses::only(&Sense::Filler);
    let blank = |(at, word): (usize, &Word)| {
        let senses = match uses.iter().rfind(|(span, _)| span.contains(at)) {
            Some((_, Use::Value)) => &PLACED,
            Some((_, Use::Nothing)) => &NEUTRAL,
            Some((_, Use::Passed)) => &FILLER,
            None => return word.clone(),
        };
        Word { root: Default::default(), senses, ..word.clone() }
    };
    words.iter().enumerate().map(blank).collect()
}

/// The clauses. A negation reaches to the end of its own, and no further.
fn split(words: &[Word]) -> Vec<Span> {
    let starts = (0..words.len()).filter(|at| *at == 0 || words.at(*at).is_joint());
    starts
        .clone()
        .zip(starts.skip(1).chain([words.len()]))
        .map(|(start, end)| Span::new(start, end))
        .collect()
}

/// Whether every word from `start` on only joins or softens, is in one of `classes`, or passes `test`.
fn has_only(clause: &[Word], start: usize, classes: &[Class], test: &dyn Fn(usize) -> bool) -> bool {
    (start..clause.len()).all(|at| {
        let word = clause.at(at);
        word.is_slight() || word.is_joint() || word.is_any(classes) || test(at)
    })
}
