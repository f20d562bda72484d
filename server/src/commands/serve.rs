//! `askback serve`: start-up, and the drain.

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;

use super::print;
use crate::catalog::{Catalog, Served};
use crate::chores;
use crate::credentials::Credentials;
use crate::effects::{self, Effects};
use crate::files::{self, Files, Links};
use crate::flags::duration;
use crate::guards::{self, Budget, Guards};
use crate::http::{self, App, Listener};
use crate::outbound;
use crate::pages::{HOW_TO_GET_PAGES, Pages};
use crate::publishing::{AllowedVariables, Folder, Publisher};
use crate::results::{self, Results};
use crate::runs::Runs;
use crate::secret;
use crate::store::{Location, Store};
use crate::versions::Versions;

#[derive(clap::Args)]
#[group(id = "serve")]
pub struct Args {
    /// A folder of flow files, which are read again when they change
    #[arg(long, value_name = "DIR")]
    flows: Option<PathBuf>,
    /// Where the data is kept: sqlite:FILE, or postgres://… for several replicas [default: sqlite:askback.db]
    #[arg(long, value_name = "URL", env = "ASKBACK_STORE", hide_env_values = true)]
    store: Option<String>,
    /// The address at which visitors reach the server, such as https://forms.example.org, for the links it gives
    #[arg(long, value_name = "URL", value_parser = public_url)]
    public_url: Option<String>,
    /// An environment variable that published flows may read as ${NAME}; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_env: Vec<String>,
    /// Deadline of one statement or transaction of the store
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = duration)]
    store_timeout: Duration,
    /// How long after a flow is edited a browser may go on with the version that it began with
    #[arg(long, value_name = "TIME", default_value = "1d", value_parser = duration)]
    version_grace: Duration,
    /// How long after its last activity a run is erased
    #[arg(long, value_name = "TIME", default_value = "30d", value_parser = duration)]
    retention: Duration,
    /// The stored size past which a run ends
    #[arg(long, value_name = "N", default_value_t = 2_000_000)]
    max_run_bytes: usize,
    /// A folder of files to serve at /
    #[arg(long = "static", value_name = "DIR")]
    static_folder: Option<PathBuf>,
    /// Lend the model to the preview page, under a token that is printed at start-up
    #[arg(long)]
    preview: bool,
    /// How long SIGTERM waits for the requests and deliveries in flight
    #[arg(long, value_name = "TIME", default_value = "2m", value_parser = duration)]
    drain_timeout: Duration,
    #[command(flatten)]
    listener: http::Options,
    #[command(flatten, next_help_heading = "Guards")]
    guards: guards::Options,
    #[command(flatten)]
    effects: effects::Options,
    #[command(flatten, next_help_heading = "Results")]
    results: results::Options,
    #[command(flatten, next_help_heading = "Files")]
    uploads: files::Options,
}

fn public_url(text: &str) -> Result<String, &'static str> {
    let url = outbound::address(text).filter(|_| !text.contains(['?', '#', '@']));
    let url = url.ok_or("give an address such as https://forms.example.org, with no query")?;
    Ok(url.as_str().trim_end_matches('/').to_owned())
}

/// What `askback start` keeps in its folder.
pub struct Home {
    /// The store, unless `--store` names another.
    pub store_file: PathBuf,
    pub owner_key: String,
    /// The file that holds the key, unless that is `ASKBACK_API_KEY`.
    pub key_file: Option<PathBuf>,
}

pub fn run(args: &Args, pages: Pages, home: Option<Home>) -> Result<ExitCode, String> {
    // A line for each request would push the links out of sight.
    let is_watched = home.is_some() && std::io::stderr().is_terminal();
    crate::logging::start(if is_watched { "warn" } else { "info" })?;
    super::runtime()?.block_on(serve(args, pages, home.as_ref())).map(|()| ExitCode::SUCCESS)
}

