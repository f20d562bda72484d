//! The statements that keep and read results.

use sqlx::AnyConnection;

use super::counts::{Counter, add_count};
use super::deliveries::{NewDelivery, add_delivery};
use super::erasure::conversation_digest;
use super::pool::Store;

/// A result, and all that is written in the same transaction.
pub struct NewResult {
    pub flow_id: String,
    pub id: String,
    pub conversation_id: String,
    /// Which of the conversation's results it is, from 1. Unfinished answers have 0.
    pub number: i64,
    pub outcome: &'static str,
    pub kept_at: i64,
    /// When its page sent it. Of two sets of unfinished answers, the one that was sent later stays.
    pub sent_at: i64,
    pub record: String,
    pub masked_record: Option<String>,
    pub deliveries: Vec<NewDelivery>,
    /// What it adds to the funnel's counts.
    pub counts: Vec<(Counter, i64)>,
}

impl NewResult {
    pub fn bytes(&self) -> usize {
        self.record.len() + self.masked_record.as_ref().map_or(0, String::len)
    }
}

/// What a run's turn does to its conversation's results.
pub enum ResultChange {
    Keep(Box<NewResult>),
    EraseUnfinished,
}

/// A place in a flow's results, which are in the order of their times and then of their ids.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cursor {
    pub kept_at: i64,
    pub id: String,
}

impl Cursor {
    /// The place before every result of this millisecond.
    pub fn at(kept_at: i64) -> Self {
        Self { kept_at, id: String::new() }
    }
}

pub struct StoredResult {
    pub cursor: Cursor,
    pub number: i64,
    pub sent_at: i64,
    pub record: String,
    /// The record with its sensitive values masked, if it has any.
    pub masked_record: Option<String>,
    /// The id of the conversation's next result.
    pub replaced_by: Option<String>,
}

impl StoredResult {
    /// The record, with its sensitive values in clear or masked.
    pub fn text(&self, in_clear: bool) -> &str {
        self.masked_record.as_deref().filter(|_| !in_clear).unwrap_or(&self.record)
    }
}

type Columns = (i64, String, i64, i64, String, Option<String>, Option<String>);

fn stored((kept_at, id, number, sent_at, record, masked_record, replaced_by): Columns) -> StoredResult {
    StoredResult { cursor: Cursor { kept_at, id }, number, sent_at, record, masked_record, replaced_by }
}

/// Selects [`Columns`] from the results of the flow `$1`.
macro_rules! select {
    ($($rest:literal),+) => {
        concat!(
            "SELECT kept_at, result_id, number, sent_at, record, masked_record, \
             (SELECT later.result_id FROM askback_results later WHERE later.flow_id = own.flow_id \
             AND later.conversation_id = own.conversation_id AND later.number > own.number \
             ORDER BY later.number LIMIT 1) AS replaced_by FROM askback_results own WHERE flow_id = $1 AND ",
            $($rest),+
        )
    };
}

impl Store {
    /// Keeps a result. False if its conversation has or had one with this number.
    pub async fn keep_result(&self, result: &NewResult) -> sqlx::Result<bool> {
        self.timely(async {
            let mut transaction = self.begin().await?;
            let is_kept = keep_result(&mut transaction, result).await?;
            transaction.commit().await.map(|()| is_kept)
        })
        .await
    }

    /// Notes that a result was sent again at a later time.
    pub async fn note_repeat(&self, flow_id: &str, id: &str, sent_at: i64) -> sqlx::Result<()> {
        let query = sqlx::query(
            "UPDATE askback_results SET sent_at = $1 WHERE flow_id = $2 AND result_id = $3 AND sent_at < $1",
        );
        self.timely(query.bind(sent_at).bind(flow_id).bind(id).execute(&self.pool)).await.map(drop)
    }

    /// The results from the time `since` that come before a cursor, newest first. With no outcome, they are all
    /// but the unfinished.
    pub async fn results(
        &self,
        flow_id: &str,
        outcome: Option<&str>,
        since: i64,
        before: &Cursor,
        limit: u32,
    ) -> sqlx::Result<Vec<StoredResult>> {
        macro_rules! page {
            ($condition:literal) => {
                select!(
                    $condition,
                    " AND kept_at >= $3 AND (kept_at, result_id) < ($4, $5) \
                     ORDER BY kept_at DESC, result_id DESC LIMIT $6"
                )
            };
        }
        let query =
            sqlx::query_as(if outcome.is_some() { page!("outcome = $2") } else { page!("outcome <> $2") })
                .bind(flow_id)
                .bind(outcome.unwrap_or("unfinished"))
                .bind(since)
                .bind(before.kept_at)
                .bind(&before.id)
                .bind(i64::from(limit));
        Ok(self.timely(query.fetch_all(&self.pool)).await?.into_iter().map(stored).collect())
    }

