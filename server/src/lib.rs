//! The host of askback's core: it performs the core's effects, and keeps the runs.
//!
//! A request enters by `http`, past the `guards`. A task goes straight to the `model`. A turn goes to `runs`,
//! which takes the run from the `store`, has its `effects` performed by the `model` and the `tools`, and
//! commits it. A finished conversation goes to `results`, which keeps and delivers it. The flows are in the
//! `catalog`, which `publishing` fills from the store and from files.

mod catalog;
mod chores;
mod clock;
mod commands;
mod credentials;
mod effects;
mod files;
mod flags;
mod guards;
mod http;
mod logging;
mod metrics;
mod model;
mod outbound;
mod pages;
mod progress;
mod publishing;
mod refusal;
mod results;
mod runs;
mod secret;
mod store;
mod tools;
mod versions;

pub use commands::run;
pub use pages::EmbeddedFiles;
