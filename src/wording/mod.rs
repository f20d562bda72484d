//! Putting the state into words. The texts themselves are each language's `messages.txt`.

mod files;
mod hours;
mod notice;
mod question;
mod value;

pub(crate) use notice::{notices, reason};
pub(crate) use question::{question, summary_heading, unlisted};
pub(crate) use value::{MASK, choice_label, display, picked};
