//! The statements on the outbox.
//!
//! A server takes a delivery by moving its due time on, and keeps doing so while it makes the attempt. If it
//! dies, the delivery simply falls due again, for whichever replica looks first.

use std::time::Duration;

use sqlx::AnyConnection;

use super::pool::Store;
use super::time;
use crate::secret;

/// A delivery that this server has taken, for one attempt.
pub struct TakenDelivery {
    pub flow_id: String,
    pub result_id: String,
    pub medium: &'static str,
    /// The attempts before this one.
    pub attempts: i64,
    /// The recipients that have the mail already.
    pub reached: Vec<String>,
    stamp: String,
}

/// How a delivery stands.
pub struct DeliveryStatus {
    pub state: String,
    pub attempts: i64,
    pub due_at: Option<i64>,
    pub error: Option<String>,
}

pub struct StoredDelivery {
    pub result_id: String,
    pub medium: String,
    pub status: DeliveryStatus,
}

impl Store {
    /// The flow id and the medium of each queue that has a delivery due.
    pub async fn queues_with_due_deliveries(&self) -> sqlx::Result<Vec<(String, String)>> {
        let query =
            sqlx::query_as("SELECT DISTINCT flow_id, medium FROM askback_deliveries WHERE due_at <= $1");
        self.timely(query.bind(time::now()).fetch_all(&self.pool)).await
    }

    /// Takes the delivery that has been due the longest, for the length of a lease.
    pub async fn take_delivery(
        &self,
        flow_id: &str,
        medium: &'static str,
        lease: Duration,
    ) -> sqlx::Result<Option<TakenDelivery>> {
        loop {
            let (now, until) = (time::now(), time::from_now(lease));
            let oldest = sqlx::query_as(
                "SELECT result_id, attempts, stamp, reached FROM askback_deliveries \
                 WHERE flow_id = $1 AND medium = $2 AND due_at <= $3 ORDER BY due_at LIMIT 1",
            );
            let oldest = oldest.bind(flow_id).bind(medium).bind(now).fetch_optional(&self.pool);
            let oldest: Option<(String, i64, String, Option<String>)> = self.timely(oldest).await?;
            let Some((result_id, attempts, seen, reached)) = oldest else { return Ok(None) };
            let stamp = secret::random();
            let take = sqlx::query(
                "UPDATE askback_deliveries SET due_at = $1, stamp = $2 \
                 WHERE flow_id = $3 AND result_id = $4 AND medium = $5 AND stamp = $6 AND due_at <= $7",
            );
            let take = take.bind(until).bind(&stamp).bind(flow_id).bind(&result_id).bind(medium);
            if self.timely(take.bind(seen).bind(now).execute(&self.pool)).await?.rows_affected() > 0 {
                let flow_id = flow_id.to_owned();
                let reached = reached.and_then(|list| serde_json::from_str(&list).ok()).unwrap_or_default();
                return Ok(Some(TakenDelivery { flow_id, result_id, medium, attempts, reached, stamp }));
            }
        }
    }

    /// Renews the lease on a taken delivery.
    pub async fn hold_delivery(&self, taken: &TakenDelivery, lease: Duration) -> sqlx::Result<()> {
        let query = sqlx::query(
            "UPDATE askback_deliveries SET due_at = $1 \
             WHERE flow_id = $2 AND result_id = $3 AND medium = $4 AND stamp = $5",
        );
        let query =
            query.bind(time::from_now(lease)).bind(&taken.flow_id).bind(&taken.result_id).bind(taken.medium);
        self.timely(query.bind(&taken.stamp).execute(&self.pool)).await.map(drop)
    }

