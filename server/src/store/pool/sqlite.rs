//! Opening a SQLite file.

use std::path::Path;
use std::time::Duration;

use sqlx::{AnyConnection, AnyPool, Connection, Executor};

/// A commit survives a power cut, and what is erased is overwritten.
const SETTINGS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON";

/// Opens the file, which is made if it is missing.
pub async fn connect(file: &Path, deadline: Duration) -> sqlx::Result<AnyPool> {
    #[cfg(unix)]
    keep_private(file)?;
    let escaped: String = file.to_string_lossy().bytes().map(|byte| format!("%{byte:02x}")).collect();
    let url = format!("sqlite:{escaped}?mode=rwc");
    // A pool would try a broken file again and again, and then report only a time-out.
    let mut trial = AnyConnection::connect(&url).await?;
    trial.execute(SETTINGS).await?;
    trial.close().await?;
    // SQLite has one writer anyway; one connection makes the others queue rather than fail.
    super::pool_options(deadline)
        .max_connections(1)
        .idle_timeout(None)
        .max_lifetime(None)
        .after_connect(|connection, _| Box::pin(async move { connection.execute(SETTINGS).await.map(drop) }))
        .connect(&url)
        .await
}

/// The file holds visitors' answers, so only its owner may read it. SQLite gives a new log the file's own mode.
#[cfg(unix)]
fn keep_private(file: &Path) -> std::io::Result<()> {
    use std::fs::{self, OpenOptions, Permissions};
    use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};

    // SQLite takes this name for a store with no file.
    if file == Path::new(":memory:") {
        return Ok(());
    }
    OpenOptions::new().append(true).create(true).mode(0o600).open(file)?;
    for suffix in ["", "-wal", "-shm"] {
        // The last two may be missing, and a volume may not let its modes be changed.
        let _ = fs::set_permissions(format!("{}{suffix}", file.display()), Permissions::from_mode(0o600));
    }
    Ok(())
}
