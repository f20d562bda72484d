//! The daily token budget. Calls count in memory, so that none waits for the store; the count is then shared.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use chrono::Utc;

use crate::metrics::METRICS;
use crate::refusal::{Code, Refusal};
use crate::store::Store;

const DAY_SECONDS: i64 = 24 * 60 * 60;

pub struct Budget {
    limit: u64,
    count: Mutex<Count>,
}

#[derive(Clone, Copy, Default)]
struct Count {
    /// Days since 1970, in UTC.
    day: i64,
    /// All replicas' tokens, as the store last told.
    shared: u64,
    /// This replica's, since then.
    own: u64,
}

impl Budget {
    /// How often [`Self::share`] should run.
    pub const SHARED_EVERY: Duration = Duration::from_millis(500);

    pub fn new(limit: u64) -> Self {
        Self { limit, count: Mutex::default() }
    }

    pub fn admit(&self) -> Result<(), Refusal> {
        let Count { shared, own, .. } = *self.today();
        if shared.saturating_add(own) < self.limit {
            return Ok(());
        }
        let to_midnight = DAY_SECONDS - Utc::now().timestamp().rem_euclid(DAY_SECONDS);
        let wait = Duration::from_secs(to_midnight.unsigned_abs());
        Err(Refusal::retry(Code::BudgetExhausted, "the server has used its tokens for today", wait))
    }

    /// The charge for a call with a request of this many bytes.
    pub fn charge(&self, bytes: usize) -> Charge<'_> {
        let mut charge = Charge { budget: self, tokens: 0 };
        charge.add(bytes);
        charge
    }

    /// Adds this replica's tokens to the store's count, and learns the others'.
    pub async fn share(&self, store: &Store) -> sqlx::Result<()> {
        let Count { day, own, .. } = *self.today();
        let shared = store.add_tokens(day, own).await?;
        let mut count = self.today();
        if count.day == day {
            *count = Count { day, shared, own: count.own.saturating_sub(own) };
        }
        Ok(())
    }

    fn today(&self) -> MutexGuard<'_, Count> {
        let day = Utc::now().timestamp().div_euclid(DAY_SECONDS);
        let mut count = self.count.lock().unwrap_or_else(PoisonError::into_inner);
        if count.day != day {
            *count = Count { day, ..Count::default() };
        }
        count
    }
}

/// What one call costs. It is counted when dropped, so a client that hangs up early has still paid.
pub struct Charge<'a> {
    budget: &'a Budget,
    tokens: u64,
}

impl Charge<'_> {
    /// Adds an estimate, for when the provider never says.
    pub fn add(&mut self, bytes: usize) {
        self.tokens += bytes.div_ceil(4) as u64;
    }

    /// Replaces the estimate by the real cost.
    pub fn settle(&mut self, tokens: u64) {
        self.tokens = tokens;
    }
}

impl Drop for Charge<'_> {
    fn drop(&mut self) {
        self.budget.today().own += self.tokens;
        METRICS.model_tokens(self.tokens);
    }
}
