//! The statements on visitors' files.

use askback::flow::UploadedFile;

use super::pool::Store;
use super::time;
use crate::secret;

/// The condition that a file's conversation has a result, finished or not, or a run.
macro_rules! is_claimed {
    () => {
        "(EXISTS (SELECT 1 FROM askback_results AS owner WHERE owner.flow_id = askback_files.flow_id \
         AND owner.conversation_id = askback_files.conversation_id) \
         OR EXISTS (SELECT 1 FROM askback_runs AS owner WHERE owner.flow_id = askback_files.flow_id \
         AND owner.conversation_id = askback_files.conversation_id))"
    };
}

/// The condition that a file is still kept: it is claimed, or it has never been and was stored after `$1`.
macro_rules! is_kept {
    () => {
        concat!("((was_claimed = 0 AND stored_at > $1) OR ", is_claimed!(), ")")
    };
}

impl Store {
    /// Records a file before its bytes are stored, so that none can be left behind unknown. Gives the size of all.
    pub async fn add_file(&self, flow_id: &str, file: &UploadedFile) -> sqlx::Result<u64> {
        let insert = sqlx::query(
            "INSERT INTO askback_files (file_id, flow_id, name, media_type, size, stored_at) \
             VALUES ($1, $2, $3, $4, $5, $6)",
        );
        let insert = insert.bind(&file.id).bind(flow_id).bind(&file.name).bind(&file.media_type);
        self.timely(insert.bind(file.size.cast_signed()).bind(time::now()).execute(&self.pool)).await?;
        let total = sqlx::query_scalar("SELECT CAST(COALESCE(SUM(size), 0) AS BIGINT) FROM askback_files");
        self.timely(total.fetch_one(&self.pool)).await.map(i64::cast_unsigned)
    }

    /// A file that is still kept. One that nothing has claimed must have been stored after `stored_after`.
    pub async fn file(
        &self,
        flow_id: &str,
        id: &str,
        stored_after: i64,
    ) -> sqlx::Result<Option<UploadedFile>> {
        let query = sqlx::query_as(concat!(
            "SELECT name, media_type, size FROM askback_files WHERE flow_id = $2 AND file_id = $3 AND ",
            is_kept!()
        ));
        let query = query.bind(stored_after).bind(flow_id).bind(id);
        let row: Option<(String, String, i64)> = self.timely(query.fetch_optional(&self.pool)).await?;
        Ok(row.map(|(name, media_type, size)| UploadedFile {
            id: id.to_owned(),
            name,
            media_type,
            size: size.cast_unsigned(),
        }))
    }

    /// Gives a file to a conversation, unless another has a finished result. Until then a file may move, since the
    /// widget carries answers over to a new conversation when a flow is edited.
    pub async fn assign_file(&self, flow_id: &str, id: &str, conversation_id: &str) -> sqlx::Result<()> {
        let assign = sqlx::query(
            "UPDATE askback_files SET conversation_id = $3, was_claimed = 0, stored_at = $4 \
             WHERE flow_id = $1 AND file_id = $2 AND COALESCE(conversation_id, '') <> $3 AND NOT EXISTS \
             (SELECT 1 FROM askback_results AS owner WHERE owner.flow_id = $1 \
             AND owner.conversation_id = askback_files.conversation_id AND owner.number > 0)",
        );
        let assign = assign.bind(flow_id).bind(id).bind(conversation_id).bind(time::now());
        self.timely(assign.execute(&self.pool)).await?;
        let mark = sqlx::query(concat!(
            "UPDATE askback_files SET was_claimed = 1 WHERE file_id = $1 AND was_claimed = 0 AND ",
            is_claimed!()
        ));
        self.timely(mark.bind(id).execute(&self.pool)).await.map(drop)
    }

    /// The ids of up to `limit` files that are no longer kept.
    pub async fn files_to_erase(&self, stored_after: i64, limit: u32) -> sqlx::Result<Vec<String>> {
        let query = sqlx::query_scalar(concat!(
            "SELECT file_id FROM askback_files WHERE NOT ",
            is_kept!(),
            " LIMIT $2"
        ));
        self.timely(query.bind(stored_after).bind(i64::from(limit)).fetch_all(&self.pool)).await
    }

    /// Forgets a file whose bytes are gone.
    pub async fn forget_file(&self, id: &str) -> sqlx::Result<()> {
        self.delete(sqlx::query("DELETE FROM askback_files WHERE file_id = $1").bind(id)).await.map(drop)
    }

    /// The key that signs links, which the first server to ask makes.
    pub async fn link_key(&self) -> sqlx::Result<String> {
        let read = || sqlx::query_scalar("SELECT secret FROM askback_link_keys");
        if let Some(key) = self.timely(read().fetch_optional(&self.pool)).await? {
            return Ok(key);
        }
        let make =
            sqlx::query("INSERT INTO askback_link_keys (id, secret) VALUES (1, $1) ON CONFLICT DO NOTHING");
        self.timely(make.bind(secret::random() + &secret::random()).execute(&self.pool)).await?;
        self.timely(read().fetch_one(&self.pool)).await
    }
}
