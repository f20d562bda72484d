//! The store: SQLite or PostgreSQL, by one set of statements. It keeps texts, and knows nothing of their meaning.

mod runs;

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::{AnyConnection, AnyPool, Connection, Executor, SqlSafeStr};

pub use self::runs::{Lookup, Reply, Row, RunKey, Write};

/// Applied in order, and never edited once released.
const MIGRATIONS: [(&str, &str); 1] = [("runs", include_str!("../../migrations/0001_runs.sql"))];

/// A commit survives a power cut, and what is erased is overwritten.
const SQLITE_SETTINGS: &str =
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON";

/// A replica that freezes in the middle of a commit must not keep its run's row locked.
const POSTGRES_SETTINGS: &str = "SET idle_in_transaction_session_timeout = '10s'";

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
pub struct Store(AnyPool);

impl Store {
    /// Connects, and brings the tables up to date. An error never holds the address, which may have a password.
    pub async fn open(location: &Location) -> Result<Self, String> {
        Self::connect(location).await.map_err(|error| match (location, error) {
            (_, sqlx::Error::Migrate(error)) if matches!(*error, MigrateError::VersionMissing(_)) => {
                "cannot open the store: a later version of askback has written it".to_owned()
            }
            (Location::Sqlite(file), error) => format!("cannot open the store {}: {error}", file.display()),
            (_, sqlx::Error::PoolTimedOut) => "cannot open the store: PostgreSQL does not answer".to_owned(),
            (_, error) => format!("cannot open the store: {error}"),
        })
    }

    async fn connect(location: &Location) -> sqlx::Result<Self> {
        sqlx::any::install_default_drivers();
        let options = AnyPoolOptions::new().acquire_timeout(Duration::from_secs(10));
        let (options, url, settings) = match location {
            Location::Postgres(url) => (options.max_connections(10), url.clone(), POSTGRES_SETTINGS),
            Location::Sqlite(file) => {
                let escaped: String =
                    file.to_string_lossy().bytes().map(|byte| format!("%{byte:02x}")).collect();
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
        let migrations = MIGRATIONS.iter().zip(1..).map(|((name, sql), version)| {
            Migration::new(version, (*name).into(), MigrationType::Simple, (*sql).into_sql_str(), false)
        });
        let mut migrator = Migrator::with_migrations(migrations.collect());
        migrator.dangerous_set_table_name("askback_migrations").run(&pool).await?;

        let store = Self(pool);
        // A SQLite file has one server, so a lease found at start-up is a dead one's.
        if let Location::Sqlite(_) = location {
            store.release_all().await?;
        }
        Ok(store)
    }

    pub async fn close(&self) {
        self.0.close().await;
    }

    pub async fn ping(&self) -> sqlx::Result<()> {
        sqlx::query("SELECT 1").execute(&self.0).await.map(drop)
    }

    pub async fn keep_flow(&self, id: &str, version: &str, source: &str) -> sqlx::Result<()> {
        sqlx::query(
            "INSERT INTO askback_flows (flow_id, version, source) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        )
        .bind(id)
        .bind(version)
        .bind(source)
        .execute(&self.0)
        .await
        .map(drop)
    }

    pub async fn flow(&self, id: &str, version: &str) -> sqlx::Result<Option<String>> {
        sqlx::query_scalar("SELECT source FROM askback_flows WHERE flow_id = $1 AND version = $2")
            .bind(id)
            .bind(version)
            .fetch_optional(&self.0)
            .await
    }

    /// Adds to a day's tokens, and gives the day's total.
    pub async fn add_tokens(&self, day: i64, tokens: u64) -> sqlx::Result<u64> {
        // An idle server writes nothing.
        let query = if tokens == 0 {
            sqlx::query_scalar("SELECT tokens FROM askback_spending WHERE day = $1").bind(day)
        } else {
            sqlx::query_scalar(
                "INSERT INTO askback_spending (day, tokens) VALUES ($1, $2) ON CONFLICT (day) \
                 DO UPDATE SET tokens = askback_spending.tokens + excluded.tokens RETURNING tokens",
            )
            .bind(day)
            .bind(i64::try_from(tokens).unwrap_or(i64::MAX))
        };
        // SQLite commits only once every row has been fetched.
        let totals: Vec<i64> = query.fetch_all(&self.0).await?;
        Ok(totals.first().map_or(0, |total| total.unsigned_abs()))
    }
}
