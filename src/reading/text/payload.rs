//! What a word means within its class, and how a word list spells that.

use chrono::Weekday;

pub trait Payload: Sized {
    /// Reads its spelling, and counts `step` on from there if it is something that counts.
    fn parse(text: &str, step: u32) -> Option<Self>;
}

/// Enums that a word list spells by their variants' names, in lower case.
macro_rules! keywords {
    ($($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)* })*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $name { $($(#[$variant_doc])* $variant),* }

        impl Payload for $name {
            fn parse(text: &str, _: u32) -> Option<Self> {
                [$(Self::$variant),*].get(place_of(text, concat!($(stringify!($variant), " "),*))?).copied()
            }
        }
    )*};
}

fn place_of(text: &str, names: &str) -> Option<usize> {
    names.split(' ').position(|name| name.eq_ignore_ascii_case(text))
}

keywords! {
    Direction { Back, Ahead, }
    /// How surely a word does what its class says.
    Strength { Possibly, Likely, Certainly, }
    TimeUnit { Second, Minute, QuarterHour, Hour, Night, Day, Week, Fortnight, Month, Year, }
    People { Anyone, Adult, Child, }
    AllOf { Every, Both, }
    ButUse {
        Contrast,
        /// It can also mean "except".
        Except,
    }
    OrUse {
        Always,
        /// It means nothing at the start of a reply.
        Inside,
    }
    TheUse { Definite, Possessive, }
    FromUse {
        /// It has other meanings too: "de".
        Sometimes,
        Always,
    }
    ToUse {
        /// Only between two values: "à".
        Between,
        /// Also before one: "to".
        Before,
        /// It always marks an end: "until".
        Until,
    }
    NotUse {
        Whole,
        /// The first word of a negation in two: "ne".
        Half,
    }
    StopUse {
        Always,
        /// It may only decline an offer: "never mind".
        Declines,
        /// It needs an `Activity` word: "end".
        Transitive,
    }
    ArticleUse {
        /// "a".
        Only,
        /// Both the number one and an article or a pronoun: "un", "one".
        One,
    }
    SeatUse {
        /// Each person needs one: "ticket".
        Each,
        /// It is booked for several: "table".
        Shared,
    }
}

impl Direction {
    pub fn sign(self) -> i32 {
        if self == Self::Ahead { 1 } else { -1 }
    }
}

/// The first and last hours of a part of the day, spelt `12-19`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hours {
    first: u32,
    last: u32,
}

impl Hours {
    /// The hours that are in both.
    pub fn and(self, other: Option<Self>) -> Self {
        other.map_or(self, |other| Self {
            first: self.first.max(other.first),
            last: self.last.min(other.last),
        })
    }

    /// The first hour and the last.
    pub fn ends(self) -> [u32; 2] {
        [self.first, self.last]
    }

    pub fn contains(self, hour: u32) -> bool {
        (self.first..=self.last).contains(&hour)
    }
}

impl Payload for Hours {
    fn parse(text: &str, _: u32) -> Option<Self> {
        let (first, last) = text.split_once('-')?;
        Some(Self { first: u32::parse(first, 0)?, last: u32::parse(last, 0)? })
    }
}

impl Payload for i32 {
    fn parse(text: &str, step: u32) -> Option<Self> {
        text.parse::<Self>().ok()?.checked_add_unsigned(step)
    }
}

impl Payload for u32 {
    fn parse(text: &str, step: u32) -> Option<Self> {
        i32::parse(text, step)?.try_into().ok()
    }
}

impl Payload for bool {
    fn parse(text: &str, _: u32) -> Option<Self> {
        place_of(text, "no yes").map(|place| place == 1)
    }
}

impl Payload for char {
    fn parse(text: &str, _: u32) -> Option<Self> {
        text.chars().next()
    }
}

impl Payload for Weekday {
    fn parse(text: &str, step: u32) -> Option<Self> {
        let first = place_of(text, "monday tuesday wednesday thursday friday saturday sunday")?;
        Self::try_from(u8::try_from(first + step as usize).ok()?).ok()
    }
}
