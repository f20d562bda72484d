//! The statements on the funnel's counts.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use sqlx::AnyConnection;

use super::pool::Store;

/// The name of one count.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Counter {
    pub flow_id: String,
    pub day: i64,
    pub step_id: String,
    pub field: String,
    pub measure: &'static str,
}

/// Sums over days, by step, field and measure.
pub type Sums = BTreeMap<(String, String, String), i64>;

impl Store {
    /// Adds to all these counts, or to none. Every replica goes in the map's order, so no two can deadlock.
    pub async fn add_counts(&self, amounts: &BTreeMap<Counter, i64>) -> sqlx::Result<()> {
        self.timely(async {
            let mut transaction = self.begin().await?;
            for (counter, amount) in amounts {
                add_count(&mut transaction, counter, *amount).await?;
            }
            transaction.commit().await
        })
        .await
    }

    pub async fn sum_counts(&self, flow_id: &str, days: RangeInclusive<i64>) -> sqlx::Result<Sums> {
        let query = sqlx::query_as(
            "SELECT step_id, field, measure, CAST(SUM(amount) AS BIGINT) FROM askback_counts \
             WHERE flow_id = $1 AND day BETWEEN $2 AND $3 GROUP BY step_id, field, measure",
        );
        let query = query.bind(flow_id).bind(*days.start()).bind(*days.end());
        let rows = self.timely(query.fetch_all(&self.pool)).await?;
        Ok(rows.into_iter().map(|(step, field, measure, sum)| ((step, field, measure), sum)).collect())
    }

    /// Erases up to `limit` of the counts from before a day, and says how many.
    pub async fn erase_old_counts(&self, before: i64, limit: u32) -> sqlx::Result<u64> {
        let query = sqlx::query(
            "DELETE FROM askback_counts WHERE (flow_id, day, step_id, field, measure) IN \
             (SELECT flow_id, day, step_id, field, measure FROM askback_counts WHERE day < $1 LIMIT $2)",
        );
        let done = self.timely(query.bind(before).bind(i64::from(limit)).execute(&self.pool)).await?;
        Ok(done.rows_affected())
    }
}

pub(super) async fn add_count(
    connection: &mut AnyConnection,
    counter: &Counter,
    amount: i64,
) -> sqlx::Result<()> {
    sqlx::query(
        "INSERT INTO askback_counts (flow_id, day, step_id, field, measure, amount) \
         VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (flow_id, day, step_id, field, measure) \
         DO UPDATE SET amount = askback_counts.amount + excluded.amount",
    )
    .bind(&counter.flow_id)
    .bind(counter.day)
    .bind(&counter.step_id)
    .bind(&counter.field)
    .bind(counter.measure)
    .bind(amount)
    .execute(connection)
    .await
    .map(drop)
}
