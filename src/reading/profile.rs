//! What a field's own words and choices say about the replies that are meant for it.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use super::{
    measures::{Measures, Roles},
    text::{Class::*, FromUse, Run, Sense, Shape, ToUse, Word},
    values::{
        Parsers,
        choices::{Choices, number_in},
        slots,
    },
};
use crate::{
    flow::{Field, FieldType, Format, Keep},
    json::Map,
    moment::Moment,
    template::Style,
};

#[derive(Debug, Default)]
pub struct Profile {
    pub label: Vec<Word>,
    /// The words of the description and of the name.
    pub description: Vec<Word>,
    /// What it is a number of, if it holds a number.
    pub counted: Vec<Word>,
    pub takes_number: bool,
    pub measures: Measures,
    /// The roles that its own words give it.
    stated_roles: Roles,
    /// Those, and the ones that it has by contrast with the other fields.
    pub roles: Roles,
    /// Indexed when a text is first read: a press, a replayed answer and a posted result need no index.
    pub choices: Arc<OnceLock<Choices>>,
    /// What it keeps of a reply, if any text could be its value.
    pub keeps: Option<Keeps>,
    /// Whether a day without its year is no answer.
    pub needs_year: bool,
    /// What its numbers are counted in, if its label says: 1,000 for "salary (k€)".
    pub scale: Option<u32>,
}

/// What a free-text field keeps of a reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keeps {
    /// A person's name, out of its sentence.
    Person,
    /// Any other name, out of its sentence.
    Name,
    Sentence,
    /// The field's words do not say. The sentence is kept, but if it holds a name, the visitor is asked which.
    NameOrSentence,
}

impl Profile {
    pub fn of_all(fields: &[Field], parsers: Parsers) -> Vec<Self> {
        let mut profiles = Vec::new();
        // The items of a list share their choices, which are indexed once.
        let mut indexed = HashMap::<_, Arc<OnceLock<Choices>>>::new();
        for field in fields {
            let label = parsers.lexicon.words(&field.label);
            let choices = indexed.entry((field.choices().as_ptr(), &field.label)).or_default();
            profiles.push(Self::of(field, label, Arc::clone(choices), parsers));
        }
        for index in 0..profiles.len() {
            let implied = implied_role(index, &profiles);
            profiles.get_mut(index).into_iter().for_each(|profile| profile.roles |= implied);
        }
        profiles
    }

    fn of(field: &Field, label: Vec<Word>, index: Arc<OnceLock<Choices>>, parsers: Parsers) -> Self {
        let lexicon = parsers.lexicon;
        let description =
            lexicon.words(&format!("{}; {}", field.description.as_deref().unwrap_or_default(), field.name));
        let choices = field.choices();
        let takes_number = matches!(field.kind, FieldType::Integer | FieldType::Number)
            || (!choices.is_empty() && choices.iter().all(|choice| number_in(&choice.value).is_some()));
        // "Ticket price" is no number of tickets, and "rooms" no length, whatever stay they are for.
        let is_size = Measures::in_words(&label).intersects(Measures::SIZES) && !label.has(&[Quantity]);
        let is_count = !is_size && label.has(&[Noun, Seat, Person]);
        let mut counted = counted_in(&description);
        for word in &label {
            if word.is_unit() || (!is_size && word.is_countable() && !word.is(Counter)) {
                counted.push(word.clone());
            }
        }
        let sizes = (Measures::in_words(&label) | Measures::in_words(&description)) & Measures::SIZES;
        let measures = match (takes_number, is_count) {
            (true, true) => Measures::empty(),
            (true, false) => sizes,
            (false, _) => kind_of(field, parsers),
        };
        let roles =
            Some(roles_in(&label)).filter(|roles| !roles.is_empty()).unwrap_or(Roles::in_words(&description));
        let roles = if measures.intersects(Measures::MOMENT) { roles } else { roles.as_places() };
        let question = field.question.as_ref().filter(|question| question.is_plain());
        let question = question.and_then(|question| question.render(&Map::new(), Style::Text("")).ok());
        let question = lexicon.words(&question.unwrap_or_default());
        let is_birth = label.has(&[Birth]) || description.has(&[Birth]) || question.has(&[Birth]);
        Self {
            keeps: keeps(field, &label, &description, &question),
            needs_year: field.require_year.unwrap_or(is_birth),
            scale: scale_in(&label).or_else(|| scale_in(&description)),
            label,
            description,
            counted,
            takes_number,
            measures,
            stated_roles: roles,
            roles,
            choices: index,
        }
    }

    /// Whether the word at `at` is one that sets this field's label apart from others of its kind.
    pub fn is_named_by(&self, words: &[Word], at: usize) -> bool {
        let word = words.at(at);
        !word.is_slight()
            && !word.is_any(&[Date, Time, Quantity, Want, Have])
            && echoes(&self.label, words, at)
    }

    /// Whether it takes a name out of its sentence, or may.
    pub fn holds_a_name(&self) -> bool {
        self.keeps.is_some_and(|keeps| keeps != Keeps::Sentence)
    }

    /// Whether what it counts is a word with this sense.
    pub fn counts(&self, sense: Sense) -> bool {
        self.counted.iter().any(|word| word.senses.contains(&sense))
    }
}

