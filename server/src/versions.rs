//! The versions of a flow besides the one that is served: earlier ones, and later ones that another replica has.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use askback::flow::Flow;

use crate::catalog::Served;
use crate::refusal::Refusal;
use crate::store::Store;

/// The most versions that stay parsed. Each publication adds one, and a server may run for years.
const MOST_PARSED: usize = 256;

pub struct Versions {
    store: Store,
    /// How long a browser may go on with a version that has been replaced.
    grace: Duration,
    /// Those that have been needed so far, by id and version.
    parsed: Mutex<HashMap<(String, String), Served>>,
}

impl Versions {
    pub fn new(store: Store, grace: Duration) -> Self {
        Self { store, grace, parsed: Mutex::default() }
    }

    /// The version that a browser names. Anyone can name one, so an old one's rules and texts do not last for ever.
    pub async fn get(&self, current: &Served, version: &str) -> Result<Option<Served>, Refusal> {
        let is_open = current.flow.version() == version
            || (version.bytes().all(|byte| byte.is_ascii_alphanumeric())
                && self.store.is_recent_flow(&current.flow.id, version, self.grace).await?);
        if is_open { self.of_run(current, version).await.map(Some) } else { Ok(None) }
    }

    /// The version that a stored run began with, however old.
    pub async fn of_run(&self, current: &Served, version: &str) -> Result<Served, Refusal> {
        if current.flow.version() == version {
            return Ok(current.clone());
        }
        let parsed = || self.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (current.flow.id.clone(), version.to_owned());
        if let Some(served) = parsed().get(&key) {
            return Ok(served.clone());
        }
        let source = self.store.flow(&key.0, version).await?.unwrap_or_default();
        let served = Flow::from_json(&source)
            .and_then(|flow| Served::new(flow.with_version(key.1.clone())))
            .map_err(|cause| Refusal::internal("a stored version of the flow cannot be read", cause))?;
        let mut parsed = parsed();
        if parsed.len() >= MOST_PARSED {
            parsed.clear();
        }
        parsed.insert(key, served.clone());
        Ok(served)
    }
}
