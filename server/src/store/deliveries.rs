//! The statements on the outbox.
//!
//! A server takes a delivery by moving its due time on, and keeps doing so while it makes the attempt. If it
//! dies, the delivery simply falls due again, for whichever replica looks first.

use std::ops::Range;
use std::time::Duration;

use sqlx::{AnyConnection, AssertSqlSafe};

use super::confirmations::{DailyCap, first_exceeded};
use super::pool::Store;
use super::time;
use crate::secret;

/// A delivery of a result that is being kept.
#[derive(Default)]
pub struct NewDelivery {
    pub medium: &'static str,
    /// What the flow's templates gave for it.
    pub wording: Option<String>,
    pub digest: Option<DigestRule>,
    pub caps: Vec<DailyCap>,
    /// Why it is not to be made. It is then stored as failed.
    pub refusal: Option<String>,
}

/// Past `single_mails` results within a period, a flow's deliveries wait for its end and then go out together.
pub struct DigestRule {
    pub period: Range<i64>,
    pub single_mails: u32,
}

/// A delivery that this server has taken, for one attempt; or all the due deliveries of one digest.
pub struct TakenDelivery {
    pub flow_id: String,
    pub result_id: String,
    pub medium: &'static str,
    /// The attempts before this one.
    pub attempts: i64,
    /// The recipients that have the mail already.
    pub reached: Vec<String>,
    /// The name of its digest.
    pub digest: Option<String>,
    pub wording: Option<String>,
    stamp: String,
}

impl TakenDelivery {
    /// The parameter of [`on_taken`].
    fn name(&self) -> &str {
        self.digest.as_deref().unwrap_or(&self.result_id)
    }
}

/// Ends a statement with the condition that its parameter `$1` names a taken delivery, or else its digest.
macro_rules! on_taken {
    ($taken:expr, $sql:literal) => {
        match $taken.digest {
            Some(_) => sqlx::query(concat!($sql, " AND digest = $1")),
            None => sqlx::query(concat!($sql, " AND result_id = $1")),
        }
        .bind($taken.name())
    };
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
    pub in_digest: bool,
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
                "SELECT result_id, attempts, reached, digest, wording FROM askback_deliveries \
                 WHERE flow_id = $1 AND medium = $2 AND due_at <= $3 ORDER BY due_at LIMIT 1",
            );
            let oldest = oldest.bind(flow_id).bind(medium).bind(now).fetch_optional(&self.pool);
            let oldest: Option<(_, _, Option<String>, _, _)> = self.timely(oldest).await?;
            let Some((result_id, attempts, reached, digest, wording)) = oldest else { return Ok(None) };
            let reached = reached.and_then(|list| serde_json::from_str(&list).ok()).unwrap_or_default();
            let (flow_id, stamp) = (flow_id.to_owned(), secret::random());
            let taken =
                TakenDelivery { flow_id, result_id, medium, attempts, reached, digest, wording, stamp };
            // Whoever takes or finishes a delivery first moves its due time past `now`, or clears it.
            let take = on_taken!(
                taken,
                "UPDATE askback_deliveries SET due_at = $2, stamp = $3 \
                 WHERE flow_id = $4 AND medium = $5 AND due_at <= $6"
            );
            let take = take.bind(until).bind(&taken.stamp).bind(&taken.flow_id).bind(medium).bind(now);
            if self.timely(take.execute(&self.pool)).await?.rows_affected() > 0 {
                return Ok(Some(taken));
            }
        }
    }

    /// The ids of the results whose deliveries were taken as one digest, the oldest first.
    pub async fn results_of_digest(&self, taken: &TakenDelivery, digest: &str) -> sqlx::Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT result_id FROM askback_deliveries JOIN askback_results USING (flow_id, result_id) \
             WHERE flow_id = $1 AND medium = $2 AND digest = $3 AND stamp = $4 ORDER BY kept_at, result_id",
        );
        let query = query.bind(&taken.flow_id).bind(taken.medium).bind(digest).bind(&taken.stamp);
        self.timely(query.fetch_all(&self.pool)).await
    }

    /// Renews the lease on a taken delivery.
    pub async fn hold_delivery(&self, taken: &TakenDelivery, lease: Duration) -> sqlx::Result<()> {
        let query = on_taken!(
            taken,
            "UPDATE askback_deliveries SET due_at = $2 WHERE flow_id = $3 AND medium = $4 AND stamp = $5"
        );
        let query = query.bind(time::from_now(lease)).bind(&taken.flow_id).bind(taken.medium);
        self.timely(query.bind(&taken.stamp).execute(&self.pool)).await.map(drop)
    }

    /// Records how an attempt went, unless the delivery has been taken or queued again since.
    pub async fn finish_attempt(
        &self,
        taken: &TakenDelivery,
        status: &DeliveryStatus,
        reached: &[String],
    ) -> sqlx::Result<()> {
        let query = on_taken!(
            taken,
            "UPDATE askback_deliveries SET state = $2, attempts = $3, due_at = $4, error = $5, reached = $6, \
             stamp = '' WHERE flow_id = $7 AND medium = $8 AND stamp = $9"
        )
        .bind(&status.state)
        .bind(status.attempts)
        .bind(status.due_at)
        .bind(&status.error)
        .bind(serde_json::json!(reached).to_string())
        .bind(&taken.flow_id)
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
        let query = sqlx::query(
            "INSERT INTO askback_deliveries (flow_id, result_id, medium, state, attempts, due_at, stamp) \
             SELECT flow_id, result_id, $1, 'pending', 0, $2, '' FROM askback_results \
             WHERE flow_id = $3 AND result_id = $4 ON CONFLICT (flow_id, result_id, medium) \
             DO UPDATE SET state = 'pending', attempts = 0, due_at = excluded.due_at, stamp = '', error = NULL, \
             reached = NULL, digest = NULL",
        );
        let query = query.bind(medium).bind(time::now()).bind(flow_id).bind(id);
        Ok(self.timely(query.execute(&self.pool)).await?.rows_affected() > 0)
    }

    /// The deliveries of some results.
    pub async fn deliveries(&self, flow_id: &str, result_ids: &[&str]) -> sqlx::Result<Vec<StoredDelivery>> {
        if result_ids.is_empty() {
            return Ok(Vec::new());
        }
        let places: Vec<String> = (0..result_ids.len()).map(|index| format!("${}", index + 2)).collect();
        let sql = format!(
            "SELECT result_id, medium, state, attempts, due_at, error, digest FROM askback_deliveries \
             WHERE flow_id = $1 AND result_id IN ({}) ORDER BY medium DESC",
            places.join(", ")
        );
        let query = sqlx::query_as(AssertSqlSafe(sql)).bind(flow_id);
        let query = result_ids.iter().fold(query, |query, id| query.bind(*id));
        let stored = |(result_id, medium, state, attempts, due_at, error, digest): (
            _,
            _,
            _,
            _,
            _,
            _,
            Option<String>,
        )| {
            let status = DeliveryStatus { state, attempts, due_at, error };
            StoredDelivery { result_id, medium, status, in_digest: digest.is_some() }
        };
        Ok(self.timely(query.fetch_all(&self.pool)).await?.into_iter().map(stored).collect())
    }
}

