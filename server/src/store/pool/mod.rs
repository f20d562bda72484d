//! Opening the store, and the deadline of every statement.

mod postgres;
mod sqlite;

use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use sqlx::any::{AnyArguments, AnyPoolOptions};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::query::Query;
use sqlx::{Any, AnyPool, Executor, SqlSafeStr, Transaction};

use super::migrations::MIGRATIONS;
use crate::secret;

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
    /// For SQLite, the path of the database.
    pub(super) file: Option<Arc<Path>>,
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
        let opened = async {
            let pool = connect(location, deadline).await?;
            migrate(&pool, location, deadline).await.map(|()| pool)
        };
        let pool = opened.await.map_err(|error| cannot_open(location, error))?;
        // The last server may have been killed just after an erasure.
        let condition =
            Condition { has_failed: false.into(), probed_at: None.into(), has_erased: true.into() };
        let file = match location {
            Location::Sqlite(file) => Some(file.as_path().into()),
            Location::Postgres(_) => None,
        };
        Ok(Self { pool, is_sqlite: file.is_some(), file, condition: Arc::new(condition), deadline })
    }

    /// Checks that a store could be opened and written, and leaves it as it was: it is neither made nor migrated.
    pub async fn examine(location: &Location, deadline: Duration) -> Result<(), String> {
        let examined = match location {
            Location::Sqlite(file) if !file.exists() => {
                let stand_in = file.with_extension(secret::random());
                let tried = try_writing(&Location::Sqlite(stand_in.clone()), deadline).await;
                let _ = std::fs::remove_file(stand_in);
                tried
            }
            _ => try_writing(location, deadline).await,
        };
        examined.map_err(|error| cannot_open(location, error))
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }

    pub(super) async fn begin(&self) -> sqlx::Result<Transaction<'static, Any>> {
        if self.is_sqlite { self.pool.begin().await } else { self.pool.begin_with(postgres::BEGIN).await }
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

fn cannot_open(location: &Location, error: sqlx::Error) -> String {
    let cause = match (location, error) {
        (_, sqlx::Error::Migrate(error)) if matches!(*error, MigrateError::VersionMissing(_)) => {
            "a later version of askback has written it".to_owned()
        }
        (Location::Postgres(_), sqlx::Error::PoolTimedOut) => "PostgreSQL does not answer".to_owned(),
        (Location::Sqlite(_), sqlx::Error::Io(error)) => error.to_string(),
        (_, error) => error.to_string(),
    };
    match location {
        Location::Sqlite(file) => format!("cannot open the store {}: {cause}", file.display()),
        Location::Postgres(_) => format!("cannot open the store: {cause}"),
    }
}

fn pool_options(deadline: Duration) -> AnyPoolOptions {
    AnyPoolOptions::new().acquire_timeout(deadline).test_before_acquire(false)
}

async fn connect(location: &Location, deadline: Duration) -> sqlx::Result<AnyPool> {
    sqlx::any::install_default_drivers();
    match location {
        Location::Sqlite(file) => sqlite::connect(file, deadline).await,
        Location::Postgres(url) => postgres::connect(url, deadline).await,
    }
}

async fn migrate(pool: &AnyPool, location: &Location, deadline: Duration) -> sqlx::Result<()> {
    let migrations = MIGRATIONS.iter().map(|(version, name, sql)| {
        Migration::new(*version, (*name).into(), MigrationType::Simple, (*sql).into_sql_str(), false)
    });
    let mut migrator = Migrator::with_migrations(migrations.collect());
    migrator.dangerous_set_table_name("askback_migrations");
    match location {
        Location::Sqlite(_) => Ok(migrator.run(pool).await?),
        Location::Postgres(_) => postgres::migrate(pool, migrator, deadline).await,
    }
}

/// Makes a table, as a migration would, and takes that back.
async fn try_writing(location: &Location, deadline: Duration) -> sqlx::Result<()> {
    let pool = connect(location, deadline).await?;
    let tried = within(deadline, async {
        // A new store has no such table.
        let applied = sqlx::query_scalar("SELECT version FROM askback_migrations").fetch_all(&pool).await;
        let is_unknown = |version: &i64| MIGRATIONS.iter().all(|(known, ..)| known != version);
        if let Some(version) = applied.unwrap_or_default().into_iter().find(is_unknown) {
            return Err(MigrateError::VersionMissing(version).into());
        }
        let mut transaction = pool.begin().await?;
        transaction.execute("CREATE TABLE askback_trial (id TEXT PRIMARY KEY)").await?;
        transaction.rollback().await
    })
    .await;
    let _ = tokio::time::timeout(deadline, pool.close()).await;
    tried
}
