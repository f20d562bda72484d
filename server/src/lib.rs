//! The host of askback's core: it performs the core's effects, and keeps the runs.
//!
//! A request enters by `http`, past the `guards`. A task goes straight to the `model`. A turn goes to `runs`,
//! which takes the run from the `store`, has its `effects` performed by the `model` and the `tools`, and
//! commits it. A finished conversation goes to `results`, which keeps and delivers it.

mod catalog;
mod chores;
mod clock;
mod commands;
mod effects;
mod flags;
mod guards;
mod http;
mod logging;
mod metrics;
mod model;
mod outbound;
mod progress;
mod refusal;
mod results;
mod runs;
mod secret;
mod store;
mod tools;
mod versions;

pub use commands::run;
