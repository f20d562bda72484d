//! The questioner step: rounds of replies, until its fields are filled.
//!
//! [`Progress`] is its state, [`Form`] what is prepared from the flow, and a [`Round`] moves the one by the
//! other. It decides what comes [`Next`], and leaves the words to `wording` and the tasks to `task`.

mod form;
mod progress;
mod relay;
mod round;

pub(crate) use form::Form;
pub use progress::{Origin, Status};
pub(crate) use progress::{Progress, Stage};
pub(crate) use relay::{Proposal, Relay};
pub(crate) use round::{Cue, Next, Round};
