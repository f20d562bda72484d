//! The questioner step, which takes replies until its fields are filled.
//!
//! [`Form`] is what is prepared from the flow, and [`Progress`] is the state. A [`Dialogue`] holds the two
//! while one input is handled:
//!
//! 1. `dialogue` turns a typed reply, a pick or an action into commands. `relay` does so for a model's result.
//! 2. `reducer` applies the commands to the slots, and works out what the reply costs.
//! 3. `next` chooses what happens [`Next`].
//!
//! The sentences are left to `wording`, and what a model is sent to `task`.

mod dialogue;
mod form;
mod host_refusal;
mod lists;
mod migration;
mod next;
mod notice;
mod progress;
mod reducer;
mod relay;
mod remarks;
mod rounds;
mod slot;
mod start;

pub(crate) use dialogue::Dialogue;
pub(crate) use form::{Earlier, Form, Surroundings};
pub(crate) use migration::migrate;
pub(crate) use next::{Amendment, Cue, Departure, Next};
pub(crate) use notice::Notice;
pub use progress::Status;
pub(crate) use progress::{Progress, Stage};
pub(crate) use relay::{Proposal, Relay};
pub use slot::Origin;
pub(crate) use slot::SlotState;
pub(crate) use start::{Revisit, Start};
