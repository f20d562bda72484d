//! The statements that erase results, and that remember just enough to keep them erased.

use sqlx::AnyConnection;

use super::pool::Store;
use super::time;
use crate::secret;

/// A result to erase.
pub struct Erasure {
    pub id: String,
    pub conversation_id: String,
    pub number: i64,
    pub answers_digest: String,
}

/// What remains of an erased result.
pub struct ErasedResult {
    pub number: i64,
    pub answers_digest: String,
}

pub(super) fn conversation_digest(conversation_id: &str) -> String {
    secret::digest(&["erased", conversation_id])
}

impl Store {
    /// Erases results with their deliveries and their runs, and says how many there still were.
    pub async fn erase_results(&self, flow_id: &str, erasures: &[Erasure]) -> sqlx::Result<u64> {
        let erased = self.timely(async {
            let (mut transaction, mut erased) = (self.begin().await?, 0);
            for erasure in erasures {
                // The run comes first, as it does in a turn's transaction, so the two cannot deadlock.
                for sql in [
                    "DELETE FROM askback_runs WHERE flow_id = $1 AND conversation_id = $2",
                    "DELETE FROM askback_replies WHERE flow_id = $1 AND conversation_id = $2",
                ] {
                    sqlx::query(sql)
                        .bind(flow_id)
                        .bind(&erasure.conversation_id)
                        .execute(&mut *transaction)
                        .await?;
                }
                erased += erase(&mut transaction, flow_id, erasure).await?;
            }
            transaction.commit().await.map(|()| erased)
        });
        erased.await.inspect(|_| self.note_erasure())
    }

    /// Erases the unfinished answers of a visitor who has quit. A post that is still on its way is then ignored.
    pub async fn erase_unfinished(&self, flow_id: &str, conversation_id: &str) -> sqlx::Result<()> {
        let erased = self.timely(async {
            let mut transaction = self.begin().await?;
            erase_unfinished(&mut transaction, flow_id, conversation_id).await?;
            transaction.commit().await
        });
        erased.await.inspect(|()| self.note_erasure())
    }

    /// The results of a conversation that have been erased.
    pub async fn erased_results(
        &self,
        flow_id: &str,
        conversation_id: &str,
    ) -> sqlx::Result<Vec<ErasedResult>> {
        let query = sqlx::query_as(
            "SELECT number, answers_digest FROM askback_erased WHERE flow_id = $1 AND conversation_digest = $2",
        );
        let query = query.bind(flow_id).bind(conversation_digest(conversation_id));
        let rows = self.timely(query.fetch_all(&self.pool)).await?;
        Ok(rows.into_iter().map(|(number, answers_digest)| ErasedResult { number, answers_digest }).collect())
    }

    /// Erases up to `limit` of the results from before a time, and says how many.
    pub async fn erase_old_results(&self, before: i64, limit: u32) -> sqlx::Result<u64> {
        let query = sqlx::query(
            "DELETE FROM askback_results WHERE (flow_id, result_id) IN \
             (SELECT flow_id, result_id FROM askback_results WHERE kept_at < $1 ORDER BY kept_at LIMIT $2)",
        );
        self.delete(query.bind(before).bind(i64::from(limit))).await
    }

    /// The same for unfinished answers.
    pub async fn erase_old_unfinished(&self, before: i64, limit: u32) -> sqlx::Result<u64> {
        // The outer condition is for PostgreSQL, where the conversation may finish after the inner one chose it.
        let query = sqlx::query(
            "DELETE FROM askback_results WHERE number + 0 = 0 AND (flow_id, result_id) IN \
             (SELECT flow_id, result_id FROM askback_results WHERE number = 0 AND kept_at < $1 \
             ORDER BY kept_at LIMIT $2)",
        );
        self.delete(query.bind(before).bind(i64::from(limit))).await
    }

    /// Forgets up to `limit` of the erasures from before a time, and says how many.
    pub async fn forget_old_erasures(&self, before: i64, limit: u32) -> sqlx::Result<u64> {
        let query = sqlx::query(
            "DELETE FROM askback_erased WHERE (flow_id, conversation_digest, number) IN \
             (SELECT flow_id, conversation_digest, number FROM askback_erased WHERE erased_at < $1 LIMIT $2)",
        );
        let done = self.timely(query.bind(before).bind(i64::from(limit)).execute(&self.pool)).await?;
        Ok(done.rows_affected())
    }
}

pub(super) async fn erase_unfinished(
    connection: &mut AnyConnection,
    flow_id: &str,
    conversation_id: &str,
) -> sqlx::Result<()> {
    let id = conversation_id.to_owned();
    let erasure = Erasure { conversation_id: id.clone(), id, number: 0, answers_digest: String::new() };
    erase(connection, flow_id, &erasure).await.map(drop)
}

async fn erase(connection: &mut AnyConnection, flow_id: &str, erasure: &Erasure) -> sqlx::Result<u64> {
    let delete =
        sqlx::query("DELETE FROM askback_results WHERE flow_id = $1 AND result_id = $2 AND number = $3");
    let deleted =
        delete.bind(flow_id).bind(&erasure.id).bind(erasure.number).execute(&mut *connection).await?;
    sqlx::query(
        "INSERT INTO askback_erased (flow_id, conversation_digest, number, answers_digest, erased_at) \
         VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
    )
    .bind(flow_id)
    .bind(conversation_digest(&erasure.conversation_id))
    .bind(erasure.number)
    .bind(&erasure.answers_digest)
    .bind(time::now())
    .execute(connection)
    .await?;
    Ok(deleted.rows_affected())
}