/// What a free-text field keeps: as its `keep` says, or else the first of its label, its description and its
/// question that tells.
fn keeps(field: &Field, label: &[Word], description: &[Word], question: &[Word]) -> Option<Keeps> {
    let is_person = label.has(&[NameWord]) && label.is_only(&[NameWord, Neutral, Break]);
    let name = if field.is_name() || is_person { Keeps::Person } else { Keeps::Name };
    let told_by = |words: &[Word]| match words {
        _ if words.has(&[Describes]) && !words.has(&[NameWord]) => Some(Keeps::Sentence),
        _ if words.has(&[Proper, Kind, NameWord, Who]) => Some(name),
        [thing] if thing.is_any(&[Noun, Start, End, Depart, Arrive, From, To]) => Some(name),
        _ => None,
    };
    field.is_free_text().then(|| match field.keep {
        _ if field.verbatim || field.format == Some(Format::Address) => Keeps::Sentence,
        Some(Keep::Name) => name,
        Some(Keep::Sentence) => Keeps::Sentence,
        None if field.is_name() => name,
        None if field.sensitive => Keeps::Sentence,
        None => [label, description, question].into_iter().find_map(told_by).unwrap_or(Keeps::NameOrSentence),
    })
}

/// The scale that stands with a unit or after "in", and multiplies no number: "万元", "in thousands".
fn scale_in(words: &[Word]) -> Option<u32> {
    (0..words.len()).find_map(|at| {
        let (before, word) = (words.before(at), words.at(at));
        let is_money = words.at(words.skip(at + 1, &[Of])).is_currency() || before.is_currency();
        let scale = word.scale().or(word.times()).or(word.magnitude().filter(|_| is_money))?;
        (scale >= 1000 && !before.is_numeral() && (is_money || before.is(Link))).then_some(scale)
    })
}

/// What a field that holds no number holds. Choices that are moments make it hold those.
fn kind_of(field: &Field, parsers: Parsers) -> Measures {
    let slot =
        field.choices().first().and_then(|choice| Moment::parse(choice.value.as_str()?)).unwrap_or_default();
    match (field.kind, field.format) {
        (FieldType::Date, _) => Measures::DATE,
        (FieldType::Time, _) => Measures::TIME,
        (FieldType::Datetime, _) => Measures::MOMENT,
        (_, Some(Format::Phone)) => Measures::PHONE,
        (_, Some(Format::Email)) => Measures::EMAIL,
        (_, Some(Format::Name)) => Measures::NAME,
        _ if field
            .choices()
            .first()
            .is_some_and(|first| slots::spelt_by(first, parsers, Default::default()).is_some()) =>
        {
            Measures::MOMENT
        }
        _ => Measures::halves_of(slot),
    }
}

/// Whether a moment that its label does not call a start or an end is one, given the others of its kind.
fn implied_role(index: usize, profiles: &[Profile]) -> Roles {
    let kind = |profile: &Profile| profile.measures & Measures::MOMENT;
    let is_open = |own: &&Profile| !kind(own).is_empty() && own.stated_roles.is_only(Roles::empty());
    let Some(own) = profiles.get(index).filter(is_open) else { return Roles::empty() };
    let peers =
        || profiles.iter().enumerate().filter(|(other, peer)| *other != index && kind(peer) == kind(own));
    let peer_roles: Roles = peers().map(|(_, peer)| peer.stated_roles).collect();
    let travels = own.stated_roles.intersects(Roles::DEPART | Roles::ARRIVE);
    if peers().next().is_none() || peer_roles.contains(Roles::END) {
        Roles::START
    } else if peer_roles.contains(Roles::START) || peers().any(|(other, _)| other < index) {
        Roles::END.when(travels)
    } else {
        Roles::START.when(travels)
    }
}

/// The roles that a label or a question speaks of. A "to" counts only where it is no infinitive's.
pub fn roles_in(words: &[Word]) -> Roles {
    let role = |(at, word): (usize, &Word)| {
        let next = words.at(at + 1);
        let dangles = next.shape == Shape::Edge || next.is_any(&[Break, QuestionMark, Proper, Date, Time]);
        let ends = word.to() == Some(ToUse::Until)
            || (word.to() == Some(ToUse::Before) && dangles && !word.is(Arrive));
        Roles::of(word) | Roles::START.when(word.from() == Some(FromUse::Always)) | Roles::END.when(ends)
    };
    words.iter().enumerate().map(role).collect()
}

/// What a description or a question asks for a number of: its units, and what follows "how many".
pub fn counted_in(words: &[Word]) -> Vec<Word> {
    let (mut counted, mut counting) = (Vec::new(), false);
    for (at, word) in words.iter().enumerate() {
        let thing = word.is_countable() && (!word.is(Counter) || word.is_any(&[Person, Noun]));
        // "Which day?" and "quelle heure ?" count nothing, but "in days" does.
        // Nor does "the second child" count seconds.
        let is_measure =
            word.is_unit() && !word.is(Ordinal) && (!word.is_any(&[Date, Time]) || words.before(at).is(Link));
        if thing && (counting || is_measure) {
            counted.push(word.clone());
        }
        counting = word.is(Quantity) || (counting && (word.is_unknown() || word.is_any(&[Of, Counter])));
    }
    counted
}

/// Whether `source` has the word at `at`. An unlisted ideograph is seldom a word, so one of its
/// neighbours must be there with it.
pub fn echoes(source: &[Word], words: &[Word], at: usize) -> bool {
    let word = words.at(at);
    let before = words.before(at);
    let stands_alone = word.shape != Shape::Ideographs
        || !word.senses.is_empty()
        || source.len() == 1
        || before.is_numeral()
        || before.is_any(&[Counter, Not]);
    let same = |there: usize, here: usize| {
        source.at(there).shape != Shape::Edge && source.at(there).root == words.at(here).root
    };
    (0..source.len()).any(|there| {
        same(there, at)
            && (stands_alone || same(there + 1, at + 1) || same(there.wrapping_sub(1), at.wrapping_sub(1)))
    })
}
