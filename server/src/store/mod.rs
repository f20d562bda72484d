//! The store: SQLite or PostgreSQL, by one set of statements. It keeps texts, and knows nothing of their meaning.

mod flows;
mod key;
mod pages;
mod pool;
mod runs;
mod spending;
mod time;
mod upkeep;

pub use self::key::RunKey;
pub use self::pages::{ListChange, Page};
pub use self::pool::{Location, Store};
pub use self::runs::{Lookup, Reply, Row, Write};
