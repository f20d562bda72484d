//! The count of tokens that replicas share.

use super::pool::Store;

impl Store {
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
        let totals: Vec<i64> = self.timely(query.fetch_all(&self.pool)).await?;
        Ok(totals.first().map_or(0, |total| total.unsigned_abs()))
    }
}
