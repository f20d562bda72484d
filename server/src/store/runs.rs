//! The statements on runs, and on the replies that are kept for repeated requests.
//!
//! Two things keep replicas apart. The stamp makes every write a compare-and-swap, and is all that safety
//! rests on. The lease only tells others that waiting is better than doing the same work again.

use std::time::Duration;

use sqlx::AnyConnection;

use super::erasure::erase_unfinished;
use super::key::RunKey;
use super::pages::{self, ListChange};
use super::pool::Store;
use super::results::{ResultChange, keep_result};
use super::time::{ago, from_now, now};
use crate::secret;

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

pub struct KeptResponse {
    pub conversation_id: String,
    pub key_digest: String,
    pub request_digest: String,
    pub outcome: String,
}

/// A new state of a run.
pub struct Write<'a> {
    pub conversation_id: &'a str,
    /// None leaves it as it is.
    pub state: Option<&'a str>,
    pub record: &'a str,
    pub lists: &'a [ListChange],
    /// How long the writer keeps the run; zero to let go of it.
    pub lease: Duration,
    /// Committed with it, or not at all.
    pub replies: &'a [KeptResponse],
    pub result: Option<&'a ResultChange>,
}

impl Write<'_> {
    pub fn bytes(&self) -> usize {
        let pages = self.lists.iter().flat_map(|list| &list.pages).map(|(_, items)| items.len());
        let result = if let Some(ResultChange::Keep(result)) = self.result { result.bytes() } else { 0 };
        self.record.len()
            + result
            + pages.sum::<usize>()
            + self.replies.iter().map(KeptResponse::bytes).sum::<usize>()
    }
}

impl KeptResponse {
    pub fn bytes(&self) -> usize {
        self.key_digest.len() + self.request_digest.len() + self.outcome.len()
    }
}

