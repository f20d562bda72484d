//! Erasing the results and the counts that have been kept long enough.

use std::time::Duration;

use chrono_tz::Tz;
use tokio::time::sleep;

use super::days;
use crate::chores::{in_batches, sweep_pause};
use crate::store::{Store, time};

/// How long each kind is kept.
#[derive(Clone, Copy)]
pub struct Retention {
    pub results: Duration,
    pub unfinished: Duration,
}

/// Sweeps at once, and from then on.
pub async fn expire(store: Store, retention: Retention) {
    loop {
        if let Err(error) = sweep(&store, retention).await {
            tracing::error!(%error, "cannot erase old results");
        }
        sleep(sweep_pause(retention.results.min(retention.unfinished))).await;
    }
}

async fn sweep(store: &Store, retention: Retention) -> sqlx::Result<()> {
    let before = time::ago(retention.results);
    let results = in_batches(|most| store.erase_old_results(before, most)).await?;
    let unfinished =
        in_batches(|most| store.erase_old_unfinished(time::ago(retention.unfinished), most)).await?;
    if results + unfinished > 0 {
        tracing::info!(results, unfinished, "erased old results");
    }
    in_batches(|most| store.forget_old_erasures(before, most)).await?;
    let today = days::day_of(time::now(), Tz::UTC);
    in_batches(|most| store.erase_old_caps(today, most)).await?;
    // A day's counts stay until it has ended in every zone.
    let day = days::day_of(before, Tz::UTC) - 1;
    in_batches(|most| store.erase_old_counts(day, most)).await.map(drop)
}
