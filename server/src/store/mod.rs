//! The store: SQLite or PostgreSQL, by one set of statements. It keeps texts, and knows nothing of their meaning.

mod confirmations;
mod counts;
mod credentials;
mod deliveries;
mod erasure;
mod files;
mod flows;
mod key;
mod migrations;
mod pages;
mod pool;
mod published;
mod results;
mod runs;
mod spending;
pub mod time;
mod upkeep;

pub use self::confirmations::DailyCap;
pub use self::counts::{Counter, Sums};
pub use self::credentials::FlowKey;
pub use self::deliveries::{DeliveryStatus, DigestRule, NewDelivery, StoredDelivery, TakenDelivery};
pub use self::erasure::Erasure;
pub use self::key::RunKey;
pub use self::pages::{ListChange, Page};
pub use self::pool::{Location, Store};
pub use self::published::{NewVersion, Publication};
pub use self::results::{Cursor, NewResult, ResultChange, StoredResult};
pub use self::runs::{KeptResponse, Lookup, Row, Write};
