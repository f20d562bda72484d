//! The outbox: it keeps every flow's queues at work, wakes those that have a delivery due, and drains them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::RwLock;
use tokio::task::AbortHandle;

use super::delivery::Medium;
use super::queue::Queue;
use crate::store::{Store, time};

/// How often the store is asked for retries, and for what other replicas have left.
const POLL: Duration = Duration::from_secs(1);

#[derive(Clone, Default)]
pub struct Outbox {
    /// By flow id.
    workers: Arc<Mutex<HashMap<String, Vec<Worker>>>>,
    /// Each attempt holds this for reading, so writing to it waits for those under way.
    is_draining: Arc<RwLock<bool>>,
}

/// A queue at work. Once this is dropped it takes no more deliveries, and its attempts under way still finish.
struct Worker {
    queue: Arc<Queue>,
    task: AbortHandle,
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl Outbox {
    /// Starts to look for deliveries that fall due, with one statement for all flows.
    pub fn start(&self, store: &Store) {
        tokio::spawn(self.clone().poll(store.clone()));
    }

    /// Replaces a flow's queues. Its pending deliveries by any other medium fail, since nothing would make them.
    pub fn set_queues(&self, store: &Store, flow_id: &str, queues: &[Arc<Queue>]) {
        let start = |queue: &Arc<Queue>| {
            let task = tokio::spawn(queue.clone().work(store.clone(), self.is_draining.clone()));
            Worker { queue: queue.clone(), task: task.abort_handle() }
        };
        self.workers().insert(flow_id.to_owned(), queues.iter().map(start).collect());
        let mut removed = Medium::ALL.to_vec();
        removed.retain(|medium| queues.iter().all(|queue| queue.medium != *medium));
        tokio::spawn(fail_removed(store.clone(), flow_id.to_owned(), removed, time::now()));
    }

    /// Begins no more attempts, and waits until those under way are recorded.
    pub async fn drain(&self) {
        *self.is_draining.write().await = true;
    }

    async fn poll(self, store: Store) {
        loop {
            tokio::time::sleep(POLL).await;
            if self.workers().values().all(Vec::is_empty) {
                continue;
            }
            match store.queues_with_due_deliveries().await {
                Ok(due) => due.iter().for_each(|(flow_id, medium)| self.wake(flow_id, medium)),
                Err(error) => tracing::error!(%error, "cannot read the outbox"),
            }
        }
    }

    fn wake(&self, flow_id: &str, medium: &str) {
        for Worker { queue, .. } in self.workers().get(flow_id).into_iter().flatten() {
            if queue.medium.name() == medium && queue.sender.is_ok() {
                queue.queued.notify_one();
            }
        }
    }

    fn workers(&self) -> MutexGuard<'_, HashMap<String, Vec<Worker>>> {
        self.workers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Results that are kept after `removed_at` are left alone: a replica with a newer flow may have queued them.
async fn fail_removed(store: Store, flow_id: String, media: Vec<Medium>, removed_at: i64) {
    for medium in media.into_iter().map(Medium::name) {
        let reason = format!("the flow's \"results\" no longer have \"{medium}\"");
        if let Err(error) = store.fail_deliveries(&flow_id, medium, removed_at, &reason).await {
            tracing::error!(%error, "cannot record a delivery");
        }
    }
}
