//! Results: keeping finished conversations, delivering them to the flow's owner, and counting where others stop.
//!
//! A conversation that ran on the server, or whose [`Posted`] answers the server has run through the flow, becomes
//! a [`ResultRecord`]. It is stored in one transaction with a delivery for each [`Medium`] that the flow names,
//! and the `outbox` makes those. `history` decides whether a post adds a result, and a [`Selection`] reads or
//! erases them.

mod cell;
mod columns;
mod confirmation;
mod days;
mod delivery;
mod expiry;
mod funnel;
mod history;
mod keeping_flow;
mod mail;
mod mail_text;
mod outbox;
mod posted;
mod queue;
mod record;
mod run_turn;
mod search;
mod selection;
mod service;
mod smtp;
mod source;
mod spreadsheet;
mod tally;
mod translation;
mod undelivered;
mod webhook;
mod words;

pub use self::columns::computed_outputs;
pub use self::days::{Days, rfc3339};
pub use self::delivery::{Delivery, Medium};
pub use self::funnel::{Funnel, FunnelPlace, Standing};
pub use self::keeping_flow::Draft;
pub use self::posted::Posted;
pub use self::record::{Circumstances, ResultId, ResultOutcome, ResultRecord};
pub use self::run_turn::Counted;
pub use self::search::Search;
pub use self::selection::{Found, Selection};
pub use self::service::{Options, Results, keeps_none};
pub use self::smtp::Smtp;
pub use self::source::Source;
pub use self::spreadsheet::Spreadsheet;
pub use self::webhook::{has_server_made_secret, server_made_secret};
