//! Opening the store, and the deadline of every statement.

use std::io;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use sqlx::any::{AnyArguments, AnyPoolOptions};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::query::Query;
use sqlx::{Any, AnyConnection, AnyPool, Connection, Executor, SqlSafeStr};

use super::migrations::MIGRATIONS;

/// A commit survives a power cut, and what is erased is overwritten.
const SQLITE_SETTINGS: &str =
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON";

/// A replica that freezes in the middle of a commit must not keep its run's row locked.
const POSTGRES_SETTINGS: &str = "SET idle_in_transaction_session_timeout = '10s'";

/// A PostgreSQL connection that answered this recently is not checked again before its next use.
const JUST_CHECKED: Duration = Duration::from_millis(20);

/// The value of `--store`.
#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(String),
}

impl FromStr for Location {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once(':') {
            Some(("sqlite", file)) if !file.is_empty() => {
                Ok(Self::Sqlite(file.strip_prefix("//").unwrap_or(file).into()))
            }
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(text.to_owned())),
            _ => Err("--store must be sqlite:FILE or postgres://…"),
        }
    }
}

#[derive(Clone)]
pub struct Store {
    pub(super) pool: AnyPool,
    pub(super) is_sqlite: bool,
    pub(super) condition: Arc<Condition>,
    deadline: Duration,
}

/// What the statements leave for the store's upkeep.
pub(super) struct Condition {
    /// Whether a statement has failed since the store was last found writable.
    pub has_failed: AtomicBool,
    /// When the health check last tried a write.
    pub probed_at: tokio::sync::Mutex<Option<Instant>>,
    /// Whether SQLite's log may hold text that has been erased.
    pub has_erased: AtomicBool,
}

impl Store {
    /// Connects, and brings the tables up to date. An error never holds the address, which may have a password.
    pub async fn open(location: &Location, deadline: Duration) -> Result<Self, String> {
        let pool = connect(location, deadline).await.map_err(|error| match (location, error) {
            (_, sqlx::Error::Migrate(error)) if matches!(*error, MigrateError::VersionMissing(_)) => {
                "cannot open the store: a later version of askback has written it".to_owned()
            }
            (Location::Sqlite(file), error) => format!("cannot open the store {}: {error}", file.display()),
            (_, sqlx::Error::PoolTimedOut) => "cannot open the store: PostgreSQL does not answer".to_owned(),
            (_, error) => format!("cannot open the store: {error}"),
        })?;
        // The last server may have been killed just after an erasure.
        let condition =
            Condition { has_failed: false.into(), probed_at: None.into(), has_erased: true.into() };
        let is_sqlite = matches!(location, Location::Sqlite(_));
        Ok(Self { pool, is_sqlite, condition: Arc::new(condition), deadline })
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }

    /// Runs a statement or a transaction within the deadline, the wait for a connection included.
    pub(super) async fn timely<T>(&self, work: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
        let result = within(self.deadline, work).await;
        if result.is_err() {
            self.condition.has_failed.store(true, Ordering::Relaxed);
        }
        result
    }

    /// Runs a `DELETE` of visitors' text, which then soon leaves the disk, and gives the number of rows.
    pub(super) async fn delete(&self, query: Query<'_, Any, AnyArguments>) -> sqlx::Result<u64> {
        let rows = self.timely(query.execute(&self.pool)).await?.rows_affected();
        if rows > 0 {
            self.note_erasure();
        }
        Ok(rows)
    }

    pub(super) fn note_erasure(&self) {
        self.condition.has_erased.store(true, Ordering::Relaxed);
    }
}

async fn within<T>(deadline: Duration, work: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    let late = |_| io::Error::new(io::ErrorKind::TimedOut, "no answer within --store-timeout");
    tokio::time::timeout(deadline, work).await.map_err(late)?
}

async fn connect(location: &Location, deadline: Duration) -> sqlx::Result<AnyPool> {
    sqlx::any::install_default_drivers();
    let options = AnyPoolOptions::new().acquire_timeout(deadline).test_before_acquire(false);
    let (options, url, settings) = match location {
        Location::Postgres(url) => (for_postgres(options, deadline), url.clone(), POSTGRES_SETTINGS),
        Location::Sqlite(file) => {
            let escaped: String = file.to_string_lossy().bytes().map(|byte| format!("%{byte:02x}")).collect();
            let url = format!("sqlite:{escaped}?mode=rwc");
            // A pool would try a broken file again and again, and then report only a time-out.
            let mut trial = AnyConnection::connect(&url).await?;
            trial.execute(SQLITE_SETTINGS).await?;
            trial.close().await?;
            // SQLite has one writer anyway; one connection makes the others queue rather than fail.
            (options.max_connections(1).idle_timeout(None).max_lifetime(None), url, SQLITE_SETTINGS)
        }
    };
    let pool = options
        .after_connect(move |connection, _| {
            Box::pin(async move { connection.execute(settings).await.map(drop) })
        })
        .connect(&url)
        .await?;
    let migrations = MIGRATIONS.iter().map(|(version, name, sql)| {
        Migration::new(*version, (*name).into(), MigrationType::Simple, (*sql).into_sql_str(), false)
    });
    let mut migrator = Migrator::with_migrations(migrations.collect());
    migrator.dangerous_set_table_name("askback_migrations").run(&pool).await?;
    Ok(pool)
}

/// A connection that fails its check is closed. The pool's own checks have no deadline, so each connection
/// that went silent would take one of its places for good.
fn for_postgres(options: AnyPoolOptions, deadline: Duration) -> AnyPoolOptions {
    let patience = deadline / 4;
    options
        .max_connections(10)
        .before_acquire(move |connection, about| {
            Box::pin(async move {
                if about.idle_for > JUST_CHECKED {
                    within(patience, connection.ping()).await?;
                }
                Ok(true)
            })
        })
        .after_release(move |connection, _| {
            Box::pin(async move { within(patience, connection.ping()).await.map(|()| true) })
        })
}
