//! The statements on flows' keys and on sign-ins. Only digests of secrets are stored.

use super::pool::Store;
use super::time::now;

/// A key for one flow, without its secret.
pub struct FlowKey {
    pub id: String,
    pub flow_id: String,
    pub name: Option<String>,
    pub created_at: i64,
}

impl Store {
    pub async fn add_flow_key(&self, key: &FlowKey, digest: &str) -> sqlx::Result<()> {
        let query = sqlx::query(
            "INSERT INTO askback_flow_keys (key_id, key_digest, flow_id, name, created_at) \
             VALUES ($1, $2, $3, $4, $5)",
        );
        let query = query.bind(&key.id).bind(digest).bind(&key.flow_id).bind(&key.name).bind(key.created_at);
        self.timely(query.execute(&self.pool)).await.map(drop)
    }

    /// A flow's keys, oldest first.
    pub async fn flow_keys(&self, flow_id: &str) -> sqlx::Result<Vec<FlowKey>> {
        let query = sqlx::query_as(
            "SELECT key_id, flow_id, name, created_at FROM askback_flow_keys WHERE flow_id = $1 \
             ORDER BY created_at",
        );
        let rows = self.timely(query.bind(flow_id).fetch_all(&self.pool)).await?;
        Ok(rows
            .into_iter()
            .map(|(id, flow_id, name, created_at)| FlowKey { id, flow_id, name, created_at })
            .collect())
    }

    /// Deletes a key, and the sign-ins that were made with it. False if there is no such key.
    pub async fn revoke_flow_key(&self, flow_id: &str, key_id: &str) -> sqlx::Result<bool> {
        let query = sqlx::query("DELETE FROM askback_flow_keys WHERE flow_id = $1 AND key_id = $2");
        Ok(self.timely(query.bind(flow_id).bind(key_id).execute(&self.pool)).await?.rows_affected() > 0)
    }

    /// The id and the flow of the key that has this digest.
    pub async fn find_flow_key(&self, digest: &str) -> sqlx::Result<Option<(String, String)>> {
        let query = sqlx::query_as("SELECT key_id, flow_id FROM askback_flow_keys WHERE key_digest = $1");
        self.timely(query.bind(digest).fetch_optional(&self.pool)).await
    }

    /// Adds a sign-in, and deletes those that have expired.
    pub async fn add_sign_in(&self, digest: &str, key_id: Option<&str>, expires_at: i64) -> sqlx::Result<()> {
        let sweep = sqlx::query("DELETE FROM askback_sign_ins WHERE expires_at <= $1");
        self.timely(sweep.bind(now()).execute(&self.pool)).await?;
        let add =
            sqlx::query("INSERT INTO askback_sign_ins (digest, key_id, expires_at) VALUES ($1, $2, $3)");
        self.timely(add.bind(digest).bind(key_id).bind(expires_at).execute(&self.pool)).await.map(drop)
    }

    /// If a sign-in that has not expired has this digest: the flow of its key, which is `None` for the owner.
    pub async fn find_sign_in(&self, digest: &str) -> sqlx::Result<Option<Option<String>>> {
        let query = sqlx::query_scalar(
            "SELECT flow_id FROM askback_sign_ins LEFT JOIN askback_flow_keys USING (key_id) \
             WHERE digest = $1 AND expires_at > $2",
        );
        self.timely(query.bind(digest).bind(now()).fetch_optional(&self.pool)).await
    }

    /// Deletes a sign-in. False if none that has not expired has this digest.
    pub async fn end_sign_in(&self, digest: &str) -> sqlx::Result<bool> {
        let query = sqlx::query("DELETE FROM askback_sign_ins WHERE digest = $1 AND expires_at > $2");
        Ok(self.timely(query.bind(digest).bind(now()).execute(&self.pool)).await?.rows_affected() > 0)
    }
}
