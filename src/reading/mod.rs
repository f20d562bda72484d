//! Reading a reply without a model: certain, or not at all.
//!
//! A reply goes one way through the folders here. `text` cuts it into words with classes. `values` has
//! the grammar of numbers, moments, choices and shapes, and `spans` finds them in the reply. `filling`
//! gives each span to one field. `sense` then accounts for every word that is left: one that is not
//! harmless may be a negation, a doubt or another field's value, so nothing is taken.

mod filling;
mod found;
mod outcome;
mod profile;
mod reply;
mod sense;
mod spans;
mod text;
mod values;

use std::sync::Arc;

pub use outcome::{Hint, HintKind, Intent, Phase, Range, Reading, Reason, Settled, Situation};
pub use text::fold;

use self::{profile::Profile, reply::Reply, text::Lexicon};
use crate::{
    flow::{Choice, Field},
    json::Map,
    language::{DateOrder, Locale},
};

/// Reads replies about one step's fields. Whatever does not depend on the reply is prepared once.
#[derive(Debug)]
pub struct Reader {
    fields: Arc<[Field]>,
    /// One for each field.
    profiles: Vec<Profile>,
    lexicon: &'static Lexicon,
    date_order: DateOrder,
}

impl Reader {
    /// Prepares a reader.
    pub fn new(locale: &Locale, fields: Arc<[Field]>) -> Self {
        let lexicon = Lexicon::of(locale.language());
        Self { profiles: Profile::of_all(&fields, lexicon), fields, lexicon, date_order: locale.date_order() }
    }

    /// Reads one reply. An exit is reported whether or not the step allows it.
    pub fn read(&self, reply: &str, situation: &Situation<'_>) -> Reading {
        let mut reply = Reply::new(self, reply.trim(), situation);
        if let Some(value) = spans::whole_reply(&reply) {
            return Reading::Settled(Settled { values: vec![value], ..Settled::default() });
        }
        spans::find(&mut reply);
        match sense::settle(&reply) {
            Ok(settled) => Reading::Settled(settled),
            Err(reason) => Reading::Unsettled {
                reason: if reply.awaits_free_text() { Reason::FreeText } else { reason },
                hints: spans::hints(&reply),
            },
        }
    }
}

/// The index of the one choice that a reply picks for certain.
pub fn match_choice(reply: &str, choices: &[Choice], locale: &Locale) -> Option<usize> {
    let reader = Reader::new(locale, Arc::new([Field::choosing(choices.into())]));
    let situation = Situation {
        now: chrono::NaiveDateTime::default(),
        phase: Phase::Asking,
        question: "",
        values: &Map::new(),
        asked: &[0],
        ranges: &[],
    };
    let Reading::Settled(settled) = reader.read(reply, &situation) else { return None };
    let (_, value) = settled.values.first()?;
    choices.iter().position(|choice| choice.value == *value)
}

/// [`fold`], with spelt-out digits and signs ("one three eight", "幺三八", "at", "dot") as characters.
pub fn spell_out(text: &str, locale: &Locale) -> String {
    values::spelling::spell_out(text, Lexicon::of(locale.language()))
}
