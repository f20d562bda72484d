//! From characters to words with meanings. Nothing here knows about fields.

mod class;
mod lexicon;
mod payload;
mod senses;
mod span;
mod tokens;
mod word;

pub use class::{Class, Sense};
pub use lexicon::{Block, Lexicon};
pub use payload::{
    AllOf, ArticleUse, ButUse, Direction, FromUse, Hours, NotUse, OrUse, People, SeatUse, StopUse, Strength,
    TheUse, TimeUnit, ToUse,
};
pub use senses::Senses;
pub use span::Span;
pub use word::{Run, Shape, Word, extend_phrase};
