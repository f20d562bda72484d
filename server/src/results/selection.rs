//! Choosing some of a flow's results, to list, export or erase them.

use std::pin::pin;
use std::sync::Arc;
use std::time::Instant;

use futures_util::{Stream, TryStreamExt, stream};

use super::record::{ResultOutcome, ResultRecord};
use super::search::Search;
use crate::refusal::Refusal;
use crate::store::{Cursor, Erasure, Store, StoredResult};

/// How many results one statement reads or erases. Visitors' turns get the store between two batches.
const BATCH: u32 = 64;

/// The results of one flow that meet some conditions.
#[derive(Clone)]
pub struct Selection {
    pub flow_id: String,
    /// With none, every result that is not unfinished.
    pub outcome: Option<ResultOutcome>,
    /// The earliest time.
    pub since: i64,
    /// Where the selection starts. It runs from there into the past.
    pub before: Cursor,
    pub search: Option<Search>,
}

/// A result as it is stored, and its record in clear.
pub struct Found {
    pub stored: StoredResult,
    pub record: ResultRecord,
}

impl Found {
    pub fn new(stored: StoredResult) -> Result<Self, Refusal> {
        Ok(Self { record: ResultRecord::decode(&stored.record)?, stored })
    }

    /// The record with its sensitive values masked.
    pub fn into_masked(self) -> Result<ResultRecord, Refusal> {
        self.stored.masked_record.as_deref().map_or(Ok(self.record), ResultRecord::decode)
    }

    pub fn erasure(&self) -> Erasure {
        Erasure {
            id: self.record.id.clone(),
            conversation_id: self.record.conversation_id.clone(),
            number: self.stored.number,
            answers_digest: self.record.answers_digest(),
        }
    }
}

impl Selection {
    /// Leaves out the results that are kept from now on.
    pub async fn exclude_later(&mut self, store: &Store) -> sqlx::Result<()> {
        let outcome = self.outcome.map(ResultOutcome::name);
        let newest = store.results(&self.flow_id, outcome, self.since, &self.before, 1).await?.pop();
        let end = Cursor::at(newest.map_or(self.since, |newest| newest.cursor.kept_at + 1));
        self.before = end.min(self.before.clone());
        Ok(())
    }

    /// Erases its results with their runs, and says how many there were.
    pub async fn erase(&self, store: &Store) -> Result<u64, Refusal> {
        let (mut batches, mut erased) = (pin!(self.batches(store)), 0);
        while let Some(batch) = batches.try_next().await? {
            let erasures: Vec<Erasure> = batch.iter().map(Found::erasure).collect();
            if !erasures.is_empty() {
                let began = Instant::now();
                erased += store.erase_results(&self.flow_id, &erasures).await?;
                tokio::time::sleep(began.elapsed()).await;
            }
        }
        Ok(erased)
    }

    /// Its results, newest first, in batches. A search may leave a batch empty.
    pub fn batches(&self, store: &Store) -> impl Stream<Item = Result<Vec<Found>, Refusal>> + Send + use<> {
        let source = Arc::new((self.clone(), store.clone()));
        stream::try_unfold(Some(self.before.clone()), move |before| {
            let source = source.clone();
            async move {
                let ((selection, store), Some(before)) = (&*source, before) else { return Ok(None) };
                let outcome = selection.outcome.map(ResultOutcome::name);
                let stored =
                    store.results(&selection.flow_id, outcome, selection.since, &before, BATCH).await?;
                let next = stored.get(BATCH as usize - 1).map(|last| last.cursor.clone());
                let mut found = stored.into_iter().map(Found::new).collect::<Result<Vec<_>, _>>()?;
                found.retain(|found| {
                    selection.search.as_ref().is_none_or(|search| search.finds(&found.record))
                });
                Ok(Some((found, next)))
            }
        })
    }
}
