//! What every route shares.

use std::sync::Arc;
use std::time::Duration;

use crate::catalog::Catalog;
use crate::credentials::Credentials;
use crate::effects::Effects;
use crate::files::Files;
use crate::guards::Guards;
use crate::pages::Pages;
use crate::publishing::Publisher;
use crate::results::Results;
use crate::runs::Runs;
use crate::store::Store;
use crate::versions::Versions;

pub struct App {
    pub catalog: Arc<Catalog>,
    pub publisher: Arc<Publisher>,
    pub versions: Arc<Versions>,
    pub effects: Arc<Effects>,
    pub runs: Arc<Runs>,
    pub results: Arc<Results>,
    pub files: Arc<Files>,
    pub store: Store,
    pub guards: Guards,
    pub credentials: Credentials,
    pub pages: Pages,
    /// The value of `--public-url`, with no slash at its end.
    pub public_url: Option<String>,
    pub read_timeout: Duration,
}
