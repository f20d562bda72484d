//! Results: keeping finished conversations, delivering them to the flow's owner, and counting where others stop.
//!
//! A conversation that ran on the server, or whose [`Posted`] answers the server has run through the flow, becomes
//! a [`ResultRecord`]. It is stored in one transaction with a delivery for each [`Medium`] that the flow names,
//! and the `outbox` makes those.

mod columns;
mod days;
mod delivery;
mod funnel;
mod mail;
mod outbox;
mod posted;
mod queue;
mod record;
mod run_turn;
mod service;
mod smtp;
mod spreadsheet;
mod tally;
mod undelivered;
mod webhook;
mod words;

pub use self::days::{Days, rfc3339};
pub use self::delivery::{Delivery, Medium};
pub use self::funnel::{Funnel, FunnelPlace, Standing};
pub use self::posted::Posted;
pub use self::record::{ResultId, ResultRecord};
pub use self::run_turn::Counted;
pub use self::service::{Options, Results, keeps_none};
pub use self::smtp::Smtp;
pub use self::spreadsheet::Spreadsheet;
