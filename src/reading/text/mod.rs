//! From characters to words with meanings. Nothing here knows about fields.

mod class;
mod cursor;
mod fold;
mod lexicon;
mod table;
mod tokens;
mod word;

pub use class::Class;
pub use cursor::Cursor;
pub use fold::{fold, narrow, rewrite};
pub use lexicon::Lexicon;
pub use table::{Table, mix};
pub use word::{Run, Shape, Word};
