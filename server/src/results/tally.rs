//! The funnel's counts that are not in the store yet. Counting in memory keeps the store out of a turn's way.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use crate::store::{Counter, Store};

#[derive(Default)]
pub struct Tally {
    amounts: Mutex<BTreeMap<Counter, i64>>,
    /// Held while saving, so that whoever saves and then reads sees every count.
    saving: tokio::sync::Mutex<()>,
}

impl Tally {
    pub fn add(&self, changes: impl IntoIterator<Item = (Counter, i64)>) {
        let mut amounts = self.amounts.lock().unwrap_or_else(PoisonError::into_inner);
        for (counter, amount) in changes {
            *amounts.entry(counter).or_default() += amount;
        }
    }

    /// Moves the counts to the store. If that fails, they wait for the next time.
    pub async fn save(&self, store: &Store) {
        let _saving = self.saving.lock().await;
        let amounts = std::mem::take(&mut *self.amounts.lock().unwrap_or_else(PoisonError::into_inner));
        if !amounts.is_empty()
            && let Err(error) = store.add_counts(&amounts).await
        {
            tracing::error!(%error, "cannot save the funnel's counts");
            self.add(amounts);
        }
    }
}
