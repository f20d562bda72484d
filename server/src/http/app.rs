//! What every route shares.

use std::sync::Arc;
use std::time::Duration;

use crate::catalog::Catalog;
use crate::effects::Effects;
use crate::guards::Guards;
use crate::results::Results;
use crate::runs::Runs;
use crate::secret::Key;
use crate::store::Store;
use crate::versions::Versions;

pub struct App {
    pub catalog: Catalog,
    pub versions: Arc<Versions>,
    pub effects: Arc<Effects>,
    pub runs: Arc<Runs>,
    pub results: Arc<Results>,
    pub store: Store,
    pub guards: Guards,
    pub api_key: Option<Key>,
    pub preview_key: Option<Key>,
    pub read_timeout: Duration,
}
