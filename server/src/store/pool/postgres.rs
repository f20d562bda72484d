//! Connecting to PostgreSQL, directly or through PgBouncer.

use std::time::Duration;

use reqwest::Url;
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::Migrator;
use sqlx::postgres::PgConnectOptions;
use sqlx::{AnyConnection, AnyPool, Connection, Executor};

use super::within;

/// A replica that freezes in the middle of a commit must not keep its run's row locked. The setting lasts for the
/// transaction alone, since a pooler lends the same session to other clients.
pub const BEGIN: &str = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '10s'";

/// A connection that answered this recently is not checked again before its next use.
const JUST_CHECKED: Duration = Duration::from_millis(20);

/// The key of the advisory lock under which replicas migrate in turn: "askback" in ASCII.
const MIGRATION_LOCK: i64 = 0x61_73_6b_62_61_63_6b;

const LOCK_NOT_AVAILABLE: &str = "55P03";
const DUPLICATE_PREPARED_STATEMENT: &str = "42P05";

pub async fn connect(url: &str, deadline: Duration) -> sqlx::Result<AnyPool> {
    let pool = match pool_options(deadline).connect(url).await {
        Err(error) if error.to_string().contains("extra_float_digits") => {
            pool_options(deadline).connect(&without_float_digits(url)?).await?
        }
        connected => connected?,
    };
    within(deadline, check_prepared_statements(&pool)).await?;
    Ok(pool)
}

/// A connection that fails its check is closed. The pool's own checks have no deadline, so each connection
/// that went silent would take one of its places for good.
fn pool_options(deadline: Duration) -> AnyPoolOptions {
    let patience = deadline / 4;
    super::pool_options(deadline)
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

/// The address for a PgBouncer that refuses the start-up parameter `extra_float_digits`, as it does by default.
///
/// sqlx always sends it, and its `Any` driver has no setting for that. But the parameters are NUL-terminated texts
/// that follow the database's name, and PgBouncer reads them up to the first empty one. So the name is extended with
/// the one parameter that the store needs, and that end mark.
fn without_float_digits(url: &str) -> sqlx::Result<String> {
    let options: PgConnectOptions = url.parse()?;
    if options.get_options().is_some() {
        // They would be dropped too.
        return Err(advice("add extra_float_digits to PgBouncer's ignore_startup_parameters"));
    }
    let database = options.get_database().unwrap_or(options.get_username());
    let mut url = Url::parse(url).map_err(sqlx::Error::config)?;
    url.query_pairs_mut().append_pair("dbname", &format!("{database}\0client_encoding\0UTF8\0"));
    Ok(url.into())
}

/// sqlx gives each connection's first statement the same name. A pooler that shares sessions without tracking
/// their statements shows itself by that clash, and could later run one client's statement for another.
async fn check_prepared_statements(pool: &AnyPool) -> sqlx::Result<()> {
    for mut connection in [pool.acquire().await?, pool.acquire().await?] {
        let prepared = sqlx::query("SELECT $1").bind(0_i64).execute(&mut *connection).await;
        if prepared.as_ref().is_err_and(|error| has_code(error, DUPLICATE_PREPARED_STATEMENT)) {
            return Err(advice(
                "the connection pooler mixes up prepared statements; use PgBouncer's session mode, or \
                 version 1.21 or later with max_prepared_statements above 0",
            ));
        }
        prepared?;
    }
    Ok(())
}

/// Migrates in one transaction, whose lock ends with it. sqlx's own lock is the session's, which a pooler keeps open.
pub async fn migrate(pool: &AnyPool, mut migrator: Migrator, deadline: Duration) -> sqlx::Result<()> {
    let mut transaction = pool.begin_with(BEGIN).await?;
    let migrated = async {
        let connection: &mut AnyConnection = &mut transaction;
        let timeout = sqlx::query("SELECT set_config('lock_timeout', $1, true)");
        timeout.bind(deadline.as_millis().to_string()).execute(&mut *connection).await?;
        // The `Any` driver cannot read the function's `void`.
        let lock = sqlx::query("SELECT 1 FROM pg_advisory_xact_lock($1)");
        connection.execute(lock.bind(MIGRATION_LOCK)).await?;
        Ok(migrator.set_locking(false).run_direct(None, connection, false).await?)
    };
    match migrated.await {
        Ok(()) => transaction.commit().await,
        Err(error) if has_code(&error, LOCK_NOT_AVAILABLE) => Err(advice(
            "another server or program has held a lock on its tables for longer than --store-timeout; \
             start again once that has finished",
        )),
        Err(error) => Err(error),
    }
}

fn has_code(error: &(dyn std::error::Error + 'static), code: &str) -> bool {
    std::iter::successors(Some(error), |&error| error.source())
        .filter_map(|error| error.downcast_ref::<sqlx::Error>()?.as_database_error()?.code())
        .any(|found| found == code)
}

fn advice(text: &str) -> sqlx::Error {
    sqlx::Error::InvalidArgument(text.to_owned())
}
