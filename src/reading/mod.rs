//! Reading a reply without a model.
//!
//! A reply goes one way through the folders here, and no stage changes what an earlier one gave:
//!
//! | Stage | Gives |
//! |---|---|
//! | `text` | Words, each with its classes. |
//! | `mentions` | The runs of words that could be values, by the grammar in `values` and `grammars`. |
//! | `names`, `items` | The names that the tagger finds, and the item of a list that the reply points at. |
//! | `placing` | The field that each mention is for. |
//! | `clauses` | What the other words do: agree, refuse, ask, doubt, or nothing that is known. |
//! | `analysis` | All of that in one value, with every [`Veto`] that fired. |
//! | `decide` | Commands: all of the reply if no veto fired, or else what may be taken with no model. |

mod ablation;
mod analysis;
mod clauses;
mod command;
mod context;
mod decide;
mod faq;
mod found;
mod grammars;
mod hint;
mod items;
mod measures;
mod mentions;
mod names;
mod placing;
mod profile;
mod reply;
mod text;
mod values;
mod veto;
mod window;

use std::sync::Arc;

pub use self::{
    analysis::Analysis,
    command::{Check, Command},
    context::{Context, FieldContext, FieldId, Item, Phase, Range},
    hint::{Hint, HintKind},
    veto::{Objection, Reason, Veto},
};
use self::{faq::Topic, profile::Profile, reply::Reply, text::Lexicon, values::Parsers};
pub use crate::language::fold::fold;
use crate::{
    flow::{Choice, FaqEntry, Field},
    language::Locale,
};

/// Reads replies about one step's fields. Whatever does not depend on the reply is prepared once.
#[derive(Debug)]
pub struct Reader {
    fields: Arc<[Field]>,
    /// One for each field.
    profiles: Vec<Profile>,
    /// One for each entry of the flow's `faq`.
    topics: Vec<Topic>,
    parsers: Parsers,
}

impl Reader {
    /// Prepares a reader.
    pub fn new(locale: &Locale, fields: Arc<[Field]>) -> Self {
        let parsers = parsers_for(locale);
        Self { profiles: Profile::of_all(&fields, parsers), fields, topics: Vec::new(), parsers }
    }

    pub(crate) fn with_faq(self, faq: &[FaqEntry]) -> Self {
        Self { topics: faq.iter().map(|entry| Topic::new(entry, self.parsers.lexicon)).collect(), ..self }
    }

    /// Reads one reply. An exit is reported whether or not the step allows it.
    pub fn analyse(&self, reply: &str, context: &Context<'_>) -> Analysis {
        let reply = Reply::new(self, reply.trim(), context);
        Analysis::of_whole(&reply).unwrap_or_else(|| Analysis::of(&reply.with_names()))
    }

    /// The name in a text that a model gave as a person's, without the words around it.
    pub(crate) fn name_in(&self, field: &Field, text: &str) -> Option<String> {
        names::in_proposal(self.parsers.lexicon, field, text.trim()).map(str::to_owned)
    }

    /// Whether a text is short and plain enough to be a name, if the visitor insists.
    pub(crate) fn could_be_name(&self, text: &str) -> bool {
        names::could_be_one(&self.parsers.lexicon.words(text))
    }
}

/// The index of the one choice that a reply picks for certain.
pub fn match_choice(reply: &str, choices: &[Choice], locale: &Locale) -> Option<usize> {
    let reader = Reader::new(locale, Arc::new([Field::choosing(choices.into())]));
    let context =
        Context { fields: vec![FieldContext::default()], asked: vec![FieldId(0)], ..Context::default() };
    let commands = reader.analyse(reply, &context).certain()?;
    let [Command::Set(_, value)] = commands.as_slice() else { return None };
    choices.iter().position(|choice| choice.value == *value)
}

/// The one command that a reply is for certain, where no field waits for a value.
pub(crate) fn lone_command(reply: &str, locale: &Locale, context: &Context<'_>) -> Option<Command> {
    let commands = Reader::new(locale, Arc::new([])).analyse(reply, context).certain()?;
    <[Command; 1]>::try_from(commands).ok().map(|[command]| command)
}

/// A text in the form that its field's `pattern` or `format` accepts, such as in capitals, if it has one.
pub(crate) fn conform(field: &Field, text: &str) -> Option<String> {
    values::shape::conform(field, text.trim())
}

/// [`fold`], with spelt-out digits and signs ("one three eight", "幺三八", "at", "dot") as characters.
pub fn spell_out(text: &str, locale: &Locale) -> String {
    values::spelling::spell_out(text, parsers_for(locale))
}

fn parsers_for(locale: &Locale) -> Parsers {
    Parsers {
        lexicon: Lexicon::of(locale.language()),
        grammar: grammars::of(locale.language()),
        date_order: locale.date_order(),
        decimal_mark: locale.decimal_mark(),
    }
}
