//! The statements on results.

use sqlx::AnyConnection;

use super::counts::{Counter, add_count};
use super::deliveries::queue_delivery;
use super::pool::Store;

/// A result, and all that is written in the same transaction.
pub struct NewResult {
    pub flow_id: String,
    pub id: String,
    pub kept_at: i64,
    pub record: String,
    pub masked_record: Option<String>,
    /// The ways in which it is to be delivered.
    pub media: Vec<&'static str>,
    /// The count of the funnel that it adds one to.
    pub counter: Counter,
}

impl NewResult {
    pub fn bytes(&self) -> usize {
        self.record.len() + self.masked_record.as_ref().map_or(0, String::len)
    }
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
    pub record: String,
}

impl Store {
    /// Keeps a result, unless its conversation has one already.
    pub async fn keep_result(&self, result: &NewResult) -> sqlx::Result<()> {
        self.timely(async {
            let mut transaction = self.pool.begin().await?;
            keep_result(&mut transaction, result).await?;
            transaction.commit().await
        })
        .await
    }

    /// The results from the time `since` that come before a cursor, newest first.
    pub async fn results(
        &self,
        flow_id: &str,
        since: i64,
        before: &Cursor,
        limit: u32,
    ) -> sqlx::Result<Vec<StoredResult>> {
        let query = sqlx::query_as(
            "SELECT kept_at, result_id, record FROM askback_results \
             WHERE flow_id = $1 AND kept_at >= $2 AND (kept_at, result_id) < ($3, $4) \
             ORDER BY kept_at DESC, result_id DESC LIMIT $5",
        )
        .bind(flow_id)
        .bind(since)
        .bind(before.kept_at)
        .bind(&before.id)
        .bind(i64::from(limit));
        Ok(self.timely(query.fetch_all(&self.pool)).await?.into_iter().map(stored).collect())
    }

    /// One result, with its sensitive values in clear or masked.
    pub async fn result(
        &self,
        flow_id: &str,
        id: &str,
        in_clear: bool,
    ) -> sqlx::Result<Option<StoredResult>> {
        let sql = if in_clear {
            "SELECT kept_at, result_id, record FROM askback_results WHERE flow_id = $1 AND result_id = $2"
        } else {
            "SELECT kept_at, result_id, COALESCE(masked_record, record) FROM askback_results \
             WHERE flow_id = $1 AND result_id = $2"
        };
        let query = sqlx::query_as(sql).bind(flow_id).bind(id);
        Ok(self.timely(query.fetch_optional(&self.pool)).await?.map(stored))
    }

    /// Erases a result with its deliveries. False if there was none.
    pub async fn erase_result(&self, flow_id: &str, id: &str) -> sqlx::Result<bool> {
        let query = sqlx::query("DELETE FROM askback_results WHERE flow_id = $1 AND result_id = $2");
        Ok(self.delete(query.bind(flow_id).bind(id)).await? > 0)
    }

    /// Erases up to `limit` of the results from before a time, and says how many.
    pub async fn erase_old_results(&self, before: i64, limit: u32) -> sqlx::Result<u64> {
        let query = sqlx::query(
            "DELETE FROM askback_results WHERE (flow_id, result_id) IN \
             (SELECT flow_id, result_id FROM askback_results WHERE kept_at < $1 ORDER BY kept_at LIMIT $2)",
        );
        self.delete(query.bind(before).bind(i64::from(limit))).await
    }
}

fn stored((kept_at, id, record): (i64, String, String)) -> StoredResult {
    StoredResult { cursor: Cursor { kept_at, id }, record }
}

/// Keeps a result within the caller's transaction.
pub(super) async fn keep_result(connection: &mut AnyConnection, result: &NewResult) -> sqlx::Result<()> {
    let inserted = sqlx::query(
        "INSERT INTO askback_results (flow_id, result_id, kept_at, record, masked_record) \
         VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
    )
    .bind(&result.flow_id)
    .bind(&result.id)
    .bind(result.kept_at)
    .bind(&result.record)
    .bind(&result.masked_record)
    .execute(&mut *connection)
    .await?;
    if inserted.rows_affected() == 0 {
        return Ok(());
    }
    for medium in &result.media {
        queue_delivery(connection, &result.flow_id, &result.id, medium).await?;
    }
    add_count(connection, &result.counter, 1).await
}