    /// Records how an attempt went, unless the delivery has been taken or queued again since.
    pub async fn finish_attempt(
        &self,
        taken: &TakenDelivery,
        status: &DeliveryStatus,
        reached: &[String],
    ) -> sqlx::Result<()> {
        let query = sqlx::query(
            "UPDATE askback_deliveries SET state = $1, attempts = $2, due_at = $3, error = $4, reached = $5, \
             stamp = '' WHERE flow_id = $6 AND result_id = $7 AND medium = $8 AND stamp = $9",
        )
        .bind(&status.state)
        .bind(status.attempts)
        .bind(status.due_at)
        .bind(&status.error)
        .bind(serde_json::json!(reached).to_string())
        .bind(&taken.flow_id)
        .bind(&taken.result_id)
        .bind(taken.medium)
        .bind(&taken.stamp);
        self.timely(query.execute(&self.pool)).await.map(drop)
    }

    /// Records why a queue's due deliveries are not attempted. They stay due.
    pub async fn explain_due_deliveries(
        &self,
        flow_id: &str,
        medium: &str,
        reason: &str,
    ) -> sqlx::Result<()> {
        let query = sqlx::query(
            "UPDATE askback_deliveries SET error = $1 \
             WHERE flow_id = $2 AND medium = $3 AND due_at <= $4 AND COALESCE(error, '') <> $1",
        );
        let query = query.bind(reason).bind(flow_id).bind(medium).bind(time::now());
        self.timely(query.execute(&self.pool)).await.map(drop)
    }

    /// Fails a queue's pending deliveries of the results that were kept until a time.
    pub async fn fail_deliveries(
        &self,
        flow_id: &str,
        medium: &str,
        kept_until: i64,
        reason: &str,
    ) -> sqlx::Result<()> {
        let query = sqlx::query(
            "UPDATE askback_deliveries SET state = 'failed', due_at = NULL, stamp = '', error = $1 \
             WHERE flow_id = $2 AND medium = $3 AND due_at IS NOT NULL AND (SELECT kept_at FROM askback_results \
             WHERE flow_id = $2 AND result_id = askback_deliveries.result_id) <= $4",
        );
        let query = query.bind(reason).bind(flow_id).bind(medium).bind(kept_until);
        self.timely(query.execute(&self.pool)).await.map(drop)
    }

    /// Makes a result's delivery due at once, with all its attempts ahead. False if there is no such result.
    pub async fn queue_delivery(&self, flow_id: &str, id: &str, medium: &str) -> sqlx::Result<bool> {
        self.timely(async { queue_delivery(&mut *self.pool.acquire().await?, flow_id, id, medium).await })
            .await
    }

    /// The deliveries of the results that were kept between two times, both included.
    pub async fn deliveries(
        &self,
        flow_id: &str,
        first: i64,
        last: i64,
    ) -> sqlx::Result<Vec<StoredDelivery>> {
        let query = sqlx::query_as(
            "SELECT result_id, medium, state, attempts, due_at, error FROM askback_deliveries \
             WHERE flow_id = $1 AND result_id IN \
             (SELECT result_id FROM askback_results WHERE flow_id = $1 AND kept_at BETWEEN $2 AND $3) \
             ORDER BY medium DESC",
        );
        let rows = self.timely(query.bind(flow_id).bind(first).bind(last).fetch_all(&self.pool)).await?;
        let stored = |(result_id, medium, state, attempts, due_at, error)| StoredDelivery {
            result_id,
            medium,
            status: DeliveryStatus { state, attempts, due_at, error },
        };
        Ok(rows.into_iter().map(stored).collect())
    }
}

pub(super) async fn queue_delivery(
    connection: &mut AnyConnection,
    flow_id: &str,
    result_id: &str,
    medium: &str,
) -> sqlx::Result<bool> {
    sqlx::query(
        "INSERT INTO askback_deliveries (flow_id, result_id, medium, state, attempts, due_at, stamp) \
         SELECT flow_id, result_id, $1, 'pending', 0, $2, '' FROM askback_results \
         WHERE flow_id = $3 AND result_id = $4 ON CONFLICT (flow_id, result_id, medium) \
         DO UPDATE SET state = 'pending', attempts = 0, due_at = excluded.due_at, stamp = '', error = NULL, \
         reached = NULL",
    )
    .bind(medium)
    .bind(time::now())
    .bind(flow_id)
    .bind(result_id)
    .execute(connection)
    .await
    .map(|done| done.rows_affected() > 0)
}
