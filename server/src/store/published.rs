//! The statements that publish and withdraw flows.

use sqlx::AnyConnection;

use super::flows::replace_other_versions;
use super::pool::Store;
use super::time::now;

/// Where a published flow stands.
#[derive(Clone, PartialEq)]
pub struct Publication {
    pub flow_id: String,
    pub version: String,
    pub revision: i64,
    pub published_at: i64,
    pub is_withdrawn: bool,
}

/// A version to publish.
pub struct NewVersion<'a> {
    pub flow_id: &'a str,
    pub version: &'a str,
    pub source: &'a str,
    pub published_at: i64,
    pub published_by: &'a str,
}

impl Store {
    /// A number that changes whenever a flow is published or withdrawn.
    pub async fn publication_count(&self) -> sqlx::Result<i64> {
        let query =
            sqlx::query_scalar("SELECT CAST(COALESCE(SUM(revision), 0) AS BIGINT) FROM askback_published");
        self.timely(query.fetch_one(&self.pool)).await
    }

    pub async fn publications(&self) -> sqlx::Result<Vec<Publication>> {
        let query = sqlx::query_as(
            "SELECT flow_id, version, revision, published_at, withdrawn_at FROM askback_published",
        );
        let rows: Vec<(String, String, i64, i64, Option<i64>)> =
            self.timely(query.fetch_all(&self.pool)).await?;
        let publications =
            rows.into_iter().map(|(flow_id, version, revision, published_at, withdrawn_at)| Publication {
                flow_id,
                version,
                revision,
                published_at,
                is_withdrawn: withdrawn_at.is_some(),
            });
        Ok(publications.collect())
    }

    /// Publishes a version. False if the flow no longer stands as `before` says.
    pub async fn publish(&self, new: &NewVersion<'_>, before: Option<&Publication>) -> sqlx::Result<bool> {
        let advance = sqlx::query(
            "INSERT INTO askback_published (flow_id, version, revision, published_at) VALUES ($1, $2, 1, $3) \
             ON CONFLICT (flow_id) DO UPDATE \
             SET version = $2, revision = askback_published.revision + 1, published_at = $3, withdrawn_at = NULL \
             WHERE askback_published.revision = $4",
        );
        let revision = before.map_or(0, |before| before.revision);
        let advance = advance.bind(new.flow_id).bind(new.version).bind(new.published_at).bind(revision);
        let keep = sqlx::query(
            "INSERT INTO askback_flows (flow_id, version, source, published_at, published_by) \
             VALUES ($1, $2, $3, $4, $5) ON CONFLICT (flow_id, version) DO UPDATE \
             SET source = $3, published_at = $4, published_by = $5, replaced_at = NULL",
        );
        let keep = keep.bind(new.flow_id).bind(new.version).bind(new.source);
        self.timely(async {
            let mut transaction = self.begin().await?;
            if advance.execute(&mut *transaction).await?.rows_affected() == 0 {
                return Ok(false);
            }
            keep.bind(new.published_at).bind(new.published_by).execute(&mut *transaction).await?;
            replace_other_versions(&mut transaction, new.flow_id, new.version).await?;
            transaction.commit().await.map(|()| true)
        })
        .await
    }

    /// Withdraws a flow, and revokes its keys. False if the flow no longer stands as `before` says.
    pub async fn withdraw(&self, before: &Publication) -> sqlx::Result<bool> {
        let withdraw = sqlx::query(
            "UPDATE askback_published SET revision = revision + 1, withdrawn_at = $1 \
             WHERE flow_id = $2 AND revision = $3",
        );
        let withdraw = withdraw.bind(now()).bind(&before.flow_id).bind(before.revision);
        self.timely(async {
            let mut transaction = self.begin().await?;
            if withdraw.execute(&mut *transaction).await?.rows_affected() == 0 {
                return Ok(false);
            }
            revoke_keys(&mut transaction, &before.flow_id).await?;
            transaction.commit().await.map(|()| true)
        })
        .await
    }
}

async fn revoke_keys(connection: &mut AnyConnection, flow_id: &str) -> sqlx::Result<()> {
    let revoke = sqlx::query("DELETE FROM askback_flow_keys WHERE flow_id = $1");
    revoke.bind(flow_id).execute(connection).await.map(drop)
}
