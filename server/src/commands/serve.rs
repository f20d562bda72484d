//! `askback serve`: start-up, and the drain.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;

use super::print;
use crate::catalog::Catalog;
use crate::chores;
use crate::effects::{self, Effects};
use crate::flags::duration;
use crate::guards::{self, Budget, Guards};
use crate::http::{self, App, Listener};
use crate::results::{self, Results};
use crate::runs::Runs;
use crate::secret::{self, Key};
use crate::store::{Location, Store};
use crate::versions::Versions;

#[derive(clap::Args)]
pub struct Args {
    /// The folder of flow files
    #[arg(long, value_name = "DIR")]
    flows: PathBuf,
    /// Where runs are kept: sqlite:FILE, or postgres://… for several replicas
    #[arg(
        long,
        value_name = "URL",
        env = "ASKBACK_STORE",
        hide_env_values = true,
        default_value = "sqlite:askback.db"
    )]
    store: String,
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
}

pub fn run(args: &Args) -> Result<ExitCode, String> {
    crate::logging::start("info")?;
    super::runtime()?.block_on(serve(args)).map(|()| ExitCode::SUCCESS)
}

async fn serve(args: &Args) -> Result<(), String> {
    let catalog = Catalog::read(&args.flows)?;
    let api_key = secret::variable("ASKBACK_API_KEY").as_deref().map(Key::new);
    let guards = Guards::new(&args.guards, api_key.is_some())?;
    let resources = guards.resources.clone();
    let effects = Arc::new(Effects::new(&args.effects)?);
    catalog.flows().try_for_each(|flow| effects.review(flow))?;
    let results = Arc::new(Results::new(&args.results)?);
    let location = args.store.parse()?;
    if let Some(folder) = &args.static_folder {
        review_static(folder, &location)?;
    }
    // Before the store, so that a second start by mistake fails without touching the first one's leases.
    let listener = Listener::bind(&args.listener).await?;
    let store = Store::open(&location, args.store_timeout).await?;
    prepare(&store, &catalog, &resources.budget)
        .await
        .map_err(|error| format!("the store failed: {error}"))?;
    catalog.served().for_each(|served| results.set_flow(served, &store));

    let mut signals = signals().map_err(|error| format!("cannot listen for signals: {error}"))?;
    let address = listener.address()?;
    let preview_token = args.preview.then(secret::random);
    tracing::info!(%address, flows = catalog.flows().count(), "listening");
    print(format_args!("askback is listening on http://{address}"));
    if let Some(token) = &preview_token {
        // Without this, the page would send tasks that can only fail.
        let model = if effects.has_model() { "" } else { "&model=none" };
        print(format_args!("Preview: http://{address}/preview/#token={token}{model}"));
    }
    if !results.flows().is_empty() {
        let needs_key = if api_key.is_some() { "" } else { " (set ASKBACK_API_KEY to open it)" };
        print(format_args!("Results: http://{address}/results/{needs_key}"));
    }

    let versions = Arc::new(Versions::new(store.clone(), args.version_grace));
    let runs = Arc::new(Runs::new(
        store.clone(),
        effects.clone(),
        versions.clone(),
        results.clone(),
        args.max_run_bytes,
    ));
    let app = App {
        catalog,
        versions,
        effects,
        runs: runs.clone(),
        results: results.clone(),
        store: store.clone(),
        guards,
        api_key,
        preview_key: preview_token.as_deref().map(Key::new),
        read_timeout: args.listener.client_timeout,
    };
    let router = http::router(Arc::new(app), args.static_folder.as_deref());
    tokio::spawn(chores::expire(store.clone(), args.retention));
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

fn review_static(folder: &Path, store: &Location) -> Result<(), String> {
    let refuse = |cause: &dyn std::fmt::Display| format!("--static {}: {cause}", folder.display());
    let served = folder.read_dir().and_then(|_| folder.canonicalize()).map_err(|error| refuse(&error))?;
    let Location::Sqlite(file) = store else { return Ok(()) };
    let beside = std::path::absolute(file).ok().and_then(|file| file.parent()?.canonicalize().ok());
    if beside.is_some_and(|beside| beside.starts_with(served)) {
        return Err(refuse(&"it holds the store, which anyone could then download; move one of them"));
    }
    Ok(())
}

async fn prepare(store: &Store, catalog: &Catalog, budget: &Budget) -> sqlx::Result<()> {
    if let Err(error) = store.release_dead_leases().await {
        tracing::warn!(%error, "cannot release the last server's runs, which will be free in a few seconds");
    }
    for flow in catalog.flows() {
        store.keep_flow(&flow.id, flow.version(), &flow.source().to_string()).await?;
    }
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