/// Queues a delivery within the transaction that has just written its result.
pub(super) async fn add_delivery(
    connection: &mut AnyConnection,
    flow_id: &str,
    result_id: &str,
    delivery: &NewDelivery,
) -> sqlx::Result<()> {
    let digest_at = match &delivery.digest {
        Some(rule) => is_past_single_mails(connection, flow_id, rule).await?.then_some(rule.period.end),
        None => None,
    };
    let refusal = match &delivery.refusal {
        Some(reason) => Some(reason),
        None => first_exceeded(connection, &delivery.caps).await?.map(|cap| &cap.reason),
    };
    sqlx::query(
        "INSERT INTO askback_deliveries \
         (flow_id, result_id, medium, state, attempts, due_at, stamp, digest, wording, error) \
         VALUES ($1, $2, $3, $4, 0, $5, '', $6, $7, $8)",
    )
    .bind(flow_id)
    .bind(result_id)
    .bind(delivery.medium)
    .bind(if refusal.is_some() { "failed" } else { "pending" })
    .bind(refusal.is_none().then(|| digest_at.unwrap_or_else(time::now)))
    .bind(digest_at.map(|at| at.to_string()))
    .bind(&delivery.wording)
    .bind(refusal.cloned())
    .execute(connection)
    .await
    .map(drop)
}

async fn is_past_single_mails(
    connection: &mut AnyConnection,
    flow_id: &str,
    rule: &DigestRule,
) -> sqlx::Result<bool> {
    let query = sqlx::query(
        "SELECT kept_at FROM askback_results WHERE flow_id = $1 AND kept_at >= $2 \
         AND outcome IN ('completed', 'handoff', 'incomplete') LIMIT 1 OFFSET $3",
    );
    let query = query.bind(flow_id).bind(rule.period.start).bind(i64::from(rule.single_mails));
    Ok(query.fetch_optional(connection).await?.is_some())
}
