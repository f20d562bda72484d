//! The work that goes on beside the requests. A chore that fails is logged, and tried again.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::mpsc;
use tokio::time::sleep;

use crate::guards::{Budget, Resources};
use crate::store::Store;

/// Erases what is older than `retention`, at once and from then on.
pub async fn expire(store: Store, retention: Duration) {
    let pause = sweep_pause(retention);
    loop {
        match sweep(&store, retention).await {
            Ok(()) => sleep(pause).await,
            // On a nearly full disk, SQLite's log takes up the rest. Once that is emptied, the sweep can go on.
            Err(error) => {
                tracing::error!(%error, "cannot erase idle runs");
                sleep(pause.min(Duration::from_secs(3))).await;
            }
        }
    }
}

/// How long to wait between two sweeps of what is kept for `retention`.
pub fn sweep_pause(retention: Duration) -> Duration {
    (retention / 10).clamp(Duration::from_millis(100), Duration::from_secs(60))
}

async fn sweep(store: &Store, retention: Duration) -> sqlx::Result<()> {
    let runs = in_batches(|most| store.erase_idle(retention, most)).await?;
    if runs > 0 {
        tracing::info!(runs, "erased idle runs");
    }
    in_batches(|most| store.erase_old_replies(retention, most)).await.map(drop)
}

/// Calls `erase`, which erases at most so many rows, until none is left, and gives their number.
///
/// Turns wait while a batch holds the store. So batches begin with one row, grow only while they are quick, and
/// leave the store alone for as long as they took.
pub async fn in_batches<F>(erase: impl Fn(u32) -> F) -> sqlx::Result<u64>
where
    F: Future<Output = sqlx::Result<u64>>,
{
    const LARGEST: u32 = 64;
    const QUICK: Duration = Duration::from_millis(15);
    let (mut most, mut total) = (1, 0);
    loop {
        let began = Instant::now();
        let erased = erase(most).await?;
        total += erased;
        if erased < most.into() {
            return Ok(total);
        }
        let took = began.elapsed();
        most = if took < QUICK { LARGEST.min(most * 2) } else { most.div_ceil(2) };
        sleep(took).await;
    }
}

/// Gets erased text off the disk within a second or so, and keeps room there for SQLite's log.
pub async fn clear_log(store: Store) {
    loop {
        if let Err(error) = store.leave_room_for_log().await.and(store.clear_log().await) {
            tracing::error!(%error, "cannot empty the store's log");
        }
        sleep(Duration::from_secs(1)).await;
    }
}

/// Shares the token count until `stopped` closes, and once more then.
pub async fn share_tokens(resources: Arc<Resources>, store: Store, mut stopped: mpsc::Receiver<()>) {
    let mut is_last = false;
    while !is_last {
        is_last = tokio::time::timeout(Budget::SHARED_EVERY, stopped.recv()).await.is_ok();
        if let Err(error) = resources.budget.share(&store).await {
            tracing::error!(%error, "cannot share the token count");
        }
    }
}
