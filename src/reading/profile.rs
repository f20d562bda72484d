//! What a field's own words and choices say about the replies that are meant for it.

use super::{
    text::{
        Class::{self, *},
        Lexicon, Run, Shape, Word,
    },
    values::choices::{Choices, number_in},
};
use crate::{
    flow::{Field, FieldType, Format},
    moment::Moment,
};

/// The ends of a journey or a stay, as the bits of [`Word::mask`].
pub const ROLES: &[Class] = &[Start, End, Depart, Arrive];
pub const START: u32 = 1;
pub const END: u32 = 2;
const DEPART: u32 = 4;
const ARRIVE: u32 = 8;

/// What a field can hold, as the bits of [`Word::mask`].
pub const MEASURES: &[Class] = &[Date, Time, Phone, Email, Money, Weight, Distance, Age, Length];
pub const DATE: u32 = 1;
pub const TIME: u32 = 2;
const PHONE: u32 = 4;
const EMAIL: u32 = 8;
pub const AGE: u32 = 128;
pub const LENGTH: u32 = 256;
/// Those that a number has.
pub const SIZES: u32 = !(DATE | TIME | PHONE | EMAIL);

#[derive(Debug, Default)]
pub struct Profile {
    pub label: Vec<Word>,
    /// The words of the description and of the name.
    pub description: Vec<Word>,
    /// What it is a number of, if it holds a number.
    pub counted: Vec<Word>,
    pub takes_number: bool,
    pub measures: u32,
    /// The roles that its own words give it.
    stated_roles: u32,
    /// Those, and the ones that it has by contrast with the other fields.
    pub roles: u32,
    pub choices: Choices,
}

impl Profile {
    pub fn of_all(fields: &[Field], lexicon: &'static Lexicon) -> Vec<Self> {
        let mut profiles = Vec::new();
        for field in fields {
            profiles.push(Self::of(field, lexicon));
        }
        for index in 0..profiles.len() {
            let implied = implied_role(index, &profiles);
            profiles.get_mut(index).into_iter().for_each(|profile| profile.roles |= implied);
        }
        profiles
    }

    fn of(field: &Field, lexicon: &'static Lexicon) -> Self {
        let label = lexicon.words(&field.label);
        let description =
            lexicon.words(&format!("{}; {}", field.description.as_deref().unwrap_or_default(), field.name));
        let choices = field.choices();
        let takes_number = matches!(field.kind, FieldType::Integer | FieldType::Number)
            || (!choices.is_empty() && choices.iter().all(|choice| number_in(&choice.value).is_some()));
        // "Ticket price" is no number of tickets, and "rooms" no length, whatever stay they are for.
        let is_size = label.mask(MEASURES) & SIZES != 0 && !label.has(&[Quantity]);
        let is_count = !is_size && label.has(&[Noun, Seat, Person]);
        let mut counted = counted_in(&description);
        for word in &label {
            if word.is_unit() || (!is_size && word.is_countable() && !word.is(Counter)) {
                counted.push(*word);
            }
        }
        let sizes = if is_count { 0 } else { (label.mask(MEASURES) | description.mask(MEASURES)) & SIZES };
        let measures = if takes_number { sizes } else { kind_of(field) };
        let roles = match roles_in(&label) {
            0 => description.mask(ROLES),
            roles => roles,
        };
        let roles = if measures & (DATE | TIME) == 0 { as_places(roles) } else { roles };
        let choices = Choices::new(field, &label, lexicon);
        Self { label, description, counted, takes_number, measures, stated_roles: roles, roles, choices }
    }

    /// Whether the word at `at` is one that sets this field's label apart from others of its kind.
    pub fn is_named_by(&self, words: &[Word], at: usize) -> bool {
        let word = words.at(at);
        !word.is_slight()
            && !word.is_any(&[Date, Time, Quantity, Want, Have])
            && echoes(&self.label, words, at)
    }

    /// Whether it counts something of this class with this number.
    pub fn counts(&self, class: Class, number: i32) -> bool {
        self.counted.iter().any(|word| word.get(class) == Some(number))
    }
}

/// What a field that holds no number holds. Choices that are moments make it hold those.
fn kind_of(field: &Field) -> u32 {
    let slot =
        field.choices().first().and_then(|choice| Moment::parse(choice.value.as_str()?)).unwrap_or_default();
    match (field.kind, field.format) {
        (FieldType::Date, _) => DATE,
        (FieldType::Time, _) => TIME,
        (FieldType::Datetime, _) => DATE | TIME,
        (_, Some(Format::Phone)) => PHONE,
        (_, Some(Format::Email)) => EMAIL,
        _ => (u32::from(slot.date.is_some()) * DATE) | (u32::from(slot.time.is_some()) * TIME),
    }
}

/// Whether a moment that its label does not call a start or an end is one, given the others of its kind.
fn implied_role(index: usize, profiles: &[Profile]) -> u32 {
    let kind = |profile: &Profile| profile.measures & (DATE | TIME);
    let Some(own) = profiles.get(index).filter(|own| kind(own) != 0 && own.stated_roles & (START | END) == 0)
    else {
        return 0;
    };
    let (mut peers, mut earlier, mut peer_roles) = (0, false, 0);
    for (other, peer) in profiles.iter().enumerate() {
        if other != index && kind(peer) == kind(own) {
            (peers, earlier, peer_roles) =
                (peers + 1, earlier || other < index, peer_roles | peer.stated_roles);
        }
    }
    let travels = own.stated_roles & (DEPART | ARRIVE) != 0;
    if peers == 0 || peer_roles & END != 0 {
        START
    } else if travels && (peer_roles & START != 0 || earlier) {
        END
    } else {
        u32::from(travels) * START
    }
}

/// One always leaves the first place and arrives at the second, though not so with dates.
pub fn as_places(roles: u32) -> u32 {
    roles | (u32::from(roles & DEPART != 0) * START) | (u32::from(roles & ARRIVE != 0) * END)
}

/// The roles that a label or a question speaks of. A "to" counts only where it is no infinitive's.
pub fn roles_in(words: &[Word]) -> u32 {
    let role = |(at, word): (usize, &Word)| {
        let next = words.at(at + 1);
        let dangles = next.shape == Shape::Edge || next.is_any(&[Break, Query, Proper, Date, Time]);
        let ends = word
            .get(To)
            .is_some_and(|strength| strength == 2 || (strength == 1 && dangles && !word.is(Arrive)));
        word.mask(ROLES) | (u32::from(word.get(From) == Some(1)) * START) | (u32::from(ends) * END)
    };
    words.iter().enumerate().map(role).fold(0, |roles, role| roles | role)
}

/// What a description or a question asks for a number of: its units, and what follows "how many".
pub fn counted_in(words: &[Word]) -> Vec<Word> {
    let (mut counted, mut counting) = (Vec::new(), false);
    for (at, word) in words.iter().enumerate() {
        let thing = word.is_countable() && (!word.is(Counter) || word.is_any(&[Person, Noun]));
        // "Which day?" and "quelle heure ?" count nothing, but "in days" does.
        let is_measure = word.is_unit() && (!word.is_any(&[Date, Time]) || words.before(at).is(Link));
        if thing && (counting || is_measure) {
            counted.push(*word);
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
