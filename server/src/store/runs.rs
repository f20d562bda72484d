//! The statements on runs, and on the replies that are kept for repeated requests.
//!
//! Two things keep replicas apart. The stamp makes every write a compare-and-swap, and is all that safety
//! rests on. The lease only tells others that waiting is better than doing the same work again.

use std::time::Duration;

use chrono::Utc;
use sqlx::AnyConnection;

use super::Store;
use crate::secret;

#[derive(Clone)]
pub struct RunKey {
    pub flow_id: String,
    pub session_id: String,
}

/// The ways to find a run of a flow.
pub enum Lookup<'a> {
    Session(&'a str),
    TokenDigest(&'a str),
    OpeningDigest(&'a str),
}

pub struct Row {
    pub session_id: String,
    pub record: String,
    pub stamp: String,
    /// Whether a server is working on a turn.
    pub leased: bool,
}

pub struct Reply {
    pub key_digest: String,
    pub request_digest: String,
    pub outcome: String,
}

/// A new state of a run.
pub struct Write<'a> {
    /// None leaves it as it is.
    pub state: Option<&'a str>,
    pub record: &'a str,
    /// How long the writer keeps the run; zero to let go of it.
    pub lease: Duration,
    /// Committed with it, or not at all.
    pub replies: &'a [Reply],
}

fn now() -> i64 {
    Utc::now().timestamp_millis()
}

fn millis(duration: Duration) -> i64 {
    i64::try_from(duration.as_millis()).unwrap_or(i64::MAX)
}

fn lease_end(lease: Duration) -> i64 {
    // Zero rather than now, so that a replica whose clock is behind also sees it as free.
    if lease.is_zero() { 0 } else { now() + millis(lease) }
}

impl Store {
    pub async fn find(&self, flow_id: &str, lookup: Lookup<'_>) -> sqlx::Result<Option<Row>> {
        macro_rules! by {
            ($column:literal) => {
                concat!("SELECT session_id, record, stamp, leased_until FROM askback_runs WHERE flow_id = $1 AND ", $column, " = $2")
            };
        }
        let (sql, value) = match lookup {
            Lookup::Session(id) => (by!("session_id"), id),
            Lookup::TokenDigest(digest) => (by!("token_digest"), digest),
            Lookup::OpeningDigest(digest) => (by!("opening_digest"), digest),
        };
        let row: Option<(String, String, String, i64)> =
            sqlx::query_as(sql).bind(flow_id).bind(value).fetch_optional(&self.0).await?;
        Ok(row.map(|(session_id, record, stamp, until)| Row {
            session_id,
            record,
            stamp,
            leased: until > now(),
        }))
    }

    /// Adds a run, unless its session or one of its digests is taken.
    pub async fn create(
        &self,
        run: &RunKey,
        token_digest: Option<&str>,
        opening_digest: Option<&str>,
        state: &str,
        record: &str,
    ) -> sqlx::Result<()> {
        sqlx::query(
            "INSERT INTO askback_runs \
             (flow_id, session_id, token_digest, opening_digest, state, record, stamp, leased_until, active_at) \
             VALUES ($1, $2, $3, $4, $5, $6, $7, 0, $8) ON CONFLICT DO NOTHING",
        )
        .bind(&run.flow_id)
        .bind(&run.session_id)
        .bind(token_digest)
        .bind(opening_digest)
        .bind(state)
        .bind(record)
        .bind(secret::random())
        .bind(now())
        .execute(&self.0)
        .await
        .map(drop)
    }

    /// Writes a run if it still has this stamp, and gives its new one.
    pub async fn swap(&self, run: &RunKey, stamp: &str, write: Write<'_>) -> sqlx::Result<Option<String>> {
        let next = secret::random();
        let mut transaction = self.0.begin().await?;
        let swapped = sqlx::query(
            "UPDATE askback_runs SET state = COALESCE($1, state), record = $2, stamp = $3, leased_until = $4, \
             active_at = $5 WHERE flow_id = $6 AND session_id = $7 AND stamp = $8",
        )
        .bind(write.state)
        .bind(write.record)
        .bind(&next)
        .bind(lease_end(write.lease))
        .bind(now())
        .bind(&run.flow_id)
        .bind(&run.session_id)
        .bind(stamp)
        .execute(&mut *transaction)
        .await?;
        if swapped.rows_affected() == 0 {
            transaction.rollback().await?;
            return Ok(None);
        }
        for reply in write.replies {
            keep_reply(&mut transaction, run, reply).await?;
        }
        transaction.commit().await?;
        Ok(Some(next))
    }

    /// Moves the end of a lease. False if the run has been written since, or erased.
    pub async fn renew(&self, run: &RunKey, stamp: &str, lease: Duration) -> sqlx::Result<bool> {
        sqlx::query(
            "UPDATE askback_runs SET leased_until = $1 WHERE flow_id = $2 AND session_id = $3 AND stamp = $4",
        )
        .bind(lease_end(lease))
        .bind(&run.flow_id)
        .bind(&run.session_id)
        .bind(stamp)
        .execute(&self.0)
        .await
        .map(|done| done.rows_affected() > 0)
    }

    pub(super) async fn release_all(&self) -> sqlx::Result<()> {
        sqlx::query("UPDATE askback_runs SET leased_until = 0 WHERE leased_until > 0")
            .execute(&self.0)
            .await
            .map(drop)
    }

    pub async fn reply(&self, run: &RunKey, key_digest: &str) -> sqlx::Result<Option<Reply>> {
        let row: Option<(String, String)> = sqlx::query_as(
            "SELECT request_digest, outcome FROM askback_replies \
             WHERE flow_id = $1 AND session_id = $2 AND key_digest = $3",
        )
        .bind(&run.flow_id)
        .bind(&run.session_id)
        .bind(key_digest)
        .fetch_optional(&self.0)
        .await?;
        Ok(row.map(|(request_digest, outcome)| Reply {
            key_digest: key_digest.to_owned(),
            request_digest,
            outcome,
        }))
    }

    /// Keeps the reply to a request that changed nothing.
    pub async fn keep_reply(&self, run: &RunKey, reply: &Reply) -> sqlx::Result<()> {
        keep_reply(&mut *self.0.acquire().await?, run, reply).await
    }

    /// A flow's sessions in a state, each with its last activity, the longest idle first.
    pub async fn list(&self, flow_id: &str, state: &str, limit: i64) -> sqlx::Result<Vec<(String, i64)>> {
        sqlx::query_as(
            "SELECT session_id, active_at FROM askback_runs WHERE flow_id = $1 AND state = $2 \
             ORDER BY active_at LIMIT $3",
        )
        .bind(flow_id)
        .bind(state)
        .bind(limit)
        .fetch_all(&self.0)
        .await
    }

    /// Erases a run with its replies. False if there was none.
    pub async fn erase(&self, run: &RunKey) -> sqlx::Result<bool> {
        sqlx::query("DELETE FROM askback_runs WHERE flow_id = $1 AND session_id = $2")
            .bind(&run.flow_id)
            .bind(&run.session_id)
            .execute(&self.0)
            .await
            .map(|done| done.rows_affected() > 0)
    }

    /// Erases the runs that have been idle for this long, and the replies that are as old.
    pub async fn erase_idle(&self, idle: Duration) -> sqlx::Result<u64> {
        let before = now().saturating_sub(millis(idle));
        sqlx::query("DELETE FROM askback_replies WHERE sent_at < $1").bind(before).execute(&self.0).await?;
        sqlx::query("DELETE FROM askback_runs WHERE active_at < $1 AND leased_until < $2")
            .bind(before)
            .bind(now())
            .execute(&self.0)
            .await
            .map(|done| done.rows_affected())
    }
}

async fn keep_reply(connection: &mut AnyConnection, run: &RunKey, reply: &Reply) -> sqlx::Result<()> {
    sqlx::query(
        "INSERT INTO askback_replies (flow_id, session_id, key_digest, request_digest, outcome, sent_at) \
         VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
    )
    .bind(&run.flow_id)
    .bind(&run.session_id)
    .bind(&reply.key_digest)
    .bind(&reply.request_digest)
    .bind(&reply.outcome)
    .bind(now())
    .execute(connection)
    .await
    .map(drop)
}