async fn serve(args: &Args, pages: Pages, home: Option<&Home>) -> Result<(), String> {
    let owner_key = home.map(|home| home.owner_key.clone()).or_else(|| secret::variable("ASKBACK_API_KEY"));
    let guards = Guards::new(&args.guards, owner_key.is_some())?;
    let resources = guards.resources.clone();
    let location = match &args.store {
        Some(store) => store.parse()?,
        None => Location::Sqlite(home.map_or("askback.db".into(), |home| home.store_file.clone())),
    };
    let storage = args.uploads.storage(&location)?;
    let mut effects = Effects::new(&args.effects)?;
    effects.keeps_files = storage.is_some();
    let effects = Arc::new(effects);
    let review = |served: &Served| effects.review(&served.flow).map(drop);
    let folder = args.flows.as_deref().map(|folder| Folder::open(folder, &review)).transpose()?;
    if let Some(folder) = &args.static_folder {
        let files = storage.as_ref().and_then(|storage| storage.folder.as_deref());
        review_static(folder, &location, home.and_then(|home| home.key_file.as_deref()), files)?;
    }
    // Before the store, so that a second start by mistake fails without touching the first one's leases.
    let listener = Listener::bind(&args.listener).await?;
    let store = Store::open(&location, args.store_timeout).await?;
    let base = args.public_url.clone().unwrap_or(local_url(listener.address()?));
    let link_key = store.link_key().await.map_err(|error| format!("the store failed: {error}"))?;
    let files = Arc::new(Files::new(&args.uploads, storage, store.clone(), Links::new(&base, &link_key)));
    let results = Arc::new(Results::new(&args.results, files.links.clone())?);
    let catalog = Arc::new(Catalog::default());
    let variables = AllowedVariables(args.allow_env.clone());
    let publisher =
        Arc::new(Publisher::new(catalog.clone(), store.clone(), effects.clone(), results.clone(), variables));
    prepare(&store, &publisher, folder, &resources.budget)
        .await
        .map_err(|error| format!("the store failed: {error}"))?;

    let mut signals = signals().map_err(|error| format!("cannot listen for signals: {error}"))?;
    let preview_token = args.preview.then(secret::random);
    let credentials = Credentials::new(store.clone(), owner_key.as_deref(), preview_token.as_deref());
    let versions = Arc::new(Versions::new(store.clone(), args.version_grace));
    let runs = Arc::new(Runs::new(
        store.clone(),
        effects.clone(),
        versions.clone(),
        results.clone(),
        files.clone(),
        args.max_run_bytes,
    ));
    let app = App {
        catalog,
        publisher,
        versions,
        effects,
        runs: runs.clone(),
        results: results.clone(),
        files: files.clone(),
        store: store.clone(),
        guards,
        credentials,
        pages,
        public_url: args.public_url.clone(),
        read_timeout: args.listener.client_timeout,
    };
    announce(&app, listener.address()?, home, preview_token.as_deref()).await;
    let router = http::router(Arc::new(app), args.static_folder.as_deref());
    tokio::spawn(chores::expire(store.clone(), args.retention));
    tokio::spawn(files.expire());
    results.start(&store);
    tokio::spawn(chores::clear_log(store.clone()));
    let (stop_sharing, stopped) = mpsc::channel(1);
    let sharing = tokio::spawn(chores::share_tokens(resources, store.clone(), stopped));

    let open = listener.serve(router, async { signals.recv().await.unwrap_or_default() }).await;
    tracing::info!("draining");
    tokio::select! {
        () = async { open.shutdown().await; runs.idle().await; results.drain().await } => {}
        () = tokio::time::sleep(args.drain_timeout) => tracing::warn!("requests were still in flight at the deadline"),
        _ = signals.recv() => tracing::warn!("a second signal cut the drain short"),
    }
    drop(stop_sharing);
    let closing = async { (results.save_counts(&store).await, sharing.await, store.close().await) };
    let _ = tokio::time::timeout(Duration::from_secs(5), closing).await;
    Ok(())
}

/// The address of a server that has no `--public-url`.
fn local_url(address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        format!("http://localhost:{}", address.port())
    } else {
        format!("http://{address}")
    }
}

/// Prints where the server and its pages are.
async fn announce(app: &App, address: SocketAddr, home: Option<&Home>, preview_token: Option<&str>) {
    tracing::info!(%address, flows = app.catalog.entries().len(), "listening");
    let base = app.public_url.clone().unwrap_or(local_url(address));
    let mut lines = vec![format!("askback is listening on http://{address}")];
    if let Some(token) = preview_token {
        // Without this, the page would send tasks that can only fail.
        let model = if app.effects.has_model() { "" } else { "&model=none" };
        lines.push(format!("Preview: {base}/preview/#token={token}{model}"));
    }
    if home.is_some() {
        // With a full disk there is no code, and the server should still start.
        let code = app.credentials.new_code().await.map(|code| format!("#sign-in={code}"));
        lines.push(format!("Editor:  {base}/preview/{}", code.unwrap_or_default()));
    }
    if home.is_some() || !app.results.flows().is_empty() {
        let needs_key = if app.credentials.has_owner() { "" } else { " (set ASKBACK_API_KEY to open it)" };
        lines.push(format!("Results: {base}/results/{needs_key}"));
    }
    if let Some(home) = home {
        let key = home.key_file.as_ref().map_or("ASKBACK_API_KEY".into(), |file| file.to_string_lossy());
        lines.push(format!("The editor's link signs you in once. After that, use the key in {key}"));
        lines.extend(app.pages.are_missing().then(|| format!("Note: {HOW_TO_GET_PAGES}")));
    }
    print(lines.join("\n"));
}

fn review_static(
    folder: &Path,
    store: &Location,
    key_file: Option<&Path>,
    files: Option<&Path>,
) -> Result<(), String> {
    let refuse = |cause: &dyn std::fmt::Display| format!("--static {}: {cause}", folder.display());
    let served = folder.read_dir().and_then(|_| folder.canonicalize()).map_err(|error| refuse(&error))?;
    let store_file = match store {
        Location::Sqlite(file) => Some(file.as_path()),
        Location::Postgres(_) => None,
    };
    for (what, file) in [("the store", store_file), ("the owner's key", key_file), ("visitors' files", files)]
    {
        let beside = file.and_then(|file| std::path::absolute(file).ok()?.parent()?.canonicalize().ok());
        if beside.is_some_and(|beside| beside.starts_with(&served)) {
            return Err(refuse(&format!(
                "it holds {what}, which anyone could then download; move one of them"
            )));
        }
    }
    Ok(())
}

async fn prepare(
    store: &Store,
    publisher: &Arc<Publisher>,
    folder: Option<Folder>,
    budget: &Budget,
) -> sqlx::Result<()> {
    if let Err(error) = store.release_dead_leases().await {
        tracing::warn!(%error, "cannot release the last server's runs, which will be free in a few seconds");
    }
    publisher.start(folder).await?;
    budget.share(store).await
}

/// One message for each SIGINT or SIGTERM.
fn signals() -> std::io::Result<mpsc::UnboundedReceiver<()>> {
    #[cfg(unix)]
    let sources = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]
    };
    #[cfg(windows)]
    let sources = [tokio::signal::windows::ctrl_c()?];
    let (sender, signals) = mpsc::unbounded_channel();
    for mut source in sources {
        let sender = sender.clone();
        tokio::spawn(async move { while source.recv().await.is_some() && sender.send(()).is_ok() {} });
    }
    Ok(signals)
}
