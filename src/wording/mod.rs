//! Putting the state into words. The texts themselves are each language's `messages.txt`.

mod question;
mod value;

pub(crate) use question::{closing, question, unlisted};
pub(crate) use value::{display, picked, reason};
