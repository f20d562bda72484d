//! Runs that pause and resume: the core's conversations, kept in the store between turns.

mod approval;
pub mod cursor;
mod host;
mod lists;
mod record;
mod request;
mod run;
mod submission;
mod webchat;

pub use self::host::{Runs, unknown_run};
pub use self::record::{Opening, Outcome, Receipt, Status};
pub use self::request::{Action, Request};
pub use self::submission::Answer;
