//! Visitors' files: receiving them, keeping their bytes in a folder or a bucket, signing links to them, and erasing them.
//!
//! A file belongs to the conversation whose answers name it. It is kept while that has a result or a run, and
//! otherwise for a day.

mod content;
mod links;
mod service;
mod storage;

pub use self::content::is_picture;
pub use self::links::{Links, Signature};
pub use self::service::{Files, Options, unavailable};
