//! The statements on the versions of flows.

use std::time::Duration;

use sqlx::AnyConnection;

use super::pool::Store;
use super::time::{ago, now};

/// One version of a flow. A version that was stored before askback could publish has no time and no author.
pub struct StoredVersion {
    pub version: String,
    pub published_at: Option<i64>,
    pub published_by: Option<String>,
}

impl Store {
    /// Keeps the version that this server has read from a file, and notes that it replaces the others.
    pub async fn keep_flow(&self, id: &str, version: &str, source: &str) -> sqlx::Result<()> {
        // Neither statement writes anything when the flow is as it was, so that a full disk lets them pass.
        let keep = sqlx::query(
            "INSERT INTO askback_flows (flow_id, version, source, published_at, published_by) \
             VALUES ($1, $2, $3, $4, 'file') \
             ON CONFLICT (flow_id, version) DO UPDATE SET replaced_at = NULL, published_at = $4 \
             WHERE askback_flows.replaced_at IS NOT NULL",
        );
        self.timely(async {
            let mut connection = self.pool.acquire().await?;
            keep.bind(id).bind(version).bind(source).bind(now()).execute(&mut *connection).await?;
            replace_other_versions(&mut connection, id, version).await
        })
        .await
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

    /// A flow's versions, newest first.
    pub async fn versions(&self, id: &str, limit: u32) -> sqlx::Result<Vec<StoredVersion>> {
        let query = sqlx::query_as(
            "SELECT version, published_at, published_by FROM askback_flows WHERE flow_id = $1 \
             ORDER BY COALESCE(published_at, 0) DESC, replaced_at DESC NULLS FIRST LIMIT $2",
        );
        let rows = self.timely(query.bind(id).bind(i64::from(limit)).fetch_all(&self.pool)).await?;
        let version =
            |(version, published_at, published_by)| StoredVersion { version, published_at, published_by };
        Ok(rows.into_iter().map(version).collect())
    }
}

/// Starts the grace period of every version but this one.
pub(super) async fn replace_other_versions(
    connection: &mut AnyConnection,
    id: &str,
    version: &str,
) -> sqlx::Result<()> {
    let replace = sqlx::query(
        "UPDATE askback_flows SET replaced_at = $1 WHERE flow_id = $2 AND version <> $3 AND replaced_at IS NULL",
    );
    replace.bind(now()).bind(id).bind(version).execute(connection).await.map(drop)
}