fn lease_end(lease: Duration) -> i64 {
    // Zero rather than now, so that a replica whose clock is behind also sees it as free.
    if lease.is_zero() { 0 } else { from_now(lease) }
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
            self.timely(sqlx::query_as(sql).bind(flow_id).bind(value).fetch_optional(&self.pool)).await?;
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
        let query = sqlx::query(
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
        .bind(now());
        self.timely(query.execute(&self.pool)).await.map(drop)
    }

    /// Writes a run if it still has this stamp, and gives its new one.
    pub async fn swap(&self, run: &RunKey, stamp: &str, write: Write<'_>) -> sqlx::Result<Option<String>> {
        self.timely(self.swap_in_transaction(run, stamp, write)).await
    }

    async fn swap_in_transaction(
        &self,
        run: &RunKey,
        stamp: &str,
        write: Write<'_>,
    ) -> sqlx::Result<Option<String>> {
        let next = secret::random();
        let mut transaction = self.begin().await?;
        let swapped = sqlx::query(
            "UPDATE askback_runs SET state = COALESCE($1, state), record = $2, stamp = $3, leased_until = $4, \
             active_at = $5, conversation_id = $9 WHERE flow_id = $6 AND session_id = $7 AND stamp = $8",
        )
        .bind(write.state)
        .bind(write.record)
        .bind(&next)
        .bind(lease_end(write.lease))
        .bind(now())
        .bind(&run.flow_id)
        .bind(&run.session_id)
        .bind(stamp)
        .bind(write.conversation_id)
        .execute(&mut *transaction)
        .await?;
        if swapped.rows_affected() == 0 {
            transaction.rollback().await?;
            return Ok(None);
        }
        for list in write.lists {
            pages::change(&mut transaction, run, list).await?;
        }
        for reply in write.replies {
            keep_reply(&mut transaction, run, reply).await?;
        }
        match write.result {
            Some(ResultChange::Keep(result)) => drop(keep_result(&mut transaction, result).await?),
            Some(ResultChange::EraseUnfinished) => {
                erase_unfinished(&mut transaction, &run.flow_id, write.conversation_id).await?;
            }
            None => {}
        }
        transaction.commit().await?;
        if matches!(write.result, Some(ResultChange::EraseUnfinished)) {
            self.note_erasure();
        }
        Ok(Some(next))
    }

    /// Moves the end of a lease. False if the run has been written since, or erased.
    pub async fn renew(&self, run: &RunKey, stamp: &str, lease: Duration) -> sqlx::Result<bool> {
        let query = sqlx::query(
            "UPDATE askback_runs SET leased_until = $1 WHERE flow_id = $2 AND session_id = $3 AND stamp = $4",
        )
        .bind(lease_end(lease))
        .bind(&run.flow_id)
        .bind(&run.session_id)
        .bind(stamp);
        Ok(self.timely(query.execute(&self.pool)).await?.rows_affected() > 0)
    }

    /// A SQLite file has one server, so a lease found at start-up is a dead one's.
    pub async fn release_dead_leases(&self) -> sqlx::Result<()> {
        if self.is_sqlite {
            let query = sqlx::query("UPDATE askback_runs SET leased_until = 0 WHERE leased_until > 0");
            self.timely(query.execute(&self.pool)).await?;
        }
        Ok(())
    }

    pub async fn reply(&self, run: &RunKey, key_digest: &str) -> sqlx::Result<Option<KeptResponse>> {
        let query = sqlx::query_as(
            "SELECT conversation_id, request_digest, outcome FROM askback_replies \
             WHERE flow_id = $1 AND session_id = $2 AND key_digest = $3",
        )
        .bind(&run.flow_id)
        .bind(&run.session_id)
        .bind(key_digest);
        let row: Option<(String, String, String)> = self.timely(query.fetch_optional(&self.pool)).await?;
        Ok(row.map(|(conversation_id, request_digest, outcome)| KeptResponse {
            conversation_id,
            key_digest: key_digest.to_owned(),
            request_digest,
            outcome,
        }))
    }

    /// Keeps the reply to a request that changed nothing.
    pub async fn keep_reply(&self, run: &RunKey, reply: &KeptResponse) -> sqlx::Result<()> {
        self.timely(async { keep_reply(&mut *self.pool.acquire().await?, run, reply).await }).await
    }

    /// A flow's sessions in a state, each with its last activity, the longest idle first.
    pub async fn list(&self, flow_id: &str, state: &str, limit: i64) -> sqlx::Result<Vec<(String, i64)>> {
        let query = sqlx::query_as(
            "SELECT session_id, active_at FROM askback_runs WHERE flow_id = $1 AND state = $2 \
             ORDER BY active_at LIMIT $3",
        );
        self.timely(query.bind(flow_id).bind(state).bind(limit).fetch_all(&self.pool)).await
    }

    /// Erases a run with its pages, its replies and its unfinished answers. False if there was none.
    pub async fn erase(&self, run: &RunKey) -> sqlx::Result<bool> {
        let unfinished = sqlx::query(
            "DELETE FROM askback_results WHERE flow_id = $1 AND number = 0 AND result_id = \
             (SELECT conversation_id FROM askback_runs WHERE flow_id = $1 AND session_id = $2)",
        );
        self.delete(unfinished.bind(&run.flow_id).bind(&run.session_id)).await?;
        let query = sqlx::query("DELETE FROM askback_runs WHERE flow_id = $1 AND session_id = $2");
        Ok(self.delete(query.bind(&run.flow_id).bind(&run.session_id)).await? > 0)
    }

    /// Erases a run, unless it has been written since it had this stamp.
    pub async fn erase_unchanged(&self, run: &RunKey, stamp: &str) -> sqlx::Result<()> {
        let query =
            sqlx::query("DELETE FROM askback_runs WHERE flow_id = $1 AND session_id = $2 AND stamp = $3");
        self.delete(query.bind(&run.flow_id).bind(&run.session_id).bind(stamp)).await.map(drop)
    }

    /// Erases at most so many of the runs that have been idle for this long.
    pub async fn erase_idle(&self, idle: Duration, most: u32) -> sqlx::Result<u64> {
        // The outer condition is for PostgreSQL, where a turn may take the run after the inner one chose it.
        // Its `+ 0` keeps the planners from walking through every idle run by that index.
        let query = sqlx::query(
            "DELETE FROM askback_runs WHERE active_at + 0 < $1 AND (flow_id, session_id) IN \
             (SELECT flow_id, session_id FROM askback_runs WHERE active_at < $1 AND leased_until < $2 \
             ORDER BY active_at LIMIT $3)",
        );
        self.delete(query.bind(ago(idle)).bind(now()).bind(i64::from(most))).await
    }

    /// Erases at most so many of the replies that are older than this.
    pub async fn erase_old_replies(&self, age: Duration, most: u32) -> sqlx::Result<u64> {
        let query = sqlx::query(
            "DELETE FROM askback_replies WHERE (flow_id, session_id, key_digest) IN \
             (SELECT flow_id, session_id, key_digest FROM askback_replies WHERE sent_at < $1 \
             ORDER BY sent_at LIMIT $2)",
        );
        self.delete(query.bind(ago(age)).bind(i64::from(most))).await
    }
}

async fn keep_reply(connection: &mut AnyConnection, run: &RunKey, reply: &KeptResponse) -> sqlx::Result<()> {
    sqlx::query(
        "INSERT INTO askback_replies \
         (flow_id, session_id, key_digest, request_digest, outcome, sent_at, conversation_id) \
         VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING",
    )
    .bind(&run.flow_id)
    .bind(&run.session_id)
    .bind(&reply.key_digest)
    .bind(&reply.request_digest)
    .bind(&reply.outcome)
    .bind(now())
    .bind(&reply.conversation_id)
    .execute(connection)
    .await
    .map(drop)
}
