//! What a field holds, and which end of a journey or a stay it is.

use bitflags::bitflags;

use super::text::{Sense, Word};
use crate::moment::Moment;

bitflags! {
    /// The ends of a journey or a stay.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Roles: u8 {
        const START = 1;
        const END = 1 << 1;
        const DEPART = 1 << 2;
        const ARRIVE = 1 << 3;
    }

    /// What a field can hold.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Measures: u16 {
        const DATE = 1;
        const TIME = 1 << 1;
        const PHONE = 1 << 2;
        const EMAIL = 1 << 3;
        const NAME = 1 << 4;
        const MONEY = 1 << 5;
        const WEIGHT = 1 << 6;
        const DISTANCE = 1 << 7;
        const AGE = 1 << 8;
        const LENGTH = 1 << 9;
    }
}

impl Roles {
    /// The roles that a word names by itself.
    pub fn of(word: &Word) -> Self {
        let role = |sense: &Sense| match sense {
            Sense::Start => Self::START,
            Sense::End => Self::END,
            Sense::Depart => Self::DEPART,
            Sense::Arrive => Self::ARRIVE,
            _ => Self::empty(),
        };
        word.senses.iter().map(role).collect()
    }

    pub fn in_words(words: &[Word]) -> Self {
        words.iter().map(Self::of).collect()
    }

    /// These if `holds`, and otherwise none.
    pub fn when(self, holds: bool) -> Self {
        if holds { self } else { Self::empty() }
    }

    /// Whether it is this end, and not the other one too.
    pub fn is_only(self, end: Self) -> bool {
        self & (Self::START | Self::END) == end
    }

    /// One always leaves the first place and arrives at the second, though not so with dates.
    pub fn as_places(self) -> Self {
        self | Self::START.when(self.contains(Self::DEPART)) | Self::END.when(self.contains(Self::ARRIVE))
    }
}

impl Measures {
    pub const MOMENT: Self = Self::DATE.union(Self::TIME);
    /// Those that a number has.
    pub const SIZES: Self =
        Self::MONEY.union(Self::WEIGHT).union(Self::DISTANCE).union(Self::AGE).union(Self::LENGTH);

    /// The measures that a word names.
    pub fn of(word: &Word) -> Self {
        let measure = |sense: &Sense| match sense {
            Sense::Date => Self::DATE,
            Sense::Time => Self::TIME,
            Sense::Phone => Self::PHONE,
            Sense::Email => Self::EMAIL,
            Sense::NameWord => Self::NAME,
            Sense::Money => Self::MONEY,
            Sense::Weight => Self::WEIGHT,
            Sense::Distance => Self::DISTANCE,
            Sense::Age => Self::AGE,
            Sense::Length => Self::LENGTH,
            _ => Self::empty(),
        };
        word.senses.iter().map(measure).collect()
    }

    pub fn in_words(words: &[Word]) -> Self {
        words.iter().map(Self::of).collect()
    }

    pub fn halves_of(moment: Moment) -> Self {
        [(moment.date.is_some(), Self::DATE), (moment.time.is_some(), Self::TIME)]
            .into_iter()
            .filter_map(|(has, half)| has.then_some(half))
            .collect()
    }
}
