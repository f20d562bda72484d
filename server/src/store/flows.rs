//! The statements on the versions of flows.

use std::time::Duration;

use super::pool::Store;
use super::time::{ago, now};

impl Store {
    /// Keeps the version that this server starts with, and notes that it replaces the others.
    pub async fn keep_flow(&self, id: &str, version: &str, source: &str) -> sqlx::Result<()> {
        // Neither statement writes anything when the flow is as it was, so that a full disk lets them pass.
        let keep = sqlx::query(
            "INSERT INTO askback_flows (flow_id, version, source) VALUES ($1, $2, $3) \
             ON CONFLICT (flow_id, version) DO UPDATE SET replaced_at = NULL \
             WHERE askback_flows.replaced_at IS NOT NULL",
        );
        self.timely(keep.bind(id).bind(version).bind(source).execute(&self.pool)).await?;
        let replace = sqlx::query(
            "UPDATE askback_flows SET replaced_at = $1 \
             WHERE flow_id = $2 AND version <> $3 AND replaced_at IS NULL",
        );
        self.timely(replace.bind(now()).bind(id).bind(version).execute(&self.pool)).await.map(drop)
    }

    pub async fn flow(&self, id: &str, version: &str) -> sqlx::Result<Option<String>> {
        let query =
            sqlx::query_scalar("SELECT source FROM askback_flows WHERE flow_id = $1 AND version = $2");
        self.timely(query.bind(id).bind(version).fetch_optional(&self.pool)).await
    }

    /// Whether a version is the latest, or was replaced no longer ago than this.
    pub async fn is_recent_flow(&self, id: &str, version: &str, within: Duration) -> sqlx::Result<bool> {
        let query = sqlx::query(
            "SELECT version FROM askback_flows \
             WHERE flow_id = $1 AND version = $2 AND (replaced_at IS NULL OR replaced_at > $3)",
        );
        let found = query.bind(id).bind(version).bind(ago(within)).fetch_optional(&self.pool);
        Ok(self.timely(found).await?.is_some())
    }
}
