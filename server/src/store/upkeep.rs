//! Checking that the store can be written, getting erased text off the disk, and keeping that from filling.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use askback::limits;
use sqlx::{AssertSqlSafe, Executor};

use super::pool::Store;
use crate::secret;

/// Anyone may ask for the health check, so it writes no more often than this.
const PROBED_EVERY: Duration = Duration::from_secs(1);

/// The room on the disk that SQLite's file leaves for its log, or a quarter of a smaller disk.
const LOG_ROOM: u64 = 64 * 1024 * 1024;
const PAGE_BYTES: u64 = 4096;

impl Store {
    /// Fails unless the store answers, and takes a write.
    pub async fn check(&self) -> sqlx::Result<()> {
        self.timely(async {
            let mut probed_at = self.condition.probed_at.lock().await;
            let has_failed = self.condition.has_failed.load(Ordering::Relaxed);
            let too_soon_by =
                probed_at.map_or(Duration::ZERO, |at| PROBED_EVERY.saturating_sub(at.elapsed()));
            if !has_failed && !too_soon_by.is_zero() {
                return self.pool.execute("SELECT 1").await.map(drop);
            }
            tokio::time::sleep(too_soon_by).await;
            *probed_at = Some(Instant::now());
            // A full disk may still have room for a row, but not for a turn.
            self.probe(if has_failed { limits::REQUEST_BYTES } else { 0 }).await?;
            self.condition.has_failed.store(false, Ordering::Relaxed);
            Ok(())
        })
        .await
    }

    async fn probe(&self, bytes: usize) -> sqlx::Result<()> {
        let id = secret::random();
        // Random, since PostgreSQL would compress a repeated text to nothing.
        let filler: String = (0..bytes / id.len()).map(|_| secret::random()).collect();
        let mut transaction = self.begin().await?;
        let write = sqlx::query("INSERT INTO askback_probes (id, filler) VALUES ($1, $2)");
        write.bind(&id).bind(filler).execute(&mut *transaction).await?;
        sqlx::query("DELETE FROM askback_probes WHERE id = $1").bind(&id).execute(&mut *transaction).await?;
        transaction.commit().await
    }

    /// Keeps SQLite's file from growing into the last of its disk.
    ///
    /// The log is emptied by copying it into the file. If the disk filled first, that copy would fail, the log would
    /// keep its space, and even a delete, which is written to the log, could not make room. So new pages are refused
    /// while there is still room for the log, and deletes go on working.
    pub async fn leave_room_for_log(&self) -> sqlx::Result<()> {
        let disk = self.file.as_ref().and_then(|file| Some((file, fs4::statvfs(file).ok()?)));
        // Some network file systems report no size.
        let Some((file, disk)) = disk.filter(|(_, disk)| disk.total_space() > 0) else { return Ok(()) };
        let size =
            |suffix| std::fs::metadata(format!("{}{suffix}", file.display())).map_or(0, |file| file.len());
        let room = LOG_ROOM.min(disk.total_space() / 4);
        let most_bytes = (size("") + size("-wal") + disk.available_space()).saturating_sub(room);
        // A limit below the file's size holds it at that size, but 0 would change nothing.
        let most_pages = (most_bytes / PAGE_BYTES).clamp(1, i32::MAX as u64);
        // 1,000 pages is SQLite's own length of a log.
        let log_pages = (room / 4 / PAGE_BYTES).clamp(1, 1000);
        let limits = format!("PRAGMA max_page_count = {most_pages}; PRAGMA wal_autocheckpoint = {log_pages}");
        self.timely(self.pool.execute(AssertSqlSafe(limits))).await?;
        if disk.available_space() < room {
            self.timely(self.checkpoint()).await?;
        }
        Ok(())
    }

    /// Empties SQLite's log if something has been erased, since the log holds the pages as they were before.
    pub async fn clear_log(&self) -> sqlx::Result<()> {
        if !self.is_sqlite || !self.condition.has_erased.swap(false, Ordering::Relaxed) {
            return Ok(());
        }
        let is_cleared = self.timely(self.checkpoint()).await;
        if !matches!(is_cleared, Ok(true)) {
            self.note_erasure();
        }
        is_cleared.map(drop)
    }

    /// False if another program, such as a backup, is reading the log. Turns must not wait for that.
    async fn checkpoint(&self) -> sqlx::Result<bool> {
        let mut connection = self.pool.acquire().await?;
        connection.execute("PRAGMA busy_timeout = 0").await?;
        let busy: sqlx::Result<Vec<i64>> =
            sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)").fetch_all(&mut *connection).await;
        connection.execute("PRAGMA busy_timeout = 5000").await?;
        Ok(busy? == [0])
    }
}
