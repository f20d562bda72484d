//! The statements that count confirmations against their daily caps, for all replicas together.

use sqlx::AnyConnection;

use super::pool::Store;

/// How many deliveries there may be under one name in a day.
pub struct DailyCap {
    /// Days since 1970, in UTC.
    pub day: i64,
    pub name: String,
    pub most: u32,
    /// What the owner is told of a delivery past it.
    pub reason: String,
}

impl Store {
    /// Erases up to `limit` of the counts from before a day, and says how many.
    pub async fn erase_old_caps(&self, before: i64, limit: u32) -> sqlx::Result<u64> {
        let query = sqlx::query(
            "DELETE FROM askback_confirmations WHERE (day, name) IN \
             (SELECT day, name FROM askback_confirmations WHERE day < $1 LIMIT $2)",
        );
        self.delete(query.bind(before).bind(i64::from(limit))).await
    }
}

/// Counts one delivery against each cap in turn, up to the first that it exceeds.
pub(super) async fn first_exceeded<'a>(
    connection: &mut AnyConnection,
    caps: &'a [DailyCap],
) -> sqlx::Result<Option<&'a DailyCap>> {
    for cap in caps {
        let count = sqlx::query_scalar(
            "INSERT INTO askback_confirmations (day, name, amount) VALUES ($1, $2, 1) ON CONFLICT (day, name) \
             DO UPDATE SET amount = askback_confirmations.amount + 1 RETURNING amount",
        );
        let amounts: Vec<i64> = count.bind(cap.day).bind(&cap.name).fetch_all(&mut *connection).await?;
        if amounts.iter().any(|amount| *amount > cap.most.into()) {
            return Ok(Some(cap));
        }
    }
    Ok(None)
}