    pub async fn result(&self, flow_id: &str, id: &str) -> sqlx::Result<Option<StoredResult>> {
        let query = sqlx::query_as(select!("result_id = $2")).bind(flow_id).bind(id);
        Ok(self.timely(query.fetch_optional(&self.pool)).await?.map(stored))
    }

    /// The newest result of a conversation that has finished.
    pub async fn newest_result(
        &self,
        flow_id: &str,
        conversation_id: &str,
    ) -> sqlx::Result<Option<StoredResult>> {
        let query =
            sqlx::query_as(select!("conversation_id = $2 AND number > 0 ORDER BY number DESC LIMIT 1"));
        let query = query.bind(flow_id).bind(conversation_id);
        Ok(self.timely(query.fetch_optional(&self.pool)).await?.map(stored))
    }

    /// The ids of the flows that have results, whether or not they are still served.
    pub async fn flows_with_results(&self) -> sqlx::Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT flow_id FROM (SELECT DISTINCT flow_id FROM askback_flows) flows \
             WHERE EXISTS (SELECT 1 FROM askback_results WHERE askback_results.flow_id = flows.flow_id)",
        );
        self.timely(query.fetch_all(&self.pool)).await
    }

    /// The source of the version of a flow that was served last.
    pub async fn last_flow_source(&self, flow_id: &str) -> sqlx::Result<Option<String>> {
        let query = sqlx::query_scalar(
            "SELECT source FROM askback_flows WHERE flow_id = $1 ORDER BY replaced_at DESC NULLS FIRST LIMIT 1",
        );
        self.timely(query.bind(flow_id).fetch_optional(&self.pool)).await
    }

    /// The secret that signs a flow's webhook. If the flow has none yet, it gets `fresh`.
    pub async fn webhook_secret(&self, flow_id: &str, fresh: &str) -> sqlx::Result<String> {
        let read = || {
            sqlx::query_scalar("SELECT secret FROM askback_webhook_secrets WHERE flow_id = $1").bind(flow_id)
        };
        if let Some(secret) = self.timely(read().fetch_optional(&self.pool)).await? {
            return Ok(secret);
        }
        let keep = sqlx::query(
            "INSERT INTO askback_webhook_secrets (flow_id, secret) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        );
        self.timely(keep.bind(flow_id).bind(fresh).execute(&self.pool)).await?;
        // Another replica may have been first.
        self.timely(read().fetch_one(&self.pool)).await
    }
}

/// Keeps a result within the caller's transaction. It takes the place of its conversation's unfinished answers.
pub(super) async fn keep_result(connection: &mut AnyConnection, result: &NewResult) -> sqlx::Result<bool> {
    let written = sqlx::query(
        "INSERT INTO askback_results \
         (flow_id, result_id, conversation_id, number, outcome, kept_at, sent_at, record, masked_record) \
         SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9 WHERE NOT EXISTS \
         (SELECT 1 FROM askback_erased WHERE flow_id = $1 AND conversation_digest = $10 AND number >= $4) \
         ON CONFLICT (flow_id, result_id) DO UPDATE SET number = excluded.number, outcome = excluded.outcome, \
         kept_at = excluded.kept_at, sent_at = excluded.sent_at, record = excluded.record, \
         masked_record = excluded.masked_record WHERE askback_results.number = 0 \
         AND askback_results.conversation_id = excluded.conversation_id \
         AND (excluded.number > 0 OR excluded.sent_at >= askback_results.sent_at)",
    )
    .bind(&result.flow_id)
    .bind(&result.id)
    .bind(&result.conversation_id)
    .bind(result.number)
    .bind(result.outcome)
    .bind(result.kept_at)
    .bind(result.sent_at)
    .bind(&result.record)
    .bind(&result.masked_record)
    .bind(conversation_digest(&result.conversation_id))
    .execute(&mut *connection)
    .await?;
    if written.rows_affected() == 0 {
        return Ok(false);
    }
    for delivery in &result.deliveries {
        add_delivery(connection, &result.flow_id, &result.id, delivery).await?;
    }
    for (counter, amount) in &result.counts {
        add_count(connection, counter, *amount).await?;
    }
    Ok(true)
}
