//! Places in a list: "the second one", "le dernier", "倒数第二个".

use super::{Cursor, number};
use crate::reading::text::{ArticleUse, Class::*, Shape, TheUse, Word};

#[derive(Debug, Clone, Copy)]
pub struct Position {
    /// 1 is the first, and -1 the last.
    pub place: i64,
    /// Whether its words can be nothing else, unlike a "2nd" that may be a day or a floor.
    pub explicit: bool,
}

impl Position {
    /// Reads a position.
    pub fn parse(cursor: &mut Cursor<'_>) -> Option<Self> {
        let (before, first) = (cursor.look(-1), cursor.peek());
        let Self { place, .. } = Self::parse_place(cursor)?;
        let noun =
            cursor.skip_if(cursor.peek().article() == Some(ArticleUse::One) && !cursor.look(1).is(Noun));
        let noun = cursor.skip(Counter) | cursor.skip(Item) | noun;
        // With nothing to mark it, "first" is as likely an adverb.
        let marked = noun
            || before.the() == Some(TheUse::Definite)
            || first.is_digits()
            || first.shape == Shape::Ideographs;
        let alone = || cursor.words.iter().filter(|word| !word.is_any(&[Polite, Break])).count() == 1;
        (marked || alone()).then_some(Self { place, explicit: noun || first.is_any(&[Rank, Final]) })
    }

    /// Reads the words for the place alone: "second", "last", "第二".
    pub fn parse_place(cursor: &mut Cursor<'_>) -> Option<Self> {
        let place = if let Some(direction) = cursor.eat(Word::rank) {
            i64::from(direction.sign()) * i64::from(number::small(cursor)?)
        } else if let Some(from_end) = cursor.eat(Word::place_from_end) {
            -i64::from(from_end)
        } else {
            number::ordinal(cursor)?.into()
        };
        Some(Self { place, explicit: false })
    }

    /// The index that it has in a list of `count` items.
    pub fn index(self, count: usize) -> Option<usize> {
        let distance =
            usize::try_from(self.place.unsigned_abs()).ok().filter(|at| (1..=count).contains(at))?;
        Some(if self.place > 0 { distance - 1 } else { count - distance })
    }
}
